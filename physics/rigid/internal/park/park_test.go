package park

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/bodytest"
	"github.com/terrane/terrane/physics/rigid/internal/broadphase"
	"github.com/terrane/terrane/physics/rigid/internal/carrier"
	"github.com/terrane/terrane/physics/rigid/internal/contact"
	"github.com/terrane/terrane/physics/rigid/internal/island"
	"github.com/terrane/terrane/physics/rigid/internal/joint"
	"github.com/terrane/terrane/physics/rigid/internal/probe"
	"github.com/terrane/terrane/physics/rigid/internal/vehicle"
	"github.com/terrane/terrane/shadow"
	"github.com/terrane/terrane/staging"
)

// prepared returns a Parking for the bodies of a world, with their contacts found.
func prepared(w *bodytest.World, joints *joint.Store) *Parking {
	probes, vehicles, pairs := probe.New(w.Table), vehicle.NewStore(w.Table), broadphase.New(w.Table, joints)
	contacts := contact.NewStore(w.Table, probes, pairs, vehicles)
	islands := island.New(w.Table, pairs, contacts, joints, vehicles)
	pairs.Fit()
	islands.Fit()
	contacts.CollideGround()
	pairs.Find()
	contacts.Collide()
	w.Woken = nil
	return New(Inputs{w.Table, &probes[0], contacts, joints, vehicles, islands, carrier.New(w.Table, pairs, contacts, vehicles, islands), nil})
}

func TestABlockedIslandIsParkedWholeAndWaitsForAllThatItNeeds(t *testing.T) {
	w := bodytest.New(t)
	w.Ground(0)
	vel, joints := geom.V(-30, 0, 0), joint.NewStore(w.Table)
	leaving := w.Add(physics.CommonDef{Shape: shape.Sphere(0.5), Position: geom.V(0.7, 0.5, 50), Velocity: vel})
	joined, apart := w.Ball(geom.V(20, 0.5, 50)), w.Ball(geom.V(30, 0.5, 50))
	joints.Add(joint.Entry{}, leaving, joined)
	s := prepared(w, joints)
	s.ParkBlocked()
	assert.Equal(t, []int32{apart}, w.Moving)
	assert.Equal(t, 2, w.Parked)
	assert.Equal(t, physics.Parked, w.World.Bodies[joined].State)
	assert.Equal(t, vel, w.World.Bodies[leaving].Vel)

	s.Disturbed(joined, 0)
	assert.Empty(t, w.Woken)
	assert.Equal(t, 1, s.BeginTick())
	next := fixture.Must(landblock.Prepare(landblock.Grid{}, landblock.ID{I: -1}, landblock.Content{Terrain: fixture.Flat(0)}))
	fixture.Must(staging.Publish(w.Physics.Root(), next))
	s.Disturbed(joined, 0)
	s.Disturbed(leaving, 0)
	assert.Equal(t, []int32{joined}, w.Woken, "an island is looked at once")
}

func TestACommitWakesOnlyTheSleepersThatItTouches(t *testing.T) {
	w, r := bodytest.New(t), rng.New(1)
	w.Ground(0)
	for k := range 20 {
		w.At(w.Ball(geom.V(20+2*float64(k), 0.5, 50))).StillTicks = body.SleepTicks
	}
	s := prepared(w, joint.NewStore(w.Table))
	s.Islands.Sleep()
	for range 20 {
		low, high := r.Range(20, 40), r.Range(40, 60)
		w.Ground(0, fixture.Box(geom.V(low, 0, 49), geom.V(high, 1, 51)))
		var want []int32
		w.Woken = nil
		for _, i := range w.Moving {
			s.Disturbed(i, 0)
			if x := w.Pose(i).Centre.X; max(low-x, x-high) < 0.5+body.Margin {
				want = append(want, i)
			}
		}
		require.Equal(t, want, w.Woken)
	}
}

// teleports is as much of a stepper as teleporting a body needs.
type teleports struct{ physics.Stepper }

func (teleports) CatchUp(int32) {}
func (teleports) Changed(int32) {}

func TestRisingTerrainLiftsAStackWholeAndLeavesWhatIsWeldedDown(t *testing.T) {
	w := bodytest.New(t)
	w.Ground(0)
	joints := joint.NewStore(w.Table)
	bottom, top := w.Ball(geom.V(50, 0.5, 50)), w.Ball(geom.V(50, 1.5, 50))
	high, welded := w.Ball(geom.V(60, 9, 50)), w.Ball(geom.V(70, 0.5, 50))
	joints.Add(joint.Entry{Joint: joint.Joint{Kind: joint.Weld}}, welded, none)
	s := prepared(w, joints)
	w.Ground(3)
	for _, i := range w.Moving {
		s.Disturbed(i, shadow.TerrainChanged)
	}
	w.World.Stepper = teleports{}
	s.LiftBuried()
	for i, want := range map[int32]float64{bottom: 3.5, top: 4.5, high: 9, welded: 0.5} {
		assert.InDelta(t, want, w.World.Owners.At(i).Pos.Y, body.MaxDrift)
	}
	assert.NotContains(t, w.Marks, true)
}
