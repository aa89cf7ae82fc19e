package collision

import (
	"cmp"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/guard"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/shadow"
)

// Place returns the cell that holds the middle of an owner, and the building that this is in. An owner in an interior
// that is not resident is taken to be outdoors.
func (r *Root) Place(h shadow.Owner) (shadow.Place, error) {
	if r.Owners().Find(h) == nil {
		return shadow.Place{}, errStaleOwner
	}
	return r.Owners().Place(int32(h.Index)), nil
}

// OwnersIn appends to buffer[:0] the owners whose [Root.Place] is a cell, in the order of their indices. It costs the
// owners in and around the cell.
func (r *Root) OwnersIn(cell shadow.Cell, buffer []shadow.Owner) ([]shadow.Owner, error) {
	s, found := &r.search, buffer[:0]
	if err := r.guard.Check(guard.Query); err != nil {
		return found, err
	}
	id, side := s.space.InID(cell.Landblock), float64(s.space.Size/landblock.CellsPerSide)
	at := s.space.InID(landblock.ID{I: int32(cell.Column), J: int32(cell.Row)})
	low := geom.V(float64(float64(at.X)*side), -endless, float64(float64(at.Z)*side))
	box := geom.Box{Min: low, Max: geom.V(low.X+side, endless, low.Z+side)}
	if cell.Indoor() {
		home := s.Record(id)
		if home == nil || home.FindRoom(cell.Key) < 0 {
			return found, nil
		}
		box = home.Rooms()[home.FindRoom(cell.Key)].Bounds.Grow(shadow.Margin)
	}
	s.owners.Each(box.Shift(s.space.Origin(id)), func(i int32) {
		if s.owners.Place(i).Cell == cell {
			found = append(found, s.owners.Handle(i))
		}
	})
	slices.SortFunc(found, func(a, b shadow.Owner) int { return cmp.Compare(a.Index, b.Index) })
	return found, nil
}

// CrossingKind says which way an owner crossed a boundary, and of what.
type CrossingKind uint8

// The kinds of crossing, in the order in which one owner's are reported.
const (
	LeftCell CrossingKind = iota
	LeftBuilding
	EnteredBuilding
	EnteredCell
)

// String returns a few words, such as "left cell".
func (k CrossingKind) String() string {
	return [...]string{"left cell", "left building", "entered building", "entered cell"}[min(k, EnteredCell)]
}

// Crossing is an owner entering or leaving a cell or a building.
type Crossing struct {
	Kind CrossingKind
	// Owner may have been removed, which is leaving.
	Owner shadow.Owner
	// Place is that which it entered or left.
	shadow.Place
}

// whereabouts is the place that the game was last told an owner is in. The owner is zero if there is none.
type whereabouts struct {
	owner shadow.Owner
	place shadow.Place
}

// TakeCrossings appends to buffer[:0] how the owners' places differ from when it was last called, in the order of their
// indices. At the first call every owner enters its place. So a game that applies them in turn always knows who is
// where, even across a restore. An owner stays where it was while its surroundings are not resident.
//
// Call it where the root may be changed. It costs what has moved, and a root that is never asked keeps nothing.
func (r *Root) TakeCrossings(buffer []Crossing) ([]Crossing, error) {
	crossings, owners := buffer[:0], r.Owners()
	if err := r.guard.Enter(guard.Change); err != nil {
		return crossings, err
	}
	defer r.guard.Leave()
	r.told = append(r.told, make([]whereabouts, max(0, int(owners.Len())-len(r.told)))...)
	moved, complete := owners.TakeMoved()
	if complete {
		slices.Sort(moved)
		for _, i := range moved {
			crossings = r.appendCrossings(crossings, i)
		}
		return crossings, nil
	}
	for i := range int32(len(r.told)) {
		crossings = r.appendCrossings(crossings, i)
	}
	return crossings, nil
}

func (r *Root) appendCrossings(to []Crossing, i int32) []Crossing {
	var now whereabouts
	was, owners := r.told[i], r.Owners()
	if i < owners.Len() && owners.At(i).Kind != shadow.Free {
		centre := owners.At(i).Bounds.Centre()
		if owners.Indoors(i) || r.search.Known(geom.Box{Min: centre, Max: centre}, Cell) {
			now = whereabouts{owners.Handle(i), owners.Place(i)}
		} else if was.owner == owners.Handle(i) {
			return to
		}
	}
	if now == was {
		return to
	}
	r.told[i] = now
	otherBuilding := now.owner != was.owner || now.place.Building != was.place.Building
	if was.owner != (shadow.Owner{}) {
		to = append(to, Crossing{LeftCell, was.owner, was.place})
	}
	if otherBuilding && was.place.Building != (shadow.Building{}) {
		to = append(to, Crossing{LeftBuilding, was.owner, was.place})
	}
	if otherBuilding && now.place.Building != (shadow.Building{}) {
		to = append(to, Crossing{EnteredBuilding, now.owner, now.place})
	}
	if now.owner != (shadow.Owner{}) {
		to = append(to, Crossing{EnteredCell, now.owner, now.place})
	}
	return to
}
