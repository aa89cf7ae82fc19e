package contact

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics/rigid/internal/wide"
)

// collideCharacter is collidePieces for a character and a body. What it stands on has one contact, at its feet. Other contacts
// have no friction, so that their normal impulses are all that the character is given.
func (s *Store) collideCharacter(w *worker, m *meeting, touched bool) (separation float64) {
	if s.world.StandsOn(m.i) != m.j {
		m.surface.friction, m.touched = 0, touched
		return s.collidePieces(w, m)
	}
	// The normal is upright whatever the slope, as the character does not slide on ground that it can stand on.
	a, b, state := s.bodies.Pose(m.i), s.bodies.Pose(m.j), s.world.Character(m.i)
	point := state.Ground.Point
	w.pending = append(w.pending, candidate{})
	c := &w.pending[len(w.pending)-1]
	c.thing, c.Normal, c.Offset.W = m.surface.thing, wide.Pack(a.Axes.ApplyTransposed(geom.V(0, -1, 0)), 1), float32(state.Grip())
	c.Points[0].A.Set(a.Axes.ApplyTransposed(point.Sub(a.Centre)))
	c.Points[0].B.Set(b.Axes.ApplyTransposed(point.Sub(b.Centre)))
	return 0
}

// meetsCharacter reports whether a contact is the solver's business: the body lies or leans on the character, or the two run into each
// other apart from its walk. A character that walks into a body says how hard by Push, and one that falls on a body lands first.
func (s *Store) meetsCharacter(m *meeting, normal, point vec) bool {
	character, i := m.i, m.j
	const steep, closing, scooping = 0.5, 0.05, 3
	w := s.world
	if w.Carrier(character) == i {
		return false
	}
	speed := w.PassiveVelocity(character).Sub(w.PointVelocity(i, point)).Dot(normal)
	leans := m.touched && w.Character(character).Wish.Dot(normal) <= 0
	return normal.Y > steep || speed > scooping || normal.Y > -steep && (speed > closing || leans)
}

// restsUnder reports whether a pair is a character standing still on a body that is not awake, and has its contact.
func (s *Store) restsUnder(i, j, firstContact int32) bool {
	return firstContact != none && !s.bodies.Awake.Has(j) && s.world.RestsOn(i, j)
}
