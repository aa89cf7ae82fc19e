package vehicle

import (
	"math"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/probe"
)

// Hit is what a wheel's ray found in the last step that its vehicle took.
type Hit struct {
	// Ref has no Kind if it found nothing. Generation is that of an owner.
	collision.Ref     `wire:"Thing"`
	landblock.Surface `wire:"Surface"`
	Generation        uint32    `wire:"Generation" digest:"-"`
	Point             geom.Vec3 `wire:"Point"`
	Normal            geom.Vec3 `wire:"Normal"`
	direction         vec       `wire:"holds"` // see supportDirection
	compression       float64   `wire:"lift"`
}

// ray returns where a wheel's ray starts, at the top of the hub's travel, and how long it is. It reaches the
// ground that the wheel could land on in this step.
func (w *Wheel) ray(p *body.Pose) (from vec, length float64) {
	from = p.Centre.Add(p.Axes.Apply(w.Hub)).AddScaled(p.Axes.Y, w.Travel)
	return from, w.Travel + w.Radius + w.Droop + body.Margin + p.TurnTravel + max(0, -p.Travel.Dot(p.Axes.Y))
}

// WithRays extends a box to hold the rays of a body's wheels, all through its step.
func (s *Store) WithRays(i int32, box geom.Box) geom.Box {
	if v, p := s.Of(i), s.bodies.Pose(i); v != nil {
		rays := geom.EmptyBox()
		for k := v.wheels.First; k < v.wheels.End; k++ {
			from, length := s.wheels[k].ray(p)
			rays = rays.Include(from).Include(from.AddScaled(p.Axes.Y, -length))
		}
		box = box.Union(body.Sweep(rays.Grow(body.Margin), p.Travel))
	}
	return box
}

// SupportHash hashes the static ground under a body's wheels.
func (s *Store) SupportHash(i int32) (sum uint64) {
	v, p := s.Of(i), s.bodies.Pose(i)
	if v == nil {
		return 0
	}
	q := collision.Search{Kinds: s.bodies.At(i).Kinds, Layers: s.world.Bodies[i].Mask}
	for k := v.wheels.First; k < v.wheels.End; k++ {
		from, length := s.wheels[k].ray(p)
		sum = probe.Mix(sum, 1)
		s.world.Search.Raycast(&q, from, p.Axes.Y.Neg(), length)
		if q.Found {
			sum = probe.Mix(probe.Mix(sum, math.Float64bits(q.Best.Distance)), uint64(math.Float32bits(q.Best.Friction))<<16|uint64(q.Best.Material))
		}
	}
	return sum
}

// support returns the body that a wheel stands on, or none for the static world, an owner that the game moves, or
// one that has been removed.
func (s *Store) support(t *Hit) int32 {
	if i := int32(t.Key); t.Kind == collision.Owner && s.world.Kind(i) != physics.NoBody && s.world.Owners.At(i).Generation == t.Generation {
		return i
	}
	return none
}

// EachSupport yields the bodies that the wheels of awake vehicles stand on, each with the chassis.
func (s *Store) EachSupport(yield func(support, chassis int32)) {
	for k := range s.vehicles {
		if v := &s.vehicles[k]; s.bodies.Awake.Has(v.body) {
			for n := v.wheels.First; n < v.wheels.End; n++ {
				if i := s.support(&s.hits[n]); i != none {
					yield(i, v.body)
				}
			}
		}
	}
}

// WakeUnsupported wakes the sleeping vehicles that stand on an owner which has moved or gone.
func (s *Store) WakeUnsupported() {
	for k := range s.vehicles {
		v := &s.vehicles[k]
		for n := v.wheels.First; n < v.wheels.End && s.world.Bodies[v.body].State == physics.Asleep; n++ {
			t := &s.hits[n]
			if t.Kind != collision.Owner {
				continue
			}
			i := int32(t.Key)
			if o := s.world.Owners.At(i); o.Kind == 0 || o.Generation != t.Generation || s.bodies.Driven.Has(i) || s.bodies.Awake.Has(i) ||
				!o.Managed && !o.Bounds.Grow(body.Margin).Contains(geom.Box{Min: t.Point, Max: t.Point}) {
				s.bodies.Wake(v.body)
			}
		}
	}
}

// CastRays finds the ground under the awake vehicles, and wakes the bodies that they stand on. Those may be
// vehicles too.
func (s *Store) CastRays() {
	s.Active, s.bodies.Activated = s.Active[:0], false
	for s.cast = 0; ; s.cast = len(s.Active) {
		for k := range s.vehicles {
			if i := s.vehicles[k].body; s.bodies.Awake.Has(i) && !s.bodies.Marks[i] {
				s.bodies.Marks[i], s.Active = true, append(s.Active, i)
			}
		}
		if s.cast == len(s.Active) {
			break
		}
		s.bodies.Pool.Run(s.jobs.cast, len(s.Active)-s.cast, 8)
		for _, chassis := range s.Active[s.cast:] {
			s.bodies.MayBeBlocked = s.bodies.MayBeBlocked || s.bodies.At(chassis).Blocked
			_, hits := s.Wheels(s.Of(chassis))
			for n := range hits {
				if i := s.support(&hits[n]); i != none {
					s.bodies.WakeTouched(i)
				}
			}
		}
	}
	s.bodies.Unmark(s.Active)
	if s.bodies.Activated {
		s.bodies.ListAwake()
	}
}

func (s *Store) castJob(worker, first, end int) {
	w := &s.workers[worker]
	for _, i := range s.Active[s.cast+first : s.cast+end] {
		b, p, q := s.bodies.At(i), s.bodies.Pose(i), &w.ray
		w.chassis, q.Kinds, q.Layers = i, b.Kinds|collision.Owner, s.world.Bodies[i].Mask
		wheels, hits := s.Wheels(s.Of(i))
		for k := range wheels {
			from, length := wheels[k].ray(p)
			s.world.Search.Raycast(q, from, p.Axes.Y.Neg(), length)
			if !q.Found && q.Unknown != collision.Never {
				if !s.bodies.Sheltered(i) {
					b.Blocked = true
					continue // it keeps what it stood on, to be parked with that
				}
				// What it rides in may lie beyond the start of the unknown.
				q.Kinds = collision.Owner
				s.world.Search.Raycast(q, from, p.Axes.Y.Neg(), length)
				q.Kinds |= b.Kinds
			}
			last := hits[k]
			if hits[k] = (Hit{}); q.Found {
				hit := &q.Best
				hits[k] = Hit{hit.Ref, hit.Surface, 0, hit.Point, hit.Normal, vec{}, wheels[k].Travel + wheels[k].Radius - hit.Distance}
				hits[k].direction = hits[k].supportDirection(&last, p.Axes.Y)
				if hit.Kind == collision.Owner {
					hits[k].Generation = s.world.Owners.At(int32(hit.Key)).Generation
				}
			}
		}
	}
}

// canStandOn reports whether the wheels of a chassis can stand on a thing. They pass over characters and its own load.
func (s *Store) canStandOn(chassis int32, t collision.Ref) bool {
	i := int32(t.Key)
	if t.Kind != collision.Owner || s.world.Kind(i) == physics.NoBody {
		return true
	}
	return i != chassis && s.world.Kind(i) != physics.CharacterBody && s.world.Carrier(i) != chassis && s.bodies.MayCollide(chassis, i)
}

// supportDirection returns the direction in which the ground holds a wheel up, given the last hit and the vehicle's own
// up. The solver takes the ground for an endless ramp, so the side of a kerb or a stone would stop the vehicle dead or
// launch it. Two cases are therefore treated as steps: a thing that the wheel has only just rolled onto, and a face that
// is steep both to the world and to an upright vehicle. A real ramp is felt a tick later or, if it is that steep, meets
// the chassis.
func (t *Hit) supportDirection(last *Hit, up vec) vec {
	const steep, upright = 0.9, 0.7
	switch {
	case last.Kind != 0 && t.Kind != collision.Terrain && t.Ref != last.Ref:
		return last.direction
	case t.Normal.Y < steep && t.Normal.Dot(up) < steep && up.Y > upright:
		return up
	}
	return t.Normal
}
