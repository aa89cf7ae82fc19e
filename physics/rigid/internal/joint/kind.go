package joint

import "cmp"

// JointKind tells the joints apart. Games know it by this name, as rigid.JointKind.
type JointKind uint8

// String returns the kind's name in lower case.
func (k JointKind) String() string { return cmp.Or(TraitsOf(k).Name, "unknown") }

// The kinds of joint. Their numbers are stored, so a new kind goes last.
const (
	Weld JointKind = iota + 1
	Rope
	Spherical
	Revolute
	Prismatic
	Distance
	SixAxis
)

// Traits is what other packages need to know of a kind.
type Traits struct {
	// Name is in lower case. It is empty for a number that is no kind.
	Name string
	// PinsAnchor is true if the two anchors always meet, and LocksRotation if the bodies cannot turn on each other.
	PinsAnchor, LocksRotation bool
	// Driven is true if it may have limits, a motor, a spring and friction.
	Driven bool
	// NeedsAxis is true if it has an axis even without those.
	NeedsAxis bool
	// Spans is true if its two ends are apart, and its axis runs from one to the other.
	Spans bool
	// twists is true if Position is the angle about the axis.
	twists bool
}

// TraitsOf describes a kind.
func TraitsOf(k JointKind) Traits {
	switch k {
	case Weld:
		return Traits{Name: "weld", PinsAnchor: true, LocksRotation: true}
	case Rope:
		return Traits{Name: "rope", Spans: true}
	case Spherical:
		return Traits{Name: "spherical", PinsAnchor: true, twists: true, Driven: true}
	case Revolute:
		return Traits{Name: "revolute", PinsAnchor: true, twists: true, Driven: true, NeedsAxis: true}
	case Prismatic:
		return Traits{Name: "prismatic", LocksRotation: true, Driven: true, NeedsAxis: true}
	case Distance:
		return Traits{Name: "distance", Driven: true, Spans: true}
	case SixAxis:
		return Traits{Name: "six-axis", twists: true}
	}
	return Traits{}
}

// addRows adds the rows of the joint's kind.
func (s *Solver) addRows(p *pose) {
	switch s.joint.Kind {
	case Weld, SixAxis:
		s.weld(p)
	case Rope, Distance:
		s.rope(p)
	case Spherical:
		s.spherical(p)
	case Revolute:
		s.revolute(p)
	case Prismatic:
		s.prismatic(p)
	}
}
