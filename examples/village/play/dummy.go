package play

import (
	"errors"

	"github.com/terrane/terrane/entity"
	"github.com/terrane/terrane/examples/village/level"
	"github.com/terrane/terrane/landblock/marker"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/ragdoll"
)

func (g *Game) skeleton() (ragdoll.Skeleton, error) { return ragdoll.Human(g.World.Grid(), 1.8, 40) }

// spawnDummy makes a ragdoll, and drives it to stand with its arms out. A game with animation drives it to each frame's pose.
func (g *Game) spawnDummy(m marker.Marker) (def entity.Def, err error) {
	skeleton, err := g.skeleton()
	if err != nil {
		return def, err
	}
	pose := skeleton.BindPose(physics.Pose{Position: m.Position, Rotation: m.Rotation})
	doll, err := ragdoll.New(g.World.Solver, ragdoll.Def{Skeleton: skeleton, Motion: ragdoll.Motion{Pose: pose}, Surface: loose(level.Straw)})
	if err != nil {
		return def, err
	}
	for bone := range skeleton {
		def.Bodies = append(def.Bodies, doll.Body(bone))
	}
	return def, doll.Drive(pose, ragdoll.Strength{Joints: 1, Root: 1})
}

// knockDown lets a dummy go limp. A ragdoll is only bodies and joints, so Find makes its handle from those of the entity.
func (g *Game) knockDown(dummy *Thing) error {
	skeleton, err := g.skeleton()
	if err != nil {
		return err
	}
	doll, err := ragdoll.Find(g.World.Solver, skeleton, dummy.Body)
	if err != nil {
		return err
	}
	dummy.On = true
	return errors.Join(doll.Relax(), g.remember(dummy))
}

func (g *Game) shove(dummy *Thing) error {
	away := flat(dummy.Body.At().Sub(g.Player.At())).Unit()
	return errors.Join(g.knockDown(dummy), g.World.Solver.AddImpulse(dummy.Body, away.Scale(120)))
}
