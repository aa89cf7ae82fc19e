package play

import (
	"errors"

	"github.com/terrane/terrane/entity"
	"github.com/terrane/terrane/examples/village/level"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/kit"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/marker"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

const doorOpen = 1.7 // radians

// spawnDoor hangs a leaf on a hinge with a spring. So it stops at whatever is in its way, and crushes nothing.
func (g *Game) spawnDoor(m marker.Marker) (entity.Def, error) {
	half := geom.V(level.DoorWidth/2-0.06, level.DoorHeight/2-0.05, 0.04)
	middle := m.Position.AddScaled(up, level.DoorHeight/2+0.02)
	leaf, err := g.World.Solver.AddBody(kit.BodyDef{
		Shape: shape.Box(half), Position: middle, Rotation: m.Rotation, Mass: 60, Surface: landblock.Surface{Material: level.Timber},
	})
	if err != nil {
		return entity.Def{}, err
	}
	hinge, err := g.World.Solver.AddJoint(rigid.JointDef{
		Kind: rigid.Revolute, A: leaf, Anchor: middle.Add(m.Rotation.Rotate(geom.V(-half.X, 0, 0))), Axis: up,
		Limits: &rigid.Limits{High: doorOpen}, Spring: rigid.Spring{Frequency: 1.5, Damping: 1},
	})
	return entity.Def{Bodies: []physics.Body{leaf}, Joints: []rigid.Joint{hinge}}, err
}

// swing opens a door that is shut, and shuts one that is open.
func (g *Game) swing(door *Thing) error {
	door.On = !door.On
	target := 0.0
	if door.On {
		target = doorOpen
	}
	return errors.Join(door.Joints[0].SetTarget(target), g.remember(door))
}
