package route

import (
	"cmp"
	"math"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/nav/internal/build"
	"github.com/terrane/terrane/nav/internal/tile"
)

// LinkKind is how an agent gets along a link.
type LinkKind uint8

// The kinds of link.
const (
	// Custom is crossed as the game sees fit, as in a lift.
	Custom LinkKind = iota + 1
	// Climb goes straight up or down, as on a ladder.
	Climb
	// Jump is a leap.
	Jump
	// Drop is walked, and may have a fall in it.
	Drop
)

// String returns "custom", "climb", "jump" or "drop", or "walk" for 0.
func (k LinkKind) String() string {
	return [...]string{"walk", "custom", "climb", "jump", "drop"}[min(k, Drop)]
}

// Link joins two places that are near the mesh. It never changes.
type Link struct {
	ID   uint64    `wire:"id"`
	From geom.Vec3 `wire:"from"`
	To   geom.Vec3 `wire:"to"`
	Kind LinkKind  `wire:"kind"`
	// Cost is that of a metre of it.
	Cost   float64 `wire:"cost"`
	OneWay bool    `wire:"oneWay"`
}

// Switch is a volume, and what it now multiplies costs by.
type Switch struct {
	Volume *build.Volume `wire:"volume"`
	Cost   float64       `wire:"cost"`
}

// marks is the links that end near a tile and the volumes that may touch it, each in the order of their ids. They outlive the tile.
type marks struct {
	links    []*Link
	switches []Switch
	hash     uint64
}

var noMarks marks

func (m *Mesh) marksOf(id tile.ID) *marks {
	if m.marks.Len() == 0 {
		return &noMarks
	}
	return cmp.Or(m.marks.Get(keyOf(id)), &noMarks)
}

// mark changes the marks of the tiles under a box.
func (m *Mesh) mark(box geom.Box, change func(*marks)) {
	for id := range m.Agent.Grid.Under(box).All {
		was := m.marksOf(id)
		now := &marks{links: slices.Clone(was.links), switches: slices.Clone(was.switches)}
		change(now)
		for _, l := range now.links {
			now.hash = rng.Hash(now.hash, keyOf(id), l.ID, tile.HashOf(l.From), tile.HashOf(l.To), uint64(l.Kind), math.Float64bits(l.Cost))
			if l.OneWay {
				now.hash++
			}
		}
		for _, s := range now.switches {
			now.hash = rng.Hash(now.hash, keyOf(id), s.Volume.Hash(), math.Float64bits(s.Cost))
		}
		if m.hash += now.hash - was.hash; len(now.links)+len(now.switches) == 0 {
			now = nil
		}
		m.marks.Set(keyOf(id), now)
	}
}

// replace puts an item in place of any with its id in a sorted list, or takes that away if there is no item.
func replace[T any](list []T, id uint64, idOf func(T) uint64, item ...T) []T {
	i, found := slices.BinarySearchFunc(list, id, func(t T, id uint64) int { return cmp.Compare(idOf(t), id) })
	if found {
		return slices.Replace(list, i, i+1, item...)
	}
	return slices.Insert(list, i, item...)
}

func (m *Mesh) markLink(l *Link, with ...*Link) {
	for _, end := range [...]geom.Vec3{l.From, l.To} {
		m.mark(geom.Box{Min: end, Max: end}.Grow(m.Snap().Across), func(k *marks) {
			k.links = replace(k.links, l.ID, func(l *Link) uint64 { return l.ID }, with...)
		})
	}
}

// PutLink adds a link.
func (m *Mesh) PutLink(l *Link) {
	m.markLink(l, l)
	if way := l.To.Sub(l.From); l.Cost*way.Len() < m.leastCost*way.Mul(geom.V(1, 0, 1)).Len() {
		m.shortcuts.Set(l.ID, l)
	}
}

// RemoveLink takes a link away.
func (m *Mesh) RemoveLink(l *Link) {
	m.markLink(l)
	m.shortcuts.Set(l.ID, nil)
}

// VolumeBounds returns a box around the places where an agent touches a volume.
func (m *Mesh) VolumeBounds(v *build.Volume) geom.Box {
	return v.Bounds().Grow(float64(2 * m.Agent.Build.Reach()))
}

func (m *Mesh) markSwitch(v *build.Volume, with ...Switch) {
	m.mark(m.VolumeBounds(v), func(k *marks) {
		k.switches = replace(k.switches, v.ID, func(s Switch) uint64 { return s.Volume.ID }, with...)
	})
}

// PutSwitch adds a volume, or changes its cost. The tiles under a new one must be built again before it counts.
func (m *Mesh) PutSwitch(s Switch) { m.markSwitch(s.Volume, s) }

// RemoveSwitch takes a volume away.
func (m *Mesh) RemoveSwitch(v *build.Volume) { m.markSwitch(v) }

// Links returns those that end near a tile. They must not be changed.
func (m *Mesh) Links(id tile.ID) []*Link { return m.marksOf(id).links }

// Volumes returns those that a tile must be built with.
func (m *Mesh) Volumes(id tile.ID) (volumes []*build.Volume) {
	for _, s := range m.marksOf(id).switches {
		volumes = append(volumes, s.Volume)
	}
	return volumes
}

// Cost returns that of a metre in an area of a tile. It is infinite where the agent may not go.
func (m *Mesh) Cost(id tile.ID, area *tile.Area) float64 { return m.marksOf(id).cost(area) }

func (k *marks) cost(area *tile.Area) float64 {
	cost := area.Cost
	for _, id := range area.Volumes {
		for _, s := range k.switches {
			if s.Volume.ID == id {
				cost *= s.Cost
			}
		}
	}
	return cost
}

// Stamp names a tile, and all that a search saw of it.
type Stamp struct {
	ID   tile.ID `wire:"id"`
	Hash uint64  `wire:"hash"`
}

func stampOf(id tile.ID, slot Slot, k *marks) Stamp {
	if slot.Tile == nil {
		return Stamp{ID: id}
	}
	if slot.State != Fresh {
		return Stamp{id, ^slot.Tile.Hash() + k.hash}
	}
	return Stamp{id, slot.Tile.Hash() + k.hash}
}

// Changed reports whether any of some tiles is not as it was.
func (m *Mesh) Changed(stamps []Stamp) bool {
	return slices.ContainsFunc(stamps, func(s Stamp) bool { return s != stampOf(s.ID, m.Slot(s.ID), m.marksOf(s.ID)) })
}
