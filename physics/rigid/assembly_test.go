package rigid_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/shadow"
)

func bareSolver(config rigid.Config) *rigid.Solver {
	root := fixture.Must(collision.NewRoot(landblock.Layout{}, nil))
	return fixture.Must(rigid.Attach(fixture.Must(physics.New(root, physics.Config{})), config))
}

// convoyBytes returns those of a car that tows a ball, a character, and a kinematic body with a frame.
func convoyBytes(t *testing.T) []byte {
	s := bareSolver(rigid.Config{})
	car := fixture.Must(s.AddVehicle(rigid.VehicleDef{}))
	ball := fixture.Must(s.AddBody(rigid.BodyDef{Shape: shape.Sphere(1), Position: geom.V(0, 0, -5), Velocity: geom.V(1, 2, 3)}))
	walker := fixture.Must(s.World().AddCharacter(physics.CharacterDef{Position: geom.V(9, 0, 0)}))
	lift := fixture.Must(s.World().AddKinematic(physics.KinematicDef{Shape: shape.Cylinder(2, 1), Position: geom.V(9, -1, 0)}))
	require.NoError(t, s.SetFrame(lift, geom.Box{Max: geom.V(3, 3, 3)}))
	require.NoError(t, ball.SetIgnored(lift, true))
	fixture.Must(s.AddJoint(rigid.JointDef{Kind: rigid.SixAxis, A: ball, B: car.Body, Axes: &[6]rigid.JointAxis{{Free: true}}}))
	before := fixture.Must(s.World().Hash())
	a, joints, err := s.Capture([]physics.Body{car.Body, ball, walker.Body, lift})
	require.NoError(t, err)
	require.Len(t, joints, 1)
	require.Equal(t, before, fixture.Must(s.World().Hash()))
	return new(rigid.AssemblyCodec).Append(nil, a)
}

func TestAnAssemblyGivesTheSameBytesInAnotherWorld(t *testing.T) {
	var codec rigid.AssemblyCodec
	data, s := convoyBytes(t), bareSolver(rigid.Config{})
	fixture.Must(s.AddBody(rigid.BodyDef{Shape: shape.Sphere(1), Position: geom.V(99, 0, 0)})) // so that the handles differ
	bodies, _, err := s.AddAssembly(fixture.Must(codec.Read(data)))
	require.NoError(t, err)
	again, _, err := s.Capture(bodies)
	require.NoError(t, err)
	assert.Equal(t, data, codec.Append(nil, again))
	var owners []shadow.Owner
	for _, b := range bodies {
		owners = append(owners, b.Owner())
	}
	fixture.Must(s.Take(nil, owners, nil))
	assert.Equal(t, 1, s.World().Root().Owners().Count())
}

func TestASpoiltAssemblyIsRefusedWholeOrAdded(t *testing.T) {
	fixture.SkipUnderRace(t)
	var codec rigid.AssemblyCodec
	data, refused := convoyBytes(t), 0
	for at := range data {
		spoilt := slices.Clone(data)
		spoilt[at] ^= [...]byte{0x01, 0x7f, 0x06}[at%3]
		a, err := codec.Read(spoilt)
		if err != nil {
			refused++
			continue
		}
		s := bareSolver(rigid.Config{})
		if _, _, err := s.AddAssembly(a); err != nil {
			require.Zero(t, s.World().Root().Owners().Count(), "byte %d", at)
		}
		require.NoError(t, s.World().Step())
	}
	assert.Greater(t, refused, len(data)/4)
}

func TestAnAssemblyNeedsItsForceModel(t *testing.T) {
	s := bareSolver(rigid.Config{Models: map[string]rigid.ForceModel{"wing": func(rigid.Flight) (force, torque geom.Vec3) { return force, torque }}})
	a, _, err := s.Capture([]physics.Body{fixture.Must(s.AddBody(rigid.BodyDef{Shape: shape.Sphere(1), Model: "wing"}))})
	require.NoError(t, err)
	_, _, err = bareSolver(rigid.Config{}).AddAssembly(a)
	assert.ErrorContains(t, err, "force model")
}
