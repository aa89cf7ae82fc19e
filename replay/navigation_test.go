package replay_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/edit"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/nav"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/replay"
	"github.com/terrane/terrane/streamer"
	"github.com/terrane/terrane/water"
)

// outing is the golden scene of navigation: two groups that cross a border and each other, among rocks of every shape, a
// pond, a volume and a link. While they walk, a wall is put in their way and the ground is raised.
type outing struct {
	*game
	ways *nav.System
	// arrived counts events.
	arrived int
}

func emptyOuting(t *testing.T, workers int) *outing {
	o := &outing{game: emptyGame(t, lockstep, 1)}
	must(water.Attach(o.Physics()))
	o.ways = fixture.Must(nav.Attach(o.World, nav.Config{Workers: workers, PathWork: 100}))
	return o
}

func newOuting(t *testing.T, workers int) *outing {
	o := emptyOuting(t, workers)
	fixture.Must(o.AddObserver(streamer.ObserverDef{Position: v(64, 0, 16), Near: 1, Far: 1}))
	ground := fixture.Must(o.ways.AddMap(nav.MapDef{MaxDrop: 2, Within: []geom.Box{{Min: v(40, 0, 9), Max: v(90, 0, 20)}}}))
	must(o.Edit(func(b *edit.Batch) { water.Fill(b, water.Volume{Bounds: geom.BoxAround(v(70, -1, 8), v(3, 2, 3))}) }))
	must(ground.PutVolume(nav.Volume{ID: 1, Position: v(58, 0, 20), Half: v(1, 3, 4), Rotation: geom.AxisAngle(v(0, 1, 0), 0.5), Cost: 4}))
	must(ground.PutLink(nav.Link{ID: 1, From: v(62, 0, 22), To: v(66, 0, 22), Kind: nav.Jump, Cost: 0.2}))
	for k := range 8 {
		from, to := v(54, 0, float64(8+2*k)), v(74, 0, float64(24-2*k))
		if k%2 == 1 {
			from, to = to, from
		}
		walker := fixture.Must(o.AddCharacter(physics.CharacterDef{Position: from}))
		must(ground.Send(walker, nav.Goal{Position: to, Speed: 5, Radius: 0.5}))
	}
	return o
}

func (o *outing) run(ticks int) (hashes []uint64) {
	for range ticks {
		if o.Physics().Tick() == 100 {
			must(o.Edit(func(b *edit.Batch) {
				b.Put(landblock.Static{Key: 99, Shape: shape.Box(v(0.3, 3, 4)), Position: v(64, 0, 15), Rotation: geom.AxisAngle(v(0, 1, 0), 0.2)})
				b.Raise(edit.Circle(v(60, 0, 10), 3).Feathered(4), 1)
			}))
		}
		o.step()
		for _, e := range o.ways.AppendEvents(nil) {
			if e.Kind == nav.Arrived {
				o.arrived++
			}
		}
		hashes = append(hashes, fixture.Must(o.Hash()))
	}
	return hashes
}

// CI runs this on each kernel and CPU, against the one file of hashes.
func TestGoldenNavigationGivesTheSameBits(t *testing.T) {
	const before, after = 101, 399 // the snapshot is of the tick in which the edit's tiles are being built
	path := filepath.Join("..", "testdata", "golden", fmt.Sprintf("navigation-%d.txt", physics.SimulationVersion))
	o := newOuting(t, 1)
	var middle terrane.Snapshot
	hashes := o.run(before)
	require.NoError(t, o.Save(&middle))
	assert.Positive(t, o.ways.Stats().Pending)
	hashes = append(hashes, o.run(after)...)
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(listing(0, hashes)), 0o666))
	}
	require.Equal(t, readText(t, path), listing(0, hashes), hint)
	assert.Equal(t, 8, o.arrived)

	assert.Equal(t, hashes[:2*before], newOuting(t, 4).run(2*before), "with 4 workers")
	var file bytes.Buffer
	require.NoError(t, replay.WriteSnapshot(&file, &middle, o.World, "downs"))
	other := emptyOuting(t, 2)
	require.NoError(t, other.Restore(fixture.Must(replay.ReadSnapshot(t.Context(), &file, other.World))))
	assert.Equal(t, hashes[before:], other.run(after), "from a file")
}
