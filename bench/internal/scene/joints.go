package scene

import (
	"math"

	"github.com/terrane/terrane/geom"
)

// JointKind tells joints apart, with the numbers of drivers/scene.h.
type JointKind uint32

// The kinds of joint.
const (
	// Ball leaves every turn free.
	Ball JointKind = iota
	// Socket is a ball joint with a Cone about its axis, and limits on the twist.
	Socket
	// Hinge turns about its axis, within limits.
	Hinge
)

// World is the Parent of a joint that holds a body to the world.
const World = -1

// Joint joins two bodies, which then do not collide. It is given in the world's axes, with the bodies at their start.
type Joint struct {
	Kind          JointKind
	Child, Parent int32
	Anchor, Axis  geom.Vec3f
	// Low and High bound the child's turn about the axis, in radians from the start.
	Cone, Low, High float32
}

// Net returns 125 × 20 balls, each joined to its neighbours. It hangs from its top edge over a slab, and starts 30° out
// of plumb, further at one side than at the other, so that it swings and ripples.
func Net() *Scene {
	const across, rows, pitch = 125, 20, 0.2
	s := solverScene([]Shape{sphere(0.08), box(50, 1, 50)})
	s.Landblocks, s.Swings = []Landblock{{Statics: []Placement{place(1, middle.Add(down), geom.Identity())}}}, true
	at := func(col, row float64) geom.Vec3 {
		lean := (25 + 10*col/across) * math.Pi / 180
		return middle.Add(geom.V(col-across/2, rows+5-row*math.Cos(lean), row*math.Sin(lean)).Scale(pitch))
	}
	for i := range int32(across * rows) {
		col, row := float64(i%across), float64(i/across)
		s.Bodies = append(s.Bodies, place(0, at(col, row+0.5), geom.Identity()))
		s.Joints = append(s.Joints, Joint{Child: i, Parent: max(World, i-across), Anchor: at(col, row).Narrow()})
		if col > 0 {
			s.Joints = append(s.Joints, Joint{Child: i, Parent: i - 1, Anchor: at(col-0.5, row+0.5).Narrow()})
		}
	}
	return s
}

// limb is a capsule of a figure that stands at the origin and faces along Z, with the joint to its parent.
type limb struct {
	from, to geom.Vec3
	radius   float32
	anchor   geom.Vec3
	joint    Joint
}

// figure returns the 12 limbs of a person 1.8 m tall, with the arms spread. Each comes after its parent.
func figure() []limb {
	socket := func(parent int32, axis geom.Vec3, cone, twist float32) Joint {
		return Joint{Kind: Socket, Parent: parent, Axis: axis.Narrow(), Cone: cone, Low: -twist, High: twist}
	}
	hinge := func(parent int32, axis geom.Vec3) Joint {
		return Joint{Kind: Hinge, Parent: parent, Axis: axis.Narrow(), High: 2.3}
	}
	const pelvis, belly, chest = 0, 1, 2
	v, up := geom.V, geom.V(0, 1, 0)
	limbs := []limb{
		{from: v(-0.07, 0.98, 0), to: v(0.07, 0.98, 0), radius: 0.1},
		{v(-0.05, 1.17, 0), v(0.05, 1.17, 0), 0.1, v(0, 1.07, 0), socket(pelvis, up, 0.4, 0.3)},
		{v(-0.07, 1.37, 0), v(0.07, 1.37, 0), 0.11, v(0, 1.27, 0), socket(belly, up, 0.4, 0.3)},
		{v(0, 1.63, 0), v(0, 1.7, 0), 0.1, v(0, 1.52, 0), socket(chest, up, 0.6, 0.8)},
	}
	for _, x := range []float64{-1, 1} {
		arm, thigh := int32(len(limbs)), int32(len(limbs)+2)
		limbs = append(limbs,
			limb{v(0.25*x, 1.42, 0), v(0.44*x, 1.42, 0), 0.05, v(0.2*x, 1.42, 0), socket(chest, v(x, 0, 0), 1.4, 0.7)},
			limb{v(0.53*x, 1.42, 0), v(0.8*x, 1.42, 0), 0.04, v(0.49*x, 1.42, 0), hinge(arm, v(0, -x, 0))},
			limb{v(0.1*x, 0.82, 0), v(0.1*x, 0.56, 0), 0.07, v(0.1*x, 0.9, 0), socket(pelvis, down, 1, 0.4)},
			limb{v(0.1*x, 0.44, 0), v(0.1*x, 0.06, 0), 0.055, v(0.1*x, 0.5, 0), hinge(thigh, v(1, 0, 0))})
	}
	return limbs
}

// Ragdolls returns 128 figures, dropped on a mesh in pairs, one onto the other.
func Ragdolls() *Scene {
	const count, across, pitch = 128, 8, 2.5
	s, d, limbs := onMesh(across*pitch), seeded(12), figure()
	firstShape := len(s.Shapes)
	for _, l := range limbs {
		s.Shapes = append(s.Shapes, capsule(l.radius, float32(l.to.Sub(l.from).Len()/2)))
	}
	for i := range count {
		// Each starts within 10° of lying flat, so that those of a pair start clear of each other.
		turn := d.turn(math.Pi / 18).Mul(geom.AxisAngle(geom.V(1, 0, 0), math.Pi/2))
		hips := onGrid(i, across, pitch).Add(geom.V(0, 0.6+0.6*float64(i/(across*across)), 0))
		placed := func(p geom.Vec3) geom.Vec3 { return hips.Add(turn.Rotate(p.Sub(geom.V(0, 1, 0)))) }
		first := int32(len(s.Bodies))
		for k, l := range limbs {
			lie := turn
			if l.from.Y == l.to.Y {
				lie = turn.Mul(geom.AxisAngle(geom.V(0, 0, 1), math.Pi/2))
			}
			s.Bodies = append(s.Bodies, place(firstShape+k, placed(l.from.Add(l.to).Scale(0.5)), lie))
			if j := l.joint; k > 0 {
				j.Child, j.Parent = first+int32(k), first+j.Parent
				j.Anchor, j.Axis = placed(l.anchor).Narrow(), turn.Rotate(j.Axis.Wide()).Narrow()
				s.Joints = append(s.Joints, j)
			}
		}
	}
	return s
}
