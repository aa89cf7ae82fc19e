package island

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/bodytest"
	"github.com/terrane/terrane/physics/rigid/internal/broadphase"
	"github.com/terrane/terrane/physics/rigid/internal/contact"
	"github.com/terrane/terrane/physics/rigid/internal/joint"
	"github.com/terrane/terrane/physics/rigid/internal/probe"
	"github.com/terrane/terrane/physics/rigid/internal/vehicle"
)

func TestAnIslandSleepsIfAllOfItIsStillAndWakesWhole(t *testing.T) {
	const count = 40
	for seed := range uint64(20) {
		w, r := bodytest.New(t), rng.New(seed)
		w.Ground(0)
		joints, vehicles := joint.NewStore(w.Table), vehicle.NewStore(w.Table)
		pairs := broadphase.New(w.Table, joints)
		contacts := contact.NewStore(w.Table, probe.New(w.Table), pairs, vehicles)
		s := New(w.Table, pairs, contacts, joints, vehicles)

		// The bodies are in a row on the ground. Some touch the last, and some are joined to an earlier one.
		var labels []int32
		merge := func(a, b int32) {
			from, to := labels[a], labels[b]
			for k := range labels {
				if labels[k] == from {
					labels[k] = to
				}
			}
		}
		x := 10.0
		for i := range int32(count) {
			touches := i > 0 && r.Intn(3) == 0
			if x++; !touches {
				x++
			}
			w.Ball(geom.V(x, 0.5, 50))
			if labels = append(labels, i); touches {
				merge(i, i-1)
			}
			if other := int32(r.Intn(4 * count)); other < i {
				joints.Add(joint.Entry{}, i, other)
				merge(i, other)
			}
			if r.Intn(5) > 0 {
				w.At(i).StillTicks = body.SleepTicks
			}
		}
		pairs.Fit()
		s.Fit()
		contacts.CollideGround()
		pairs.Find()
		contacts.Collide()
		before := [...]int{w.Awake.Count(), pairs.Active.Count(), contacts.Awake.Count(), joints.Awake.Count()}
		s.Sleep()

		for i := range int32(count) {
			var want, ring []int32
			still := true
			for j := range int32(count) {
				if labels[j] == labels[i] {
					want, still = append(want, j), still && w.At(j).StillTicks == body.SleepTicks
				}
			}
			require.Equal(t, still, w.World.Bodies[i].State == physics.Asleep)
			require.Equal(t, !still, w.Awake.Has(i))
			contacts.Each(i, func(at int32) { require.Equal(t, !still, contacts.Awake.Has(at)) })
			if still {
				s.EachInRing(i, func(j int32) { ring = append(ring, j) })
				require.ElementsMatch(t, want, ring)
			}
		}
		require.NotContains(t, w.Marks, true)

		for i := range int32(count) {
			for j := i; !w.Awake.Has(j); {
				j = s.Activate(j)
				require.Equal(t, labels[i], labels[j])
			}
		}
		require.Equal(t, before, [...]int{w.Awake.Count(), pairs.Active.Count(), contacts.Awake.Count(), joints.Awake.Count()})
	}
}
