package entity

import (
	"fmt"
	"math"

	"github.com/zeebo/xxh3"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/marker"
	"github.com/terrane/terrane/physics"
)

// An entity is where it was spawned while it is within untouchedReach of that, in metres, or within untouchedDrop below it.
const untouchedReach, untouchedDrop = 0.1, 1.0

// origin is the marker that an entity came from. It never changes.
type origin struct {
	home landblock.ID `wire:"home"`
	// marker is a hash, or 0 once the game has moved the entity or changed its data.
	marker uint64 `wire:"marker"`
	// at is where it was spawned, in the inner axes.
	at geom.Vec3 `wire:"at"`
}

func hashMarker(m *marker.Marker) uint64 {
	p, q, bits := m.Position, m.Rotation, math.Float64bits
	hash := rng.Hash(xxh3.HashString(m.Name), xxh3.HashString(m.Kind), xxh3.HashString(m.Properties),
		bits(p.X), bits(p.Y), bits(p.Z), bits(q.X), bits(q.Y), bits(q.Z), bits(q.W))
	if m.Shape != nil {
		hash = rng.Hash(hash, m.Shape.Hash())
	}
	return max(1, hash)
}

// outdated reports whether an entity at a place is still as its marker made it, and a patch has changed or dropped that marker.
// now is the marker as a landblock has it, or nil.
func (o *origin) outdated(at geom.Vec3, in landblock.ID, now *marker.Marker) bool {
	if o == nil || o.marker == 0 || now == nil && o.home != in || now != nil && hashMarker(now) == o.marker {
		return false
	}
	moved := at.Sub(o.at)
	if moved.Y < 0 {
		moved.Y = min(0, moved.Y+untouchedDrop)
	}
	return moved.Within(untouchedReach)
}

// touched returns the origin of an entity that the game has changed.
func (o *origin) touched() *origin {
	if o == nil {
		return nil
	}
	return &origin{home: o.home, at: o.at}
}

// takeMarker spawns a marker's entity if it has none, or has one that the marker outdates. It reports false if there is no time.
func (s *System) takeMarker(j *job, it *item) bool {
	slot, live := s.index.byID[it.id]
	current := s.current(j, it.id)
	switch g := it.group; {
	case live:
		if at, there := s.position(&s.live[slot]); !there || !s.live[slot].origin.outdated(at, j.home, it.marker) {
			return true
		}
		if !s.meter.take(spawnCost) {
			return false
		}
	case current && g != nil:
		m, space := g.member(it.id), s.table.Space
		if m.firstBody() < 0 || !s.readable(j, g) || !m.origin.outdated(space.In(g.assembly.Motion(space, m.firstBody()).Position), j.home, it.marker) {
			return true
		}
		if !s.meter.take(spawnCost + g.arrivalCost()) {
			return false
		}
		if err := s.bring(g); err != nil {
			s.fail(it.id, j.home, err)
			return true
		}
		s.suspectAll(g)
	default:
		vacant := current && it.fresh || !current && s.rewritten.Get(it.id).deleted
		if !vacant || it.marker == nil || s.config.Spawn == nil && !it.marker.IsTrigger() {
			return true
		}
		if !s.meter.take(spawnCost) {
			return false
		}
	}
	s.report(it.id, j.home, s.renew(j.home, it))
	return true
}

func (s *System) report(id ID, home landblock.ID, err error) {
	if err != nil {
		s.fail(id, home, err)
	}
}

// renew replaces any live entity of a marker by what the marker now gives.
func (s *System) renew(home landblock.ID, it *item) error {
	if slot, live := s.index.byID[it.id]; live {
		if err := s.remove(slot, false); err != nil || it.marker == nil {
			return err
		}
	}
	return s.spawn(home, it.marker)
}

func (s *System) spawn(home landblock.ID, m *marker.Marker) (err error) {
	var def Def
	if s.config.Spawn != nil {
		def, err = s.config.Spawn(*m)
	}
	if err == nil && len(def.Bodies) == 0 {
		if !m.IsTrigger() {
			return nil
		}
		var sensor physics.Body
		sensor, err = s.world.Physics().AddKinematic(physics.KinematicDef{Shape: m.Shape, Position: m.Position, Rotation: m.Rotation, Sensor: true})
		def.Bodies = []physics.Body{sensor}
	}
	if def.ID = ID(m.ID); err == nil {
		err = s.checkParts(&def)
	}
	if err != nil {
		return fmt.Errorf("spawning marker %d %q: %w", m.ID, m.Name, err)
	}
	slot := s.adopt(&def)
	e := &s.live[slot]
	at, _ := s.position(e)
	e.origin = &origin{home, hashMarker(m), at}
	s.stats.Spawned++
	return nil
}
