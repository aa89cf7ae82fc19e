package vehicle

import (
	"math"
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/narrow"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
)

// Hit is what a wheel's cast found in the last step that its vehicle took.
type Hit struct {
	// Ref is what bears it, and has no Kind if nothing does. Generation is that of an owner.
	collision.Ref     `wire:"Thing"`
	landblock.Surface `wire:"Surface"`
	Generation        uint32    `wire:"Generation" digest:"-"`
	Point             geom.Vec3 `wire:"Point"`
	Normal            geom.Vec3 `wire:"Normal"`
	direction         vec       `wire:"holds"` // see supportDirection
	compression       float64   `wire:"lift"`
	// wrap is the slope of the step that the tyre wraps round, as a sine.
	wrap float64 `wire:"wrap"`
	// rough is true if the wheel may leave the plane of the ground in the step.
	rough     bool                   `wire:"rough"`
	obstacles [maxObstacles]Obstacle `wire:"obstacles"`
}

// WithWheels extends a box to hold the casts of a body's wheels, all through its step.
func (s *Store) WithWheels(i int32, box geom.Box) geom.Box {
	if v, p := s.Of(i), s.bodies.Pose(i); v != nil {
		for k := v.wheels.First; k < v.wheels.End; k++ {
			box = box.Union(s.wheels[k].bounds(p).Shift(p.Centre))
		}
	}
	return box
}

// SupportHash hashes the static things that a body's wheels stand on or against.
func (s *Store) SupportHash(i int32) (sum uint64) {
	if s.Of(i) == nil {
		return 0
	}
	s.castStill(i, false, func(_ *Wheel, t *Hit) {
		bits := math.Float64bits
		sum = rng.Hash(sum, bits(t.compression), bits(float64(t.Friction)), uint64(t.Material), bits(t.obstacles[0].Separation), bits(t.obstacles[1].Separation))
	})
	return sum
}

// castStill yields what each of a vehicle's wheels, or each on rough ground, finds of the static world just where the
// vehicle is. It changes nothing.
func (s *Store) castStill(i int32, onlyRough bool, yield func(*Wheel, *Hit)) {
	p, pose := &s.probes[0], *s.bodies.Pose(i)
	pose.Travel, pose.TurnTravel = vec{}, 0
	s.survey(p, i, &pose, s.bodies.At(i).Kinds)
	wheels, hits := s.Wheels(s.Of(i))
	for k := range wheels {
		if hits[k].rough || !onlyRough {
			s.castWheel(p, k, &pose, vec{}, &hits[k], &p.hit)
			yield(&wheels[k], &p.hit)
		}
	}
	p.Release()
}

// bodyOf returns the body that a wheel has found, or none for the static world, an owner that the game moves, or one
// that has been removed.
func (s *Store) bodyOf(t collision.Ref, generation uint32) int32 {
	if i := int32(t.Key); t.Kind == collision.Owner && s.world.Kind(i) != physics.NoBody && s.world.Owners.At(i).Generation == generation {
		return i
	}
	return none
}

func (s *Store) isCharacter(t collision.Ref) bool {
	return t.Kind == collision.Owner && s.world.Kind(int32(t.Key)) == physics.CharacterBody
}

// eachOwner yields the owners that a wheel stands on or against, and where.
func (t *Hit) eachOwner(yield func(ref collision.Ref, generation uint32, at vec)) {
	if t.Kind == collision.Owner {
		yield(t.Ref, t.Generation, t.Point)
	}
	for k := range t.obstacles {
		if o := &t.obstacles[k]; o.Kind == collision.Owner {
			yield(o.Ref, o.Generation, o.Point)
		}
	}
}

// eachBody yields the bodies that a vehicle's wheels stand on or against.
func (s *Store) eachBody(v *Vehicle, yield func(support, chassis int32)) {
	for n := v.wheels.First; n < v.wheels.End; n++ {
		s.hits[n].eachOwner(func(ref collision.Ref, generation uint32, _ vec) {
			if i := s.bodyOf(ref, generation); i != none {
				yield(i, v.body)
			}
		})
	}
}

// EachSupport yields the bodies that the wheels of awake vehicles stand on or against, each with the chassis.
func (s *Store) EachSupport(yield func(support, chassis int32)) {
	for k := range s.vehicles {
		if v := &s.vehicles[k]; s.bodies.Awake.Has(v.body) {
			s.eachBody(v, yield)
		}
	}
}

// WakeUnsupported wakes the sleeping vehicles that stand on or against an owner which has moved or gone.
func (s *Store) WakeUnsupported() {
	for k := range s.vehicles {
		v := &s.vehicles[k]
		for n := v.wheels.First; n < v.wheels.End && s.world.Bodies[v.body].State == physics.Asleep; n++ {
			s.hits[n].eachOwner(func(ref collision.Ref, generation uint32, at vec) {
				i := int32(ref.Key)
				if o := s.world.Owners.At(i); o.Kind == 0 || o.Generation != generation || s.bodies.Driven.Has(i) || s.bodies.Awake.Has(i) ||
					!o.Managed && !o.Bounds.Grow(body.Margin).Contains(geom.Box{Min: at, Max: at}) {
					s.bodies.Wake(v.body)
				}
			})
		}
	}
}

// CastWheels finds what the wheels of the awake vehicles stand on and against, and wakes those bodies. They may be
// vehicles too.
func (s *Store) CastWheels() {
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
			s.eachBody(s.Of(chassis), func(i, _ int32) { s.bodies.WakeTouched(i) })
		}
	}
	s.bodies.Unmark(s.Active)
	if s.bodies.Activated {
		s.bodies.ListAwake()
	}
}

func (s *Store) castJob(worker, first, end int) {
	p := &s.probes[worker]
	for _, i := range s.Active[s.cast+first : s.cast+end] {
		b, pose := s.bodies.At(i), s.bodies.Pose(i)
		box := s.survey(p, i, pose, b.Kinds|collision.Owner)
		if !s.world.Search.Known(box.Shift(pose.Centre), b.Kinds) && !s.bodies.Sheltered(i) {
			b.Blocked = true // its wheels keep what they stood on, to be parked with that
		} else {
			_, hits := s.Wheels(s.Of(i))
			for k := range hits {
				last := hits[k]
				s.castWheel(p, k, pose, s.world.Bodies[i].Spin.Scale(s.bodies.Seconds), &last, &hits[k])
			}
		}
		p.Release()
	}
}

// survey places a vehicle's wheels, and finds the things of some kinds that are near any. It returns the box that holds
// their casts, about the centre of mass.
func (s *Store) survey(p *probe, i int32, pose *body.Pose, kinds collision.Kind) geom.Box {
	p.chassis, p.query.Kinds, p.query.Layers, p.wheels = i, kinds, s.world.Bodies[i].Mask, p.wheels[:0]
	box := geom.EmptyBox()
	wheels, _ := s.Wheels(s.Of(i))
	for k := range wheels {
		p.wheels = append(p.wheels, wheels[k].place(pose))
		box = box.Union(p.wheels[k].bounds)
	}
	s.world.Search.Survey(&p.Gathered, &p.query, pose.Centre, box)
	return box
}

// castWheel finds what the kth wheel of a surveyed vehicle meets, in a step in which the chassis turns by a rotation vector.
func (s *Store) castWheel(p *probe, k int, pose *body.Pose, turn vec, last, hit *Hit) {
	p.placed = p.wheels[k]
	travel := pose.Travel.Add(turn.Cross(p.hub))
	p.Select(&p.bounds)
	s.dropCargo(p)
	travelPast := func(f *collision.Feature) vec {
		if f.Kind != collision.Owner {
			return travel
		}
		return travel.AddScaled(s.world.PointVelocity(int32(f.Key), pose.Centre.Add(p.hub)), -s.bodies.Seconds)
	}
	ground := p.up
	if last.Kind != 0 {
		ground = last.Normal
	}
	*hit = Hit{obstacles: p.findObstacles(ground, travelPast)}
	for n := range hit.obstacles {
		if o := &hit.obstacles[n]; o.Kind != 0 {
			o.Point, o.Generation, o.reached = o.Point.Add(pose.Centre), s.generation(o.Ref), 0
		}
	}
	if last.Kind == collision.Owner {
		travel = travelPast(&collision.Feature{Ref: last.Ref})
	}
	if t, rough := p.findTread(travel); t.source >= 0 {
		f := p.feature(t.source)
		hit.Ref, hit.Surface, hit.Generation, hit.rough = f.Ref, f.Surface, s.generation(f.Ref), rough
		hit.Point, hit.Normal, hit.compression = t.point.Add(pose.Centre), t.normal, p.compression+t.lift
		hit.direction = hit.supportDirection(last, t.bump, p.up, travel.Scale(physics.TickRate))
		if t.bump {
			hit.wrap = hit.direction.Cross(p.up).Len()
		}
	}
}

func (s *Store) generation(t collision.Ref) uint32 {
	if t.Kind != collision.Owner {
		return 0
	}
	return s.world.Owners.At(int32(t.Key)).Generation
}

// canMeet reports whether the wheels of a chassis collide with a thing. They pass through what rides in its frame.
func (s *Store) canMeet(chassis int32, t collision.Ref) bool {
	i := int32(t.Key)
	if t.Kind != collision.Owner || s.world.Kind(i) == physics.NoBody {
		return true
	}
	return i != chassis && s.world.Carrier(i) != chassis && s.bodies.MayCollide(chassis, i)
}

// dropCargo forgets the shapes of dynamic bodies and characters that are wholly above a wheel's hub. A wheel may reach up
// through the deck of its chassis, and must not push what lies there.
func (s *Store) dropCargo(p *probe) {
	p.Shapes = slices.DeleteFunc(p.Shapes, func(other collision.PlacedShape) bool {
		if other.Kind != collision.Owner || s.world.Kind(int32(other.Key)) != physics.DynamicBody && !s.isCharacter(other.Ref) {
			return false
		}
		var c narrow.Convex
		c.Set(other.Shape, &other.Frame)
		return c.Support(p.up.Neg()).Sub(p.hub).Dot(p.up) > 0
	})
}
