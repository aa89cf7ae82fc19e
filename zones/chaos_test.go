package zones_test

import (
	"context"
	"encoding/binary"
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/edit"
	"github.com/terrane/terrane/entity"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/pgtest"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/marker"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/store"
)

var (
	seeds      = flag.Int("zones.seeds", 1, "how many chaos runs to make on each store")
	chaosTicks = flag.Int("zones.ticks", 600, "the length of a chaos run")
)

var errFlaky = errors.New("the store has failed")

// flaky fails some commits and reads, and loses some claims or their answers.
type flaky struct {
	store.Shared
	mutex  sync.Mutex
	random *rand.Rand // nil once it is mended
	unsaid []landblock.ID
}

func (f *flaky) fails() bool {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.random != nil && f.random.IntN(12) == 0
}

func (f *flaky) set(random *rand.Rand) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.random = random
}

func (f *flaky) Commit(ctx context.Context, changes []store.Change) error {
	if f.fails() {
		return errFlaky
	}
	return f.Shared.Commit(ctx, changes)
}

func (f *flaky) Find(ctx context.Context, kind store.Kind, ids ...uint64) ([]store.Record, error) {
	if kind == "terrane.land.edits" && f.fails() {
		return nil, errFlaky
	}
	return f.Shared.Find(ctx, kind, ids...)
}

func (f *flaky) Claim(ctx context.Context, claims []store.Claim) (holdings []store.Holding, revised []landblock.ID, err error) {
	if f.fails() {
		return nil, nil, errFlaky
	}
	holdings, revised, err = f.Shared.Claim(ctx, claims)
	if f.unsaid = append(f.unsaid, revised...); err != nil || f.fails() {
		return nil, nil, errors.Join(err, errFlaky)
	}
	revised, f.unsaid = f.unsaid, nil
	return holdings, revised, nil
}

// mound is an edit that raises the ground, and has a static high above it to show that it was made.
type mound struct {
	at geom.Vec3
	// saved is a save that has it, or nil.
	saved *store.Save
}

func (m *mound) build(b *edit.Batch) {
	b.Raise(edit.Circle(m.at, 2).Feathered(2), 0.125)
	b.Put(landblock.Static{Shape: ball, Position: m.at})
}

// counted is the counts in some entities' data, and the save that has them.
type counted struct {
	counts map[entity.ID]uint64
	saved  *store.Save
}

// chaos abuses three servers. The seed chooses the moves and the faults, and the scheduler how they interleave.
type chaos struct {
	*cluster
	random  *rand.Rand
	source  plain
	mounds  []*mound
	counted []counted
	changes []<-chan error
	// stalled is the tick until which each server is not stepped.
	stalled [zoneCount]int
}

func TestChaos(t *testing.T) {
	for seed := range uint64(*seeds) {
		t.Run(fmt.Sprint("memory/", seed), func(t *testing.T) { runChaos(clusterInMemory(t), seed) })
		t.Run(fmt.Sprint("postgres/", seed), func(t *testing.T) { runChaos(clusterOn(t, pgtest.URL(t)), seed) })
	}
}

func runChaos(servers *cluster, seed uint64) {
	c := &chaos{cluster: servers, random: rand.New(rand.NewPCG(seed, 0))}
	for k := range 60 { // three to a lane, so that they meet
		m := marker.Marker{ID: uint64(k + 1), Kind: []string{"", "pair", "", "walker"}[k/3%4], Position: geom.V(float64(20+k*53%150), 20, float64(12+k/3*2))}
		if m.Kind == "walker" {
			m.Position.Y = 0
		}
		c.source = append(c.source, m)
	}
	c.games = make([]*game, zoneCount)
	for zone := range zoneCount {
		c.start(zone)
	}
	for tick := range *chaosTicks {
		c.move(tick, c.random.IntN(zoneCount))
		c.step(tick)
		time.Sleep(time.Millisecond)
	}
	c.calm()
	c.judge()
}

func (c *chaos) start(zone int) {
	shared := &flaky{Shared: c.connect(fmt.Sprint("zone ", zone))}
	g := fixture.Must(serve(shared, zone, c.source, interval/2))
	c.Cleanup(g.kill)
	require.NoError(c, g.Settle(c.Context()))
	shared.set(rand.New(rand.NewPCG(c.random.Uint64(), 0)))
	c.games[zone] = g
}

func (c *chaos) move(tick, zone int) {
	g := c.games[zone]
	// Half of the places are on the borders of landblocks.
	at := geom.V(float64(16*(1+c.random.IntN(11))), 30+float64(len(c.mounds))/2, float64(16*(1+c.random.IntN(3))))
	switch roll := c.random.IntN(200); {
	case roll < 30:
		m := &mound{at: at}
		c.mounds = append(c.mounds, m)
		build := func() error {
			err := g.world.Edit(m.build)
			if err == nil {
				m.saved = g.world.Saver().Save()
			}
			return err
		}
		if roll < 15 {
			c.changes = append(c.changes, g.Change(around(at, 4), build))
		} else if err := build(); !errors.Is(err, store.ErrNotHeld) && !errors.Is(err, store.ErrPending) {
			c.expect(err)
		}
	case roll < 35:
		c.changes = append(c.changes, g.Change(around(at, 3), func() error { return g.damage.Dig(destruction.Crater{Position: at, Radius: 3, Depth: 0.1}) }))
	case roll < 50:
		c.count(g)
	case roll < 52:
		c.stalled[zone] = tick + c.random.IntN(40)
	case roll < 55:
		require.NoError(c, g.pin.Release())
		g.pin = fixture.Must(g.world.Streamer().Pin(around(at, float64(c.random.IntN(100))), landblock.Near))
	case roll < 56:
		g.kill()
		c.start(zone)
	}
}

// expect passes the failures that the run causes.
func (c *chaos) expect(err error) {
	if !errors.Is(err, errFlaky) && !errors.Is(err, collision.ErrClosed) {
		require.NoError(c, err)
	}
}

func (c *chaos) count(g *game) {
	counts := map[entity.ID]uint64{}
	for e := range g.entities.Live() {
		counts[e.ID] = binary.LittleEndian.Uint64(e.Data) + 1
		require.NoError(c, g.entities.SetData(e.ID, binary.LittleEndian.AppendUint64(nil, counts[e.ID])))
	}
	c.counted = append(c.counted, counted{counts, g.world.Saver().Save()})
}

func (c *chaos) step(tick int) {
	live := map[entity.ID]bool{}
	for zone, g := range c.games {
		if tick >= c.stalled[zone] {
			require.NoError(c, g.Step())
		}
		for e := range g.entities.Live() {
			require.False(c, live[e.ID], "entity %d is live twice", e.ID)
			live[e.ID] = true
			if x := e.Position.X; x < 16 || x > zoneCount*zoneSide-16 {
				require.NoError(c, g.entities.Move(e.ID, physics.Pose{Position: geom.V(zoneCount*zoneSide/2, e.Position.Y+1, 12+float64(e.ID%40))}))
			}
		}
	}
}

// calm ends the faults, and waits until every change has been made and seen.
func (c *chaos) calm() {
	for _, g := range c.games {
		g.store.(*flaky).set(nil)
		require.NoError(c, g.pin.Release())
		fixture.Must(g.world.Streamer().Pin(everywhere, landblock.Near))
	}
	for start := time.Now(); c.dissent() != ""; time.Sleep(time.Millisecond) {
		require.Less(c, time.Since(start), 30*time.Second, c.dissent())
		c.step(math.MaxInt)
	}
	for _, change := range c.changes {
		c.expect(<-change)
	}
}

// dissent says how a server is not yet at rest, or differs from the first.
func (c *chaos) dissent() string {
	for zone, g := range c.games {
		switch stats, first := g.Stats(), c.games[0]; {
		case stats.Held != 4 || stats.Locked+stats.Waiting > 0 || g.damage.Pending():
			return fmt.Sprintf("server %d is at %+v", zone, stats)
		case g.world.Edits().Hash() != first.world.Edits().Hash():
			return fmt.Sprintf("server %d has other edits in %v", zone, g.world.Edits().AppendChanged(nil, first.world.Edits()))
		case g.damage.Overlay().Hash() != first.damage.Overlay().Hash():
			return fmt.Sprintf("server %d has other damage", zone)
		}
	}
	return ""
}

// judge opens a copy of the store alone.
func (c *chaos) judge() {
	for _, g := range c.games {
		require.NoError(c, g.close())
	}
	shared, records := c.connect("judge"), new(store.Memory)
	require.NoError(c, shared.Scan(c.Context(), "", func(r store.Record) error { return records.Commit(c.Context(), []store.Change{{Record: r}}) }))
	require.NoError(c, shared.Close())
	g, want := fixture.Must(open(records, c.source)), fixture.Must(open(new(store.Memory), plain{}))
	defer g.close()
	defer want.close()
	require.NoError(c, errors.Join(g.world.Settle(c.Context()), want.world.Settle(c.Context())))

	made := 0
	for _, m := range c.mounds {
		if g.hits(m.at) {
			require.NoError(c, want.world.Edit(m.build))
			made++
		} else {
			require.False(c, m.saved != nil && m.saved.Wait(c.Context()) == nil, "the mound at %v was acknowledged", m.at)
		}
		require.Less(c, g.step(m.at), 0.01)
	}
	assert.Equal(c, want.world.Edits().Hash(), g.world.Edits().Hash(), "each edit is whole or absent")
	assert.Equal(c, c.games[0].damage.Overlay().Hash(), g.damage.Overlay().Hash())
	assert.Greater(c, made, len(c.mounds)/4)
	c.judgeEntities(g)
	c.Log(made, "of", len(c.mounds), "mounds were made")
}

func (c *chaos) judgeEntities(g *game) {
	require.Zero(c, g.entities.Stats().Spawned+g.entities.Stats().Failures)
	for _, m := range c.source {
		e := fixture.Must(g.entities.Find(entity.ID(m.ID)))
		assert.Equal(c, m.Kind == "pair", len(e.Bodies) == 2 && len(e.Joints) == 1)
		var last uint64
		for _, save := range c.counted {
			if count, had := save.counts[e.ID]; had && save.saved.Wait(c.Context()) == nil {
				require.Greater(c, count, last, "entity %d went on from an older state", e.ID)
				last = count
			}
		}
		assert.GreaterOrEqual(c, binary.LittleEndian.Uint64(e.Data), last, "entity %d", e.ID)
	}
}
