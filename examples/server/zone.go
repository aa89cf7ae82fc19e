package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
	"sync/atomic"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/demo"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/streamer"
)

// zone is one world and its bots.
type zone struct {
	world *terrane.World
	bots  []bot
	// view is the static world as of the last tick, for goroutines that cannot wait for the gap between two.
	view atomic.Pointer[collision.Querier]
}

// openZone scatters bots over 48 km square, and waits for their ground. The first is in landblock [0,0].
func openZone(ctx context.Context, bots int) (*zone, error) {
	world, err := terrane.New(demo.New(1), terrane.Config{})
	if err != nil {
		return nil, err
	}
	z, chance, home := &zone{world: world}, rand.New(rand.NewPCG(1, 2)), landblock.ID{}
	for i := 0; i < bots && err == nil; i++ {
		err = z.addBot(world.Grid().Origin(home).Add(geom.V(96, 0, 96)), chance.Uint64())
		home = landblock.ID{I: chance.Int32N(250), J: chance.Int32N(250)}
	}
	if err = errors.Join(err, world.Settle(ctx), z.publishView()); err != nil {
		return nil, errors.Join(err, world.Close())
	}
	return z, nil
}

func (z *zone) addBot(at geom.Vec3, seed uint64) error {
	body, err := z.world.AddCharacter(physics.CharacterDef{Position: at})
	if err != nil {
		return err
	}
	z.bots = append(z.bots, newBot(body, seed))
	// A server draws nothing, so it holds only the 3×3 landblocks that a character needs to cross a border.
	_, err = z.world.AddObserver(streamer.ObserverDef{Follow: body, Near: 1, Far: 1})
	return err
}

// publishView costs only what has been committed since the last.
func (z *zone) publishView() error {
	view, err := z.world.Root().View()
	if err == nil {
		z.view.Store(view)
	}
	return err
}

// serveGround answers /ground?x=96&z=96 from the view, while the world may be in the middle of a tick.
func (z *zone) serveGround(w http.ResponseWriter, r *http.Request) {
	east, badX := strconv.ParseFloat(r.FormValue("x"), 64)
	south, badZ := strconv.ParseFloat(r.FormValue("z"), 64)
	ground := z.view.Load().GroundHeight(geom.V(east, 0, south))
	switch err := errors.Join(badX, badZ, ground.Err); {
	case err != nil:
		http.Error(w, err.Error(), http.StatusBadRequest)
	case ground.Status == collision.Hit:
		fmt.Fprintf(w, "%.2f\n", ground.Point.Y)
	default:
		fmt.Fprintln(w, ground.Status)
	}
}
