package physics_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
)

// gallery is a world that keeps its history, with a target on the x axis.
type gallery struct {
	*physics.World
	target physics.Body
}

func newGallery() *gallery {
	root := fixture.Must(collision.NewRoot(landblock.Layout{}, nil))
	return &gallery{World: fixture.Must(physics.New(root, physics.Config{History: 10}))}
}

func (g *gallery) raise() (err error) {
	g.target, err = g.AddKinematic(physics.KinematicDef{Shape: shape.Box(geom.V(1, 1, 1)), Position: geom.V(5, 0, 0)})
	return err
}

// shoot returns how far off the target was some ticks before the last, or 0 if there was none.
func (g *gallery) shoot(ago int) float64 {
	answer := g.Root().Raycast(geom.Vec3{}, geom.V(1, 0, 0), 50, collision.Filter{Only: collision.Owner, Ago: uint16(ago)})
	if answer.Status != collision.Hit {
		return 0
	}
	return answer.Distance
}

func TestThePastHasWhatASystemDidInTheTickThatItDidIt(t *testing.T) {
	for _, class := range []physics.Class{physics.Deterministic, physics.Authoritative} {
		g := newGallery()
		must(physics.AddSystem(g.World, physics.SystemDef[struct{}]{Name: "targets", Class: class, Step: func() error {
			switch g.Tick() {
			case 2:
				return g.raise()
			case 3, 5:
				return g.target.SetPose(physics.Pose{Position: geom.V(float64(5+g.Tick()), 0, 0)})
			case 6:
				return g.target.Remove()
			}
			return nil
		}}))
		want := []float64{0, 4, 7, 7, 9, 0, 0, 0}
		for last := range want {
			must(g.Step())
			for then := range last + 1 {
				require.Equal(t, want[then], g.shoot(last-then), "tick %d, seen from tick %d", then+1, last+1)
			}
		}
	}
}

func TestARestoreKeepsThePastOfWhatWasRemovedJustBeforeTheSnapshot(t *testing.T) {
	g := newGallery()
	must(g.raise())
	must(g.Step())
	must(g.target.Remove())
	var snapshot physics.Snapshot
	must(g.Save(&snapshot))
	must(g.Step())
	must(g.Restore(&snapshot))
	must(g.Step())
	assert.Equal(t, []float64{0, 4}, []float64{g.shoot(0), g.shoot(1)})
}
