package replay

import (
	"fmt"
	"io"

	"github.com/terrane/terrane/internal/wire"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

// Recording is a recording that has been read into memory, where it stays compressed.
type Recording struct {
	// Models are the force models that the game gave its solver. Set them before Play, if it gave any.
	Models map[string]rigid.ForceModel
	// Systems has, by name, a function that adds each of the game's deterministic systems to a world. Set it before
	// Play, if the game added any.
	Systems map[string]func(*physics.World) error
	// Next has the sources that the world switched to, in order. Set it before Play, if it switched.
	Next []landblock.Source

	file *file
	// hashes has the hash after each tick, and last that after everything.
	hashes []uint64
	last   uint64
	whole  bool
}

// ReadRecording reads a recording. One that a crash cut short opens, and has all that came before the cut.
func ReadRecording(in io.Reader) (*Recording, error) {
	f, err := readFile(in, recordingMagic)
	if err != nil {
		return nil, err
	}
	r := &Recording{file: f}
	var plain wire.Codec
	for i := range f.chunks {
		var hashes []uint64
		switch c := &f.chunks[i]; {
		case c.tick != uint64(len(r.hashes)) || r.whole:
			err = fmt.Errorf("%w: a part is missing or out of place after tick %d", ErrFormat, len(r.hashes))
		case c.kind == logChunk:
			err = f.read(&plain, c, &hashes)
		case c.kind == endChunk:
			r.whole, err = true, f.read(&plain, c, &r.last)
		}
		if err != nil {
			return nil, err
		}
		if r.hashes = append(r.hashes, hashes...); len(hashes) > 0 {
			r.last = hashes[len(hashes)-1]
		}
	}
	return r, nil
}

// Lock says what the recording was made on.
func (r *Recording) Lock() Lock { return r.file.lock }

// Ticks returns the number of ticks that were recorded. They count from 1, at the start of the recording, and go on
// counting through any restores.
func (r *Recording) Ticks() uint64 { return uint64(len(r.hashes)) }

// Whole reports whether the recording was closed, and not cut short.
func (r *Recording) Whole() bool { return r.whole }

// Hash returns the last hash that was recorded.
func (r *Recording) Hash() uint64 { return r.last }
