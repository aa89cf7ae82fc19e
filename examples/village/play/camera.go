package play

import (
	"math"
	"time"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/kit"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
)

const headHeight, cameraDistance = 1.6, 6

// cameraRoom is kept clear around the eye. It is wider than the picture's near plane, and narrower than the player.
var cameraRoom = shape.Sphere(0.33)

// Camera looks at the player from behind, and comes closer where a wall or the ground is in the way.
type Camera struct {
	// Yaw is from +Z toward +X, and Pitch is downward.
	Yaw, Pitch float64
	// Eye is Distance behind the player's head.
	Eye      geom.Vec3
	Distance float64
}

// Turn swings the camera around the player.
func (c *Camera) Turn(yaw, pitch float64) {
	c.Yaw, c.Pitch = c.Yaw+yaw, max(-0.5, min(1.3, c.Pitch+pitch))
}

// Heading returns the way that it faces, on the level.
func (c *Camera) Heading() geom.Vec3 { return geom.V(geom.Sin(c.Yaw), 0, geom.Cos(c.Yaw)) }

// Forward returns the way that it looks.
func (c *Camera) Forward() geom.Vec3 {
	return c.Heading().Scale(geom.Cos(c.Pitch)).AddScaled(up, -geom.Sin(c.Pitch))
}

// Follow places the camera for this frame. It comes in at once, and eases back out.
func (c *Camera) Follow(world *kit.World, player physics.Character, elapsed time.Duration) {
	head, back := player.Drawn().Position.AddScaled(up, headHeight), c.Forward().Neg()
	// Whether it hits or meets ground that has not loaded, a sweep's Distance is known to be clear.
	room := world.Sweep(collision.Probe{Shape: cameraRoom, Position: head}, back, cameraDistance, collision.Filter{Layers: landblock.DefaultLayer})
	ease := 1 - math.Exp(-3*elapsed.Seconds())
	c.Distance = min(room.Distance, c.Distance+ease*(cameraDistance-c.Distance))
	c.Eye = head.AddScaled(back, c.Distance)
}
