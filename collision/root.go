package collision

import (
	"errors"
	"fmt"
	"iter"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/guard"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/shadow"
)

var (
	// ErrBusy is wrapped by the error for a call that overlapped a change to the same world.
	ErrBusy = guard.ErrBusy
	// ErrArgument is wrapped by the error for an argument that is not finite or is out of range.
	ErrArgument = errors.New("bad argument")
	// ErrStale is wrapped by the error for a handle whose object has been removed.
	ErrStale = errors.New("stale handle")
	// ErrClosed is the error for a change to a world, or to a part of one, that has been closed.
	ErrClosed = errors.New("the world is closed")
)

// maxOverhang is the most landblocks that a layout's Overhang may span.
const maxOverhang = 16

// Root is the active root. Its queries are those of its [Querier]. Do not copy one.
type Root struct {
	Querier
	resident int
	commits  uint64
	// hash covers which version of each landblock is installed.
	hash uint64

	// told is, by owner, what TakeCrossings last said.
	told    []whereabouts
	views   viewLog
	journal journal
	changes changeLog
	// opened lists the open changes, only under the invariants tag.
	opened []*Change
	rollback
}

// NewRoot returns a root with nothing resident. manifests may be nil.
func NewRoot(layout landblock.Layout, manifests landblock.Manifests) (*Root, error) {
	if err := layout.Grid.Err(); err != nil {
		return nil, err
	}
	if limit := float64(maxOverhang * layout.Grid.Side()); !(layout.Overhang >= 0 && layout.Overhang <= limit) {
		return nil, fmt.Errorf("%w: the overhang must be from 0 to %g m, not %g", ErrArgument, limit, layout.Overhang)
	}
	if b := layout.Bounds; b.Empty() && b != geom.EmptyBox() || !b.Min.Finite() || !b.Max.Finite() {
		return nil, fmt.Errorf("%w: the world's bounds are %v", ErrArgument, b)
	}
	if err := layout.Sea.Err(); err != nil {
		return nil, fmt.Errorf("%w: the sea: %w", ErrArgument, err)
	}
	r := new(Root)
	s := &r.search
	s.init(layout, manifests)
	s.owners.Init(s.space, &s.table, &s.extent)
	return r, nil
}

// Resident returns the number of installed landblocks.
func (r *Root) Resident() int { return r.resident }

// Commits returns the number of changes that have been applied, even those that a restore has undone.
func (r *Root) Commits() uint64 { return r.commits }

// ResidentHash returns a hash of which version of each landblock is installed.
func (r *Root) ResidentHash() uint64 { return r.hash }

// Space returns the world's grid as the inner axes have it.
func (r *Root) Space() landblock.Space { return r.search.space }

// Owners returns the table of owners, for the packages that simulate.
func (r *Root) Owners() *shadow.Owners { return &r.search.owners }

// Guard returns what catches overlapping calls, for the packages that change the root.
func (r *Root) Guard() *guard.Guard { return &r.guard }

// Records yields every installed record, in no promised order. The root must not change meanwhile.
func (r *Root) Records() iter.Seq[*landblock.Record] {
	return func(yield func(*landblock.Record) bool) {
		for c := range r.search.table.All {
			if c.Record != nil && !yield(c.Record) {
				return
			}
		}
	}
}

// Ledger yields the keys that a landblock has installed, in order, each with the hash of its content.
func (r *Root) Ledger(id landblock.ID) iter.Seq2[landblock.Key, uint64] {
	return func(yield func(landblock.Key, uint64) bool) {
		if b := r.Record(id); b != nil {
			for _, leaf := range b.Ledger() {
				if !yield(leaf.Key, leaf.Hash) {
					return
				}
			}
		}
	}
}

// View returns a frozen picture of the static world: the terrain, statics, buildings and cells that are
// resident now, without the owners. Any goroutine may query it at any time, and its answers never change. It
// keeps its landblocks in memory until it is dropped.
//
// Call View where the root may be changed. The first costs what is resident, and each later one what has changed
// since. A root that is never asked does nothing for views.
func (r *Root) View() (*Querier, error) {
	if err := r.guard.Enter(guard.View); err != nil {
		return nil, err
	}
	defer r.guard.Leave()
	view, _ := r.view()
	return view, nil
}
