// Package served is what the inspector needs of package protocol, and a game does not: a command taken in three steps,
// of which only the second is in the frame.
package served

import (
	"errors"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/shadow"
	"github.com/terrane/terrane/streamer"
)

// Session is a *protocol.Session, which this package cannot import.
type Session interface{ World() *terrane.World }

// Request is a command that has been read from JSON, to be answered once.
type Request interface {
	// Changes reports whether it may change a game's world. There, step and settle only wait.
	Changes() bool
	// Answer runs it. In a game's world, what takes long is done on another goroutine or over several frames: if it
	// fails with ErrLater, call it again after each of the world's updates.
	Answer(Session) error
	// Reply returns the JSON reply, once it has been answered. It needs no world.
	Reply() ([]byte, error)
}

// ErrLater is the error of a request that waits for more of the game's frames.
var ErrLater = errors.New("the reply waits for another frame")

// Package protocol sets these as it is loaded.
var (
	// Parse reads one line of JSON. It needs no world, so any goroutine may call it.
	Parse func(line []byte) (Request, error)
	// OwnerID returns the id by which commands know an owner.
	OwnerID func(Session, shadow.Owner) string
	// ObserverID returns the id of an observer, which is at index among the streamer's Observers.
	ObserverID func(s Session, index int, o *streamer.Observer) string
)
