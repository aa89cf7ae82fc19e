package crash

import (
	"bufio"
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/entity"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/store"
	"github.com/terrane/terrane/store/boltstore"
	"github.com/terrane/terrane/streamer"
)

var kills = flag.Int("kills", 10, "how often the game is killed")

// victim names the store, in the process that is to be killed.
const victim = "TERRANE_TEST_VICTIM"

func TestMain(m *testing.M) {
	if path := os.Getenv(victim); path != "" {
		open(path).play()
	}
	m.Run()
}

// playAndKill kills a game some time after it has made some saves, and returns the last round that it said was durable.
func playAndKill(t *testing.T, path string, saves int, after time.Duration, meanwhile func()) (durable uint64) {
	var complaints strings.Builder
	game := exec.CommandContext(t.Context(), fixture.Must(os.Executable()))
	game.Env, game.Stderr = append(os.Environ(), victim+"="+path), &complaints
	lines := bufio.NewScanner(fixture.Must(game.StdoutPipe()))
	require.NoError(t, game.Start())
	for ; saves > 0 && lines.Scan(); saves-- {
		durable = fixture.Must(strconv.ParseUint(lines.Text(), 10, 64))
	}
	meanwhile()
	time.Sleep(after)
	require.NoError(t, game.Process.Kill())
	for lines.Scan() {
		durable = fixture.Must(strconv.ParseUint(lines.Text(), 10, 64))
	}
	require.Error(t, game.Wait())
	require.Empty(t, complaints.String())
	return durable
}

// check compares a store with what its own round says that it must hold, and returns that round.
func check(t *testing.T, path string) uint64 {
	g := open(path)
	defer func() { require.NoError(t, g.close()) }()
	require.NoError(t, g.file.Check(t.Context()))

	var want, got []entity.ID
	for id := g.round + 1; g.round > 0 && id <= g.round+balls; id++ {
		want = append(want, entity.ID(id))
	}
	homes := map[landblock.ID]bool{g.Grid().At(pit): true}
	require.NoError(t, g.file.Scan(t.Context(), entity.RecordKind, func(r store.Record) error {
		homes[r.Home] = r.Home != store.Nowhere
		return nil
	}))
	for id, somewhere := range homes {
		if somewhere {
			fixture.Must(g.AddObserver(streamer.ObserverDef{Position: g.Grid().Origin(id).Add(geom.V(1, 0, 1)), Near: 1, Far: 1}))
		}
	}
	require.NoError(t, g.Settle(t.Context()))
	for e := range g.entities.Live() {
		got = append(got, e.ID)
		require.Equal(t, number(uint64(e.ID)), e.Data)
	}
	require.ElementsMatch(t, want, got, "the balls of round %d", g.round)

	for round := uint64(1); round <= g.round+1; round++ {
		id, static := postOf(round)
		_, _, there := g.Edits().Of(id).Static(g.Grid().Space(), static.Key)
		require.Equal(t, round <= g.round, there, "the post of round %d, in round %d", round, g.round)
	}
	fixture.Must(g.damage.Flush())
	require.InDelta(t, -scoop*float64(g.round), g.GroundHeight(pit).Point.Y, scoop/4, "the pit of round %d", g.round)
	return g.round
}

func TestAGameThatIsKilledKeepsAWholeSaveAndAllThatWasAcknowledged(t *testing.T) {
	path, r := filepath.Join(t.TempDir(), "world.store"), rng.New(1)
	var round, unannounced uint64
	for kill := range *kills {
		// One kill in five comes while the game starts.
		durable := playAndKill(t, path, kill%5, time.Duration(r.Intn(20_000))*time.Microsecond, func() {})
		saved := check(t, path)
		require.GreaterOrEqual(t, saved, max(round, durable))
		if saved > max(round, durable) {
			unannounced++
		}
		round = saved
	}
	assert.Greater(t, round, uint64(*kills))
	t.Logf("%d kills in %d rounds; %d came between a commit and its event", *kills, round, unannounced)
}

func TestASecondProcessIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "world.store")
	playAndKill(t, path, 1, 0, func() {
		_, err := boltstore.Open(path)
		assert.ErrorIs(t, err, boltstore.ErrInUse)
	})
}

func TestTheLastSaveIsWholeIfTheSystemsAreClosedBeforeTheWorld(t *testing.T) {
	path := filepath.Join(t.TempDir(), "world.store")
	g := open(path)
	g.Saver().SetInterval(time.Hour)
	fixture.Must(g.AddObserver(streamer.ObserverDef{Near: row, Far: row}))
	require.NoError(t, g.Settle(t.Context()))
	g.throw(1)
	require.NoError(t, g.damage.Dig(destruction.Crater{Position: pit, Radius: 2, Depth: 1}))
	require.NoError(t, g.Step())
	want := fixture.Must(g.entities.Find(1))
	require.True(t, want.Live)
	require.NoError(t, errors.Join(g.damage.Close(), g.solver.Close(), g.close()))

	g = open(path)
	defer g.close()
	assert.Equal(t, want.Position, fixture.Must(g.entities.Find(1)).Position)
	assert.True(t, g.damage.Stats().Pending, "the crater is still to be dug")
}
