package main

import (
	"image/color"
	"math"
	"time"

	"github.com/terrane/terrane/examples/client/play"
	"github.com/terrane/terrane/examples/client/render"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

// part is a convex piece of a figure.
type part struct {
	hull   *shape.Shape
	colour color.RGBA
}

var (
	paint, glass, rubber = rgb(214, 52, 40), rgb(48, 70, 92), rgb(40, 40, 44)
	coat, skin           = rgb(44, 108, 200), rgb(232, 180, 142)

	carParts = []part{
		block(paint, geom.V(0, -0.05, 0), geom.V(0.86, 0.25, 2.1), geom.V(0.82, 0, 2)),
		block(glass, geom.V(0, 0.42, -0.3), geom.V(0.78, 0.22, 1.2), geom.V(0.64, 0, 0.7)),
		block(paint, geom.V(0, 0.66, -0.3), geom.V(0.66, 0.03, 0.74), geom.V(0.6, 0, 0.66)),
		block(rubber, geom.V(0, -0.28, 0), geom.V(0.8, 0.07, 2.16), geom.V(0.87, 0, 2.18)),
		cube(rgb(240, 236, 190), geom.V(0.58, 0.05, 2.02), geom.V(0.18, 0.07, 0.06)),
		cube(rgb(240, 236, 190), geom.V(-0.58, 0.05, 2.02), geom.V(0.18, 0.07, 0.06)),
		cube(rgb(240, 170, 50), geom.V(0.58, 0.05, -2.02), geom.V(0.18, 0.06, 0.06)),
		cube(rgb(240, 170, 50), geom.V(-0.58, 0.05, -2.02), geom.V(0.18, 0.06, 0.06)),
	}
	wheelParts = []part{disc(rubber, 0.33, 0.13, 12), disc(rgb(200, 200, 206), 0.19, 0.14, 5)}

	trunkParts = []part{
		block(coat, geom.V(0, 1.17, 0), geom.V(0.19, 0.3, 0.12), geom.V(0.24, 0, 0.13)),
		cube(skin, geom.V(0, 1.62, 0), geom.V(0.11, 0.13, 0.11)),
		cube(woods[2], geom.V(0, 1.7, -0.025), geom.V(0.125, 0.09, 0.11)),
		cube(rgb(220, 160, 50), geom.V(0, 1.2, -0.19), geom.V(0.15, 0.19, 0.07)),
	}
	// A limb hangs from its joint.
	legParts = []part{cube(glass, geom.V(0, -0.4, 0), geom.V(0.08, 0.42, 0.09)), cube(rubber, geom.V(0, -0.85, 0.04), geom.V(0.085, 0.05, 0.14))}
	armParts = []part{cube(coat, geom.V(0, -0.24, 0), geom.V(0.06, 0.27, 0.07)), cube(skin, geom.V(0, -0.56, 0), geom.V(0.05, 0.06, 0.05))}
)

func cube(c color.RGBA, middle, half geom.Vec3) part { return block(c, middle, half, half) }

// block is a box whose top has the X and Z of top.
func block(c color.RGBA, middle, half, top geom.Vec3) part {
	var points []geom.Vec3f
	for _, corner := range []geom.Vec3{{X: 1, Z: 1}, {X: 1, Z: -1}, {X: -1, Z: 1}, {X: -1, Z: -1}} {
		rise := geom.V(0, half.Y, 0)
		points = append(points, middle.Sub(rise).Add(corner.Mul(half)).Narrow(), middle.Add(rise).Add(corner.Mul(top)).Narrow())
	}
	return part{shape.Hull(points), c}
}

// disc has its axle along X.
func disc(c color.RGBA, radius, half float64, sides int) part {
	var points []geom.Vec3f
	for i := range sides {
		y, z := math.Sincos(2 * math.Pi * float64(i) / float64(sides))
		points = append(points, geom.V(half, radius*y, radius*z).Narrow(), geom.V(-half, radius*y, radius*z).Narrow())
	}
	return part{shape.Hull(points), c}
}

// figures is the mesh of what moves, which is made again in each frame.
type figures struct {
	mesh            render.Mesh
	heading, stride float64
	wheels          []rigid.Wheel
	vertices        []geom.Vec3f
}

func (f *figures) pose(p *play.Player, elapsed time.Duration) error {
	if p.State == play.Arriving {
		f.mesh.Reset(geom.Vec3{})
		return nil
	}
	car, err := p.Car.Interpolated()
	if err != nil {
		return err
	}
	f.mesh.Reset(car.Position)
	f.add(carParts, car)
	if f.wheels, err = p.Car.Wheels(f.wheels); err != nil {
		return err
	}
	for _, wheel := range f.wheels {
		f.add(wheelParts, on(car, wheel.Local))
	}
	if p.State == play.Walking {
		return f.addWalker(p.Character, elapsed.Seconds())
	}
	return nil
}

// addWalker turns the character the way that it is going, and swings its limbs. To the world it is only a capsule.
func (f *figures) addWalker(c physics.Character, seconds float64) error {
	motion, err := c.Motion()
	if err != nil {
		return err
	}
	speed := math.Hypot(motion.Velocity.X, motion.Velocity.Z)
	if speed > 0.1 {
		f.heading += (1 - math.Exp(-14*seconds)) * math.Remainder(math.Atan2(motion.Velocity.X, motion.Velocity.Z)-f.heading, 2*math.Pi)
	}
	f.stride += 5 * math.Sqrt(speed) * seconds
	pose, err := c.Interpolated()
	pose.Rotation = geom.AxisAngle(geom.V(0, 1, 0), f.heading)
	f.add(trunkParts, pose)
	for _, side := range []float64{-1, 1} {
		swing := geom.AxisAngle(geom.V(side, 0, 0), min(0.9, speed/6)*math.Sin(f.stride))
		f.add(legParts, on(pose, physics.Pose{Position: geom.V(0.1*side, 0.88, 0), Rotation: swing}))
		f.add(armParts, on(pose, physics.Pose{Position: geom.V(0.3*side, 1.42, 0), Rotation: swing.Inverse()}))
	}
	return err
}

// on returns the pose in the world of what has a local pose on a carrier.
func on(carrier, local physics.Pose) physics.Pose {
	return physics.Pose{Position: carrier.Position.Add(carrier.Rotation.Rotate(local.Position)), Rotation: carrier.Rotation.Mul(local.Rotation)}
}

func (f *figures) add(parts []part, pose physics.Pose) {
	turn, offset := pose.Rotation.Matrix(), pose.Position.Sub(f.mesh.Origin)
	for _, p := range parts {
		vertices, triangles := p.hull.Triangles()
		f.vertices = f.vertices[:0]
		for _, v := range vertices {
			f.vertices = append(f.vertices, turn.Apply(v.Wide()).Add(offset).Narrow())
		}
		look := render.Plain(p.colour)
		look.Range = 300
		f.mesh.Add(f.vertices, triangles, 0, look)
	}
}
