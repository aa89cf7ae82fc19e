package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/terrane/terrane/landblock"
)

var (
	// ErrInvalid is wrapped by the error for a record that no store can hold.
	ErrInvalid = errors.New("invalid record")
	// ErrClosed is wrapped by the error for using a store or a saver that is closed.
	ErrClosed = errors.New("the store is closed")
	// ErrDamaged is wrapped by the error for a record that is there and cannot be read.
	ErrDamaged = errors.New("the store is damaged")
	// ErrVersion is wrapped by the error for a store that a later release wrote.
	ErrVersion = errors.New("unknown version")
)

// Kind says what a record holds. It has from 1 to [MaxKind] printable ASCII characters. Those that start with "terrane."
// are the library's.
type Kind string

// The most bytes in a kind, and in a record's data.
const (
	MaxKind = 64
	MaxData = 1 << 28
)

// Nowhere is the home of a record that belongs to no landblock.
var Nowhere = landblock.ID{I: math.MinInt32, J: math.MinInt32}

// Record is the unit of a store. No two have the same Kind and ID, wherever their homes are. Data is never changed once
// it has been given or returned.
type Record struct {
	Kind Kind         `wire:"Kind"`
	ID   uint64       `wire:"ID"`
	Home landblock.ID `wire:"Home"`
	Data []byte       `wire:"Data"`
}

// Err says why no store can hold the record, or is nil.
func (r Record) Err() error {
	printable := len(r.Kind) > 0 && len(r.Kind) <= MaxKind
	for i := 0; printable && i < len(r.Kind); i++ {
		printable = r.Kind[i] >= ' ' && r.Kind[i] <= '~'
	}
	switch {
	case !printable:
		return fmt.Errorf("%w: a kind has from 1 to %d printable ASCII characters, and %.80q does not", ErrInvalid, MaxKind, r.Kind)
	case len(r.Data) > MaxData:
		return fmt.Errorf("%w: %s %d has %d bytes, and the most is %d", ErrInvalid, r.Kind, r.ID, len(r.Data), MaxData)
	}
	return nil
}

func compareRecords(a, b Record) int {
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.ID, b.ID))
}

// Change puts a record in place of any with its Kind and ID. With Delete it removes that one, if it is there, and Home
// and Data mean nothing.
type Change struct {
	Record
	Delete bool
}

// Reader reads records. Any number of goroutines may use one at once. Each call sees whole commits only. A record that
// cannot be read is an error, and is never left out.
type Reader interface {
	// Load returns the records of a kind that have a home, in the order of their ids.
	Load(ctx context.Context, kind Kind, home landblock.ID) ([]Record, error)
	// Find returns the records of a kind that have some ids, in the order given. It leaves out those that are not there.
	Find(ctx context.Context, kind Kind, ids ...uint64) ([]Record, error)
	// Scan yields the records of a kind, or with "" of all, in the order of their kinds' bytes and then of their ids. It
	// stops at yield's first error, and returns it. yield must not call the store. It should go on past a record that is
	// damaged, and then return a [DamagedError]; any other error keeps a world from opening.
	Scan(ctx context.Context, kind Kind, yield func(Record) error) error
}

// Store is a database of records.
type Store interface {
	Reader
	// Commit makes changes in order, all or none. If it returns nil they are durable. After another error than
	// [ErrInvalid], either may have happened.
	Commit(ctx context.Context, changes []Change) error
	// Close may be called more than once.
	Close() error
}
