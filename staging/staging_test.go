package staging_test

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/shadow"
	"github.com/terrane/terrane/staging"
)

var home landblock.ID

func prepare(id landblock.ID, c landblock.Content) *landblock.Record {
	return fixture.Must(landblock.Prepare(landblock.Grid{}, id, c))
}

// world returns a root with some landblocks resident, in a square around home.
func world(resident, huts int) *collision.Root {
	root := fixture.Must(collision.NewRoot(landblock.Layout{}, nil))
	side, village := int(math.Ceil(math.Sqrt(float64(resident)))), fixture.Village(huts)
	for i := range resident {
		fixture.Must(staging.Publish(root, prepare(landblock.ID{I: int32(i%side - side/2), J: int32(i/side - side/2)}, village)))
	}
	return root
}

// allocated counts every allocation of one call, where testing.AllocsPerRun would warm it up first.
func allocated(do func()) (count, bytes uint64) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	do()
	runtime.ReadMemStats(&after)
	return after.Mallocs - before.Mallocs, after.TotalAlloc - before.TotalAlloc
}

func height(root *collision.Root, x, z float64) float64 {
	if a := root.Raycast(geom.V(x, 50, z), geom.V(0, -1, 0), 99, collision.Filter{Only: collision.Fixed}); a.Status == collision.Hit {
		return a.Point.Y
	}
	return -1
}

func dungeon() landblock.Content {
	c := fixture.Village(100)
	c.Cells, c.Portals = fixture.Rooms(landblock.Grid{}, 1993, 6, geom.V(20, -8, 20))
	return c
}

func TestWorkIsIndependentOfTheResidentWorld(t *testing.T) {
	var results [2][]staging.Result
	var admissions [2]uint64
	for k, resident := range []int{32, 256} {
		root := world(resident, 50)
		for _, record := range []*landblock.Record{prepare(home, fixture.Village(199)), prepare(home, dungeon()), nil} {
			var p staging.Publication
			var err error
			count, _ := allocated(func() {
				if record == nil {
					err = p.Retire(root, home)
				} else {
					err = p.Admit(root, record)
				}
			})
			require.NoError(t, err)
			require.Zero(t, p.Progress().Visited)
			admissions[k] += count
			results[k] = append(results[k], fixture.Must(p.Finish()))
		}
	}
	assert.Equal(t, results[0], results[1])
	assert.Equal(t, admissions[0], admissions[1])
	assert.Equal(t, 200+51, results[0][0].Visited)
}

func TestAdmissionAllocatesLittleHoweverLargeTheRecord(t *testing.T) {
	root, content := world(256, 1), dungeon()
	for i := range int32(40) {
		record, p := prepare(landblock.ID{I: 1000 * i}, content), new(staging.Publication)
		_, bytes := allocated(func() { require.NoError(t, p.Admit(root, record)) })
		require.LessOrEqual(t, bytes, uint64(128<<10))
	}
}

func TestASealStepDoesAtMostOneUnit(t *testing.T) {
	root, content := world(9, 100), dungeon()
	content.Terrain = fixture.Flat(1)
	fixture.Must(root.AddOwner(collision.OwnerDef{Shape: shape.Sphere(1), Position: geom.V(50, -5, 50)}))
	var p staging.Publication
	require.NoError(t, p.Admit(root, prepare(home, content)))
	steps := 0
	for sealed := false; !sealed; steps++ {
		before := p.Progress()
		sealed = fixture.Must(p.Seal(1))
		require.LessOrEqual(t, p.Progress().Units-before.Units, 1)
		require.LessOrEqual(t, p.Progress().Visited-before.Visited, 2, "one key, on each side")
	}
	assert.Greater(t, steps, 1993, "the huts are unchanged, and go by in runs")
}

func TestComingAndGoingCostTheSameHoweverManyTheStatics(t *testing.T) {
	var units [2][]int
	for k, huts := range []int{100, 200} {
		root, near := world(0, 0), prepare(home, fixture.Village(huts))
		for _, record := range []*landblock.Record{near, near.Far(), near, nil} {
			var p staging.Publication
			if record == nil {
				require.NoError(t, p.Retire(root, home))
			} else {
				require.NoError(t, p.Admit(root, record))
			}
			work := fixture.Must(p.Finish())
			assert.GreaterOrEqual(t, work.Installed+work.Removed, huts)
			if record != nil {
				work.Units -= record.Reach().Count()
			}
			units[k] = append(units[k], work.Units)
		}
	}
	assert.Equal(t, units[0], units[1])
}

func TestNothingIsVisibleBeforeTheCommitAndEverythingAfter(t *testing.T) {
	root, content := world(9, 0), fixture.Village(100)
	content.Terrain = fixture.Flat(0.5)
	seen := func() (heights []float64) {
		for _, s := range content.Statics {
			heights = append(heights, height(root, s.Position.X-0.75, s.Position.Z))
		}
		return append(heights, height(root, 10, 10))
	}
	before, record := seen(), prepare(home, content)
	var p staging.Publication
	require.NoError(t, p.Admit(root, record))
	for !fixture.Must(p.Seal(7)) {
		_, err := p.Commit()
		require.ErrorIs(t, err, staging.ErrState)
		require.Equal(t, before, seen())
	}
	require.Equal(t, before, seen())
	require.Same(t, record, p.Staged())

	fixture.Must(p.Commit())
	assert.Equal(t, append(slices.Repeat([]float64{2}, 100), 0.5), seen())
	assert.Nil(t, p.Staged(), "staging is revoked")
	_, err := p.Commit()
	assert.ErrorIs(t, err, staging.ErrState)
	_, err = p.Seal(1)
	assert.ErrorIs(t, err, staging.ErrState)
}

func sealed(root *collision.Root, id landblock.ID, level float64) *staging.Publication {
	p := new(staging.Publication)
	if err := p.Admit(root, prepare(id, landblock.Content{Terrain: fixture.Flat(level)})); err != nil {
		panic(err)
	}
	fixture.Must(p.Seal(math.MaxInt))
	return p
}

func TestCancelledAndSupersededPublicationsLeaveTheOldContent(t *testing.T) {
	root := world(9, 0)
	first, second := sealed(root, home, 1), sealed(root, home, 2)
	assert.Equal(t, staging.Superseded, first.State())
	require.NoError(t, second.Cancel())
	for _, p := range []*staging.Publication{first, second} {
		_, err := p.Commit()
		assert.ErrorIs(t, err, staging.ErrState)
		assert.Nil(t, p.Staged())
	}
	assert.Zero(t, height(root, 9, 9))

	other := fixture.Must(landblock.Prepare(landblock.Grid{Size: 64}, home, landblock.Content{}))
	assert.ErrorIs(t, first.Admit(root, other), landblock.ErrInvalid)
}

func TestAGroupCommitsWholeOrNotAtAll(t *testing.T) {
	root := world(9, 0)
	east := landblock.ID{I: 1}
	left, lost := sealed(root, home, 3), sealed(root, east, 3)
	right := sealed(root, east, 3)
	for _, group := range [][]*staging.Publication{{left, lost}, {left, left}, {left, sealed(world(1, 0), east, 3)}} {
		_, err := staging.CommitGroup(group...)
		require.ErrorIs(t, err, staging.ErrState)
		require.Equal(t, []float64{0, 0}, []float64{height(root, 191, 9), height(root, 193, 9)})
	}
	fixture.Must(root.AddOwner(collision.OwnerDef{Shape: shape.Sphere(1), Position: geom.V(192, 9, 50)}))
	assert.Equal(t, 1, fixture.Must(staging.CommitGroup(left, right)).Reflooded)
	assert.Equal(t, []float64{3, 3}, []float64{height(root, 191, 9), height(root, 193, 9)})
}

func TestAnEditDisturbsOnlyTheOwnersBesideIt(t *testing.T) {
	root := world(9, 100)
	for _, s := range fixture.Village(100).Statics {
		fixture.Must(root.AddOwner(collision.OwnerDef{Shape: shape.Sphere(0.5), Position: s.Position.Add(geom.V(0, 1.5, 0))}))
	}
	work := fixture.Must(staging.Publish(root, fixture.Must(root.Record(home).Without(38))))
	assert.Equal(t, []int{0, 1, 100, 1}, []int{work.Installed, work.Removed, work.Unchanged, work.Reflooded})

	crater := root.Record(home).Content()
	crater.Terrain.Heights[9*4+4] = -1
	assert.Equal(t, 4, fixture.Must(staging.Publish(root, prepare(home, crater))).Reflooded)
	assert.Zero(t, fixture.Must(staging.Publish(root, prepare(home, crater))).Reflooded)
}

func TestCommitAndRetirementDoNotAllocateWhileOwnersMove(t *testing.T) {
	root, r := world(25, 100), rng.New(1)
	fixture.Must(root.View())
	under := geom.Box{Min: geom.V(0, -9, 0), Max: geom.V(300, 2, 300)}
	var owners []shadow.Owner
	frame := func() {
		if len(owners) < 300 {
			size := shape.Sphere([]float64{0.5, 3, 40}[len(owners)%3])
			owners = append(owners, fixture.Must(root.AddOwner(collision.OwnerDef{Shape: size})))
		}
		for _, owner := range owners {
			require.NoError(t, root.MoveOwner(owner, r.In(under), geom.Quat{}))
		}
	}
	for range 100 {
		frame()
	}
	var p staging.Publication
	require.NoError(t, p.Admit(root, prepare(home, dungeon())))
	for frame(); !fixture.Must(p.Seal(40)); {
		frame()
	}
	frame()

	var work staging.Result
	count, _ := allocated(func() { work, _ = p.Commit() })
	assert.Zero(t, count, "commit")
	assert.Greater(t, work.Reflooded, 100)
	most := 0
	for _, owner := range owners {
		most = max(most, len(fixture.Must(root.Shadows(owner, nil)).Cells))
	}
	assert.Greater(t, most, 150, "some owner floods much of the dungeon")

	frame()
	count, _ = allocated(func() {
		_ = p.Retire(root, home)
		work, _ = p.Finish()
	})
	assert.Zero(t, count, "retirement")
	assert.Equal(t, 1993+101, work.Removed)
}

// BenchmarkPublication is the update thread's cost of replacing all 200 leaves of a landblock. It picks at random
// from 32 landblocks, so that only the size of the world differs; or from all, which also leaves the CPU's cache.
func BenchmarkPublication(b *testing.B) {
	for _, size := range [][2]int{{32, 32}, {625, 32}, {6250, 32}, {6250, 6250}} {
		b.Run(fmt.Sprintf("resident=%d,replaced=%d", size[0], size[1]), func(b *testing.B) {
			root, r := world(size[0], 199), rng.New(1)
			next := fixture.Village(199)
			next.Terrain = fixture.Flat(1)
			for i := range next.Statics {
				next.Statics[i].Position.Y++
			}
			var spare []*landblock.Record
			for _, record := range slices.Collect(root.Records())[:size[1]] {
				spare = append(spare, prepare(record.ID(), next))
			}
			var p staging.Publication
			b.ReportAllocs()
			for b.Loop() {
				i := r.Intn(len(spare))
				old := root.Record(spare[i].ID())
				if err := p.Admit(root, spare[i]); err != nil {
					b.Fatal(err)
				}
				if work := fixture.Must(p.Finish()); work.Installed != 200 {
					b.Fatal(work)
				}
				spare[i] = old
			}
		})
	}
}
