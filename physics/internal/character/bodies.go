package character

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
)

// Bodies is what a character needs to know of the other owners, and what it may do to them.
type Bodies interface {
	// Blocks reports whether an owner collides with a character, which is another owner.
	Blocks(owner, character int32) bool
	// IsKinematic, IsDynamic and IsCharacter say what moves an owner. If none holds, the game does.
	IsKinematic(owner int32) bool
	IsDynamic(owner int32) bool
	IsCharacter(owner int32) bool
	// Motion returns how an owner moves in this tick, or false if it stays where it is.
	Motion(owner int32) (Motion, bool)
	// Velocity returns that of the point of an owner that is at p.
	Velocity(owner int32, p geom.Vec3) geom.Vec3
	// Ahead returns how far from where a search finds it a character is to be taken to be. One that has yet to step in this
	// tick is where its ground will take it, so the order of the steps does not matter to passengers.
	Ahead(character int32) geom.Vec3

	// Push has a character lean on a dynamic body, and returns the impulse that it gave.
	Push(owner int32, push Push) float64
	// Other returns the state and the mask of another character that may be moved, or nil.
	Other(character int32) (*State, landblock.Layers)
	// Waits reports whether that one has yet to step in this tick. Place moves it by some way, at once or else in its step.
	Waits(character int32) bool
	Place(character int32, by geom.Vec3)
}

// Push is a character walking into a dynamic body.
type Push struct {
	// The body's Point is to be brought up to Speed along the unit Direction, by an impulse of no more than Most.
	Point, Direction geom.Vec3
	Speed, Most      float64
	// Mass, if it is not 0, is that of a character that has only just arrived, whose momentum comes on top of Most.
	Mass float64
}

// Motion is an owner's pose at the start of a tick and at its end.
type Motion struct {
	FromPos, ToPos geom.Vec3
	FromRot, ToRot geom.Quat
}

// Carry returns how far the point of the owner that starts at p goes.
func (m *Motion) Carry(p geom.Vec3) geom.Vec3 {
	carry := m.ToPos.Sub(m.FromPos)
	if arm := p.Sub(m.FromPos); m.ToRot != m.FromRot {
		carry = carry.Add(m.ToRot.Mul(m.FromRot.Inverse()).Rotate(arm).Sub(arm))
	}
	return carry
}

// Turn returns about how far the owner turns, in radians. It is never too little.
func (m *Motion) Turn() float64 {
	q := m.ToRot.Mul(m.FromRot.Inverse())
	sine := geom.V(q.X, q.Y, q.Z).Len()
	return float64(sine * (2 + float64(1.2*sine*sine)))
}

// between returns the part of the motion from one share of the tick to another, which may be an earlier one.
func (m *Motion) between(from, to float64) Motion {
	travel := m.ToPos.Sub(m.FromPos)
	return Motion{m.FromPos.AddScaled(travel, from), m.FromPos.AddScaled(travel, to), m.rotationAt(from), m.rotationAt(to)}
}

func (m *Motion) rotationAt(share float64) geom.Quat {
	switch {
	case share == 0 || m.FromRot == m.ToRot:
		return m.FromRot
	case share == 1:
		return m.ToRot
	}
	return m.FromRot.Nlerp(m.ToRot, share)
}

// carryBy returns how far the point of an owner that starts at p goes in this tick.
func (ctl *Controller) carryBy(owner int32, p geom.Vec3) geom.Vec3 {
	if m, moves := ctl.Bodies.Motion(owner); moves {
		return m.Carry(p)
	}
	return geom.Vec3{}
}
