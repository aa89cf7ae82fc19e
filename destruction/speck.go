package destruction

import (
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
)

const (
	// SpeckLife is how long a speck lasts, in seconds.
	SpeckLife = 3
	// specksPerMetre is how many a burst makes for each metre of its size, and speckSpeed their greatest speed.
	specksPerMetre, speckSpeed = 6, 5
	// longestDrop is how far under a burst its floor is looked for.
	longestDrop = 200
)

// Speck is cosmetic debris. It falls to the floor under where it was made, touches nothing, and is no part of
// snapshots, hashes or recordings.
type Speck struct {
	Position, Velocity geom.Vec3
	// Size is in metres, and Age in seconds.
	Size, Age float64
	Kind      Debris

	floor float64
}

// Specks returns the cosmetic debris, oldest first. The slice is the system's, and is good until the next tick or the
// next call that changes anything.
func (s *System) Specks() []Speck { return s.specks.all }

// burst is a volume that has been vaporised.
type burst struct {
	at     geom.Vec3
	volume float64
	kind   Debris
}

type specks struct {
	all    []Speck
	random rng.Rand
}

func (s *System) throw(b burst) {
	room, r := s.config.Specks-len(s.specks.all), &s.specks.random
	if room == 0 {
		return
	}
	size, floor := cubeRoot(b.volume), s.height(b.at)-longestDrop
	if hit := s.world.Raycast(b.at, s.grid.Point(0, 0, -1), longestDrop, collision.Filter{Only: collision.Fixed}); hit.Status != collision.Refused {
		floor = s.height(b.at) - hit.Distance
	}
	for range min(room, 1+int(min(size*specksPerMetre, maxSpecks))) {
		way := r.Direction()
		s.specks.all = append(s.specks.all, Speck{
			Position: b.at.AddScaled(way, r.Range(0, float64(size/2))), Velocity: way.Scale(r.Range(0, speckSpeed)),
			Size: min(size, r.Range(0.05, 0.3)), Kind: b.kind, floor: floor,
		})
	}
}

func (s *specks) fly(gravity float64, grid landblock.Grid) {
	up := grid.Point(0, 0, 1)
	for i := range s.all {
		p := &s.all[i]
		p.Velocity = p.Velocity.AddScaled(up, -gravity*physics.TickSeconds)
		p.Position, p.Age = p.Position.AddScaled(p.Velocity, physics.TickSeconds), p.Age+physics.TickSeconds
		if sunk := p.floor - p.Position.Dot(up); sunk > 0 {
			p.Position, p.Velocity = p.Position.AddScaled(up, sunk), geom.Vec3{}
		}
	}
	s.all = slices.DeleteFunc(s.all, func(p Speck) bool { return p.Age > SpeckLife })
}
