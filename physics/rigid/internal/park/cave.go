package park

import (
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/physics/internal/cave"
	"github.com/terrane/terrane/physics/rigid/internal/body"
)

// caveTicks is how often an awake body notes which side of the terrain it is on. It does so before it can fall asleep.
const caveTicks = 16

// Placed is for a body that has been added or teleported. It is queued if it is under the terrain, or so little over it that its
// contacts could push it out on the underside.
func (s *Parking) Placed(i int32) {
	b, centre, world := s.Bodies.At(i), s.Bodies.Pose(i).Centre, s.world
	hit, ok := world.Search.TerrainAt(centre)
	s.setUnder(i, ok && centre.Y-hit.Distance >= world.Owners.At(i).Bounds.Max.Y)
	if ok && !b.Buried && hit.Distance < b.InnerRadius/2 && hit.Layers&world.Bodies[i].Mask != 0 && b.Kinds != 0 {
		s.QueueBuried(i)
	}
}

// NoteCaves has some of the awake bodies note whether they are under the terrain.
func (s *Parking) NoteCaves() {
	for _, i := range s.Bodies.Moving {
		if !s.Bodies.Every(caveTicks, uint64(i>>4)) || s.Bodies.At(i).Buried {
			continue
		}
		if hit, ok := s.world.Search.TerrainAt(s.Bodies.Pose(i).Centre); ok {
			s.setUnder(i, hit.Distance < -body.Margin)
		}
	}
}

func (s *Parking) setUnder(i int32, under bool) {
	if under == s.Under.Has(i) {
		return
	}
	if s.world.Owners.Touch(i); under {
		s.Under.Add(i)
	} else {
		s.Under.Remove(i)
	}
}

// inCave reports whether a body at a depth under the terrain is meant to be there. One that was there already may also have a
// carrier for its floor.
func (s *Parking) inCave(i int32, depth float64) bool {
	if depth <= 0 || s.Bodies.At(i).Kinds&collision.Parts == 0 {
		return false
	}
	was := s.Under.Has(i)
	return was && s.world.Carrier(i) != none || cave.Holds(s.world.Search, s.Bodies.Pose(i).Centre, depth, s.world.Bodies[i].Mask, !was)
}
