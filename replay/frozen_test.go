package replay_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/replay"
)

var freeze = flag.String("freeze", "", "write a recording and a snapshot of this name into testdata/golden, for good")

// describe says what a game holds, in words that outlast a change to the simulation or its hash.
func (g *game) describe() string {
	ruin, solver := g.ruin.Stats(), g.solver.Stats()
	text := fmt.Sprintf("tick %d, %d landblocks\n%d objects, %d damaged, %d pieces, %d of rubble\n%d bodies, %d awake, %d joints\n",
		g.Physics().Tick(), g.Root().Resident(), ruin.Objects, ruin.Damaged, ruin.Pieces, ruin.Rubble, solver.Bodies, solver.Awake, solver.Joints)
	for _, body := range append(g.boxes[50:56:56], g.car.Body, g.walkers[0].Body) {
		m := fixture.Must(body.Motion())
		text += fmt.Sprintf("body at %.5f turned %.5f moving %.5f spinning %.5f\n", m.Position, m.Rotation, m.Velocity, m.Spin)
	}
	for _, walker := range g.walkers {
		f := fixture.Must(walker.Footing())
		text += fmt.Sprintf("walker grounded %t at %.5f thrown %.5f\n", f.Grounded, f.Point, f.Thrown)
	}
	for _, observer := range g.Streamer().Observers() {
		def := observer.Def()
		text += fmt.Sprintf("observer with rings %d and %d\n", def.Near, def.Far)
	}
	for x := -3.0; x <= 3; x++ {
		hit := g.Raycast(shedAt.Add(v(x, 9, 0)), v(0, -1, 0), 20, collision.Filter{})
		text += fmt.Sprintf("ray: %v after %.3f\n", hit.Status, hit.Distance)
	}
	return text
}

// freezeAs records ticks 401 to 600 of the golden scene, and saves its state after them.
func freezeAs(t *testing.T, stem string) {
	require.NoFileExists(t, stem+".recording", "a frozen file never changes")
	var recording, file bytes.Buffer
	var snapshot terrane.Snapshot
	g := newGame(t, lockstep, 1)
	g.run(400)
	recorder := fixture.Must(replay.Record(g.World, &recording, replay.Config{World: "downs", KeyframeTicks: 150}))
	g.run(200)
	require.NoError(t, errors.Join(recorder.Close(), g.Save(&snapshot), replay.WriteSnapshot(&file, &snapshot, g.World, "downs"),
		os.WriteFile(stem+".recording", recording.Bytes(), 0o666),
		os.WriteFile(stem+".snapshot", file.Bytes(), 0o666),
		os.WriteFile(stem+".txt", []byte(g.describe()), 0o666)))
}

func TestFrozenFilesOpenWhole(t *testing.T) {
	fixture.SkipUnderRace(t)
	if *freeze != "" {
		freezeAs(t, filepath.Join("..", "testdata", "golden", *freeze))
	}
	recordings := fixture.Must(filepath.Glob(filepath.Join("..", "testdata", "golden", "*.recording")))
	require.NotEmpty(t, recordings)
	for _, path := range recordings {
		stem := strings.TrimSuffix(path, ".recording")
		read := func(suffix string) *bytes.Reader { return bytes.NewReader(fixture.Must(os.ReadFile(stem + suffix))) }
		t.Run(filepath.Base(stem), func(t *testing.T) {
			g := newGame(t, lockstep, 1)
			require.NoError(t, g.Restore(fixture.Must(replay.ReadSnapshot(t.Context(), read(".snapshot"), g.World))))
			assert.Equal(t, readText(t, stem+".txt"), g.describe())

			recording := fixture.Must(replay.ReadRecording(read(".recording")))
			assert.Equal(t, "downs", recording.Lock().World)
			assert.Equal(t, uint64(200), recording.Ticks())
			assert.True(t, recording.Whole())
			player, err := recording.Play(t.Context(), newDowns(0))
			if !recording.Lock().Verifiable() {
				assert.ErrorIs(t, err, replay.ErrUnverifiable)
				return
			}
			require.NoError(t, err)
			assert.Equal(t, recording.Hash(), fixture.Must(player.Finish()))
			assert.Equal(t, recording.Hash(), fixture.Must(g.Hash()))
			g.follow()
			assert.Contains(t, readText(t, goldenFile), listing(600, g.run(200)), hint)
		})
	}
}
