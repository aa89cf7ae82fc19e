package wide

import "github.com/terrane/terrane/geom"

// A joint has seven rows: travel along three axes, turns about three, and a cone.
const (
	// AxisRow is the travel along the joint's own axis.
	AxisRow = 2
	// FirstTurnRow is the first row that turns.
	FirstTurnRow = 3
	// TwistRow is the turn about the joint's own axis.
	TwistRow = 5
	// ConeRow bounds the swing.
	ConeRow = 6
	// JointRows is how many there are.
	JointRows = 7

	// TravelRows has a bit for each row of travel.
	TravelRows = 0b111
	// TurnRows has one for each of the others.
	TurnRows = 0b1111000
)

// Travel says how a joint measures the travel of A's anchor from B's. jointrows.go derives each way.
type Travel int32

// The ways to measure travel.
const (
	Pinned Travel = iota
	Sliding
	Spanning
)

// Turn says how a joint measures the turn of A's end from B's.
type Turn int32

// The ways to measure a turn.
const (
	Unmeasured Turn = iota
	Fixed
	Hinged
	Ball
	Swinging
)

// JointForm is what the joints of a bundle have in common. Each mask has a bit for each row.
type JointForm struct {
	Travel Travel
	Turn   Turn
	// Locked is the rows that are held at 0.
	Locked int32
	// Acting is the other rows on which anything acts in any of the joints, and Driven those where that is more than a limit.
	Acting, Driven int32
	// Preloads has the locked rows of travel take up what they give under a steady load. preload.go says how.
	Preloads bool
}

// JointAxis is what acts on a row that is not locked. Impulses are those of a sub-step.
type JointAxis struct {
	Low, High                float32
	MotorSpeed, MotorImpulse float32
	FrictionImpulse          float32
	// The spring gives an impulse of -m·(SpringRate·C + SpringScale·Ċ), where C counts from Target, m is the effective
	// mass, and Ċ is the speed that there would be without the spring. SpringImpulse bounds it.
	Target, SpringImpulse   float32
	SpringRate, SpringScale float32
}

// Place is where a body is as a step begins.
type Place struct {
	Rot Quad
	// The centre is Coarse + Fine, so that the difference of two is as exact far from the origin as near it.
	Coarse, Fine Quad
}

// NewPlace rounds a centre and a rotation.
func NewPlace(centre geom.Vec3, rot geom.Quat) Place {
	coarse := Pack(centre, 0)
	return Place{PackRotation(rot), coarse, Pack(centre.Sub(coarse.Vec()), 0)}
}

// PackRotation rounds a rotation to a quad.
func PackRotation(q geom.Quat) Quad {
	return Quad{float32(q.X), float32(q.Y), float32(q.Z), float32(q.W)}
}

// Joint is a joint as a step reads and writes it.
type Joint struct {
	// AnchorA and AnchorB are in the axes of each body, and from its centre.
	AnchorA, AnchorB Quad
	// RotA is that of A's end, in A's axes. Base has that of B's end, and what is added to B's centre: the anchor, for the world.
	RotA Quad
	Base Place
	// Target is where a ball joint's spring pulls A's end, in the axes of B's.
	Target Quad
	// Twist is within half a turn of 0. ExactTwist is 1 if a ball joint has a limit or a motor on it.
	Twist, ExactTwist, Cone float32
	// Impulses is that of each row in the last sub-step.
	Impulses [JointRows]float32
	// Preload is added to C by the spring of each row of travel. Only a form that Preloads reads or writes it.
	Preload Quad
	// Linear and Angular are written only. They are the impulses on A at its anchor, in the world's axes. Their W are the greatest distance and
	// angle by which the joint is open or past a limit.
	Linear, Angular Quad
	// Position is written only. It is the travel, the swing of a joint that is Swinging, and the twist.
	Position [ConeRow]float32
	// Axes is read only for the form's Acting rows.
	Axes [ConeRow]JointAxis
}

// JointStep is what the joints of a step share.
type JointStep struct {
	// These are a [Step]'s.
	Motions []Motion
	Frames  []Frame
	Movable int32
	InvH    float32
	// Places has the order of Motions. Only a body with a joint needs one.
	Places []Place
	// Softness draws a joint back to where it should be.
	Softness Softness
}

// jointConstraint is a joint during a step. What a plain ball joint needs comes first, so that it shares cache lines.
type jointConstraint struct {
	invMassA, invMassB       float32
	invInertiaA, invInertiaB symmetric
	armA, armB               vec
	impulse                  [JointRows]float32
	startArmA, startArmB     vec
	offset                   vec
	// position is C, for each row. For the cone it is the angle that is left.
	position [JointRows]float32
	// k is the lower triangle of K, as factor leaves it.
	k [ConeRow * (ConeRow + 1) / 2]float32

	anchorA, anchorB, coarse, fine   vec
	endA, endB, startRotA, startRotB quat
	twist, exactTwist                float32
	// The rows of these matrices are the directions of the joint's rows.
	angular, linear mat
	// mass is the effective mass of each row that is not locked.
	mass [JointRows]float32
	// The cone's row is coneX and coneY times the first two rows that turn.
	cone, coneX, coneY float32

	preload [FirstTurnRow]float32

	target quat
	// stretch is C as the spring counts it, and pull what it was before the bodies last moved.
	stretch, pull [ConeRow]float32
	axes          [ConeRow]JointAxis
}

// symmetric is a symmetric matrix.
type symmetric struct{ xx, yy, zz, xy, xz, yz float32 }

func (f *Frame) symmetricInvInertia() symmetric {
	return symmetric{f.InvInertia.X, f.InvInertia.Y, f.InvInertia.Z, f.X.W, f.Y.W, f.Z.W}
}

func (m *symmetric) apply(v vec) vec {
	return vec{vec{m.xx, m.xy, m.xz}.dot(v), vec{m.xy, m.yy, m.yz}.dot(v), vec{m.xz, m.yz, m.zz}.dot(v)}
}

// atArm returns [r]·m·[r]ᵀ. For an inverse inertia, that takes an impulse at an arm to the speed that turning gives there.
func (m *symmetric) atArm(r vec) symmetric {
	x, y, z := r.cross(vec{m.xx, m.xy, m.xz}), r.cross(vec{m.xy, m.yy, m.yz}), r.cross(vec{m.xz, m.yz, m.zz})
	first, second, third := r.cross(vec{x.x, y.x, z.x}), r.cross(vec{x.y, y.y, z.y}), r.cross(vec{x.z, y.z, z.z})
	return symmetric{first.x, second.y, third.z, first.y, first.z, second.z}
}
