package destruction

import (
	"cmp"
	"math"
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/destruction/internal/voxel"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/shadow"
)

const (
	// toughness is the energy that clears concrete, in J/m³.
	toughness = 1e5
	// leastImpact is how much a hit must clear, in metres, to break anything.
	leastImpact = 0.5
	// mostImpacts is the most secondary blasts that wait for one batch.
	mostImpacts = 64
)

// hearImpacts makes a secondary blast wherever a body has hit an object hard in this tick, and splits the large pieces
// that have hit anything hard.
func (s *System) hearImpacts(tick uint64) error {
	var landed, cracked []shadow.Owner
	events := s.world.Events()
	for i := range events {
		e := &events[i]
		if e.Kind != physics.ContactBegan && e.Kind != physics.ContactHit || e.Tick != tick || e.Speed < physics.HitSpeed {
			continue
		}
		cracked = s.appendCracked(cracked, e)
		if owner := e.Body.Owner(); len(s.work.Strikes) < mostImpacts && !slices.Contains(landed, owner) {
			if b, ok := s.impact(e); ok && !s.awaited(&b) && s.allow(b.Radius) {
				s.work.Strikes, landed = append(s.work.Strikes, strike{Blast: b, Secondary: true}), append(landed, owner)
				s.counts.Impacts++
			}
		}
	}
	return s.fracture(cracked)
}

// impact returns the blast of a hit, if it breaks anything. That clears half a ball with the energy of the hit.
func (s *System) impact(e *physics.Event) (b Blast, breaks bool) {
	if e.Other.Kind != collision.Static || !breakable(s.world.Querier, e.Other) {
		return b, false
	}
	energy := float64(s.effectiveMass(e) * e.Speed * e.Speed / 2)
	b = Blast{Position: e.Point, Radius: min(MaxRadius, cubeRoot(energy*(1.5/math.Pi/toughness)))}
	if s.config.ForcefulImpacts {
		b.Speed = float64(e.Speed / 2)
	}
	if b.Radius*weakestReach < leastImpact {
		return b, false
	}
	reach := s.reachAt(e.Other, e.Point)
	if s.height(e.Normal) > 0.5 {
		// The hole is at most half as deep as the fall, or a body that is dense enough would sink through anything, hole by hole.
		b.Radius = min(b.Radius, e.Speed*e.Speed/(4*max(gravity, s.world.Physics().Table().Gravity)*reach))
	}
	return b, b.Radius*reach >= leastImpact && s.holds(b.bounds(pushReach))
}

// awaited reports whether a blast that waits has the middle of another in it, and is no smaller. It may take a body two ticks to stop.
func (s *System) awaited(b *Blast) bool {
	covers := func(other strike) bool {
		return other.Radius >= b.Radius && other.Position.Sub(b.Position).Len() < other.Radius/2
	}
	return slices.ContainsFunc(s.work.Strikes, covers) || s.batch != nil && slices.ContainsFunc(s.batch.work.Strikes, covers)
}

// effectiveMass returns the mass that a body has at a contact, which is less where it can turn away: 1/(1/m + cᵀ·I⁻¹·c), with c = r × n.
func (s *System) effectiveMass(e *physics.Event) float64 {
	mass, err := s.solver.Mass(e.Body)
	if err != nil {
		return 0
	}
	motion, _ := e.Body.Motion()
	frame, inertia := voxel.FrameOf(motion.Position, motion.Rotation), &mass.Inertia
	c := frame.Local(e.Point).Sub(mass.Centre).Cross(frame.Rot.ApplyTransposed(e.Normal))
	adjugate := geom.Mat3{X: inertia.Y.Cross(inertia.Z), Y: inertia.Z.Cross(inertia.X), Z: inertia.X.Cross(inertia.Y)}
	if determinant := inertia.X.Dot(adjugate.X); determinant > 0 {
		return 1 / (1/mass.Mass + max(0, c.Dot(adjugate.Apply(c)))/determinant)
	}
	return mass.Mass
}

// reachAt returns how far a blast clears the weakest material of an object at a point, in radii. It makes no voxels.
func (s *System) reachAt(thing collision.Thing, at geom.Vec3) (reach float64) {
	id, _ := s.ObjectOf(thing)
	o := s.shown.Load().objects.Get(id)
	if o == nil {
		if mark := s.world.Record(thing.Landblock).Base().Destructible(landblock.Key(id)); mark != nil {
			if material, err := s.Material(mark.Material); err == nil {
				return material.reach()
			}
		}
		return 0
	}
	m, point := o.Model, o.frame.Local(at)
	near := geom.Box{Min: point, Max: point}.Grow(m.def.Voxel)
	for n := range m.sections {
		for k := 0; k < len(m.sections[n].chunks) && m.sections[n].bounds.Overlaps(near); k++ {
			if c := &m.chunks[m.sections[n].chunks[k]]; c.bounds.Overlaps(near) {
				reach = max(reach, c.reach)
			}
		}
	}
	return reach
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
