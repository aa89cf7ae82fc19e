package collision_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/shadow"
	"github.com/terrane/terrane/staging"
)

// house is building 7, in the landblock at the origin. Its four rooms of 10 m, from (50, 50), make a U: the door opens
// into 1, which leads to 2, 3 and then 4. So 1 and 4 share a wall.
//
//	   z
//	   |  4 ← 3
//	door→ 1 → 2   — x
type house struct {
	*collision.Root
	content landblock.Content
}

func newHouse(grid landblock.Grid) house {
	h := house{Root: fixture.Must(collision.NewRoot(landblock.Layout{Grid: grid}, nil))}
	h.content = landblock.Content{Terrain: fixture.Flat(0), Buildings: []landblock.Static{{Key: 7, Shape: shape.Sphere(0.1), Position: grid.Point(60, 60, 30)}}}
	for i, at := range [][2]float64{{55, 55}, {65, 55}, {65, 65}, {55, 65}} {
		h.content.Cells = append(h.content.Cells, landblock.Cell{
			Key: landblock.Key(i + 1), Building: 7, Volume: shape.Box(grid.Point(5, 5, 2)), Position: grid.Point(at[0], at[1], 2),
		})
	}
	for i, p := range [][4]float64{{50, 55, 0, 1}, {60, 55, 0, 1}, {65, 60, 1, 0}, {60, 65, 0, 1}} {
		bounds := geom.BoxAround(grid.Point(p[0], p[1], 1.5), grid.Point(p[2], p[3], 1.5))
		h.content.Portals = append(h.content.Portals, landblock.Portal{A: landblock.Key(i), B: landblock.Key(i + 1), Bounds: bounds})
	}
	h.publish()
	return h
}

func (h house) publish() {
	fixture.Must(staging.Publish(h.Root, fixture.Must(landblock.Prepare(h.Grid(), landblock.ID{}, h.content))))
}

func (h house) at(a, b float64) geom.Vec3 { return h.Grid().Point(a, b, 1) }

func (h house) add(a, b float64) shadow.Owner {
	return fixture.Must(h.AddOwner(collision.OwnerDef{Shape: shape.Sphere(0.3), Position: h.at(a, b)}))
}

// cellAt is the plan of the house.
func (house) cellAt(a, b float64) shadow.Cell {
	if a < 50 || a > 70 || b < 50 || b > 70 {
		return shadow.Cell{Column: uint8(a / 24), Row: uint8(b / 24)}
	}
	return shadow.Cell{Key: [2][2]landblock.Key{{1, 4}, {2, 3}}[int(a-50)/10][int(b-50)/10]}
}

var bothGrids = []landblock.Grid{{}, {Up: landblock.ZUp}}

func TestCrossingsKeepAGamesOwnListOfWhoIsWhere(t *testing.T) {
	for _, grid := range bothGrids {
		h, r := newHouse(grid), rand.New(rand.NewPCG(1, 2))
		want, told, inside := map[shadow.Owner]shadow.Cell{}, map[shadow.Owner]shadow.Cell{}, map[shadow.Owner]bool{}
		var owners []shadow.Owner
		for range 300 {
			for range r.IntN(6) {
				a, b := 40+40*r.Float64(), 40+40*r.Float64()
				switch i := r.IntN(len(owners) + 4); {
				case i >= len(owners):
					owners = append(owners, h.add(a, b))
					want[owners[len(owners)-1]] = h.cellAt(a, b)
				case i%4 == 0:
					require.NoError(t, h.RemoveOwner(owners[i]))
					delete(want, owners[i])
					owners = append(owners[:i], owners[i+1:]...)
				default:
					require.NoError(t, h.MoveOwner(owners[i], h.at(a, b), geom.Quat{}))
					want[owners[i]] = h.cellAt(a, b)
				}
			}
			for _, c := range fixture.Must(h.TakeCrossings(nil)) {
				switch c.Kind {
				case collision.LeftCell:
					require.Equal(t, told[c.Owner], c.Cell)
					delete(told, c.Owner)
				case collision.EnteredCell:
					require.NotContains(t, told, c.Owner)
					told[c.Owner] = c.Cell
				case collision.LeftBuilding, collision.EnteredBuilding:
					require.Equal(t, landblock.Key(7), c.Building.Key)
					require.Equal(t, c.Kind == collision.LeftBuilding, inside[c.Owner])
					inside[c.Owner] = !inside[c.Owner]
				}
			}
			require.Equal(t, want, told)

			asked, there := h.cellAt(40+40*r.Float64(), 40+40*r.Float64()), []shadow.Owner(nil)
			for owner, cell := range want {
				require.Equal(t, cell.Indoor(), inside[owner])
				if cell == asked {
					there = append(there, owner)
				}
			}
			require.ElementsMatch(t, there, fixture.Must(h.OwnersIn(asked, nil)))
		}
	}
}

func TestAnOwnerCrossesNothingWhileItsLandblockIsAway(t *testing.T) {
	h := newHouse(landblock.Grid{})
	h.add(55, 55)
	require.Len(t, fixture.Must(h.TakeCrossings(nil)), 2)
	var p staging.Publication
	require.NoError(t, p.Retire(h.Root, landblock.ID{}))
	fixture.Must(p.Finish())
	assert.Empty(t, fixture.Must(h.TakeCrossings(nil)))
	h.publish()
	assert.Empty(t, fixture.Must(h.TakeCrossings(nil)))
}

func TestWhatIsBehindAWallIsAsFarAsTheWalkRound(t *testing.T) {
	for _, grid := range bothGrids {
		h := newHouse(grid)
		beside, behind, outside := h.add(58, 58), h.add(55, 62), h.add(55, 48)
		var set collision.Interest
		reach := func(a, b, within float64) map[shadow.Owner]float64 {
			require.NoError(t, h.Reachable(h.at(a, b), within, &set))
			found := map[shadow.Owner]float64{}
			for _, n := range set.Owners {
				found[n.Owner] = n.Distance
			}
			return found
		}
		assert.InDeltaMapValues(t, map[shadow.Owner]float64{beside: 2.8}, reach(55, 57, 12), 0.1)
		assert.True(t, set.Complete)
		// One way passes (60, 56), (64, 60) and (60, 64) to (55, 61.7). The other leaves by (50, 56).
		assert.InDeltaMapValues(t, map[shadow.Owner]float64{beside: 2.8, behind: 21.9, outside: 14.1}, reach(55, 57, 30), 0.2)
		assert.InDeltaMapValues(t, map[shadow.Owner]float64{outside: 23.7}, reach(55, 72, 24), 0.2)
		reach(55, 72, 300)
		assert.False(t, set.Complete, "the neighbours are absent")
		assert.Zero(t, testing.AllocsPerRun(5, func() { _ = h.Reachable(h.at(55, 57), 30, &set) }))
	}
}

// inSight follows a line in small steps, and reports whether it changes cell only within portals.
func (h house) inSight(a0, b0, a1, b1 float64) bool {
	was := h.cellAt(a0, b0).Key
	for t := 0.0; t <= 1; t += 1.0 / 4096 {
		a, b := a0+t*(a1-a0), b0+t*(b1-b0)
		if now := h.cellAt(a, b).Key; now != was {
			if portal := h.content.Portals[max(now, was)-1]; portal.A != min(now, was) || !portal.Bounds.Grow(0.02).Contains(geom.Box{Min: h.at(a, b), Max: h.at(a, b)}) {
				return false
			}
			was = now
		}
	}
	return true
}

func TestAllThatIsInSightIsVisibleAndLittleElseIndoors(t *testing.T) {
	for _, grid := range bothGrids {
		h, r := newHouse(grid), rand.New(rand.NewPCG(3, 4))
		places := map[shadow.Owner][2]float64{}
		for range 60 {
			a, b := 50+20*r.Float64(), 50+20*r.Float64()
			places[h.add(a, b)] = [2]float64{a, b}
		}
		var set collision.Interest
		hidden, extra := 0, 0
		for range 40 {
			a, b := 44+26*r.Float64(), 50+20*r.Float64()
			require.NoError(t, h.Visible(h.at(a, b), 100, &set))
			visible := map[shadow.Owner]bool{}
			for _, n := range set.Owners {
				visible[n.Owner] = true
			}
			for owner, p := range places {
				if h.inSight(a, b, p[0], p[1]) {
					require.True(t, visible[owner], "%v from %g, %g", p, a, b)
				} else if hidden++; visible[owner] {
					extra++
				}
			}
		}
		assert.Less(t, extra, hidden/10)
	}
}

// BenchmarkRayAmongOwners casts rays that miss in both crowds, that hit in both, and that mostly hit only in the dense one.
func BenchmarkRayAmongOwners(b *testing.B) {
	for _, n := range []int{200, 20000} {
		h, r := newHouse(landblock.Grid{}), rand.New(rand.NewPCG(5, 6))
		person, places := shape.Capsule(0.4, 0.5), make([]geom.Vec3, n)
		for i := range places {
			places[i] = geom.V(192*r.Float64(), 0.9, 192*r.Float64())
			fixture.Must(h.AddOwner(collision.OwnerDef{Shape: person, Position: places[i]}))
		}
		for _, name := range []string{"over", "onto", "through"} {
			var rays [1024][2]geom.Vec3
			for i := range rays {
				from, along := geom.V(20+152*r.Float64(), 1.3, 20+152*r.Float64()), geom.V(r.NormFloat64(), 0, r.NormFloat64())
				rays[i] = map[string][2]geom.Vec3{
					"over": {from.Add(geom.V(0, 1.7, 0)), along}, "onto": {places[r.IntN(n)].Add(geom.V(0, 9, 0)), geom.V(0, -1, 0)}, "through": {from, along},
				}[name]
			}
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				for i := 0; b.Loop(); i++ {
					h.Raycast(rays[i%len(rays)][0], rays[i%len(rays)][1], 20, collision.Filter{})
				}
			})
		}
	}
}
