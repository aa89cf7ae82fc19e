package rigid_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

func TestAnotherWorldFindsEverythingInASnapshot(t *testing.T) {
	s := flat(t)
	fixture.Must(s.root.AddOwner(collision.OwnerDef{Shape: ball})) // not a body
	for _, name := range []string{"character", "vehicle", "kinematic", "dynamic"} {
		archers[name](s, 0)
	}
	were := slices.Collect(s.Bodies())
	hinge := s.join(rigid.JointDef{Kind: rigid.Revolute, A: were[3], B: were[2], Anchor: v(50, 1, 50), Axis: upward})
	rope := s.join(rigid.JointDef{Kind: rigid.Rope, A: were[1], Anchor: v(50, 1, 50), AnchorB: v(50, 5, 50)})
	var saved physics.Snapshot
	require.NoError(t, s.Save(&saved))

	s = empty(t)
	require.NoError(t, s.Restore(&saved))
	bodies := slices.Collect(s.Bodies())
	require.Len(t, bodies, 4)
	for k, kind := range []physics.BodyKind{physics.CharacterBody, physics.DynamicBody, physics.KinematicBody, physics.DynamicBody} {
		assert.Equal(t, kind, bodies[k].Kind())
		assert.Equal(t, were[k].Owner(), bodies[k].Owner())
	}
	assert.Equal(t, []rigid.Vehicle{{Body: bodies[1]}}, slices.Collect(s.Vehicles()))
	_, ok := s.Vehicle(were[1])
	assert.False(t, ok, "it is another world's")

	joints := slices.Collect(s.Joints())
	require.Len(t, joints, 2)
	for k, want := range []struct {
		id   uint64
		kind rigid.JointKind
		a, b physics.Body
	}{{hinge.ID(), rigid.Revolute, bodies[3], bodies[2]}, {rope.ID(), rigid.Rope, bodies[1], physics.Body{}}} {
		found, _ := s.Joint(want.id)
		require.Equal(t, joints[k], found)
		a, b, err := found.Bodies()
		require.NoError(t, err)
		assert.True(t, a == want.a && b == want.b)
		assert.Equal(t, want.kind, fixture.Must(found.Kind()))
	}
}

func TestALoopMayRemoveWhatItIsGiven(t *testing.T) {
	s := flat(t)
	hub := s.drop(crate, v(50, 5, 50))
	for k := range 20 {
		s.join(rigid.JointDef{Kind: rigid.Rope, A: s.drop(ball, v(60+float64(k), 5, 50)), B: hub, Anchor: v(60, 5, 50), AnchorB: v(50, 5, 50)})
	}
	joints := slices.Collect(s.Joints())
	for j := range s.JointsOf(hub) {
		require.NoError(t, j.Remove())
		if j == joints[4] {
			require.NoError(t, joints[5].Remove())
		} else if j == joints[9] {
			break
		}
	}
	assert.Equal(t, joints[10:], slices.Collect(s.Joints()))
	for b := range s.Bodies() {
		require.NoError(t, b.Remove())
	}
	assert.Zero(t, s.Stats().Bodies)
	assert.Empty(t, slices.Collect(s.Joints()))
	assert.Empty(t, slices.Collect(s.JointsOf(hub)))
	assert.Equal(t, physics.NoBody, hub.Kind())

	s.join(rigid.JointDef{Kind: rigid.Weld, A: s.drop(crate, geom.Vec3{})})
	for _, j := range append(joints, rigid.Joint{}) {
		_, found := s.Joint(j.ID())
		_, errKind := j.Kind()
		_, _, errBodies := j.Bodies()
		assert.False(t, found)
		assert.ErrorIs(t, errKind, collision.ErrStale)
		assert.ErrorIs(t, errBodies, collision.ErrStale)
	}
}
