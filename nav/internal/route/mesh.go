// Package route holds a whole navigation mesh, and searches it. It works in the inner axes, and trusts its arguments.
package route

import (
	"slices"
	"unsafe"

	"github.com/terrane/terrane/internal/persist"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/nav/internal/build"
	"github.com/terrane/terrane/nav/internal/tile"
)

// Mesh is the tiles of one kind of agent at one moment. Once it is shared it never changes: [Mesh.Next] gives a copy to change,
// which shares all that it leaves alone.
type Mesh struct {
	Agent  *build.Agent
	blocks persist.Map[uint64, *block]
	marks  persist.Map[uint64, *marks]
	// waiting has the landblocks with a slot that is not Fresh.
	waiting persist.Map[uint64, bool]
	// shortcuts has, by id, the links that cost less than any walk could.
	shortcuts persist.Map[uint64, *Link]
	// generation is one more than that of the mesh that it was copied from. Blocks and rows that have it are this mesh's own.
	generation uint64
	hash       uint64
	total      Count
	leastCost  float64
}

// Count is what some landblocks have.
type Count struct {
	// Built is the slots that have a tile, and Pending those that are not Fresh.
	Built, Pending int
	Bytes          int
}

func (c *Count) add(d Count, n int) {
	c.Built, c.Pending, c.Bytes = c.Built+n*d.Built, c.Pending+n*d.Pending, c.Bytes+n*d.Bytes
}

// Slot is a tile's place in a mesh. The zero value waits for its first tile.
type Slot struct {
	Tile  *tile.Tile `wire:"tile"`
	State State      `wire:"state"`
}

// State says whether a slot's tile is that of the world as it is.
type State uint8

// The states of a slot. One that is Building becomes Dirty again if the world changes there before its tile is published.
const (
	Dirty State = iota
	Building
	Fresh
)

func (s Slot) count() (c Count) {
	if s.Tile != nil {
		c.Built, c.Bytes = 1, s.Tile.Bytes()
	}
	if s.State != Fresh {
		c.Pending = 1
	}
	return c
}

func (s Slot) hash(id tile.ID) uint64 {
	switch {
	case s == Slot{}:
		return 0
	case s.Tile == nil:
		return rng.Hash(keyOf(id), uint64(s.State))
	}
	return rng.Hash(keyOf(id), uint64(s.State), s.Tile.Hash())
}

// block is the slots of one landblock.
type block struct {
	generation, hash uint64
	Count
	rows []row
}

// row has no slots while all of them are zero.
type row struct {
	generation uint64
	slots      []Slot
}

func (b *block) at(col, row int) Slot {
	if b == nil || b.rows[row].slots == nil {
		return Slot{}
	}
	return b.rows[row].slots[col]
}

// Key returns a number for a landblock, in the order of rows.
func Key(home landblock.Square) uint64 { return uint64(uint32(home.Z))<<32 | uint64(uint32(home.X)) }

// Home undoes Key.
func Home(key uint64) landblock.Square { return landblock.Square{X: int32(key), Z: int32(key >> 32)} }

func keyOf(id tile.ID) uint64 { return rng.Hash(uint64(id.X), uint64(id.Z)) }

// New returns a mesh with no landblocks.
func New(agent *build.Agent) *Mesh { return &Mesh{Agent: agent, leastCost: agent.LeastCost()} }

// Next returns a copy that may be changed until it is shared.
func (m *Mesh) Next() *Mesh {
	next := *m
	next.generation++
	return &next
}

// Hash identifies all that is in the mesh.
func (m *Mesh) Hash() uint64 { return m.hash }

// Total returns what all the landblocks have.
func (m *Mesh) Total() Count { return m.total }

// Has reports whether a landblock is mapped, or waits to be.
func (m *Mesh) Has(home landblock.Square) bool { return m.blocks.Get(Key(home)) != nil }

// CountOf returns what one landblock has.
func (m *Mesh) CountOf(home landblock.Square) Count {
	if b := m.blocks.Get(Key(home)); b != nil {
		return b.Count
	}
	return Count{}
}

// Landblocks yields those that the mesh has, in a fixed order.
func (m *Mesh) Landblocks(yield func(landblock.Square, Count) bool) {
	for key, b := range m.blocks.All {
		if !yield(Home(key), b.Count) {
			return
		}
	}
}

// Waiting yields the landblocks that have tiles to build, in a fixed order.
func (m *Mesh) Waiting(yield func(landblock.Square, Count) bool) {
	for key := range m.waiting.All {
		if !yield(Home(key), m.blocks.Get(key).Count) {
			return
		}
	}
}

// Since yields the landblocks that are not the same in an earlier mesh.
func (m *Mesh) Since(earlier *Mesh, yield func(landblock.Square)) {
	m.blocks.Since(earlier.blocks, func(key uint64, _, _ *block) { yield(Home(key)) })
}

// Slot returns that of a tile. It is zero in a landblock that the mesh does not have.
func (m *Mesh) Slot(id tile.ID) Slot {
	home, col, row := m.Agent.Grid.Split(id)
	return m.blocks.Get(Key(home)).at(col, row)
}

// Add gives the mesh a landblock with no tiles, unless it has that one.
func (m *Mesh) Add(home landblock.Square) {
	if n := m.Agent.Grid.Tiles; !m.Has(home) {
		b := &block{generation: m.generation, hash: rng.Hash(Key(home)), rows: make([]row, n)}
		b.Count = Count{Pending: n * n, Bytes: n * int(unsafe.Sizeof(row{})+uintptr(n)*unsafe.Sizeof(Slot{}))}
		m.blocks.Set(Key(home), b)
		m.waiting.Set(Key(home), true)
		m.hash += b.hash
		m.total.add(b.Count, 1)
	}
}

// Remove takes a landblock away, with its tiles.
func (m *Mesh) Remove(home landblock.Square) {
	if b := m.blocks.Get(Key(home)); b != nil {
		m.blocks.Set(Key(home), nil)
		m.waiting.Set(Key(home), false)
		m.hash -= b.hash
		m.total.add(b.Count, -1)
	}
}

// Set changes the slot of a tile, if the mesh has its landblock.
func (m *Mesh) Set(id tile.ID, now Slot) {
	home, col, z := m.Agent.Grid.Split(id)
	b := m.blocks.Get(Key(home))
	was := b.at(col, z)
	if b == nil || was == now {
		return
	}
	if b.generation != m.generation {
		b = &block{m.generation, b.hash, b.Count, slices.Clone(b.rows)}
		m.blocks.Set(Key(home), b)
	}
	r := &b.rows[z]
	if r.generation != m.generation || r.slots == nil {
		slots := make([]Slot, len(b.rows))
		copy(slots, r.slots)
		*r = row{m.generation, slots}
	}
	r.slots[col] = now
	change := now.count()
	change.add(was.count(), -1)
	waited := b.Pending > 0
	if b.add(change, 1); waited != (b.Pending > 0) {
		m.waiting.Set(Key(home), !waited)
	}
	m.total.add(change, 1)
	difference := now.hash(id) - was.hash(id)
	b.hash, m.hash = b.hash+difference, m.hash+difference
}

// Dirty marks some tiles as out of date.
func (m *Mesh) Dirty(tiles tile.Range) {
	g := &m.Agent.Grid
	low, _, _ := g.Split(tiles.Min)
	high, _, _ := g.Split(tiles.Max)
	dirty := func(home landblock.Square) {
		if b := m.blocks.Get(Key(home)); b != nil {
			for id := range tiles.Within(g.Of(home)).All {
				_, col, row := g.Split(id)
				if slot := b.at(col, row); slot.State != Dirty {
					m.Set(id, Slot{slot.Tile, Dirty})
				}
			}
		}
	}
	homes := landblock.Rect{Min: low, Max: high}
	if homes.Count() <= m.blocks.Len() {
		for home := range homes.All {
			dirty(home)
		}
		return
	}
	for home := range m.Landblocks {
		dirty(home)
	}
}
