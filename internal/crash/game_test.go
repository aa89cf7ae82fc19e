package crash

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"time"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/edit"
	"github.com/terrane/terrane/entity"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/store"
	"github.com/terrane/terrane/store/boltstore"
	"github.com/terrane/terrane/streamer"
)

// The game is played in rounds, on a row of landblocks. After round n there are n posts, n scoops out of a pit, and the
// balls with the ids from n+1 to n+balls, which fly along the row while the observer jumps about.
const (
	side, row = 32, 8
	balls     = 100
	scoop     = 1.0 / 16

	roundKind store.Kind = "round"
)

var (
	ball = shape.Sphere(0.1)
	post = shape.Box(geom.V(0.1, 1, 0.1))
	pit  = geom.V(side, 0, 3*side)
)

type plain struct{}

func (plain) Layout() landblock.Layout { return landblock.Layout{Grid: landblock.Grid{Size: side}} }

func (plain) Load(context.Context, landblock.ID, landblock.Detail) (landblock.Content, error) {
	return landblock.Content{Terrain: fixture.Flat(0)}, nil
}

func must(err error) { fixture.Must(0, err) }

type game struct {
	*terrane.World
	file     *boltstore.Store
	solver   *rigid.Solver
	damage   *destruction.System
	entities *entity.System
	round    uint64
}

func open(path string) *game {
	g := &game{file: fixture.Must(boltstore.Open(path))}
	g.World = fixture.Must(terrane.Open(plain{}, g.file, terrane.Config{}))
	g.solver = fixture.Must(rigid.Attach(g.Physics(), rigid.Config{}))
	g.damage = fixture.Must(destruction.Attach(g.World, g.solver, destruction.Config{}))
	g.entities = fixture.Must(entity.Attach(g.World, g.solver, entity.Config{}))
	for _, r := range fixture.Must(g.Saver().View().Find(context.Background(), roundKind, 0)) {
		g.round = binary.LittleEndian.Uint64(r.Data)
	}
	return g
}

func (g *game) close() error { return errors.Join(g.Close(), g.file.Close()) }

func number(n uint64) []byte { return binary.LittleEndian.AppendUint64(nil, n) }

// throw gives each ball a height of its own, so that none meet.
func (g *game) throw(id uint64) {
	r := rng.New(id)
	body := fixture.Must(g.solver.AddBody(rigid.BodyDef{
		Shape: ball, Position: geom.V(r.Range(0, row*side), float64(10+id%(2*balls)), side/2), Velocity: geom.V(r.Range(-30, 30), 0, 0),
		GravityScale: physics.None,
	}))
	fixture.Must(g.entities.Keep(entity.Def{ID: entity.ID(id), Bodies: []physics.Body{body}, Data: number(id)}))
}

func postOf(round uint64) (landblock.ID, landblock.Static) {
	return landblock.ID{I: int32(round % row)}, landblock.Static{Key: landblock.Key(round), Shape: post, Position: geom.V(float64(round%side), 1, 4)}
}

// play never ends. It does not wait for its saves, and prints the round of each one that becomes durable.
func (g *game) play() {
	observer := fixture.Must(g.AddObserver(streamer.ObserverDef{Near: 1, Far: 1}))
	for id := uint64(1); g.round == 0 && id <= balls; id++ {
		g.throw(id)
	}
	rounds := map[*store.Save]uint64{}
	for {
		g.round++
		must(g.Saver().Await(context.Background(), func() error {
			must(g.entities.Remove(entity.ID(g.round)))
			g.throw(g.round + balls)
			return g.Edit(func(b *edit.Batch) { b.PutIn(postOf(g.round)) })
		}))
		must(g.damage.Dig(destruction.Crater{Position: pit, Radius: 2, Depth: scoop}))
		must(g.Saver().Put(store.Record{Kind: roundKind, Home: store.Nowhere, Data: number(g.round)}))
		if g.round%4 == 0 {
			must(observer.MoveTo(geom.V(float64(rng.Hash(g.round)%(row*side)), 0, side/2)))
		}
		for tick := range uint64(4) {
			if tick == g.round%4 {
				rounds[g.Saver().Save()] = g.round
			}
			must(g.Step())
			for _, e := range g.Saver().Events() {
				if must(e.Err); e.Kind == store.Saved {
					fmt.Println(rounds[e.Save])
				}
			}
			time.Sleep(200 * time.Microsecond)
		}
	}
}
