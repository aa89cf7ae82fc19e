package place

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock/bake/internal/model"
	"github.com/terrane/terrane/landblock/bake/internal/work"
)

const (
	// maxEdge is the longest edge that is left whole, in landblocks. No corner is then more than one landblock
	// from its triangle's centre.
	maxEdge = 1.5
	// maxSliver is the width, in landblocks, under which a long triangle is cut into a strip.
	maxSliver = 1
	// maxCopied is the most triangles that may be copied from one model's meshes, to split or shear them.
	maxCopied = 1 << 28
	// cutCost is how many copies a triangle made by cutting counts as: a few of them fill a whole landblock.
	cutCost = 16
	// maxShared is the farthest, in metres, that a chunk may lie from the position that it shares with the others.
	maxShared = 2048
)

func (p *Placer) chargeCopies(triangles float64) error {
	if p.copied.Add(int64(min(triangles, maxCopied+1))) > maxCopied {
		return fmt.Errorf("splitting it into landblocks of %g m is over the limit of %d triangles copied or %d cut: "+
			"check its units and scale, or use larger landblocks", p.Grid.Side(), maxCopied, maxCopied/cutCost)
	}
	return nil
}

// splitInWorld splits a mesh along the world's landblocks. Vertices are rounded before they are made relative to a
// landblock, to a step that single precision holds exactly in any piece, so the pieces meet with no seam.
func (p *Placer) splitInWorld(ctx context.Context, c Collider) ([]Part, error) {
	side := p.Grid.Side()
	mesh := transformed(c.Source, c.Transform)
	_, _, level := p.Grid.Split(extentOf(mesh.Vertices).Centre())
	level = math.Round(level)
	step := float64(powerAbove(float64(2*side)) * 0x1p-24)

	var parts []Part
	centre := func(cell [3]int64) geom.Vec3 {
		a, b, _ := p.Grid.Split(geom.V(float64(cell[0]), float64(cell[1]), float64(cell[2])))
		return p.Grid.Point(snap(float64((a+0.5)*side), step), snap(float64((b+0.5)*side), step), level)
	}
	err := p.divide(ctx, c, mesh, p.Grid.Point(1/side, 1/side, 0), func(cell [3]int64) func(geom.Vec3) geom.Vec3f {
		centre := centre(cell)
		return func(v geom.Vec3) geom.Vec3f {
			a, b, height := p.Grid.Split(v)
			return p.Grid.Point(snap(a, step), snap(b, step), height).Sub(centre).Narrow()
		}
	}, func(cell [3]int64, form *Form) { parts = append(parts, Part{form, upright(centre(cell))}) })
	return parts, err
}

// snapPosition rounds a frame's position so that it is exact relative to any landblock under placed, if it can.
func (p *Placer) snapPosition(f *Frame, placed geom.Box) bool {
	reach := placed.Half().Len() + placed.Centre().Sub(f.Position).Len()
	step := float64(powerAbove(reach+p.Grid.Side()) * 0x1p-24)
	a, b, height := p.Grid.Split(f.Position)
	f.Position = p.Grid.Point(snap(a, step), snap(b, step), height)
	return reach <= maxShared && math.Mod(p.Grid.Side(), step) == 0
}

// splitInModel splits a mesh in its own axes, so that its instances share the forms. All the chunks of an instance have
// the same frame, so they meet with no seam.
func (p *Placer) splitInModel(ctx context.Context, c Collider, local extent, frame Frame) ([]Part, error) {
	// Rounding the size of a chunk lets instances of nearly the same scale share too.
	scale, side := frame.Scale.Wide().Abs(), p.Grid.Side()
	weight := geom.V(powerAbove(scale.X/side), powerAbove(scale.Y/side), powerAbove(scale.Z/side))
	forms, err := p.forms.get(formKey{source: c.Source, palette: c.Palette, weight: weight}, func() (forms []*Form, err error) {
		centred := model.Identity()
		centred.Origin = local.pivot.Neg()
		err = p.divide(ctx, c, transformed(c.Source, centred), weight, func([3]int64) func(geom.Vec3) geom.Vec3f {
			return func(v geom.Vec3) geom.Vec3f { return v.Narrow() }
		}, func(_ [3]int64, form *Form) { forms = append(forms, form) })
		return forms, err
	})
	return at(forms, frame), err
}

// divide makes a form of the triangles in each cell of a grid that has weight cells to a unit along each axis.
// It may add to the mesh's vertices.
func (p *Placer) divide(ctx context.Context, c Collider, m *model.Mesh, weight geom.Vec3,
	store func(cell [3]int64) func(geom.Vec3) geom.Vec3f, use func(cell [3]int64, form *Form),
) error {
	d := divider{vertices: m.Vertices, weight: weight, whole: c.facesOf(m), cells: map[[3]int64]*faces{}}
	if err := p.chargeCopies(d.cost(m.Triangles)); err != nil {
		return err
	}
	for i, t := range m.Triangles {
		if hasArea(d.vertices[t[0]], d.vertices[t[1]], d.vertices[t[2]]) {
			d.cutting = i
			d.add(t)
		}
	}
	cells := slices.SortedFunc(maps.Keys(d.cells), func(a, b [3]int64) int { return slices.Compare(a[:], b[:]) })
	made := 0
	err := work.InOrder(ctx, p.Workers, work.Batch, len(cells), func(i int) (*Form, error) {
		store := store(cells[i])
		form, err := p.mesh(d.cells[cells[i]], func(v uint32) geom.Vec3f { return store(d.vertices[v]) })
		if *d.cells[cells[i]] = (faces{}); errors.Is(err, ErrFlat) {
			return nil, nil
		}
		return form, err
	}, func(i int, form *Form) error {
		if form != nil {
			use(cells[i], form)
			made++
		}
		return nil
	})
	if err == nil && made == 0 {
		return ErrFlat
	}
	return err
}

// divider sorts triangles into cells by their centres.
type divider struct {
	vertices []geom.Vec3
	weight   geom.Vec3
	// cutting is the triangle of whole that is being added.
	whole   faces
	cutting int
	cells   map[[3]int64]*faces
}

// longest returns a triangle's corners in cells, turned so that its longest edge comes first.
func (d *divider) longest(t [3]uint32) (turned [3]uint32, a, b, c geom.Vec3) {
	a, b, c = d.vertices[t[0]].Mul(d.weight), d.vertices[t[1]].Mul(d.weight), d.vertices[t[2]].Mul(d.weight)
	switch ab, bc, ca := b.Sub(a).LenSq(), c.Sub(b).LenSq(), a.Sub(c).LenSq(); {
	case max(ab, bc, ca) <= maxEdge*maxEdge, ab >= max(bc, ca):
		return t, a, b, c
	case bc >= ca:
		return [3]uint32{t[1], t[2], t[0]}, b, c, a
	}
	return [3]uint32{t[2], t[0], t[1]}, c, a, b
}

// cost estimates, in copies, what add will make.
func (d *divider) cost(triangles [][3]uint32) float64 {
	cost := float64(len(triangles))
	for _, t := range triangles {
		_, a, b, c := d.longest(t)
		if length := b.Sub(a).Len(); length > maxEdge {
			cost += float64(cutCost * (float64(2*b.Sub(a).Cross(c.Sub(a)).Len()) + float64(4*length)))
		}
	}
	return cost
}

// add halves every edge that is too long. Where an edge is cut depends on its ends alone, so the triangles on
// both sides of it get the same new vertices, and there is no T-junction to crack.
func (d *divider) add(t [3]uint32) {
	t, a, b, c := d.longest(t)
	if along := b.Sub(a); along.LenSq() > maxEdge*maxEdge {
		if along.Cross(c.Sub(a)).Len() < maxSliver*along.Len() {
			d.strip(t, along.Mul(d.weight))
			return
		}
		middle := d.halve(t[0], t[1])
		d.add([3]uint32{t[0], middle, t[2]})
		d.add([3]uint32{middle, t[1], t[2]})
		return
	}
	centre := a.Add(b).Add(c).Scale(1.0 / 3)
	cell := [3]int64{int64(math.Floor(centre.X)), int64(math.Floor(centre.Y)), int64(math.Floor(centre.Z))}
	list := d.cells[cell]
	if list == nil {
		list = &faces{frictions: d.whole.frictions}
		d.cells[cell] = list
	}
	list.triangles = append(list.triangles, t)
	if d.whole.materials != nil {
		list.materials = append(list.materials, d.whole.materials[d.cutting])
	}
}

// strip joins the cuts on a sliver's first edge, its longest, to those on the other two. Halving alone would
// triple the triangles each time the length doubled.
func (d *divider) strip(t [3]uint32, along geom.Vec3) {
	base := d.cuts(nil, t[0], t[1])
	top := d.cuts(append(d.cuts(nil, t[0], t[2]), t[2]), t[2], t[1])
	d.add([3]uint32{t[0], base[0], top[0]})
	for len(base) > 1 || len(top) > 1 {
		if len(top) == 1 || len(base) > 1 && d.vertices[top[1]].Sub(d.vertices[base[1]]).Dot(along) > 0 {
			d.add([3]uint32{base[0], base[1], top[0]})
			base = base[1:]
		} else {
			d.add([3]uint32{base[0], top[1], top[0]})
			top = top[1:]
		}
	}
	d.add([3]uint32{base[0], t[1], top[0]})
}

// cuts appends, in order, the vertices that halving puts between the ends of an edge.
func (d *divider) cuts(list []uint32, from, to uint32) []uint32 {
	if d.vertices[to].Mul(d.weight).Sub(d.vertices[from].Mul(d.weight)).LenSq() <= maxEdge*maxEdge {
		return list
	}
	middle := d.halve(from, to)
	return d.cuts(append(d.cuts(list, from, middle), middle), middle, to)
}

func (d *divider) halve(from, to uint32) uint32 {
	d.vertices = append(d.vertices, d.vertices[from].Add(d.vertices[to]).Scale(0.5))
	return uint32(len(d.vertices) - 1)
}
