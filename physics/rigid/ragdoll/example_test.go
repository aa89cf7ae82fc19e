package ragdoll_test

import (
	"fmt"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/physics/rigid/ragdoll"
	"github.com/terrane/terrane/staging"
)

// A guard lowers an arm, is shot, and falls. Errors are ignored here for brevity.
func Example() {
	root, _ := collision.NewRoot(landblock.Layout{}, nil)
	ground, _ := landblock.Prepare(landblock.Grid{}, landblock.ID{}, landblock.Content{Terrain: &landblock.Terrain{Heights: make([]float32, 4)}})
	_, _ = staging.Publish(root, ground)
	world, _ := physics.New(root, physics.Config{})
	solver, _ := rigid.Attach(world, rigid.Config{})

	human, _ := ragdoll.Human(landblock.Grid{}, 1.8, 75)
	pose := human.BindPose(physics.Pose{Position: geom.V(50, 0, 50)})
	guard, _ := ragdoll.New(solver, ragdoll.Def{Skeleton: human, Motion: ragdoll.Motion{Pose: pose}})
	heightAfter := func(seconds int, bone string) float64 {
		for range seconds * physics.TickRate {
			_ = world.Step()
		}
		drawn, _ := guard.Pose(nil)
		drawn, _ = human.ToWorld(drawn, drawn)
		return drawn[human.Index(bone)].Position.Y
	}

	pose[human.Index("left upper arm")].Rotation = geom.AxisAngle(geom.V(0, 0, -1), 1)
	_ = guard.Drive(pose, ragdoll.Strength{Joints: 1, Root: 1})
	fmt.Printf("the elbow is at %.1f m\n", heightAfter(1, "left forearm"))

	_ = guard.Relax()
	_ = solver.AddImpulse(guard.Body(human.Index("chest")), geom.V(0, 0, -60))
	fmt.Println("the head is down:", heightAfter(10, "head") < 0.4)
	fmt.Println("bodies awake:", solver.Stats().Awake)
	// Output:
	// the elbow is at 1.2 m
	// the head is down: true
	// bodies awake: 0
}
