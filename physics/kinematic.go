package physics

import (
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/shadow"
)

// KinematicDef describes a body that moves only as it is told: a ship, a lift, a door, a sensor volume. Nothing stops
// it, not even absent ground.
type KinematicDef struct {
	// Shape may be of any kind, or nil if there are Parts. A sensor may not have a mesh.
	Shape *shape.Shape
	// Parts are further shapes.
	Parts    []Part
	Position geom.Vec3
	Rotation geom.Quat
	// Velocity and Spin are held until they are set again.
	Velocity, Spin geom.Vec3
	landblock.Surface
	// Mask is the layers that it collides with or senses. 0 means all.
	Mask landblock.Layers
	// Group, unless it is 0, is shared with the bodies that it passes through or does not sense.
	Group Group
	// Restitution is how much of a dynamic body's speed it gives back, from 0 to 1.
	Restitution float64
	// Sensor makes it report the bodies that enter and leave it, and block nothing.
	Sensor bool
}

// AddKinematic adds a kinematic body.
func (w *World) AddKinematic(def KinematicDef) (Body, error) {
	c := &addKinematic{world: w, def: def}
	err := collision.Apply(w.root, c)
	return c.added, err
}

type addKinematic struct {
	world *World       `wire:"world"`
	def   KinematicDef `wire:"def"`
	added Body         `wire:"-"`
}

func (*addKinematic) Name() string { return "physics.World.AddKinematic" }

func (c *addKinematic) Run() error {
	t, def := &c.world.table, &c.def
	owner, body, err := t.Check(&CommonDef{
		Kind: KinematicBody, Shape: def.Shape, Parts: def.Parts, Position: def.Position, Rotation: def.Rotation,
		Velocity: def.Velocity, Spin: def.Spin, Surface: def.Surface, Mask: def.Mask, Group: def.Group, Restitution: def.Restitution, Sensor: def.Sensor,
	})
	if err == nil {
		c.added = Body{c.world, t.Owners.Handle(t.Add(owner, body))}
	}
	return err
}

func (w *BodyTable) moveKinematics() {
	for _, i := range w.Kinematics {
		b, o := &w.Bodies[i], w.Owners.At(i)
		if b.Vel == (geom.Vec3{}) && b.Spin == (geom.Vec3{}) {
			continue
		}
		pos, rot := o.Pos.AddScaled(b.Vel, TickSeconds), o.Rot
		if b.Spin != (geom.Vec3{}) {
			rot = geom.AxisAngle(b.Spin, float64(b.Spin.Len()*TickSeconds)).Mul(rot).Unit()
		}
		if bounds := shadow.BoundsOf(o.Pieces, pos, rot); w.Owners.Holds(bounds) {
			w.Move(i, pos, rot, bounds)
		} else {
			b.Vel, b.Spin = geom.Vec3{}, geom.Vec3{}
			w.Emit(Stopped, i)
		}
	}
}
