package body

import (
	"math"

	"github.com/terrane/terrane/geom"
)

const (
	// MaxDrift is how far two bodies may move against each other, in metres, before their contacts are found again.
	MaxDrift = 0.005
	// slow is the motion in one step that contacts found at rest, with their margin, allow for.
	slow = Margin - 2*MaxDrift
)

// Cache is where one body was, in the other's axes, when their contacts were found. They are reused until it has
// moved by Slack.
type Cache struct {
	place geom.Vec3f `wire:"place"`
	Slack float32    `wire:"slack"`
	turn  [4]float32 `wire:"turn"`
}

// Valid reports whether the contacts are still good, with the body now at place and turn and about to move by coming.
func (c *Cache) Valid(place vec, turn geom.Quat, core, coming float64) bool {
	return Allows(float64(c.Slack), coming) && Allows(c.Left(place, turn, core), coming)
}

// Left returns how much of the slack is left, with the body now at place and turn.
func (c *Cache) Left(place vec, turn geom.Quat, core float64) float64 {
	// The distance between two quaternions is half the angle between them.
	x, y, z, w := turn.X-float64(c.turn[0]), turn.Y-float64(c.turn[1]), turn.Z-float64(c.turn[2]), turn.W-float64(c.turn[3])
	return float64(c.Slack) - place.Sub(c.place.Wide()).Len() - float64(2*core*math.Sqrt(float64(x*x)+float64(y*y)+float64(z*z)+float64(w*w)))
}

// Allows reports whether some slack is enough for a body that is about to move by coming.
func Allows(slack, coming float64) bool { return slack > max(0, coming-slow) }

// SlackOf returns the slack of two bodies that have at least a separation. inner is the inner radius of the smaller.
func SlackOf(separation, inner, coming float64) float32 {
	if IsFast(coming) && separation < Margin+coming {
		return 0 // the contacts were found along a path
	}
	return float32(max(min(MaxDrift, inner/20), separation-Margin+MaxDrift))
}

// Set remembers a pose. It is read only while there is Slack.
func (c *Cache) Set(place vec, turn geom.Quat) {
	c.place = place.Narrow()
	c.turn[0], c.turn[1], c.turn[2], c.turn[3] = float32(turn.X), float32(turn.Y), float32(turn.Z), float32(turn.W)
}

// IsFast reports whether a body that is about to move by coming can reuse no contacts that are found now.
func IsFast(coming float64) bool { return coming > slow }

// Turn returns the rotation that was remembered.
func (c *Cache) Turn() geom.Quat {
	return geom.Quat{X: float64(c.turn[0]), Y: float64(c.turn[1]), Z: float64(c.turn[2]), W: float64(c.turn[3])}
}

// Ground is a body's contacts with the static world, and how they were found.
type Ground struct {
	// Origin is where the body's centre was. It stands for the static world's centre in the contacts.
	Origin       vec `wire:"origin"`
	Cache        `wire:"memo"`
	FirstContact int32 `wire:"first"`
	// Separation is minus its deepest overlap with anything static, or 0.
	Separation float32 `wire:"gap"`
	// Box is the region that was searched, about Origin, and Hash covers what was near the body if there is Slack.
	Box  geom.Box `wire:"box"`
	Hash uint64   `wire:"seen"`
}
