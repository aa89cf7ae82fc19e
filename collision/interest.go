package collision

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/shadow"
)

// Interest is the owners that matter to one place: a server's interest set. The zero value is empty. Use it again, and
// it stops allocating.
type Interest struct {
	// Owners is nearest first. Sensors are left out.
	Owners []Nearby
	// Complete is false if an interior that is not resident may be in range. Owners there count as outdoors.
	Complete bool

	paths Paths
	sight sight
}

// Nearby is an owner, and the distance to the nearest point of its bounds.
type Nearby struct {
	Owner    shadow.Owner
	Distance float64
}

// maxInterestSpan is the most landblocks that the range of an interest set may reach.
const maxInterestSpan = 128

var errInterest = fmt.Errorf("%w: an interest set needs somewhere to go, and a range from 0 to %d landblocks", ErrArgument, maxInterestSpan)

// Reachable finds the owners within a distance of a place, by way of portals: one that is 5 m away behind a dungeon's
// wall is as far as the walk round. Within a cell, and outdoors, the way is straight. It is a query, so any number of
// goroutines may run it, each into an Interest of its own.
func (r *Root) Reachable(from geom.Vec3, within float64, into *Interest) error {
	from, err := r.checkInterest(from, within, into)
	if err != nil {
		return err
	}
	into.paths.Start(&r.search, []geom.Vec3{from}, within)
	into.fill(&r.search, from, within, func(i int32, nearest geom.Vec3) float64 { return into.paths.ToOwner(i, nearest) })
	into.Complete = r.knowsCells(from, within, *into.paths.mark(outdoors) != 0)
	return nil
}

// Visible is [Root.Reachable] for the owners that may be seen from a place, in any direction, through portals. Their
// distance is the straight one. It finds all that can be seen, and some that cannot: only cells hide anything.
func (r *Root) Visible(from geom.Vec3, within float64, into *Interest) error {
	from, err := r.checkInterest(from, within, into)
	if err != nil {
		return err
	}
	into.sight.start(&r.search, from, within)
	into.fill(&r.search, from, within, func(i int32, nearest geom.Vec3) float64 {
		if !into.sight.sees(i) {
			return Unreachable
		}
		return nearest.Sub(from).Len()
	})
	into.Complete = r.knowsCells(from, within, *into.sight.mark(outdoors) != 0)
	return nil
}

func (r *Root) checkInterest(from geom.Vec3, within float64, into *Interest) (geom.Vec3, error) {
	if into == nil {
		return from, errInterest
	}
	into.Owners, into.Complete = into.Owners[:0], false
	if !(within >= 0 && within <= maxInterestSpan*r.Space().Size) {
		return from, errInterest
	}
	return r.point(from)
}

// knowsCells reports whether a search met no absent interior. One that stayed indoors stayed in a resident record.
func (r *Root) knowsCells(from geom.Vec3, within float64, wentOutdoors bool) bool {
	return !wentOutdoors || r.search.Known(geom.Box{Min: from, Max: from}.Grow(within), Cell)
}

// fill asks the distance of each owner that is near enough in a straight line.
func (in *Interest) fill(s *Searcher, from geom.Vec3, within float64, distance func(owner int32, nearest geom.Vec3) float64) {
	s.owners.Each(geom.Box{Min: from, Max: from}.Grow(within), func(i int32) {
		o := s.owners.At(i)
		if nearest := from.Max(o.Bounds.Min).Min(o.Bounds.Max); o.Kind == shadow.Solid && nearest.Sub(from).Len() <= within {
			if d := distance(i, nearest); d <= within {
				in.Owners = append(in.Owners, Nearby{s.owners.Handle(i), d})
			}
		}
	})
	slices.SortFunc(in.Owners, func(a, b Nearby) int {
		return cmp.Or(cmp.Compare(a.Distance, b.Distance), cmp.Compare(a.Owner.Index, b.Owner.Index))
	})
}
