package play

import (
	"math"
	"time"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
)

// cameraRoom is kept clear around the eye.
var cameraRoom = shape.Sphere(0.35)

// Camera looks over the player's shoulder, and comes closer where a wall or the ground is in the way.
type Camera struct {
	// Yaw is from +Z toward +X, and Pitch is downward.
	Yaw, Pitch float64
	Eye        geom.Vec3
	distance   float64
}

// Turn swings the camera around the player.
func (c *Camera) Turn(yaw, pitch float64) {
	c.Yaw, c.Pitch = c.Yaw+yaw, max(-0.7, min(1.3, c.Pitch+pitch))
}

// Forward returns the way that it looks.
func (c *Camera) Forward() geom.Vec3 {
	return geom.V(math.Sin(c.Yaw)*math.Cos(c.Pitch), -math.Sin(c.Pitch), math.Cos(c.Yaw)*math.Cos(c.Pitch))
}

// Follow places the camera for this frame. Behind a car, it swings round to face the same way.
func (c *Camera) Follow(world *terrane.World, p *Player, elapsed time.Duration) {
	pose, err := p.Body().Interpolated()
	if err != nil { // the player is arriving, and has no body
		c.Eye = p.observer.Def().Position
		return
	}
	ease, head, distance := 1-math.Exp(-3*elapsed.Seconds()), pose.Position.AddScaled(up, 1.7), 5.5
	if p.State == Driving {
		ahead := pose.Rotation.Rotate(geom.V(0, 0, 1))
		c.Yaw += ease * math.Remainder(math.Atan2(ahead.X, ahead.Z)-c.Yaw, 2*math.Pi)
		distance = 8
	}
	// Whether it hits or meets ground that has not loaded, a sweep's Distance is known to be clear.
	back := c.Forward().Neg()
	room := world.Sweep(collision.Probe{Shape: cameraRoom, Position: head}, back, distance, collision.Filter{Only: collision.Fixed})
	c.distance = min(room.Distance, c.distance+ease*(distance-c.distance))
	c.Eye = head.AddScaled(back, c.distance)
}
