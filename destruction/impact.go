package destruction

import (
	"cmp"
	"math"
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/shadow"
)

const (
	// toughness is the energy that clears concrete, in J/m³.
	toughness = 1e5
	// A piece breaks what it hits if that changes its speed by impactSpeed, in m/s, and would clear leastImpact metres.
	impactSpeed, leastImpact = 2, 0.4
	// mostImpacts is the most secondary blasts that wait for one batch.
	mostImpacts = 64
)

// hearImpacts makes a secondary blast wherever a piece has hit an object hard in this tick. The blast clears half a
// ball with the energy that the hit took from the piece.
func (s *System) hearImpacts(tick uint64) error {
	if len(s.pieces) == 0 {
		return nil
	}
	first := len(s.work.Strikes)
	var landed []shadow.Owner
	for _, e := range s.world.Events() {
		if e.Kind != physics.ContactBegan || e.Tick != tick || len(s.work.Strikes) >= mostImpacts || e.Other.Kind != collision.Static {
			continue
		}
		mass, err := s.solver.Mass(e.Body)
		if err != nil || e.Impulse < impactSpeed*mass.Mass {
			continue
		}
		owner, speed := e.Body.Owner(), e.Impulse/mass.Mass
		b := Blast{Position: e.Point, Radius: min(MaxRadius, cubeRoot(e.Impulse*speed*(0.75/math.Pi/toughness)))}
		if b.Radius < leastImpact || slices.Contains(landed, owner) || !breakable(s.world.Querier, e.Other) ||
			!slices.ContainsFunc(s.pieces, func(p piece) bool { return p.Owner == owner }) || !s.holds(b.bounds(pushReach)) || !s.allow(b.Radius) {
			continue
		}
		if s.config.ForcefulImpacts {
			b.Speed = float64(speed / 2)
		}
		s.work.Strikes, landed = append(s.work.Strikes, strike{Blast: b, Secondary: true}), append(landed, owner)
		s.counts.Impacts++
	}
	if landed == nil || s.config.ForcefulImpacts {
		return nil
	}
	return s.vaporise(func(p *piece, m physics.Motion) bool {
		return slices.Contains(landed, p.Owner) ||
			slices.ContainsFunc(s.work.Strikes[first:], func(b strike) bool { return p.Lump.clearedBy(&b.Blast, m.Position) })
	})
}

// clear vaporises the pieces within the game's own blasts.
func (s *System) clear(strikes []strike) error {
	if !slices.ContainsFunc(strikes, func(b strike) bool { return !b.Secondary }) {
		return nil
	}
	return s.vaporise(func(p *piece, m physics.Motion) bool {
		return slices.ContainsFunc(strikes, func(b strike) bool { return !b.Secondary && p.Lump.clearedBy(&b.Blast, m.Position) })
	})
}

// push throws the dynamic bodies around blasts.
func (s *System) push(strikes []strike) error {
	var found []collision.Answer
	for _, b := range strikes {
		if b.Speed == 0 {
			continue
		}
		reach := float64(pushReach * b.Radius)
		probe, all := collision.Probe{Shape: shape.Sphere(reach), Position: b.Position}, collision.Many{Truncated: true}
		for room := 64; all.Truncated; room *= 4 {
			found = slices.Grow(found[:0], room)
			all = s.world.OverlapAll(probe, collision.Filter{Only: collision.Owner}, found)
		}
		cleared := float64(b.Radius * b.Radius * b.Radius * (4 * math.Pi / 3) * Concrete().Density)
		for _, hit := range all.Hits {
			body, _ := s.world.Physics().Body(hit.Thing.Owner)
			mass, notDynamic := s.solver.Mass(body)
			if notDynamic != nil {
				continue
			}
			at, _ := body.Position()
			away := cmp.Or(at.Sub(b.Position).Unit(), s.grid.Point(0, 0, 1))
			if err := s.solver.AddImpulse(body, away.Scale(min(mass.Mass, cleared)*b.Speed*min(1, -hit.Distance/reach))); err != nil {
				return err
			}
		}
	}
	return nil
}
