package ours

import (
	"errors"
	"io"

	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

// addBodies attaches a solver of that many threads, with its default settings, and adds the scene's bodies in
// order: as dense as water, with a friction of 0.5, undamped and never asleep.
func addBodies(w *World, threads int) ([]physics.Body, io.Closer, error) {
	solver, err := rigid.Attach(w.Physics, rigid.Config{Workers: threads})
	if err != nil {
		return nil, nil, err
	}
	bodies := make([]physics.Body, len(w.scene.Bodies))
	for i, p := range w.scene.Bodies {
		def := rigid.BodyDef{Shape: w.Shapes[p.Shape], Position: p.Position.Wide(), Rotation: p.Rotation.Wide(), NeverSleep: true}
		if bodies[i], err = solver.AddBody(def); err != nil {
			return nil, nil, errors.Join(err, solver.Close())
		}
	}
	return bodies, solver, nil
}
