package collision_test

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/narrow"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/shadow"
	"github.com/terrane/terrane/staging"
)

// trial does the same random things to a root and to a model, on the 3×3 landblocks around the origin.
type trial struct {
	*testing.T
	model
	r      rng.Rand
	root   *collision.Root
	shapes []*shape.Shape
	order  []shadow.Owner
	open   []*staging.Publication
	seen   map[string]int
}

const side = 24

func (t *trial) id() landblock.ID {
	return landblock.ID{I: int32(t.r.Intn(3) - 1), J: int32(t.r.Intn(3) - 1)}
}

func (t *trial) point() geom.Vec3 {
	return t.grid.Point(t.r.Range(-side, 2*side), t.r.Range(-side, 2*side), t.r.Range(-4, 6))
}

func (t *trial) static() landblock.Static {
	s := landblock.Static{
		Shape: t.shapes[t.r.Intn(6)], Rotation: t.r.Rotation(),
		Position: t.grid.Point(t.r.Range(-3, side+3), t.r.Range(-3, side+3), t.r.Range(-3, 5)),
	}
	if s.Scale = unit.Scale(t.r.Range(0.5, 3)); t.r.Intn(2) == 0 {
		s.Scale = geom.V(t.r.Range(0.5, 4), -t.r.Range(0.5, 2), t.r.Range(0.5, 2))
	}
	return s
}

func (t *trial) record(id landblock.ID) *landblock.Record {
	if old := t.root.Record(id); old.Detail() == landblock.Near && t.r.Intn(2) == 0 {
		s, statics := t.static(), old.Content().Statics
		if len(statics) > 0 && t.r.Intn(3) > 0 {
			if s.Key = statics[t.r.Intn(len(statics))].Key; t.r.Intn(2) == 0 {
				return fixture.Must(old.Without(s.Key))
			}
		}
		edited, _, err := old.With(s)
		require.NoError(t, err)
		return edited
	}
	c := landblock.Content{Terrain: fixture.Terrain(t.grid, id, 4, fixture.Hills)}
	for i := range 16 {
		c.Terrain.Quads = append(c.Terrain.Quads, landblock.Quad{Hole: t.r.Intn(8) == 0, Flip: t.r.Intn(2) == 0, Material: uint16(i)})
	}
	if t.r.Intn(5) == 0 {
		c.Terrain = nil
	}
	for range t.r.Intn(12) {
		c.Statics = append(c.Statics, t.static())
	}
	if t.r.Intn(2) == 0 {
		c.Cells, c.Portals = fixture.Rooms(t.grid, 1+t.r.Intn(30), 4, t.grid.Point(t.r.Range(-9, side), t.r.Range(-9, side), t.r.Range(-4, 2)))
	}
	if t.r.Intn(8) == 0 {
		return fixture.Must(landblock.PrepareFar(t.grid, id, c))
	}
	return fixture.Must(landblock.Prepare(t.grid, id, c))
}

func (t *trial) act() {
	t.open = slices.DeleteFunc(t.open, func(p *staging.Publication) bool { return p.State() > staging.Sealed })
	switch roll := t.r.Intn(20); {
	case roll < 5:
		p, id := new(staging.Publication), t.id()
		if t.open = append(t.open, p); t.r.Intn(10) == 0 {
			require.NoError(t, p.Retire(t.root, id))
		} else {
			require.NoError(t, p.Admit(t.root, t.record(id)))
		}
	case roll < 9:
		for _, p := range t.open {
			fixture.Must(p.Seal(t.r.Intn(40)))
		}
	case roll < 12:
		t.commit()
	case roll < 13 && len(t.open) > 0:
		require.NoError(t, t.open[t.r.Intn(len(t.open))].Cancel())
	case roll < 15 && len(t.order) < 24:
		def := collision.OwnerDef{Shape: t.shapes[t.r.Intn(5)], Position: t.point(), Rotation: t.r.Rotation()}
		owner := fixture.Must(t.root.AddOwner(def))
		t.owners[owner], t.order = def, append(t.order, owner)
	case roll < 16 && len(t.order) > 8:
		i := t.r.Intn(len(t.order))
		require.NoError(t, t.root.RemoveOwner(t.order[i]))
		delete(t.owners, t.order[i])
		t.order = slices.Delete(t.order, i, i+1)
	default:
		for _, owner := range t.order {
			def := t.owners[owner]
			if def.Position = def.Position.AddScaled(t.r.Direction(), 0.7); t.r.Intn(10) == 0 {
				def.Position = t.point()
			}
			t.owners[owner] = def
			require.NoError(t, t.root.MoveOwner(owner, def.Position, def.Rotation))
		}
	}
}

func (t *trial) commit() {
	var group []*staging.Publication
	for _, p := range t.open {
		if p.State() != staging.Sealed {
			continue
		}
		group = append(group, p)
		if delete(t.content, p.ID()); p.Staged() != nil {
			t.content[p.ID()], t.far[p.ID()] = p.Staged().Content(), p.Staged().Detail() == landblock.Far
		}
	}
	work := fixture.Must(staging.CommitGroup(group...))
	require.LessOrEqual(t, work.Visited, work.Staged+work.Held)
	require.Equal(t, work.Staged, work.Installed+work.Unchanged)
	require.Equal(t, work.Held, work.Removed+work.Unchanged)
}

func (t *trial) checkBooks() {
	require.Equal(t, len(t.content), t.root.Resident())
	for id, c := range t.content {
		var keys []landblock.Key
		if c.Terrain != nil {
			keys = append(keys, landblock.TerrainKey)
		}
		for _, s := range c.Statics {
			keys = append(keys, s.Key)
		}
		for _, cell := range c.Cells {
			keys = append(keys, cell.Key)
		}
		slices.Sort(keys)
		require.Equal(t, keys, slices.Sorted(maps.Keys(maps.Collect(t.root.Ledger(id)))))
	}
	for owner, def := range t.owners {
		flood := fixture.Must(t.root.Shadows(owner, nil))
		require.True(t, flood.Bounds.Contains(geom.BoxAround(def.Position, unit.Scale(0.4))))
		require.ElementsMatch(t, t.flood(flood.Centre, flood.Bounds), flood.Cells)
		if slices.ContainsFunc(flood.Cells, shadow.Cell.Indoor) {
			t.seen["indoor shadows"]++
		}
	}
	p := t.point()
	if cell, status := t.root.CellAt(p); t.cellAt(p).Indoor() {
		require.Equal(t, t.cellAt(p), cell)
	} else {
		require.NotEqual(t, collision.Hit, status)
	}
}

const tolerance = 1e-3

// agree compares an answer with the model's distances.
func (t *trial) agree(what string, a collision.Answer, things map[collision.Thing]float64, unknown float64) {
	nearest := math.Inf(1)
	for _, d := range things {
		nearest = min(nearest, d)
	}
	t.seen[fmt.Sprint(what, " ", a.Status)]++
	switch a.Status {
	case collision.Hit:
		require.InDelta(t, nearest, a.Distance, tolerance, what)
		require.InDelta(t, things[a.Thing], a.Distance, tolerance, what)
		require.LessOrEqual(t, a.Distance, unknown+tolerance, what)
		require.InDelta(t, 1, a.Normal.Len(), 1e-9, what)
	case collision.Unknown:
		require.InDelta(t, unknown, a.Distance, tolerance, what)
		require.Greater(t, nearest, unknown-tolerance, what)
	case collision.Clear, collision.Refused:
		require.Equal(t, collision.Clear, a.Status, what)
		require.True(t, math.IsInf(min(nearest, unknown), 1), what)
	}
}

func (t *trial) agreeAll(what string, all collision.Many, things map[collision.Thing]float64, unknown float64) {
	maps.DeleteFunc(things, func(_ collision.Thing, d float64) bool { return d > unknown })
	require.Len(t, all.Hits, len(things), what)
	for i, hit := range all.Hits {
		require.InDelta(t, things[hit.Thing], hit.Distance, tolerance, what)
		require.LessOrEqual(t, all.Hits[max(0, i-1)].Distance, hit.Distance, what)
	}
	require.Equal(t, !math.IsInf(unknown, 1), all.Status == collision.Unknown, "%s: %v", what, all.Distance)
}

func (t *trial) checkQueries(pieces []piece) {
	probe, what := collision.Probe{Position: t.point(), Rotation: t.r.Rotation()}, "ray"
	if t.r.Intn(2) == 0 {
		probe.Shape, what = t.shapes[t.r.Intn(5)], "sweep"
	}
	filter := collision.Filter{Only: []collision.Kind{0, 0, collision.Terrain, collision.Static}[t.r.Intn(4)]}
	convex := t.convex(probe.Shape, probe.Position, probe.Rotation, unit)
	dir, reach, buffer := t.r.Direction(), t.r.Range(0, 2*side), make([]collision.Answer, 64)

	things, unknown := t.ask(pieces, filter.Only, func(other *narrow.Convex, c *narrow.Contact) bool { return narrow.Sweep(&convex, other, dir, reach, c) })
	first, some, all := t.root.Sweep(probe, dir, reach, filter), t.root.SweepAny(probe, dir, reach, filter), t.root.SweepAll(probe, dir, reach, filter, buffer)
	if probe.Shape == nil {
		first, some = t.root.Raycast(probe.Position, dir.Scale(3), reach, filter), t.root.RaycastAny(probe.Position, dir, reach, filter)
		all = t.root.RaycastAll(probe.Position, dir, reach, filter, buffer)
	}
	t.agree(what, first, things, unknown)
	require.Equal(t, first.Status, some.Status, what)
	t.agreeAll(what, all, things, unknown)

	for what, within := range map[string]float64{"overlap": 0, "closest": reach / 4} {
		things, unknown = t.ask(pieces, filter.Only, func(other *narrow.Convex, c *narrow.Contact) bool { return narrow.Closest(&convex, other, within, c) })
		t.agree(what, t.root.Closest(probe, within, filter), things, unknown)
		if within == 0 {
			require.Equal(t, t.root.Overlap(probe, filter).Status, t.root.OverlapAny(probe, filter).Status)
			t.agreeAll(what, t.root.OverlapAll(probe, filter, buffer), things, unknown)
		}
	}
}

func TestRandomOperationsAgreeWithBruteForceOnBothUpAxes(t *testing.T) {
	fixture.SkipUnderRace(t)
	seen := map[string]int{}
	for seed := range uint64(6) {
		grid := landblock.Grid{Size: side, Up: landblock.Axis(seed % 2)}
		run := trial{T: t, r: rng.New(seed), root: fixture.Must(collision.NewRoot(landblock.Layout{Grid: grid}, nil)), seen: seen}
		run.model = model{grid, map[landblock.ID]landblock.Content{}, map[landblock.ID]bool{}, map[shadow.Owner]collision.OwnerDef{}}
		run.shapes = fixture.Shapes(&run.r)
		for range 350 {
			run.act()
			run.checkBooks()
			pieces := run.pieces()
			for range 2 {
				run.checkQueries(pieces)
			}
		}
	}
	require.Len(t, seen, 13)
	for what, count := range seen {
		require.Greater(t, count, 50, what)
	}
}
