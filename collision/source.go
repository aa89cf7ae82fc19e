package collision

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/terrane/terrane/internal/column"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/shadow"
)

// Promises returns what the root's source has promised, with nothing resident. It never changes, so workers can fetch, prepare
// and check landblocks with it while the root is given another source.
func (r *Root) Promises() *Residency {
	s := &r.search
	return &Residency{
		space: s.space, perSize: s.perSize, overhang: s.overhang, bounds: s.bounds, manifests: s.manifests, sea: s.sea,
		panicked: s.panicked, layers: s.layers, extent: s.bounds,
	}
}

// PromisesOf is Promises for a source that could take the place of the root's. manifests may be nil.
func (r *Root) PromisesOf(layout landblock.Layout, manifests landblock.Manifests) (*Residency, error) {
	other, err := NewRoot(layout, manifests)
	if err != nil {
		return nil, err
	}
	s, next := &r.search, other.Promises()
	if next.space != s.space {
		return nil, fmt.Errorf("%w: the world's grid is %+v, and the next source's is %+v", ErrArgument, r.Grid(), other.Grid())
	} else if next.overhang != s.overhang {
		return nil, fmt.Errorf("%w: the world's overhang is %g m, and the next source's is %g m", ErrArgument, s.overhang, next.overhang)
	}
	next.panicked, next.layers = s.panicked, s.layers
	return next, nil
}

// SetPromises puts the result of PromisesOf in place of the root's own, within the guard, and counts as a commit. The records must
// already be the next source's. It is no command: a recording must be given the whole state afterwards.
func (r *Root) SetPromises(next *Residency) {
	s, was := &r.search, r.Promises()
	s.bounds, s.manifests, s.sea = next.bounds, next.manifests, next.sea
	s.include(s.bounds)
	var edits savedEditBounds // how far they reach depends on the source's heights
	edits.save(&s.Residency)
	for i := range edits.List {
		s.includeEdits(&edits.List[i])
	}
	r.views.drain(&s.table, func(*column.Column) {})
	r.views.last = nil
	r.commits++

	var disturbed []landblock.Square
	otherSea := !reflect.DeepEqual(was.sea, next.sea)
	for c := range s.table.All {
		if c.OwnerTree != 0 && (otherSea || s.unknownDiffers(c.ID, was)) {
			disturbed = append(disturbed, c.ID)
		}
	}
	slices.SortFunc(disturbed, func(a, b landblock.Square) int { return cmp.Or(cmp.Compare(a.Z, b.Z), cmp.Compare(a.X, b.X)) })
	for _, id := range disturbed {
		s.owners.Disturb(id, s.square(id), shadow.ContentChanged)
	}
	s.owners.Reflood()
}

// unknownDiffers reports whether other promises would make other space in a column unknown.
func (s *Residency) unknownDiffers(id landblock.Square, other *Residency) bool {
	for home := range s.space.Under(s.square(id).Grow(s.overhang)).All {
		low, high := s.Heights(home)
		if otherLow, otherHigh := other.Heights(home); !s.Whole(home) && (low != otherLow || high != otherHigh) {
			return true
		}
	}
	return false
}
