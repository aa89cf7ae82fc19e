package store

import (
	"context"
	"errors"

	"github.com/terrane/terrane/landblock"
)

var (
	// ErrNotHeld is wrapped by the error for a change to a landblock that this server does not hold.
	ErrNotHeld = errors.New("this server does not hold the landblock")
	// ErrLapsed is wrapped by the error of a lease that has not been renewed in time. It may yet be.
	ErrLapsed = errors.New("this server's lease has lapsed")
	// ErrFenced is wrapped by the error of a lease that is lost for good. Nothing more can be written under it.
	ErrFenced = errors.New("this server has lost its lease")
)

// Shared is one server's way into a store that many use at once. Package zones runs a world on one.
//
// The server has a lease, and holds landblocks under it. A commit fails with [ErrNotHeld] if it changes a record whose
// home is a landblock that the server does not hold. It may give a record any new home, which hands it over, unless that
// is the landblock's own edits or damage, whose kinds start with "terrane.land.". Every server may change the records
// whose home is [Nowhere], and those that only say that an entity has been taken or which group has it.
//
// While a landblock's lock is granted, the server that has that may change its edits and damage, and the holder may not. That is
// how one commit changes the land on both sides of a border.
//
// A commit that fails has changed nothing, unless the lease is lost.
type Shared interface {
	Store
	// Fence is the number of the lease. It is above 0, and greater than that of every earlier one.
	Fence() uint64
	// Number is above 0, and no other server that can write has it. A later one may.
	Number() uint16
	// Lease returns nil while no other server can have taken this one's landblocks. It does not wait.
	Lease() error
	// Claim holds what it can of some landblocks, each listed once, and gives up all others. After an error, either may have
	// happened. It returns the state of each, in the order given. It also returns the landblocks, anywhere, whose edits or
	// damage other servers have changed since it last succeeded, or else since this one joined.
	Claim(ctx context.Context, claims []Claim) (holdings []Holding, revised []landblock.ID, err error)
}

// Want is how much a server wants a landblock.
type Want uint8

const (
	// Watch only asks who holds it.
	Watch Want = iota
	// Borrow holds it if no other server does.
	Borrow
	// Own is Borrow that also asks for it from a server that has only borrowed it.
	Own
)

// Claim is a server's interest in a landblock.
type Claim struct {
	Landblock landblock.ID
	Want      Want
	// Lock asks for the lock on its edits and damage, or keeps that. Otherwise the lock is given up. The new requests of one call
	// are noted only if no other server has asked for any of them, so two servers never wait for each other.
	Lock bool
	// Grant is the holder's consent to any server that has asked for the lock. The holder must have saved its own changes.
	Grant bool
}

// Holding is the state of a landblock in a shared store.
type Holding struct {
	// Fence and Holder are the lease and the name of the server that holds it. They are zero if none does.
	Fence  uint64
	Holder string
	// Asked is set if another server has asked for it. That one gets it when the holder gives it up.
	Asked bool
	// Locker is the lease of the server that has asked for its lock, or 0. Granted is set once a holder has consented.
	Locker  uint64
	Granted bool
	// Arrivals counts the commits that have handed it a record.
	Arrivals uint64
}
