package buoyancy

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/wide"
)

// Water gives a body of mass m the buoyancy F, the weight of what it displaces, and a drag -C·(v - u) toward the current
// u. A sub-step of h seconds takes the drag at its end, so that it can never turn the body round:
//
//	(m + h·C)·v′ = m·v + h·F + h·C·u
//
// Spin is the same, with the inertia for m. Here v has had gravity and the last impulses of the contacts and joints. For a
// body at rest those cancel h·F, and C drops out. So a loaded raft floats exactly as deep as Archimedes says.
//
// C has three parts:
//
//   - Form drag, ρ·A·(|v - u| + creep)/2, where A is the area that the body presents.
//   - The waves that bobbing makes. The waterplane is a spring of stiffness K = g·ρ·area, and the body with all that it
//     carries has the mass M that it displaces. A damping ratio ζ is then 2ζ·√(K·M).
//   - K times how stale F may be, twice over. That is what an implicit spring would add, and it keeps a body from
//     overshooting its draught, however light it is.

const (
	// Under the creep speed, drag goes as the speed and not as its square. Without it a drifting body would never stop.
	// It is leastCreep, in m/s, or creepRate times the body's radius, so that even a ship stops within a minute or two.
	leastCreep, creepRate = 0.5, 0.25
	// waveRatio is ζ.
	waveRatio = 0.35
	// The displacement is measured again once a body has moved by this share of its draught or its thickness.
	remeasureShare = 0.125
)

// float is a body in or near water.
type float struct {
	body int32
	// entryVel is its velocity at the start of the step, and vel that with which the water last left it.
	entryVel, vel vec
	// water was measured age seconds ago, when the body had moved and turned this much in the step. It holds until the
	// body has moved by reach.
	water         physics.Displacement
	moved, turned vec
	age, reach    float64
	// inertia is in the world's axes.
	inertia geom.Tensor
}

func (f *float) current() vec { return f.water.Momentum.Scale(1 / f.water.Mass) }

// measure finds what a body displaces where its sub-steps have taken it, unless that is known well enough.
func (s *Floats) measure(f *float, m *wide.Motion) {
	b, p := s.bodies.At(f.body), s.bodies.Pose(f.body)
	moved, turned := m.DeltaPos.Vec(), m.DeltaRot.Vec()
	if f.age += s.h; f.age < dt-float64(s.h/2) && moved.Sub(f.moved).Len()+float64(turned.Sub(f.turned).Len()*b.Radius) < f.reach {
		return
	}
	s.cross(f, m)
	axes, centre := p.Axes, p.Centre.Add(moved)
	if turned != (vec{}) {
		axes = geom.RotationVector(body.Clamp(turned, math.Pi)).Mul(p.Rot).Unit().Matrix()
	}
	f.water, f.moved, f.turned, f.age, f.reach = physics.Displacement{}, moved, turned, 0, b.InnerRadius
	if !body.Finite(moved, turned) || !moved.Within(2*body.MaxSpeed*s.bodies.Seconds) {
		return // it is about to be stopped or slowed
	}
	if s.shootsOut(f.body, centre, m.Vel.Vec().Scale(s.h)) {
		return
	}
	f.water = s.world.Liquid.Displace(s.world.Owners.At(f.body).Pieces, axes, centre.Sub(axes.Apply(s.world.Bodies[f.body].Centre)), centre)
	if f.water.Heave > 0 {
		f.reach = min(f.reach, f.water.Mass/f.water.Heave)
	}
	f.reach, f.inertia = float64(f.reach*remeasureShare), b.Inertia.Rotated(&p.Axes)
}

// shootsOut reports whether a body's next sub-step takes it from water to well beyond. The drag of a whole sub-step would
// be too much, so it counts as dry, and cross slows it afterward.
func (s *Floats) shootsOut(i int32, centre, travel vec) bool {
	if travel.Len() <= 2*s.bodies.At(i).Radius || !travel.Within(body.MaxSpeed) {
		return false
	}
	path := s.world.Liquid.Cross(centre, centre.Add(travel), s.world.Owners.At(i).Bounds)
	return path.Mass > 0 && path.Leave < 1
}

func (s *Floats) apply(f *float, m *wide.Motion) {
	s.measure(f, m)
	b, water, h := s.bodies.At(f.body), &f.water, s.h
	if water.Mass == 0 {
		return
	}
	gravity, mass, current := float64(s.world.Gravity*b.GravityScale), 1/b.InvMass, f.current()
	stale, waves := float64(2*dt*math.Abs(gravity)), 0.0
	if water.Heave > 0 {
		waves = stale + float64(2*waveRatio*math.Sqrt(math.Abs(gravity)*water.Mass/water.Heave))
	}

	momentum := m.Vel.Vec().Sub(current).Scale(mass).Add(vec{Y: float64(h * gravity * water.Mass)})
	creep := max(leastCreep, float64(creepRate*b.Radius))
	speed := creep + max(f.vel.Sub(current).Len(), endSpeed(momentum, mass, &water.Drag, creep, h))
	resistance := water.Drag.Scale(h * speed / 2).Add(uniform(mass))
	heave := float64(h * waves * water.Heave)
	resistance.YY += heave
	momentum.Y -= float64(heave * current.Y) // the surface does not move with the current
	f.vel = solve(resistance, momentum).Add(current)
	m.Vel.Set(f.vel)

	// The buoyancy's arm turns with the body, which is a spring too.
	spin := m.Spin.Vec()
	resistance = water.SpinDrag.Scale(h * (speed + float64(spin.Len()*b.Radius/2)) / 2).Add(water.Tilt.Scale(h * waves)).
		Add(uniform(float64(h * stale * water.Moment.Len()))).Add(f.inertia)
	m.Spin.Set(solve(resistance, f.inertia.Apply(spin).AddScaled(water.Moment.Cross(vec{Y: gravity}), h)))
}

// endSpeed returns about the speed s at which a sub-step ends that gives a body some momentum p. It is the root of
// m·s + h·q·(s + creep)·s = |p|, where q is half the drag along p.
func endSpeed(momentum vec, mass float64, drag *geom.Tensor, creep, h float64) float64 {
	along, size := momentum.Unit(), momentum.Len()
	q := float64(h * along.Dot(drag.Apply(along)) / 2)
	linear := mass + float64(q*creep)
	return (size + size) / (linear + math.Sqrt(float64(linear*linear)+float64(4*q*size)))
}

// cross slows a body that was dry when it was last measured, for the water that its centre has passed through since. A
// fast one may have gone a long way in, or right through. With the mass W of water in its way, its speed falls by
// e^(-W/2m).
func (s *Floats) cross(f *float, m *wide.Motion) {
	b, centre, moved := s.bodies.At(f.body), s.bodies.Pose(f.body).Centre, m.DeltaPos.Vec()
	if f.water.Mass > 0 || moved.Sub(f.moved).Len() <= b.InnerRadius || !moved.Within(2*body.MaxSpeed*s.bodies.Seconds) {
		return
	}
	o := s.world.Owners.At(f.body)
	path := s.world.Liquid.Cross(centre.Add(f.moved), centre.Add(moved), o.Bounds)
	if path.Mass == 0 {
		return
	}
	through := m.Vel.Vec().Sub(path.Current)
	x := float64(path.Mass * s.area(f.body, through.Unit()) * b.InvMass / 2)
	f.vel = path.Current.AddScaled(through, 1/(1+float64(x*(1+float64(x/2)))))
	m.Vel.Set(f.vel)
}

// area returns what a whole body presents along a direction, as a Displacement's Drag has it.
func (s *Floats) area(i int32, along vec) (area float64) {
	along = s.bodies.Pose(i).Axes.ApplyTransposed(along)
	pieces := s.world.Owners.At(i).Pieces
	for k := range pieces {
		form, own := pieces[k].Shape, pieces[k].Frame.Rot.ApplyTransposed(along)
		half := form.Bounds().Half()
		area += float64(own.Dot(geom.V(own.X/half.X, own.Y/half.Y, own.Z/half.Z)) * form.MassProperties().Mass / 2)
	}
	return area
}

func uniform(k float64) geom.Tensor { return geom.Tensor{XX: k, YY: k, ZZ: k} }

func solve(t geom.Tensor, v vec) vec {
	inverse := t.Inverse()
	return inverse.Apply(v)
}
