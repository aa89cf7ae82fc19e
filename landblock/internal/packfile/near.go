package packfile

import (
	"cmp"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
)

// Placed is a static, a building, or the volume of a cell.
type Placed struct {
	Key             landblock.Key
	Shape           Ref
	Position, Scale geom.Vec3f
	Rotation        [4]float32
	landblock.Surface
}

// Quat returns the rotation.
func (p *Placed) Quat() geom.Quat {
	return geom.Quat{X: float64(p.Rotation[0]), Y: float64(p.Rotation[1]), Z: float64(p.Rotation[2]), W: float64(p.Rotation[3])}
}

// Near is the part of a landblock that only the near ring reads.
type Near struct {
	Statics, Buildings, Cells []Placed
	// Fittings has one for each cell, or none if all would be zero.
	Fittings      []Fitting
	Portals       []landblock.Portal
	Destructibles []landblock.Destructible
	Layers        []landblock.DataLayer
}

// Fitting is what a cell has besides its volume. Either may be zero.
type Fitting struct {
	Building landblock.Key
	Walls    Ref
}

// Leaves counts the keyed things in n.
func (n *Near) Leaves() int { return len(n.Statics) + len(n.Buildings) + len(n.Cells) + len(n.Layers) }

// AddCell appends a cell.
func (n *Near) AddCell(volume Placed, f Fitting) {
	if f != (Fitting{}) || n.Fittings != nil {
		n.Fittings = append(append(n.Fittings, make([]Fitting, len(n.Cells)-len(n.Fittings))...), f)
	}
	n.Cells = append(n.Cells, volume)
}

// MaxLayers is the most data layers that one landblock of a pack may have.
const MaxLayers = 1024

// placedSize is the least that a Placed takes.
const placedSize = 46

// buildingsFollow comes before the buildings and the fittings, where the length of a layer's name would be.
const buildingsFollow = 0

func byOffset(a, b Ref) int {
	return cmp.Or(cmp.Compare(a.Offset, b.Offset), cmp.Compare(a.Size, b.Size), cmp.Compare(a.Sum, b.Sum))
}

// Shapes returns the distinct shapes that n uses, in the order of the file.
func (n *Near) Shapes() []Ref {
	refs := make([]Ref, 0, len(n.Statics)+len(n.Buildings)+len(n.Cells)+len(n.Fittings))
	for _, list := range [...][]Placed{n.Statics, n.Buildings, n.Cells} {
		for i := range list {
			refs = append(refs, list[i].Shape)
		}
	}
	for _, f := range n.Fittings {
		if f.Walls.Size > 0 {
			refs = append(refs, f.Walls)
		}
	}
	slices.SortFunc(refs, byOffset)
	return slices.Compact(refs)
}

// Encode returns the bytes of n.
func (n *Near) Encode() []byte {
	var e encoder
	var end int64
	shapes := n.Shapes()
	e.count(len(shapes))
	for _, ref := range shapes {
		e.ref(ref, &end)
	}
	e.placed(n.Statics, shapes)
	e.placed(n.Cells, shapes)
	e.count(len(n.Portals))
	for _, p := range n.Portals {
		e.uvarint(uint64(p.A))
		e.uvarint(uint64(p.B))
		e.box(p.Bounds)
	}
	hasBuildings := len(n.Buildings)+len(n.Fittings) > 0
	if len(n.Destructibles)+len(n.Layers) > 0 || hasBuildings {
		e.count(len(n.Destructibles))
	}
	for _, d := range n.Destructibles {
		e.uvarint(uint64(d.Key))
		e.text(d.Material)
		e.f32(d.Voxel)
	}
	if hasBuildings {
		e.u8(buildingsFollow)
		e.placed(n.Buildings, shapes)
		e.fittings(n.Fittings, shapes)
	}
	for _, l := range n.Layers {
		e.text(l.Name)
		e.text(l.Encoded)
	}
	return e
}

func (e *encoder) placed(list []Placed, shapes []Ref) {
	e.count(len(list))
	for i := range list {
		p := &list[i]
		shape, _ := slices.BinarySearchFunc(shapes, p.Shape, byOffset)
		e.uvarint(uint64(p.Key))
		e.count(shape)
		e.vecf(p.Position)
		for _, x := range p.Rotation {
			e.f32(x)
		}
		e.vecf(p.Scale)
		e.surface(p.Surface)
	}
}

// fittings counts the shapes from 1, and writes 0 for no walls.
func (e *encoder) fittings(list []Fitting, shapes []Ref) {
	e.count(len(list))
	for _, f := range list {
		walls, found := slices.BinarySearchFunc(shapes, f.Walls, byOffset)
		if !found {
			walls = -1
		}
		e.uvarint(uint64(f.Building))
		e.count(walls + 1)
	}
}

// DecodeNear undoes [Near.Encode].
func DecodeNear(data []byte) (Near, error) {
	d := decoder{data: data}
	var end int64
	shapes := make([]Ref, d.count(10))
	for i := range shapes {
		shapes[i] = d.ref(&end)
	}
	n := Near{Statics: d.placed(shapes), Cells: d.placed(shapes)}
	for range d.count(50) {
		n.Portals = append(n.Portals, landblock.Portal{A: landblock.Key(d.uvarint()), B: landblock.Key(d.uvarint()), Bounds: d.box()})
	}
	if len(d.data) > 0 {
		n.Destructibles = make([]landblock.Destructible, d.count(6))
	}
	for i := range n.Destructibles {
		n.Destructibles[i] = landblock.Destructible{Key: landblock.Key(d.uvarint()), Material: d.text(), Voxel: d.f32()}
	}
	if len(d.data) > 0 && d.data[0] == buildingsFollow {
		d.u8()
		n.Buildings, n.Fittings = d.placed(shapes), d.fittings(len(n.Cells), shapes)
	}
	for len(d.data) > 0 && len(n.Layers) < MaxLayers {
		n.Layers = append(n.Layers, landblock.DataLayer{Name: d.text(), Encoded: d.text()})
	}
	return n, d.finish()
}

func (d *decoder) placed(shapes []Ref) []Placed {
	list := make([]Placed, d.count(placedSize))
	for i := range list {
		key, shape := d.uvarint(), d.uvarint()
		if shape >= uint64(len(shapes)) {
			d.fail("it uses a shape that it does not list")
			return nil
		}
		list[i] = Placed{
			Key: landblock.Key(key), Shape: shapes[shape], Position: d.vecf(),
			Rotation: [4]float32{d.f32(), d.f32(), d.f32(), d.f32()}, Scale: d.vecf(), Surface: d.surface(),
		}
	}
	return list
}

func (d *decoder) fittings(cells int, shapes []Ref) []Fitting {
	list := make([]Fitting, d.count(2))
	if len(list) != 0 && len(list) != cells {
		d.fail("it has walls for cells that it does not list")
		return nil
	}
	for i := range list {
		list[i].Building = landblock.Key(d.uvarint())
		if walls := d.upTo(uint64(len(shapes))); walls > 0 {
			list[i].Walls = shapes[walls-1]
		}
	}
	return list
}
