// Package scene is the inside of the active root: the installed landblocks, the owners, and the searches over
// them. Package collision is its public face, and staging and the physics packages reach it directly.
//
// Everything here is in the inner axes, where Y is up, and trusts its arguments. Searches only read, so any
// number may run at once while nothing is changing the scene.
//
// What a simulation needs:
//
//   - [Scene.Gather] lists the static triangles and convex shapes in a box.
//   - [Scene.Known] says whether a box reaches content that is absent.
//   - [Scene.Fingerprint] says whether the static world in a box is what it was.
//   - [Scene.TerrainAt] and [Scene.CellAt] place a point.
//   - [Scene.Raycast], [Scene.Sweep], [Scene.Overlap] and [Scene.EachOwner] search.
//   - [Scene.AddOwner] and [Scene.MoveOwner] keep what searches and commits see of a body, and
//     Scene.Shadows.TakeDisturbed yields the owners that commits have disturbed.
package scene

import (
	"math"

	"github.com/benbjohnson/immutable"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/column"
	"github.com/terrane/terrane/internal/flood"
	"github.com/terrane/terrane/internal/guard"
	"github.com/terrane/terrane/landblock"
)

// Scene is an active root, or a frozen view of one.
type Scene struct {
	Space   landblock.Space
	perSize float64
	Guard   guard.Guard
	table   column.Table
	// frozen stands in for the table in a view.
	frozen *immutable.Map[landblock.Square, *column.Column]

	// Overhang and bounds are the layout's; bounds is endless if it gave none.
	Overhang  float64
	bounds    geom.Box
	manifests landblock.Manifests
	surplus   surpluses
	// extent holds bounds, and every block, surplus and owner that there has been. Nothing is beyond it.
	extent geom.Box

	Owners  []Owner
	free    []int32
	Shadows flood.Index

	// History and Touched follow the owners, for queries of the past and for hashing.
	History History
	Touched Touched
	// Gate, if it is set, is called outside the guard before each tick, which waits if it returns false.
	Gate func() (bool, error)

	views   viewLog
	journal journal
	// opened lists the open changes, only under the invariants tag.
	opened []*Change
	rollback
	Tally
}

// Tally counts what has been done to a scene.
type Tally struct {
	// Resident is the number of installed landblocks, and Commits the number of changes applied.
	Resident int
	Commits  uint64
	// LedgerReads is the number of ledger lines that have been read. A publication's work is measured by it.
	LedgerReads uint64
	// OnSeal runs within each publication's seal, if it is set. Tests use it to make a publisher misbehave.
	OnSeal func()
}

// Handle is the underlying type of collision.Querier, which keeps Scene out of the public API:
//
//	(*scene.Handle)(&root.Querier).Scene()
type Handle struct{ scene Scene }

// Scene returns what the handle wraps.
func (h *Handle) Scene() *Scene { return &h.scene }

// endless is beyond every position, and still safe to do arithmetic on.
const endless = 1e18

var everywhere = geom.Box{}.Grow(endless)

// Init readies an empty scene for a layout that has been checked. manifests may be nil.
func (s *Scene) Init(layout landblock.Layout, manifests landblock.Manifests) {
	s.Space = landblock.Space{Size: layout.Grid.Side(), ZUp: layout.Grid.Up == landblock.ZUp}
	s.perSize = 1 / s.Space.Size
	s.Overhang, s.manifests, s.bounds = layout.Overhang, manifests, everywhere
	if layout.Bounds != (geom.Box{}) {
		s.bounds = s.Space.InBox(layout.Bounds)
	}
	s.extent, s.History.Now = s.bounds, 1
	s.Shadows.Space, s.Shadows.Table = s.Space, &s.table
}

// column returns a landblock's column, or nil.
func (s *Scene) column(id landblock.Square) *column.Column {
	if s.frozen != nil {
		c, _ := s.frozen.Get(id)
		return c
	}
	return s.table.Get(id)
}

// fetch starts to bring a column's block into the cache, for a search about a local point.
func (s *Scene) fetch(c *column.Column, p geom.Vec3) { c.Fetch(p.X*s.perSize, p.Z*s.perSize) }

// Record returns what is installed for a landblock, or nil.
func (s *Scene) Record(id landblock.Square) *landblock.Record {
	if c := s.column(id); c != nil {
		return c.Record
	}
	return nil
}

// Records yields every installed block of an active root, in no useful order.
func (s *Scene) Records(yield func(*landblock.Record) bool) {
	for c := range s.table.All {
		if c.Record != nil && !yield(c.Record) {
			return
		}
	}
}

// ReadLedger returns one line of an installed block's ledger, and counts it.
func (s *Scene) ReadLedger(b *landblock.Record, line int) landblock.Leaf {
	s.LedgerReads++
	return b.Ledger()[line]
}

// square returns a landblock's column, with no top or bottom.
func (s *Scene) square(id landblock.Square) geom.Box {
	low, high := s.Space.Origin(id), s.Space.Origin(landblock.Square{X: id.X + 1, Z: id.Z + 1})
	low.Y, high.Y = -endless, endless
	return geom.Box{Min: low, Max: high}
}

// Heights returns the range of heights that the source may have content at in a landblock's column. It is
// inside out if there is none.
func (s *Scene) Heights(id landblock.Square) (low, high float64) {
	square := s.square(id)
	if !square.Overlaps(s.bounds) {
		return endless, -endless
	}
	low, high = s.bounds.Min.Y, s.bounds.Max.Y
	if s.manifests == nil {
		return low, high
	}
	m, ok := s.manifest(id)
	if m.Empty {
		return endless, -endless
	}
	if ok && m.Low <= m.High {
		low, high = max(low, m.Low), min(high, m.High)
	}
	// Content is stored in single precision, so it may have been rounded past what the source said.
	pad := 0x1p-10 + float64(0x1p-23*(math.Abs(low)+math.Abs(high)))
	return low - pad, high + pad
}

func (s *Scene) manifest(id landblock.Square) (m landblock.Manifest, ok bool) {
	defer func() { _ = recover() }()
	return s.manifests.Manifest(s.Space.OutID(id)), true
}
