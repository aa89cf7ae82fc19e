package place

import (
	"math"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/internal/packfile"
)

// Portion is the part of a shape that lies in one landblock's column.
type Portion struct {
	ID     landblock.ID
	Bounds geom.Box // in the world
}

// Home returns the landblock under the middle of a part.
func (p *Part) Home(grid landblock.Grid) landblock.ID { return grid.At(p.Bounds().Centre()) }

// Bounds returns a box in the world that holds the part.
func (p *Part) Bounds() geom.Box { return Bounds(p.affine(), p.Form.bounds) }

// EachTriangle yields those of the part's outline, in the world.
func (p *Part) EachTriangle(yield func(a, b, c geom.Vec3)) {
	t, vertices := p.affine(), p.Form.vertices
	for _, i := range p.Form.triangles {
		yield(t.Point(vertices[i[0]].Wide()), t.Point(vertices[i[1]].Wide()), t.Point(vertices[i[2]].Wide()))
	}
}

// InLandblock returns the part's placement relative to a landblock, rounded as a pack stores it, and its portion of
// each column that it then lies in. The placement's Shape is not set.
func (p *Part) InLandblock(grid landblock.Grid, home landblock.ID) (packfile.Placed, []Portion) {
	origin := grid.Origin(home)
	placed := packfile.Placed{Position: p.Position.Sub(origin).Narrow(), Rotation: p.Rotation, Scale: p.Scale}
	frame := p.Frame
	frame.Position = origin.Add(placed.Position.Wide())
	t := frame.affine()

	bounds := geom.EmptyBox()
	if round := p.Form.round; round != nil {
		// Bounds need only where the axes are taken, so those may hold the scale.
		axes := shape.Frame{Rot: geom.Mat3{X: t.X, Y: t.Y, Z: t.Z}, Scale: geom.V(1, 1, 1), Pos: frame.Position}
		if grid.Up == landblock.ZUp {
			axes.Rot.Y, axes.Rot.Z = t.Z, t.Y
		}
		bounds = round.BoundsIn(&axes)
	} else {
		for _, v := range p.Form.vertices {
			bounds = bounds.Include(t.Point(v.Wide()))
		}
	}
	if id := grid.At(bounds.Min); id == grid.At(bounds.Max) {
		return placed, []Portion{{id, bounds}}
	}
	f := footprint{grid: grid, limit: bounds, index: map[landblock.ID]int{}}
	corner := func(i uint32) geom.Vec3 { return t.Point(p.Form.vertices[i].Wide()) }
	for _, triangle := range p.Form.triangles {
		f.add([]geom.Vec3{corner(triangle[0]), corner(triangle[1]), corner(triangle[2])})
	}
	return placed, slices.DeleteFunc(f.portions, func(t Portion) bool { return t.Bounds.Empty() })
}

// Under returns the columns that a box lies in.
func Under(grid landblock.Grid, b geom.Box) []Portion {
	var portions []Portion
	first, last := grid.At(b.Min), grid.At(b.Max)
	for j := first.J; j <= last.J; j++ {
		for i := first.I; i <= last.I; i++ {
			low := grid.Origin(landblock.ID{I: i, J: j}).Add(grid.Point(0, 0, -math.MaxFloat32))
			high := grid.Origin(landblock.ID{I: i + 1, J: j + 1}).Add(grid.Point(0, 0, math.MaxFloat32))
			portions = append(portions, Portion{landblock.ID{I: i, J: j}, geom.Box{Min: b.Min.Max(low), Max: b.Max.Min(high)}})
		}
	}
	return portions
}

// footprint gathers the columns that triangles cross. A solid lies in the same columns as its surface.
type footprint struct {
	grid     landblock.Grid
	limit    geom.Box
	portions []Portion
	index    map[landblock.ID]int
}

func (f *footprint) add(triangle []geom.Vec3) {
	first, last := f.columns(triangle)
	if first == last {
		f.include(first, triangle)
		return
	}
	var buffers [4][8]geom.Vec3
	side, alongI, alongJ := f.grid.Side(), f.grid.Point(1, 0, 0), f.grid.Point(0, 1, 0)
	for j := first.J; j <= last.J; j++ {
		strip := clip(buffers[0][:0], triangle, alongJ, float64(float64(j)*side))
		strip = clip(buffers[1][:0], strip, alongJ.Neg(), float64(float64(-j-1)*side))
		if len(strip) == 0 {
			continue
		}
		left, right := f.columns(strip)
		for i := left.I; i <= right.I; i++ {
			patch := clip(buffers[2][:0], strip, alongI, float64(float64(i)*side))
			f.include(landblock.ID{I: i, J: j}, clip(buffers[3][:0], patch, alongI.Neg(), float64(float64(-i-1)*side)))
		}
	}
}

func (f *footprint) columns(polygon []geom.Vec3) (first, last landblock.ID) {
	b := around(polygon)
	return f.grid.At(b.Min), f.grid.At(b.Max)
}

func (f *footprint) include(id landblock.ID, polygon []geom.Vec3) {
	i, ok := f.index[id]
	if !ok {
		i = len(f.portions)
		f.portions, f.index[id] = append(f.portions, Portion{id, geom.EmptyBox()}), i
	}
	b := f.portions[i].Bounds.Union(around(polygon)) // a round shape is smaller than its outline
	f.portions[i].Bounds = geom.Box{Min: b.Min.Max(f.limit.Min), Max: b.Max.Min(f.limit.Max)}
}

func around(polygon []geom.Vec3) geom.Box {
	b := geom.EmptyBox()
	for _, v := range polygon {
		b = b.Include(v)
	}
	return b
}

// clip appends the part of a convex polygon whose measure along an axis is at least from.
func clip(out, polygon []geom.Vec3, axis geom.Vec3, from float64) []geom.Vec3 {
	for i, a := range polygon {
		b := polygon[(i+1)%len(polygon)]
		da, db := a.Dot(axis)-from, b.Dot(axis)-from
		if da >= 0 {
			out = append(out, a)
		}
		if da < 0 && db > 0 || da > 0 && db < 0 {
			out = append(out, a.AddScaled(b.Sub(a), da/(da-db)))
		}
	}
	return out
}
