package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/edit"
	"github.com/terrane/terrane/entity"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/inspect/metrics"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/demo"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/store"
	"github.com/terrane/terrane/zones"
)

// margin is how far over its border a zone keeps the land loaded, in metres.
const margin = 50

// zone is one server. Only the goroutine that calls run changes its world.
type zone struct {
	name     string
	world    *terrane.World
	entities *entity.System
	server   *zones.Server
	metrics  *metrics.Collector
	out      *log.Logger

	bots       map[entity.ID]*bot
	handedOver int
	dug        <-chan error
	// view is the static world as of the last tick, for other goroutines.
	view atomic.Pointer[collision.Querier]
}

func openZone(ctx context.Context, name string, shared store.Shared, out *log.Logger) (*zone, error) {
	world, err := terrane.Open(demo.New(1), shared, terrane.Config{})
	if err != nil {
		return nil, err
	}
	z := &zone{name: name, world: world, metrics: metrics.New(), out: out, bots: map[entity.ID]*bot{}}
	if err := z.attach(); err != nil {
		return nil, errors.Join(err, world.Close())
	}
	if err := errors.Join(z.server.Settle(ctx), z.publishView()); err != nil {
		return nil, errors.Join(err, z.close())
	}
	return z, nil
}

func (z *zone) attach() error {
	solver, err := rigid.Attach(z.world.Physics(), rigid.Config{})
	if err != nil {
		return err
	}
	if z.entities, err = entity.Attach(z.world, solver, entity.Config{}); err != nil {
		return err
	}
	if _, err = z.world.Streamer().Pin(lands[z.name].Grow(margin), landblock.Near); err != nil {
		return err
	}
	z.server, err = zones.Attach(z.world, zones.Config{Zone: lands[z.name]})
	return err
}

// close saves once more.
func (z *zone) close() error { return errors.Join(z.server.Close(), z.world.Close()) }

// digPit changes land on both sides of the border. A later Step makes the edit, once the other zone has let it.
func (z *zone) digPit() {
	z.dug = z.server.Change(geom.BoxAround(border, geom.V(12, 12, 12)), func() error {
		return z.world.Edit(func(b *edit.Batch) { b.Lower(edit.Circle(border, 4).Feathered(6), 2) })
	})
}

func (z *zone) run(ctx context.Context) error {
	for ticks, reports := time.Tick(time.Second/physics.TickRate), time.Tick(2*time.Second); ; {
		select {
		case <-ctx.Done():
			return nil
		case err := <-z.dug:
			if err != nil {
				return err
			}
			z.out.Printf("%s dug a pit on the border", z.name)
		case <-reports:
			z.out.Printf("%s runs %d bots, and has handed over %d", z.name, len(z.bots), z.handedOver)
		case <-ticks:
			if err := z.tick(); err != nil {
				return err
			}
		}
	}
}

func (z *zone) tick() error {
	began := time.Now()
	if err := z.server.Step(); err != nil { // in place of the world's Step
		return err
	}
	z.metrics.Observe(z.world, time.Since(began))
	return errors.Join(z.followBots(), z.steerBots(), z.publishView())
}

// publishView costs only what has changed since the last.
func (z *zone) publishView() error {
	view, err := z.world.Root().View()
	if err == nil {
		z.view.Store(view)
	}
	return err
}

// serveGround answers ground?x=192&z=96 from the view, while the world may be in the middle of a tick.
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
