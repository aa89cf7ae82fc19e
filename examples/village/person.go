package main

import (
	"image/color"
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/physics"
)

// part is a convex piece of a figure.
type part struct {
	hull   *shape.Shape
	colour color.RGBA
}

func cube(c color.RGBA, middle, half geom.Vec3) part {
	var points []geom.Vec3f
	for _, corner := range []geom.Vec3{{X: 1, Y: 1, Z: 1}, {X: 1, Y: 1, Z: -1}, {X: -1, Y: 1, Z: 1}, {X: -1, Y: 1, Z: -1}} {
		points = append(points, middle.Add(corner.Mul(half)).Narrow(), middle.Sub(corner.Mul(half)).Narrow())
	}
	return part{shape.Hull(points), c}
}

// clothes is how a person looks. To the world each is only a capsule. A limb hangs from its joint.
type clothes struct{ trunk, leg, arm []part }

var (
	playerClothes   = dress(rgb(44, 108, 200), rgb(104, 70, 44))
	villagerClothes = []clothes{
		dress(rgb(196, 62, 56), rgb(44, 36, 34)), dress(rgb(232, 226, 208), rgb(170, 92, 40)), dress(rgb(134, 78, 160), rgb(214, 180, 96)),
		dress(rgb(226, 150, 44), rgb(70, 50, 40)), dress(rgb(44, 140, 130), rgb(190, 190, 190)),
	}
)

func dress(coat, hair color.RGBA) clothes {
	skin, dark := rgb(232, 180, 142), rgb(52, 56, 72)
	return clothes{
		trunk: []part{
			cube(coat, geom.V(0, 1.17, 0), geom.V(0.22, 0.3, 0.13)), cube(dark, geom.V(0, 0.93, 0), geom.V(0.225, 0.03, 0.135)),
			cube(skin, geom.V(0, 1.61, 0), geom.V(0.12, 0.14, 0.12)), cube(hair, geom.V(0, 1.7, -0.025), geom.V(0.135, 0.09, 0.12)),
		},
		leg: []part{cube(dark, geom.V(0, -0.4, 0), geom.V(0.08, 0.42, 0.09)), cube(hair, geom.V(0, -0.85, 0.04), geom.V(0.085, 0.05, 0.14))},
		arm: []part{cube(coat, geom.V(0, -0.24, 0), geom.V(0.06, 0.27, 0.07)), cube(skin, geom.V(0, -0.56, 0), geom.V(0.05, 0.06, 0.05))},
	}
}

// gait is the way that a person faces, and how far through a stride they are.
type gait struct{ heading, stride, swing float64 }

// next turns a person the way that they are going over their ground, which may be a boat.
func (g gait) next(c physics.Character, seconds float64) gait {
	motion, _ := c.Motion()
	footing, _ := c.Footing()
	walk := motion.Velocity.Sub(footing.Velocity)
	speed := math.Hypot(walk.X, walk.Z)
	if speed > 0.2 {
		g.heading += (1 - math.Exp(-14*seconds)) * math.Remainder(math.Atan2(walk.X, walk.Z)-g.heading, 2*math.Pi)
	}
	if footing.Mode == physics.Climbing {
		speed = walk.Len()
	}
	g.stride += 5 * math.Sqrt(speed) * seconds
	g.swing = min(0.9, speed/4) * math.Sin(g.stride)
	return g
}

func (f *figures) addPerson(c clothes, feet geom.Vec3, g gait) {
	facing := geom.AxisAngle(up, g.heading)
	limb := func(parts []part, joint geom.Vec3, angle float64) {
		f.addParts(parts, physics.Pose{Position: feet.Add(facing.Rotate(joint)), Rotation: facing.Mul(geom.AxisAngle(geom.V(1, 0, 0), angle))})
	}
	limb(c.trunk, geom.Vec3{}, 0)
	for _, side := range []float64{-1, 1} {
		limb(c.leg, geom.V(0.11*side, 0.88, 0), side*g.swing)
		limb(c.arm, geom.V(0.29*side, 1.42, 0), -side*g.swing)
	}
}
