package level

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
)

// The heights of the two places to stand.
const (
	TowerHeight   = 10
	LookoutHeight = 5
)

// The foot of each way up. Both lead up and then toward +Z.
var (
	Lift   = geom.V(12, 0, 22.4)
	Ladder = geom.V(-7.5, 0, 9)
)

func (v *Valley) addTower() {
	s := v.site(Lift, 0)
	s.mark("lift", "lift", geom.Vec3{}, nil)
	s.box(Stone, -2.6, 0, 1.25, 2.6, TowerHeight, 6.45)
	for _, x := range []float64{-2.7, 1.9} {
		s.box(Stone, x, TowerHeight-0.6, 1.15, x+0.8, TowerHeight+3, 1.95)
		s.box(Stone, x, TowerHeight-0.6, 5.75, x+0.8, TowerHeight+3, 6.55)
	}
	s.box(Timber, -1.5, 0, 1.05, -1.3, TowerHeight, 1.25)
	s.box(Timber, 1.3, 0, 1.05, 1.5, TowerHeight, 1.25)
	for _, y := range []float64{2.5, 6.5} {
		s.box(Slate, -2.63, y, 3.5, 2.63, y+1.4, 4.2)
		s.box(Slate, -0.35, y, 1.23, 0.35, y+1.4, 6.48)
	}
	s.put(Slate, cone(4, 4.6, 0, 4), geom.V(0, TowerHeight+3, 3.85))
	s.coin("tower", geom.V(0, TowerHeight, 3.85))
}

func (v *Valley) addLookout() {
	s := v.site(Ladder, 0)
	s.box(Plank, -1.6, LookoutHeight-0.2, 0, 1.6, LookoutHeight, 3.2)
	for _, x := range []float64{-1.6, 1.4} {
		s.box(Timber, x, 0, 0.02, x+0.2, LookoutHeight+1, 0.22)
		s.box(Timber, x, 0, 2.98, x+0.2, LookoutHeight+1, 3.18)
		s.box(Plank, x+0.05, LookoutHeight+0.8, 0.1, x+0.15, LookoutHeight+0.92, 3.1)
	}
	s.box(Plank, -1.5, LookoutHeight+0.8, 3.03, 1.5, LookoutHeight+0.92, 3.13)
	s.coin("lookout", geom.V(0, LookoutHeight, 1.8))

	// The ladder is solid, and the trigger in front of it is what lets the player climb.
	s.box(Timber, -0.36, 0, -0.08, -0.28, LookoutHeight, 0)
	s.box(Timber, 0.28, 0, -0.08, 0.36, LookoutHeight, 0)
	for rung := range LookoutHeight * 3 {
		y := float64(rung+1) / 3
		s.box(Plank, -0.28, y-0.06, -0.06, 0.28, y, -0.02)
	}
	s.mark("ladder", "ladder", geom.V(0, LookoutHeight/2.0+0.1, -0.2), shape.Box(geom.V(0.3, LookoutHeight/2.0+0.1, 0.15)))
}
