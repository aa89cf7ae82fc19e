package nav

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/nav/internal/route"
	"github.com/terrane/terrane/nav/internal/tile"
)

// Tiles are built in batches, one at a time. A batch has either all the tiles that are out of date, so that a change is
// published whole, or some that have never been built, nearest first. When both kinds wait, they take turns.

const (
	// newTiles is the most in a batch of those that have never been built.
	newTiles = 128
	// Where the ticks must not depend on a clock, a batch is published after a tick for each tilesPerTick that it has.
	tilesPerTick = 8
)

// mapping is the maps, and the building of their tiles.
type mapping struct {
	maps []mapState
	// serial is the id of the last map to be added.
	serial uint64
	// wet is true if the maps take the world's water into account.
	wet bool
	// batch is being built, or is nil. due is the tick that it is published in, or 0 for the first after it is done.
	batch *batch
	due   uint64
	// renewed is true if the last batch was of tiles that were out of date.
	renewed bool
}

// advanceBuilding publishes a batch whose time has come, and starts the next.
func (s *System) advanceBuilding() {
	tick := s.world.Physics().Tick()
	s.history.forgetBefore(tick)
	if b := s.batch; b != nil {
		if b.inline {
			s.builders.work(b, tilesPerTick)
		}
		if s.due == 0 && !b.readyAt(tick) || tick < s.due {
			return
		}
		_ = s.builders.await(context.Background(), b) // it fails only if the context ends
		s.publish()
	}
	s.startBatch(s.limit().Full)
}

// startBatch reports false if there is nothing to build. If memory is full, tiles that have never been built wait.
func (s *System) startBatch(full bool) bool {
	if !slices.ContainsFunc(s.maps, func(m mapState) bool { return m.mesh.Total().Pending > 0 && (!full || m.outdated()) }) {
		return false
	}
	s.renewed = s.renewed && !full
	observers := s.world.Streamer().AppendPositions(nil)
	synchronous, lockstep := s.world.Streamer().Mode()
	// With workers a restore leaves the observers where they are, and a tick that is run again must choose as it did.
	tick, key := s.world.Physics().Tick(), s.batchKey(nil)
	if synchronous || lockstep > 0 {
		key = s.batchKey(observers)
	}
	b := s.history.find(key)
	if b == nil {
		view, err := s.world.Root().View()
		if err != nil {
			return false // another goroutine is changing the world, and has been told so
		}
		b = &batch{key: key, view: view, wet: s.wet, inline: synchronous, started: tick}
		s.chooseJobs(b, observers)
		s.history.keep(b)
		s.builders.start(b, s.config.Workers)
	}
	s.batch, s.due, s.renewed = b, 0, b.renews
	if synchronous || lockstep > 0 {
		s.due = tick + uint64(len(b.jobs)+tilesPerTick-1)/tilesPerTick
	}
	s.changeSlots(func(_ *job, slot route.Slot) route.Slot { return route.Slot{Tile: slot.Tile, State: route.Building} })
	return true
}

// outdated reports whether a map has a tile that must be built again.
func (m *mapState) outdated() bool {
	tiles := m.mesh.Agent.Grid.Tiles * m.mesh.Agent.Grid.Tiles
	for _, count := range m.mesh.Landblocks {
		if count.Pending > tiles-count.Built {
			return true
		}
	}
	return false
}

// batchKey covers all that decides which tiles a batch has, and what they are built from.
func (s *System) batchKey(observers []geom.Vec3) uint64 {
	key := rng.Hash(s.world.Physics().Tick(), s.world.Root().ResidentHash(), s.mapping.hash())
	for _, flag := range [...]bool{s.wet, s.renewed} {
		if key <<= 1; flag {
			key++
		}
	}
	for _, at := range observers {
		key = rng.Hash(key, tile.HashOf(at))
	}
	return key
}

// publish gives the maps the batch's tiles. One whose ground has changed again stays out of date.
func (s *System) publish() {
	s.changeSlots(func(j *job, slot route.Slot) route.Slot {
		if slot.State == route.Building {
			slot.State = route.Fresh
		}
		slot.Tile = j.built
		return slot
	})
	s.published, s.built = s.published+uint64(len(s.batch.jobs)), s.built+s.batch.built.Load()
	s.batch, s.due = nil, 0
}

// changeSlots changes the slot of each of the batch's jobs.
func (s *System) changeSlots(change func(*job, route.Slot) route.Slot) {
	for i := range s.maps {
		m := &s.maps[i]
		mesh := m.mesh.Next()
		for k := range s.batch.jobs {
			if j := &s.batch.jobs[k]; j.mapID == m.id {
				mesh.Set(j.id, change(j, mesh.Slot(j.id)))
			}
		}
		s.replaceMesh(m, mesh)
	}
}

// waiting is a landblock of a map that has tiles to build.
type waiting struct {
	m        *mapState
	home     landblock.Square
	distance float64
}

func (s *System) chooseJobs(b *batch, observers []geom.Vec3) {
	var outdated, unbuilt []waiting
	for i := range s.maps {
		m := &s.maps[i]
		tiles := m.mesh.Agent.Grid.Tiles * m.mesh.Agent.Grid.Tiles
		for home, count := range m.mesh.Waiting {
			if count.Pending > tiles-count.Built {
				outdated = append(outdated, waiting{m: m, home: home})
			}
			if count.Built < tiles {
				unbuilt = append(unbuilt, waiting{m, home, s.distanceSq(home, observers)})
			}
		}
	}
	list, most := outdated, math.MaxInt
	if b.renews = len(outdated) > 0 && (len(unbuilt) == 0 || !s.renewed); !b.renews {
		slices.SortStableFunc(unbuilt, func(a, b waiting) int { return cmp.Compare(a.distance, b.distance) })
		list, most = unbuilt, newTiles
	}
	for _, w := range list {
		mesh := w.m.mesh
		if tiles := mesh.Agent.Grid.Tiles * mesh.Agent.Grid.Tiles; len(b.jobs) > 0 && len(b.jobs) > most-tiles {
			return
		}
		for id := range mesh.Agent.Grid.Of(w.home).All {
			if slot := mesh.Slot(id); slot.State != route.Fresh && (slot.Tile != nil) == b.renews && len(b.jobs) < most {
				b.jobs = append(b.jobs, job{mapID: w.m.id, id: id, agent: mesh.Agent, volumes: mesh.Volumes(id), was: slot.Tile})
			}
		}
	}
}

// distanceSq returns the square of that in plan from a landblock's centre to the nearest observer.
func (s *System) distanceSq(home landblock.Square, observers []geom.Vec3) float64 {
	centre, least := s.space.Origin(home).AddScaled(geom.V(1, 0, 1), s.space.Size/2), math.MaxFloat64
	for _, at := range observers {
		least = min(least, s.space.In(at).Sub(centre).Mul(geom.V(1, 0, 1)).LenSq())
	}
	return least
}
