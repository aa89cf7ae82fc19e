package ours

import (
	"errors"
	"io"

	"github.com/terrane/terrane/bench/internal/scene"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

// addBodies attaches a solver of that many threads, with its default settings, and adds the scene's bodies and
// joints in order: as dense as water, with a friction of 0.5, undamped and never asleep.
func addBodies(w *World, threads int) ([]physics.Body, io.Closer, error) {
	solver, err := rigid.Attach(w.Physics, rigid.Config{Workers: threads})
	if err != nil {
		return nil, nil, err
	}
	bodies := make([]physics.Body, len(w.scene.Bodies))
	for i, p := range w.scene.Bodies {
		def := rigid.BodyDef{Shape: w.Shapes[p.Shape], Position: p.Position.Wide(), Rotation: p.Rotation.Wide(), NeverSleep: true}
		if def.Shape == nil {
			def.Parts = w.Parts(p.Shape)
		}
		if bodies[i], err = solver.AddBody(def); err != nil {
			return nil, nil, errors.Join(err, solver.Close())
		}
	}
	for _, j := range w.scene.Joints {
		if _, err := solver.AddJoint(jointDef(j, bodies)); err != nil {
			return nil, nil, errors.Join(err, solver.Close())
		}
	}
	return bodies, solver, nil
}

// Parts returns the convex shapes that make up one of the scene's.
func (w *World) Parts(shape uint32) (parts []physics.Part) {
	if w.Shapes[shape] != nil {
		return []physics.Part{{Shape: w.Shapes[shape], Rotation: geom.Identity()}}
	}
	for _, p := range w.scene.Shapes[shape].Parts {
		parts = append(parts, physics.Part{Shape: w.Shapes[p.Shape], Position: p.Position.Wide(), Rotation: p.Rotation.Wide()})
	}
	return parts
}

func jointDef(j scene.Joint, bodies []physics.Body) rigid.JointDef {
	def := rigid.JointDef{Kind: rigid.Spherical, A: bodies[j.Child], Anchor: j.Anchor.Wide(), Axis: j.Axis.Wide()}
	if j.Parent != scene.World {
		def.B = bodies[j.Parent]
	}
	limits := &rigid.Limits{Low: float64(j.Low), High: float64(j.High)}
	switch j.Kind {
	case scene.Ball:
	case scene.Socket:
		def.Cone, def.Limits = float64(j.Cone), limits
	case scene.Hinge:
		def.Kind, def.Limits = rigid.Revolute, limits
	}
	return def
}
