package terrane_test

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/edit"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/replay"
	"github.com/terrane/terrane/streamer"
)

// acreSide is that of a landblock of acres, whose lattice is then 1 m.
const acreSide = 16

// acres is an endless slope with a post in each landblock. Its manifest promises that nothing is over 30 m high.
type acres struct{ grid landblock.Grid }

var post = shape.Box(geom.V(1, 1, 1))

func (a acres) Layout() landblock.Layout               { return landblock.Layout{Grid: a.grid} }
func (acres) Manifest(landblock.ID) landblock.Manifest { return landblock.Manifest{Low: -30, High: 30} }
func (acres) ContentHash() uint64                      { return 1 }

func (a acres) Load(_ context.Context, id landblock.ID, _ landblock.Detail) (landblock.Content, error) {
	low, high := float32(id.I&1), float32(1-id.I&1)
	return landblock.Content{
		Terrain: &landblock.Terrain{Heights: []float32{low, high, low, high}},
		Statics: []landblock.Static{{Key: 1, Shape: post, Position: a.grid.Point(8, 8, 2)}},
	}, nil
}

// farmModel is 3×3 landblocks of acres in plain arrays, edited in the obvious way.
type farmModel struct {
	heights [3*acreSide + 1][3*acreSide + 1]float64
	holes   [3 * acreSide][3 * acreSide]bool
	statics map[edit.Ref]landblock.Static
}

func (m *farmModel) each(visit func(i, j int, a, b float64)) {
	for j := range m.heights {
		for i := range m.heights[j] {
			visit(i, j, float64(i), float64(j))
		}
	}
}

func (m *farmModel) revert(source acres, id landblock.ID) {
	i0, j0 := int(id.I)*acreSide, int(id.J)*acreSide
	m.each(func(i, j int, a, _ float64) {
		if i >= i0 && i <= i0+acreSide && j >= j0 && j <= j0+acreSide {
			m.heights[j][i] = 1 - math.Abs(math.Mod(a, 2*acreSide)-acreSide)/acreSide
		}
		if i >= i0 && i < i0+acreSide && j >= j0 && j < j0+acreSide {
			m.holes[j][i] = false
		}
	})
	maps.DeleteFunc(m.statics, func(ref edit.Ref, _ landblock.Static) bool { return ref.Landblock == id })
	m.statics[edit.Ref{Landblock: id, Key: 1}] = landblock.Static{Key: 1, Shape: post, Position: source.grid.Origin(id).Add(source.grid.Point(8, 8, 2))}
}

func farmBlocks(yield func(landblock.ID) bool) {
	for k := int32(0); k < 9 && yield(landblock.ID{I: k % 3, J: k / 3}); k++ {
	}
}

// build makes a world of records that were never edited.
func (m *farmModel) build(grid landblock.Grid) *terrane.World {
	w := fixture.Must(terrane.New(nil, terrane.Config{Grid: grid}))
	for id := range farmBlocks {
		c := landblock.Content{Terrain: &landblock.Terrain{}}
		for j := int(id.J) * acreSide; j <= int(id.J+1)*acreSide; j++ {
			for i := int(id.I) * acreSide; i <= int(id.I+1)*acreSide; i++ {
				c.Terrain.Heights = append(c.Terrain.Heights, float32(m.heights[j][i]))
				if i < int(id.I+1)*acreSide && j < int(id.J+1)*acreSide {
					c.Terrain.Quads = append(c.Terrain.Quads, landblock.Quad{Hole: m.holes[j][i]})
				}
			}
		}
		for ref, static := range m.statics {
			if static.Position = static.Position.Sub(grid.Origin(id)); ref.Landblock == id {
				c.Statics = append(c.Statics, static)
			}
		}
		fixture.Must(w.Streamer().Put(fixture.Must(landblock.Prepare(grid, id, c))))
	}
	return w
}

// farm is a world and its model, which get the same edits.
type farm struct {
	*terrane.World
	source   acres
	model    farmModel
	dice     rng.Rand
	observer *streamer.Observer
}

func newFarm(seed uint64, up landblock.Axis, streaming streamer.Config) *farm {
	f := &farm{source: acres{landblock.Grid{Size: acreSide, Up: up}}, dice: rng.New(seed)}
	f.World, f.model.statics = fixture.Must(terrane.New(f.source, terrane.Config{Streaming: streaming})), map[edit.Ref]landblock.Static{}
	f.observer = fixture.Must(f.AddObserver(streamer.ObserverDef{Position: f.spot(), Near: 1, Far: 2}))
	for id := range farmBlocks {
		f.model.revert(f.source, id)
	}
	return f
}

func (f *farm) spot() geom.Vec3 {
	return f.Grid().Point(f.dice.Range(6, 42), f.dice.Range(6, 42), f.dice.Range(0, 60))
}

func (f *farm) change(b *edit.Batch) {
	at, radius, height := f.spot(), f.dice.Range(1, 5), f.dice.Range(-40, 40)
	a0, b0, _ := f.Grid().Split(at)
	within := func(a, b float64) bool { return math.Hypot(a-a0, b-b0) <= radius }
	m, region, ref := &f.model, edit.Circle(at, radius), edit.Ref{Landblock: f.Grid().At(at), Key: landblock.Key(1 + f.dice.Intn(12))}
	switch kind := f.dice.Intn(12); kind {
	case 0, 1:
		if _, there := m.statics[ref]; there {
			b.Remove(ref)
			delete(m.statics, ref)
		}
	case 2:
		b.Raise(region, height)
		m.each(func(i, j int, a, b float64) { m.heights[j][i] += height * map[bool]float64{true: 1}[within(a, b)] })
	case 3:
		b.Flatten(region, height)
		m.each(func(i, j int, a, b float64) {
			if within(a, b) {
				m.heights[j][i] = height
			}
		})
	case 4, 5:
		map[int]func(edit.Region){4: b.Cut, 5: b.Fill}[kind](region)
		m.each(func(i, j int, a, b float64) {
			if within(a+0.5, b+0.5) {
				m.holes[j][i] = kind == 4
			}
		})
	case 6:
		b.Revert(ref.Landblock)
		m.revert(f.source, ref.Landblock)
	default:
		for range 1 + 24*(kind/11) { // enough to be folded
			static := landblock.Static{Key: landblock.Key(1 + f.dice.Intn(40)), Shape: post, Position: at, Rotation: f.dice.Rotation(), Scale: geom.V(f.dice.Range(0.2, 25), 1, 1)}
			m.statics[b.Put(static)] = static
			at = at.Add(f.Grid().Point(0.01, 0.01, 1))
		}
	}
}

// check casts rays at the world and at one built from the model. The world may not know, but is never wrong.
func (f *farm) check(t require.TestingT, mustKnow bool) {
	want := f.model.build(f.Grid())
	defer want.Close()
	for range 60 {
		from := f.spot()
		to := f.spot().Sub(f.Grid().Point(0, 0, 50))
		dir, length := to.Sub(from).Unit(), to.Sub(from).Len()
		got, right := f.Raycast(from, dir, length, collision.Filter{}), want.Raycast(from, dir, length, collision.Filter{})
		if got.Status == collision.Unknown && !mustKnow {
			require.True(t, right.Status != collision.Hit || got.Distance <= right.Distance+0.01, "clear for %v m, and there is %+v", got.Distance, right)
			continue
		}
		require.Equal(t, right.Status, got.Status)
		require.InDelta(t, right.Distance, got.Distance, 0.01)
	}
}

func TestAnyMixOfEditsUnloadsReloadsAndRestoresGivesTheWorldBuiltFromScratch(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := newFarm(rapid.Uint64().Draw(t, "seed"), rapid.SampledFrom([]landblock.Axis{landblock.YUp, landblock.ZUp}).Draw(t, "up"), streamer.Config{Synchronous: rapid.Bool().Draw(t, "synchronous")})
		defer f.Close()
		var saved terrane.Snapshot
		var savedModel *farmModel
		for _, step := range rapid.SliceOfN(rapid.IntRange(0, 11), 15, 40).Draw(t, "steps") {
			id := f.Grid().At(f.spot())
			switch step {
			case 0:
				require.NoError(t, f.observer.MoveTo(f.spot().Scale(f.dice.Range(-2, 3))))
			case 1:
				require.NoError(t, f.Streamer().Reload(id))
			case 2:
				fixture.Must(f.Streamer().Retire(id))
			case 3:
				require.NoError(t, f.Save(&saved))
				savedModel = new(f.model)
				savedModel.statics = maps.Clone(f.model.statics)
			case 4:
				if savedModel != nil {
					require.NoError(t, errors.Join(f.Restore(&saved), f.Step()))
					f.model = *savedModel
					f.model.statics = maps.Clone(savedModel.statics)
				}
			case 5, 6:
				require.NoError(t, f.Settle(context.Background()))
				f.check(t, false)
			default:
				require.NoError(t, f.Edit(f.change))
			}
		}
		f.check(t, false)
		require.NoError(t, f.observer.MoveTo(f.Grid().Point(24, 24, 0)))
		require.NoError(t, f.Settle(context.Background()))
		f.check(t, true)

		// Another world takes the same edits from a snapshot's file, and has the same records.
		var file bytes.Buffer
		other := newFarm(0, f.source.grid.Up, streamer.Config{})
		defer other.Close()
		require.NoError(t, errors.Join(f.Save(&saved), replay.WriteSnapshot(&file, &saved, f.World, "")))
		require.NoError(t, other.Restore(fixture.Must(replay.ReadSnapshot(context.Background(), &file, other.World))))
		require.Equal(t, fixture.Must(f.Hash()), fixture.Must(other.Hash()))
		other.model = f.model
		other.check(t, true)
	})
}

func TestWhenEditsAreFoldedChangesNoBitAndTheyReplay(t *testing.T) {
	fixture.SkipUnderRace(t)
	run := func(fold bool) (hashes []uint64) {
		f := newFarm(5, landblock.YUp, streamer.Config{Synchronous: true})
		defer f.Close()
		solver := fixture.Must(rigid.Attach(f.Physics(), rigid.Config{}))
		require.NoError(t, errors.Join(f.observer.MoveTo(geom.V(24, 0, 24)), f.Settle(t.Context())))
		var file bytes.Buffer
		recorder := fixture.Must(replay.Record(f.World, &file, replay.Config{KeyframeTicks: 100}))
		for tick := range 400 {
			if tick%3 == 0 {
				require.NoError(t, f.Edit(f.change))
				fixture.Must(solver.AddBody(rigid.BodyDef{Shape: post, Position: f.spot()}))
			}
			if fold {
				require.NoError(t, f.Settle(t.Context()))
			}
			require.NoError(t, f.Physics().Step())
			hashes = append(hashes, fixture.Must(f.Hash()))
		}
		require.NoError(t, recorder.Close())
		player := fixture.Must(fixture.Must(replay.ReadRecording(&file)).Play(t.Context(), f.source))
		require.NoError(t, errors.Join(player.Seek(350), player.Seek(120)))
		assert.Equal(t, hashes[399], fixture.Must(player.Finish()))
		return hashes
	}
	assert.Equal(t, run(false), run(true))
}

func TestAViewKeepsTheEditsThatItWasTakenWith(t *testing.T) {
	f := newFarm(1, landblock.YUp, streamer.Config{Synchronous: true})
	defer f.Close()
	at := geom.V(20, 0, 20)
	require.NoError(t, errors.Join(f.observer.MoveTo(at), f.Settle(t.Context())))
	var views []*collision.Querier
	for height := range 3 {
		require.NoError(t, f.Edit(func(b *edit.Batch) { b.Flatten(edit.Circle(at, 2), float64(height)) }))
		views = append(views, fixture.Must(f.Root().View()))
	}
	for height, view := range views {
		assert.InDelta(t, height, view.GroundHeight(at).Point.Y, 1e-9)
	}
}

func TestABatchThatFailsChangesNothing(t *testing.T) {
	f := newFarm(1, landblock.YUp, streamer.Config{Synchronous: true})
	defer f.Close()
	require.NoError(t, f.Settle(t.Context()))
	before := fixture.Must(f.Hash())
	assert.ErrorIs(t, f.Edit(func(b *edit.Batch) { b.Raise(edit.Circle(f.spot(), 30), 1); b.Put(landblock.Static{}) }), landblock.ErrInvalid)
	assert.Equal(t, before, fixture.Must(f.Hash()))
	require.NoError(t, f.Edit(func(b *edit.Batch) { b.Put(landblock.Static{Shape: post, Position: geom.V(9000, 0, 0)}) }))
	assert.NotEqual(t, before, fixture.Must(f.Hash()), "the hash covers edits that are not resident")
}
