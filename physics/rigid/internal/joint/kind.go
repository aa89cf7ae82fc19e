package joint

import (
	"cmp"

	"github.com/terrane/terrane/physics/rigid/internal/wide"
)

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
}

// TraitsOf describes a kind.
func TraitsOf(k JointKind) Traits {
	switch k {
	case Weld:
		return Traits{Name: "weld", PinsAnchor: true, LocksRotation: true}
	case Rope:
		return Traits{Name: "rope", Spans: true}
	case Spherical:
		return Traits{Name: "spherical", PinsAnchor: true, Driven: true}
	case Revolute:
		return Traits{Name: "revolute", PinsAnchor: true, Driven: true, NeedsAxis: true}
	case Prismatic:
		return Traits{Name: "prismatic", LocksRotation: true, Driven: true, NeedsAxis: true}
	case Distance:
		return Traits{Name: "distance", Driven: true, Spans: true}
	case SixAxis:
		return Traits{Name: "six-axis"}
	}
	return Traits{}
}

// twists reports whether Position is the angle about the axis.
func (k JointKind) twists() bool { return k == Spherical || k == Revolute || k == SixAxis }

// form returns how a kind measures its rows, and which of them it locks. wide/jointrows.go derives each way to measure.
func (k JointKind) form() wide.JointForm {
	switch k {
	case Weld:
		return wide.JointForm{Travel: wide.Pinned, Turn: wide.Fixed, Locked: 0b111_111}
	case Rope, Distance:
		return wide.JointForm{Travel: wide.Spanning, Turn: wide.Unmeasured}
	case Spherical:
		return wide.JointForm{Travel: wide.Pinned, Turn: wide.Ball, Locked: 0b000_111}
	case Revolute:
		return wide.JointForm{Travel: wide.Pinned, Turn: wide.Hinged, Locked: 0b011_111}
	case Prismatic:
		return wide.JointForm{Travel: wide.Sliding, Turn: wide.Fixed, Locked: 0b111_011}
	case SixAxis:
		return wide.JointForm{Travel: wide.Sliding, Turn: wide.Swinging, Locked: 0b111_111}
	}
	return wide.JointForm{}
}

// slots returns where a kind stores the impulse of each row. Its locked rows come first, and then its one axis.
func (k JointKind) slots() *[wide.JointRows]uint8 {
	if k == Prismatic || k == Rope || k == Distance {
		return &travelSlots
	}
	return &turnSlots
}

var (
	turnSlots   = [wide.JointRows]uint8{0, 1, 2, 3, 4, axisSlot, coneSlot}
	travelSlots = [wide.JointRows]uint8{0, 1, axisSlot, 2, 3, 4, coneSlot}
)
