package rigid

import (
	"cmp"
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/vehicle"
)

// MaxGrips is how many materials a vehicle can tell apart.
const MaxGrips = vehicle.MaxGrips

// VehicleDef describes a vehicle. The zero value is a road car of 1,200 kg, and the defaults scale with the mass.
//
// A chassis faces +Z in a world whose up is Y, and +X in one whose up is Z. Where 0 means a default,
// physics.None means none.
type VehicleDef struct {
	// Chassis is the body. With no shape it is the road car's: a box 4.2 m long, 1.8 m wide and 0.7 m high, whose
	// centre, the body's position, rests 0.65 m above the ground.
	Chassis BodyDef
	// Wheels may be any number. With none, it has the road car's four: all driven, the front two steered, and the
	// rear two with the handbrake.
	Wheels []WheelDef

	// Force is the most that the engine pushes with, by default 5 N for each kg. Power is 100 W for each kg.
	Force, Power float64
	// TopSpeed is that at which the engine stops pushing, 70 m/s by default. In reverse it is at most 12.
	TopSpeed float64
	// Brake is the force of all the brakes, by default 12 N for each kg. So is that of the handbrake.
	Brake, Handbrake float64
	// Drag times the square of the speed is the force of the air. It is 0.4 for each 1,200 kg by default.
	Drag float64
	// Unassisted lets the engine spin the wheels and the brake lock them, gives full lock at any speed, and
	// does not steady the vehicle in the air.
	Unassisted bool
	// Grips lists the materials on which the tyres grip better or worse than the ground's friction says.
	Grips []Grip
}

// Grip multiplies the friction of a vehicle's tyres on a material.
type Grip struct {
	Material uint16
	Scale    float64
}

// WheelDef describes a wheel and its suspension.
type WheelDef struct {
	// Position is that of the hub when the unladen vehicle is at rest, in the chassis's own axes. The springs are
	// set to hold it there.
	Position geom.Vec3
	// Radius is 0.33 m by default, and Travel, how far the hub can rise from there, 0.15 m.
	Radius, Travel float64
	// Width is 0.6 of the radius by default.
	Width float64
	// Frequency is that at which the chassis bounces on the spring, 1.5 Hz by default. Damping is 0.5 of critical.
	Frequency, Damping float64
	// AntiRoll is the stiffness of a bar to the wheel opposite, if there is one, as a share of the spring's. 0 means 0.5.
	AntiRoll float64
	// Steer is its angle at full lock, in radians. A rear wheel that steers has a negative one.
	Steer float64
	// Driven wheels share the engine's force, and those with Handbrake share the handbrake's.
	Driven, Handbrake bool
	// Friction is the tyre's. Its grip is the geometric mean of this and the ground's, which is 0.5 by default.
	// Stiffness is its force for each unit of load and of slip. They are 2.4 and 20 by default, and 2 and 12 for a
	// wheel with a positive Steer, so that a vehicle runs wide and does not spin.
	Friction, Stiffness float64
}

// roadCar fills in the chassis and the wheels, if they are left out.
func (def *VehicleDef) roadCar(space landblock.Space) {
	if c := &def.Chassis; c.Shape == nil && len(c.Parts) == 0 {
		c.Shape, c.CentreShift = shape.Box(space.Out(geom.V(0.9, 0.35, 2.1))), cmp.Or(c.CentreShift, space.Out(geom.V(0, -0.2, 0)))
		if c.Density == 0 {
			c.Mass = cmp.Or(c.Mass, 1200)
		}
	}
	if len(def.Wheels) == 0 {
		hub := func(x, z float64) geom.Vec3 { return space.Out(geom.V(x, -0.32, z)) }
		def.Wheels = []WheelDef{
			{Position: hub(0.8, 1.4), Driven: true, Steer: 0.6}, {Position: hub(-0.8, 1.4), Driven: true, Steer: 0.6},
			{Position: hub(0.8, -1.4), Driven: true, Handbrake: true}, {Position: hub(-0.8, -1.4), Driven: true, Handbrake: true},
		}
	}
}

// settings fills in numbers, and keeps the first error.
type settings struct{ err error }

// take returns a value or its default. It may be physics.None, for 0, only if least is 0.
func (s *settings) take(name string, value, fallback, least, most float64) float64 {
	if value == physics.None && least == 0 {
		return 0
	}
	if value != 0 && !(value >= least && value <= most) && s.err == nil {
		s.err = badArgument("%s must be from %g to %g, not %g", name, least, most, value)
	}
	return cmp.Or(value, fallback)
}

// build checks the definition of a vehicle whose chassis has some matter and weighs gravity N/kg.
func (def *VehicleDef) build(space landblock.Space, m *shape.MassProperties, gravity float64) (v vehicle.Vehicle, wheels []vehicle.Wheel, err error) {
	var s settings
	perKg := func(name string, value, fallback, most float64) float64 {
		return s.take("a vehicle's "+name, value, float64(fallback*m.Mass), 0, float64(most*m.Mass))
	}
	v.Car = vehicle.Car{
		Force: perKg("force", def.Force, 5, 1e3), Power: perKg("power", def.Power, 100, 1e6), Drag: perKg("drag", def.Drag, 0.4/1200, 1e3),
		TopSpeed: s.take("a vehicle's top speed", def.TopSpeed, 70, 0, MaxSpeed), Assisted: !def.Unassisted,
	}
	brake, handbrake := perKg("brake", def.Brake, 12, 1e3), perKg("handbrake", def.Handbrake, 12, 1e3)
	if len(def.Grips) > MaxGrips || def.Chassis.Sensor {
		return v, nil, badArgument("a vehicle may have at most %d grips, and its chassis may not be a sensor", MaxGrips)
	}
	for k, g := range def.Grips {
		v.Grips[k], v.GripCount = vehicle.Grip{Material: g.Material, Scale: float32(s.take("a grip's scale", g.Scale, 0, 0, 100))}, int32(k+1)
	}

	hubs, span := make([]geom.Vec3, len(def.Wheels)), geom.EmptyBox()
	for k, w := range def.Wheels {
		if !w.Position.Within(shape.MaxSize) {
			return v, nil, badArgument("wheel %d is at %v", k, w.Position)
		}
		hubs[k] = space.In(w.Position).Sub(m.Centre)
		span = span.Include(hubs[k])
	}
	v.Wheelbase = span.Max.Z - span.Min.Z
	shares := loadShares(hubs)
	var driven, held float64
	for k := range def.Wheels {
		w := &def.Wheels[k]
		b := w.build(&s, float64(shares[k]*m.Mass), gravity)
		b.Hub, b.Brake, b.Partner = hubs[k], float64(brake*shares[k]), partner(hubs, k, m.Centre.X)
		if w.Driven {
			b.Drive, driven = shares[k], driven+shares[k]
		}
		if w.Handbrake {
			b.Handbrake, held = shares[k], held+shares[k]
		}
		wheels, v.Lock = append(wheels, vehicle.Wheel{Build: b}), max(v.Lock, math.Abs(b.Steer))
	}
	for k := range wheels {
		w := &wheels[k]
		w.Drive, w.Handbrake = w.Drive/cmp.Or(driven, 1), float64(handbrake*w.Handbrake)/cmp.Or(held, 1)
	}
	setAckermann(wheels)
	return v, wheels, s.err
}

// build sets a wheel up to bear a mass.
func (w *WheelDef) build(s *settings, borne, gravity float64) vehicle.Build {
	const turningShare = 0.05 // a wheel's inertia, as a share of what it bears
	friction, stiffness := 2.4, 20.0
	if w.Steer > 0 {
		friction, stiffness = 2, 12
	}
	omega := float64(2 * math.Pi * s.take("a wheel's frequency", w.Frequency, 1.5, 0.1, 10))
	spring := float64(borne * omega * omega)
	return vehicle.Build{
		Radius: s.take("a wheel's radius", w.Radius, 0.33, 0.001, 100), Travel: s.take("a wheel's travel", w.Travel, 0.15, 0, 100),
		Width:   s.take("a wheel's width", w.Width, 0, 0.001, 100),
		Preload: float64(borne * gravity), Droop: float64(borne*gravity) / spring, Spring: spring,
		Damper:   float64(2 * borne * omega * s.take("a wheel's damping", w.Damping, 0.5, 0, 10)),
		AntiRoll: float64(spring * s.take("a wheel's anti-roll", w.AntiRoll, 0.5, 0, 5)),
		Steer:    s.take("a wheel's steering angle", w.Steer, 0, -1.5, 1.5),
		Friction: s.take("a tyre's friction", w.Friction, friction, 0, 100), Stiffness: s.take("a tyre's stiffness", w.Stiffness, stiffness, 0.1, 1000),
		Mass: float64(turningShare * borne),
	}
}

// loadShares returns the share of the weight that each hub bears. Of the ways to balance about the centre of mass,
// it is the most even: 1/n plus a part that is linear in the hub's offset from the hubs' mean.
func loadShares(hubs []geom.Vec3) []float64 {
	even := 1 / float64(len(hubs))
	var mean geom.Vec3
	for _, hub := range hubs {
		mean = mean.AddScaled(hub, even)
	}
	xx, xz, zz := 1e-9, 0.0, 1e-9 // so that wheels in a line have an answer
	for _, hub := range hubs {
		d := hub.Sub(mean)
		xx, xz, zz = xx+float64(d.X*d.X), xz+float64(d.X*d.Z), zz+float64(d.Z*d.Z)
	}
	lean := geom.V(float64(xz*mean.Z)-float64(zz*mean.X), 0, float64(xz*mean.X)-float64(xx*mean.Z)).Scale(1 / max(1e-18, float64(xx*zz)-float64(xz*xz)))
	shares := make([]float64, len(hubs))
	for k, hub := range hubs {
		shares[k] = max(float64(even/10), min(1, even+lean.Dot(hub.Sub(mean))))
	}
	return shares
}

// partner returns the wheel that mirrors one across the chassis's own middle, or else the wheel itself.
func partner(hubs []geom.Vec3, k int, centre float64) int32 {
	mirrored := geom.V(-hubs[k].X-float64(2*centre), hubs[k].Y, hubs[k].Z)
	for other, hub := range hubs {
		if hub.Sub(mirrored).Within(0.01) {
			return int32(other)
		}
	}
	return int32(k)
}

// setAckermann makes the steered wheels turn about a point in line with the others.
func setAckermann(wheels []vehicle.Wheel) {
	var pivot geom.Vec3
	fixed := 0.0
	for k := range wheels {
		if wheels[k].Steer == 0 {
			pivot, fixed = pivot.Add(wheels[k].Hub), fixed+1
		}
	}
	for k := range wheels {
		if arm := wheels[k].Hub.Sub(pivot.Scale(1 / max(1, fixed))); math.Abs(arm.Z) > math.Abs(arm.X)/2 {
			wheels[k].Ackermann = arm.X / arm.Z
		}
	}
}
