package staging

import (
	"errors"
	"fmt"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/internal/guard"

	"github.com/terrane/terrane/landblock"
)

// State is how far a publication has come.
type State uint8

// The states of a publication. It is open while it is Admitted or Sealed.
const (
	Idle State = iota
	Admitted
	Sealed
	Committed
	Cancelled
	// Superseded follows a newer admission for the same landblock. Nothing else can spoil a seal.
	Superseded
)

func (s State) String() string {
	return [...]string{"idle", "admitted", "sealed", "committed", "cancelled", "superseded"}[min(s, Superseded)]
}

// ErrState is wrapped by the error for a call that a publication is not in the state for.
var ErrState = errors.New("wrong stage")

// Publication replaces or retires one landblock. The zero value is idle. One that is no longer open can be
// admitted again, and then reuses its memory. Do not copy one.
type Publication struct {
	root   *collision.Root
	id     landblock.ID
	state  State
	staged *landblock.Record
	change collision.Change
	result Result

	// The seal holds only positions in two immutable records, so the root may change between its steps.
	started  bool
	diff     landblock.Diff
	rowsLeft int // of two terrains that are being compared
}

// Result counts what a publication did, or all those of a group.
type Result struct {
	// Installed, Removed and Unchanged count leaves. One whose content changed is both installed and removed.
	Installed, Removed, Unchanged int
	// Staged and Held are the leaves of the new record and of the ledger. Visited is how many of either the
	// publication looked at, and is never more than their sum. A run of unchanged statics counts as one, and of a
	// landblock that comes or goes it looks only at the terrain.
	Staged, Held, Visited int
	// Units is the work of the seal.
	Units int
	// Reflooded is the number of owners that the commit disturbed.
	Reflooded int
}

func (r *Result) add(s *Result) {
	r.Installed, r.Removed, r.Unchanged = r.Installed+s.Installed, r.Removed+s.Removed, r.Unchanged+s.Unchanged
	r.Staged, r.Held, r.Visited, r.Units = r.Staged+s.Staged, r.Held+s.Held, r.Visited+s.Visited, r.Units+s.Units
}

// ID returns the landblock that was last admitted.
func (p *Publication) ID() landblock.ID { return p.id }

// State returns how far the publication has come.
func (p *Publication) State() State { return p.state }

// Staged returns the record that waits to be committed. It is nil for a retirement, and once p is not open.
func (p *Publication) Staged() *landblock.Record { return p.staged }

// Progress returns the counts so far. Installed, Removed and Unchanged are 0 until every leaf has been compared.
func (p *Publication) Progress() Result { return p.result }

func (p *Publication) open() bool { return p.state == Admitted || p.state == Sealed }

func (p *Publication) wrongState(call string) error {
	return fmt.Errorf("%w: cannot %s the publication of %v, which is %v", ErrState, call, p.id, p.state)
}

// Admit stages a record, and supersedes any open publication of its landblock. It takes constant time.
func (p *Publication) Admit(root *collision.Root, record *landblock.Record) error {
	if record == nil {
		return fmt.Errorf("%w: there is no record to admit", landblock.ErrInvalid)
	}
	if root != nil && record.Space() != root.Space() {
		return fmt.Errorf("%w %v: it was prepared for another grid", landblock.ErrInvalid, record.ID())
	}
	return p.admit(root, record.ID(), record)
}

// Retire is Admit for the absence of a landblock: once committed, it is unknown again.
func (p *Publication) Retire(root *collision.Root, id landblock.ID) error {
	return p.admit(root, id, nil)
}

// supersession gives the root a way to supersede a Publication, without a public method on that type.
type supersession Publication

func (s *supersession) Supersede() { (*Publication)(s).abandon(Superseded) }

func (p *Publication) admit(root *collision.Root, id landblock.ID, record *landblock.Record) error {
	if root == nil {
		return fmt.Errorf("%w: there is no root to publish into", collision.ErrArgument)
	}
	if err := root.Guard().Enter(guard.Admit); err != nil {
		return err
	}
	defer root.Guard().Leave()
	if p.open() {
		return p.wrongState("admit")
	}
	p.root, p.id, p.state, p.staged = root, id, Admitted, record
	p.change.Open(root, root.Space().InID(id), record, (*supersession)(p))
	p.result = Result{Staged: p.change.New.Leaves(), Held: p.change.Old.Leaves()}
	return nil
}

// Cancel drops an open publication and leaves the old content. On any other it does nothing.
func (p *Publication) Cancel() error {
	if !p.open() {
		return nil
	}
	if err := p.root.Guard().Enter(guard.Cancel); err != nil {
		return err
	}
	defer p.root.Guard().Leave()
	p.abandon(Cancelled)
	return nil
}

func (p *Publication) abandon(state State) {
	p.change.Drop()
	p.end(state)
}

// end revokes what was staged, and the seal's progress.
func (p *Publication) end(state State) {
	p.state, p.staged, p.started, p.rowsLeft = state, nil, false, 0
	p.diff.Stop()
}
