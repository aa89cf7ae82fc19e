package solver

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/bodytest"
	"github.com/terrane/terrane/physics/rigid/internal/broadphase"
	"github.com/terrane/terrane/physics/rigid/internal/buoyancy"
	"github.com/terrane/terrane/physics/rigid/internal/carrier"
	"github.com/terrane/terrane/physics/rigid/internal/ccd"
	"github.com/terrane/terrane/physics/rigid/internal/contact"
	"github.com/terrane/terrane/physics/rigid/internal/joint"
	"github.com/terrane/terrane/physics/rigid/internal/probe"
	"github.com/terrane/terrane/physics/rigid/internal/vehicle"
	"github.com/terrane/terrane/physics/rigid/internal/wide"
)

// prepared returns a solver for the bodies of a world, with their contacts found.
func prepared(w *bodytest.World) *Solver {
	probes, joints, vehicles := probe.New(w.Table), joint.NewStore(w.Table), vehicle.NewStore(w.Table)
	pairs := broadphase.New(w.Table, joints)
	contacts := contact.NewStore(w.Table, probes, pairs, vehicles)
	frames := carrier.New(w.Table, pairs, contacts, vehicles, nil)
	s := New(Inputs{w.Table, probes, pairs, contacts, joints, vehicles, frames, buoyancy.New(w.Table), ccd.New(w.Table), ccd.NewResolver(w.Table, pairs, probes, frames)}, 4)
	s.Resolver.Fit()
	pairs.Fit()
	s.Fit()
	contacts.CollideGround()
	pairs.Find()
	contacts.Collide()
	return s
}

func TestNoBodyIsInAStageTwiceAndEveryContactIsInOne(t *testing.T) {
	w, r := bodytest.New(t), rng.New(1)
	w.Ground(0)
	// The deck has more contacts than there are colours.
	w.Add(physics.CommonDef{Shape: shape.Box(geom.V(4, 0.1, 4)), Position: geom.V(50, 0.1, 50)})
	for range 144 {
		w.Ball(geom.V(r.Range(46, 54), 0.7, r.Range(46, 54)))
	}
	s := prepared(w)
	s.Solve()
	colours := &s.common.colours
	var solved []int32
	for _, stage := range colours.Stages {
		seen := map[int32]bool{}
		for _, lanes := range colours.Lanes[stage.First:stage.End] {
			require.LessOrEqual(t, int(lanes.End-lanes.First), wide.Lanes)
			for _, at := range colours.Order[lanes.First:lanes.End] {
				l := s.Contacts.Link(at)
				require.False(t, seen[l.A] || seen[l.B])
				seen[l.A], seen[l.B], solved = l.A != none, true, append(solved, at)
			}
		}
	}
	assert.ElementsMatch(t, s.Contacts.Awake.List(nil), solved)
	assert.Greater(t, len(colours.Stages), 128)
	assert.Len(t, s.members, len(w.Moving))
	assert.Zero(t, slices.Max(s.constrained), "the next step starts clean")
}

func TestAHeadOnCollisionFollowsNewtonsLawOfRestitution(t *testing.T) {
	for _, restitution := range []float64{0, 0.5, 1} {
		w := bodytest.New(t)
		w.Ground(0)
		small := w.Add(physics.CommonDef{Shape: shape.Sphere(0.5), Position: geom.V(50, 20, 50), Velocity: geom.V(9, 0, 0), Restitution: restitution})
		large := w.Add(physics.CommonDef{Shape: shape.Sphere(1), Position: geom.V(51.5, 20, 50)})
		s := prepared(w)
		s.Solve()
		s.Advance()
		// The large one has eight times the mass, so their centre of mass moves at 1 m/s.
		assert.InDelta(t, 1-8*restitution, w.World.Bodies[small].Vel.X, 0.01)
		assert.InDelta(t, 1+restitution, w.World.Bodies[large].Vel.X, 0.01)
	}
}

func TestAFreeBodyFollowsItsParabolaInStepsOfAnyLength(t *testing.T) {
	for ticks := 1; ticks <= physics.MaxStride; ticks++ {
		w := bodytest.New(t)
		w.Ground(0)
		w.Ticks, w.Seconds = ticks, float64(ticks)*dt
		i := w.Add(physics.CommonDef{Shape: shape.Sphere(0.5), Position: geom.V(50, 20, 50), Velocity: geom.V(3, 4, 0)})
		s := prepared(w)
		for range physics.TickRate / ticks {
			s.Solve()
			s.Advance()
		}
		assert.Empty(t, s.members)
		assert.InDelta(t, 0, w.World.Owners.At(i).Pos.Sub(geom.V(53, 24-w.World.Gravity/2, 50)).Len(), 1e-9)
	}
}
