package collision_test

import (
	"math"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/narrow"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/shadow"
)

// model is a world as plain lists in the game's own axes. It answers by trying everything.
type model struct {
	grid    landblock.Grid
	content map[landblock.ID]landblock.Content
	far     map[landblock.ID]bool
	owners  map[shadow.Owner]collision.OwnerDef
}

type piece struct {
	narrow.Convex
	thing collision.Thing
}

func (m *model) frame(s *shape.Shape, pos geom.Vec3, rot geom.Quat, scale geom.Vec3) shape.Frame {
	f := shape.Frame{Rot: rot.Matrix(), Scale: scale, Pos: pos}
	if (s.Kind() == shape.KindCapsule || s.Kind() == shape.KindCylinder) && m.grid.Up == landblock.ZUp {
		f.Rot, f.Scale = geom.Mat3{X: f.Rot.X, Y: f.Rot.Z, Z: f.Rot.Y.Neg()}, geom.V(scale.X, scale.Z, scale.Y)
	}
	return f
}

func (m *model) convex(s *shape.Shape, pos geom.Vec3, rot geom.Quat, scale geom.Vec3) (c narrow.Convex) {
	if s == nil {
		c.SetCapsule(pos, pos, 0)
		return c
	}
	f := m.frame(s, pos, rot, scale)
	c.Set(s, &f)
	return c
}

var unit = geom.V(1, 1, 1)

func (m *model) pieces() (all []piece) {
	triangle := func(thing collision.Thing, a, b, c geom.Vec3) {
		p := piece{thing: thing}
		p.SetTriangle(a, b, c)
		all = append(all, p)
	}
	for id, c := range m.content {
		origin := m.grid.Origin(id)
		for _, s := range c.Statics {
			thing := collision.Thing{Kind: collision.Static, Landblock: id, Key: s.Key}
			if s.Shape.Kind() != shape.KindMesh {
				all = append(all, piece{m.convex(s.Shape, s.Position.Add(origin), s.Rotation, s.Scale), thing})
				continue
			}
			f := m.frame(s.Shape, s.Position.Add(origin), s.Rotation, s.Scale)
			v, triangles := s.Shape.Triangles()
			for _, t := range triangles {
				triangle(thing, f.Point(v[t[0]].Wide()), f.Point(v[t[1]].Wide()), f.Point(v[t[2]].Wide()))
			}
		}
		if c.Terrain == nil {
			continue
		}
		thing := collision.Thing{Kind: collision.Terrain, Landblock: id, Key: landblock.TerrainKey}
		n := int(math.Sqrt(float64(len(c.Terrain.Quads))))
		for i, quad := range c.Terrain.Quads {
			corner := func(da, db int) geom.Vec3 {
				col, row, step := i%n+da, i/n+db, m.grid.Side()/float64(n)
				return origin.Add(m.grid.Point(float64(col)*step, float64(row)*step, float64(c.Terrain.Heights[row*(n+1)+col])))
			}
			if quad.Flip && !quad.Hole {
				triangle(thing, corner(0, 0), corner(1, 0), corner(0, 1))
				triangle(thing, corner(1, 1), corner(1, 0), corner(0, 1))
			} else if !quad.Hole {
				triangle(thing, corner(0, 0), corner(1, 0), corner(1, 1))
				triangle(thing, corner(0, 0), corner(0, 1), corner(1, 1))
			}
		}
	}
	for owner, def := range m.owners {
		all = append(all, piece{m.convex(def.Shape, def.Position, def.Rotation, unit), collision.Thing{Kind: collision.Owner, Owner: owner}})
	}
	return all
}

// measure is how far a query is from a convex shape.
type measure func(other *narrow.Convex, out *narrow.Contact) bool

// ask returns the least measure of each thing, and that of the nearest absent landblock.
func (m *model) ask(pieces []piece, only collision.Kind, to measure) (things map[collision.Thing]float64, unknown float64) {
	things, unknown = map[collision.Thing]float64{}, math.Inf(1)
	var c narrow.Contact
	for i := range pieces {
		if p := &pieces[i]; (only == 0 || only&p.thing.Kind != 0) && to(&p.Convex, &c) {
			if d, ok := things[p.thing]; !ok || c.Distance < d {
				things[p.thing] = c.Distance
			}
		}
	}
	for i := range int32(81) {
		id := landblock.ID{I: i%9 - 4, J: i/9 - 4}
		if _, ok := m.content[id]; !ok || m.far[id] && only != collision.Terrain {
			origin, side := m.grid.Origin(id), m.grid.Side()
			column := narrow.BoxConvex(geom.Box{Min: origin.Add(m.grid.Point(0, 0, -500)), Max: origin.Add(m.grid.Point(side, side, 500))})
			if to(&column, &c) {
				unknown = min(unknown, max(0, c.Distance))
			}
		}
	}
	return things, unknown
}

// cellAt returns the indoor cell that holds a point.
func (m *model) cellAt(p geom.Vec3) (best shadow.Cell) {
	rank := func(c shadow.Cell) float64 {
		major, minor := c.Landblock.J, c.Landblock.I
		if m.grid.Up == landblock.ZUp {
			major, minor = minor, major
		}
		return float64(major)*1e9 + float64(minor)*1e6 + float64(c.Key)
	}
	for id, c := range m.content {
		for _, cell := range c.Cells {
			name := shadow.Cell{Landblock: id, Key: cell.Key}
			if cell.Volume.Bounds().Shift(cell.Position.Add(m.grid.Origin(id))).Contains(geom.Box{Min: p, Max: p}) && (!best.Indoor() || rank(name) < rank(best)) {
				best = name
			}
		}
	}
	return best
}

// flood passes through portals until nothing more is reached.
func (m *model) flood(centre geom.Vec3, box geom.Box) (cells []shadow.Cell) {
	name := func(id landblock.ID, key landblock.Key) shadow.Cell {
		if key == landblock.Outside {
			return shadow.Cell{}
		}
		return shadow.Cell{Landblock: id, Key: key}
	}
	reached := map[shadow.Cell]bool{m.cellAt(centre): true}
	for before := 0; before != len(reached); {
		before = len(reached)
		for id, c := range m.content {
			for _, p := range c.Portals {
				if a, b := name(id, p.A), name(id, p.B); (reached[a] || reached[b]) && p.Bounds.Shift(m.grid.Origin(id)).Overlaps(box) {
					reached[a], reached[b] = true, true
				}
			}
		}
	}
	for cell := range reached {
		if cell.Indoor() {
			cells = append(cells, cell)
		}
	}
	for id := range m.content {
		for i := 0; i < 64 && reached[shadow.Cell{}]; i++ {
			side := m.grid.Side() / 8
			low := m.grid.Origin(id).Add(m.grid.Point(float64(i%8)*side, float64(i/8)*side, -1e6))
			if (geom.Box{Min: low, Max: low.Add(m.grid.Point(side, side, 2e6))}).Overlaps(box) {
				cells = append(cells, shadow.Cell{Landblock: id, Column: uint8(i % 8), Row: uint8(i / 8)})
			}
		}
	}
	return cells
}
