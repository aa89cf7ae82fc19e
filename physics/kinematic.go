package physics

import (
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics/internal/character"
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

// kinematicMove is where a kinematic body goes in one tick.
type kinematicMove struct {
	character.Motion
	body int32
	// bounds hold it at the end, and swept all the way there.
	bounds, swept geom.Box
}

// planKinematics appends the moves of this tick, in the order of the bodies. It stops one that would leave the world.
func (w *BodyTable) planKinematics(moves []kinematicMove) []kinematicMove {
	for _, i := range w.Kinematics {
		b, o := &w.Bodies[i], w.Owners.At(i)
		if b.Vel == (geom.Vec3{}) && b.Spin == (geom.Vec3{}) {
			continue
		}
		m := kinematicMove{body: i, Motion: character.Motion{FromPos: o.Pos, FromRot: o.Rot, ToPos: o.Pos.AddScaled(b.Vel, TickSeconds), ToRot: o.Rot}}
		bulge := 0.0
		if b.Spin != (geom.Vec3{}) {
			angle := float64(b.Spin.Len() * TickSeconds)
			m.ToRot = geom.AxisAngle(b.Spin, angle).Mul(o.Rot).Unit()
			// An arc is no farther than this from its chord.
			bulge = float64(o.Bounds.Max.Sub(o.Pos).Max(o.Pos.Sub(o.Bounds.Min)).Len() * min(2, angle*angle/8))
		}
		if m.bounds = shadow.BoundsOf(o.Pieces, m.ToPos, m.ToRot); w.Owners.Holds(m.bounds) {
			m.swept = m.bounds.Union(o.Bounds).Grow(bulge)
			moves = append(moves, m)
		} else {
			b.Vel, b.Spin = geom.Vec3{}, geom.Vec3{}
			w.Emit(Stopped, i)
		}
	}
	return moves
}

func (w *BodyTable) moveKinematics(moves []kinematicMove) {
	for k := range moves {
		m := &moves[k]
		w.Move(m.body, m.ToPos, m.ToRot, m.bounds)
	}
}
