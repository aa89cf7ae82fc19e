package dynamics

import (
	"math"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics/rigid/internal/wheel"
)

// MaxGrips is how many materials a vehicle can tell apart.
const MaxGrips = 16

// Grip multiplies the friction of tyres on a material.
type Grip struct {
	Material uint16  `wire:"Material"`
	Scale    float32 `wire:"Scale"`
}

// Vehicle is a dynamic body on wheels.
type Vehicle struct {
	wheel.Car `wire:"Car"`
	// The first GripCount of Grips are in use.
	Grips     [MaxGrips]Grip `wire:"Grips"`
	GripCount int32          `wire:"GripCount"`

	body   int32 `wire:"body"`
	wheels span  `wire:"wheels" digest:"-"`
}

// Tread is what a wheel's ray found in the last step that its vehicle took.
type Tread struct {
	// Thing has no Kind if it found nothing. Generation is that of an owner.
	collision.Ref     `wire:"Thing"`
	landblock.Surface `wire:"Surface"`
	Generation        uint32    `wire:"Generation"`
	Point             geom.Vec3 `wire:"Point"`
	Normal            geom.Vec3 `wire:"Normal"`
	holds             vec       `wire:"holds"` // see bearing
	lift              float64   `wire:"lift"`
}

// AddVehicle puts a dynamic body on wheels.
func (e *Engine) AddVehicle(i int32, v Vehicle, wheels []wheel.Wheel) {
	v.body, v.VelocitySet, v.wheels = i, true, span{int32(len(e.wheels)), int32(len(e.wheels) + len(wheels))}
	e.vehicles, e.wheels, e.treads = append(e.vehicles, v), append(e.wheels, wheels...), append(e.treads, make([]Tread, len(wheels))...)
	e.bodies[i].vehicle = int32(len(e.vehicles))
}

// Vehicle returns the vehicle that a body is the chassis of, or nil.
func (e *Engine) Vehicle(i int32) *Vehicle {
	if at := e.bodies[i].vehicle; at != 0 {
		return &e.vehicles[at-1]
	}
	return nil
}

// Wheels returns a vehicle's wheels, and what each stands on.
func (e *Engine) Wheels(v *Vehicle) ([]wheel.Wheel, []Tread) {
	return e.wheels[v.wheels.first:v.wheels.end], e.treads[v.wheels.first:v.wheels.end]
}

// Drive sets a vehicle's controls. It wakes the vehicle only if they differ, so a game may call it every frame.
func (e *Engine) Drive(v *Vehicle, controls wheel.Controls) {
	if v.Controls != controls {
		v.Controls = controls
		e.Wake(v.body)
		e.World.Owners.Touch(v.body)
	}
}

func (e *Engine) removeVehicle(i int32) {
	at := int(e.bodies[i].vehicle) - 1
	if at < 0 {
		return
	}
	first, end := e.vehicles[at].wheels.first, e.vehicles[at].wheels.end
	e.wheels, e.treads = slices.Delete(e.wheels, int(first), int(end)), slices.Delete(e.treads, int(first), int(end))
	e.vehicles = slices.Delete(e.vehicles, at, at+1)
	for ; at < len(e.vehicles); at++ {
		v := &e.vehicles[at]
		v.wheels = span{v.wheels.first - (end - first), v.wheels.end - (end - first)}
		e.bodies[v.body].vehicle--
	}
}

// stopWheels is for a body that has come to rest.
func (e *Engine) stopWheels(i int32) {
	if v := e.Vehicle(i); v != nil {
		for k := v.wheels.first; k < v.wheels.end; k++ {
			e.wheels[k].RimSpeed, e.wheels[k].Slip = 0, 0
		}
	}
}

// ray returns where a wheel's ray starts, at the top of the hub's travel, and how long it is. It reaches the
// ground that the wheel could land on in this step.
func (p *pose) ray(w *wheel.Wheel) (from vec, length float64) {
	from = p.centre.Add(p.axes.Apply(w.Hub)).AddScaled(p.axes.Y, w.Travel)
	return from, w.Travel + w.Radius + w.Droop + margin + p.sway + max(0, -p.travel.Dot(p.axes.Y))
}

// withRays extends a box to hold the rays of a body's wheels, all through its step.
func (e *Engine) withRays(i int32, box geom.Box) geom.Box {
	if v, p := e.Vehicle(i), &e.poses[i]; v != nil {
		rays := geom.EmptyBox()
		for k := v.wheels.first; k < v.wheels.end; k++ {
			from, length := p.ray(&e.wheels[k])
			rays = rays.Include(from).Include(from.AddScaled(p.axes.Y, -length))
		}
		box = box.Union(stretch(rays.Grow(margin), p.travel))
	}
	return box
}

// wheelBed hashes the static ground under a body's wheels.
func (e *Engine) wheelBed(i int32) (sum uint64) {
	v, p := e.Vehicle(i), &e.poses[i]
	if v == nil {
		return 0
	}
	q := collision.Search{Kinds: e.bodies[i].Kinds, Layers: e.World.Bodies[i].Mask}
	for k := v.wheels.first; k < v.wheels.end; k++ {
		from, length := p.ray(&e.wheels[k])
		sum = mix(sum, 1)
		if e.World.Search.Raycast(&q, from, p.axes.Y.Neg(), length); q.Found {
			sum = mix(mix(sum, math.Float64bits(q.Best.Distance)), uint64(math.Float32bits(q.Best.Friction))<<16|uint64(q.Best.Material))
		}
	}
	return sum
}

// support returns the body that a wheel stands on, or none for the static world, an owner that the game moves, or
// one that has been removed.
func (e *Engine) support(t *Tread) int32 {
	if i := int32(t.Key); t.Kind == collision.Owner && e.World.Kind(i) != physics.NoBody && e.World.Owners.At(i).Generation == t.Generation {
		return i
	}
	return none
}

// eachSupport yields the bodies that the wheels of awake vehicles stand on, each with the chassis.
func (e *Engine) eachSupport(yield func(support, chassis int32)) {
	for k := range e.vehicles {
		if v := &e.vehicles[k]; e.awake.has(v.body) {
			for n := v.wheels.first; n < v.wheels.end; n++ {
				if i := e.support(&e.treads[n]); i != none {
					yield(i, v.body)
				}
			}
		}
	}
}

// watchSupports wakes the sleeping vehicles that stand on an owner which has moved or gone.
func (e *Engine) watchSupports() {
	for k := range e.vehicles {
		v := &e.vehicles[k]
		for n := v.wheels.first; n < v.wheels.end && e.World.Bodies[v.body].State == physics.Asleep; n++ {
			t := &e.treads[n]
			if t.Kind != collision.Owner {
				continue
			}
			i := int32(t.Key)
			if o := e.World.Owners.At(i); o.Kind == 0 || o.Generation != t.Generation || e.driving.has(i) || e.awake.has(i) ||
				!o.Managed && !o.Bounds.Grow(margin).Contains(geom.Box{Min: t.Point, Max: t.Point}) {
				e.Wake(v.body)
			}
		}
	}
}

// castWheels finds the ground under the awake vehicles, and wakes the bodies that they stand on. Those may be
// vehicles too.
func (e *Engine) castWheels() {
	e.rolling, e.roused = e.rolling[:0], false
	for e.cast = 0; ; e.cast = len(e.rolling) {
		for k := range e.vehicles {
			if i := e.vehicles[k].body; e.awake.has(i) && !e.marks[i] {
				e.marks[i], e.rolling = true, append(e.rolling, i)
			}
		}
		if e.cast == len(e.rolling) {
			break
		}
		e.pool.Run(e.jobs.cast, len(e.rolling)-e.cast, 8)
		for _, chassis := range e.rolling[e.cast:] {
			_, treads := e.Wheels(e.Vehicle(chassis))
			for n := range treads {
				if i := e.support(&treads[n]); i != none {
					e.rouseTouched(i)
				}
			}
		}
	}
	if e.unmark(e.rolling); e.roused {
		e.moving = e.awake.list(e.moving)
	}
}

func (e *Engine) castJob(worker, first, end int) {
	w := &e.workers[worker]
	for _, i := range e.rolling[e.cast+first : e.cast+end] {
		b, p, q := &e.bodies[i], &e.poses[i], &w.ray
		w.chassis, q.Kinds, q.Layers = i, b.Kinds|collision.Owner, e.World.Bodies[i].Mask
		wheels, treads := e.Wheels(e.Vehicle(i))
		for k := range wheels {
			from, length := p.ray(&wheels[k])
			e.World.Search.Raycast(q, from, p.axes.Y.Neg(), length)
			if !q.Found && q.Unknown != collision.Never {
				if !e.sheltered(i) {
					b.blocked = true
					continue // it keeps what it stood on, to be parked with that
				}
				// What it rides in may lie beyond the start of the unknown.
				q.Kinds = collision.Owner
				e.World.Search.Raycast(q, from, p.axes.Y.Neg(), length)
				q.Kinds |= b.Kinds
			}
			last := treads[k]
			if treads[k] = (Tread{}); q.Found {
				hit := &q.Best
				treads[k] = Tread{hit.Ref, hit.Surface, 0, hit.Point, hit.Normal, vec{}, wheels[k].Travel + wheels[k].Radius - hit.Distance}
				treads[k].holds = treads[k].bearing(&last, p.axes.Y)
				if hit.Kind == collision.Owner {
					treads[k].Generation = e.World.Owners.At(int32(hit.Key)).Generation
				}
			}
		}
	}
}

// bears reports whether the wheels of a chassis can stand on a thing. They pass over characters and its own load.
func (e *Engine) bears(chassis int32, t collision.Ref) bool {
	i := int32(t.Key)
	if t.Kind != collision.Owner || e.World.Kind(i) == physics.NoBody {
		return true
	}
	return i != chassis && e.World.Kind(i) != physics.CharacterBody && e.World.Carrier(i) != chassis && e.mayCollide(chassis, i)
}
