package place

import (
	"cmp"
	"errors"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock/bake/internal/model"
)

// Volume is the box or the hull of a cell.
type Volume struct {
	Part
	// axes is the part's frame before that was rounded. In them, each instance of a cell has the same walls.
	axes model.Affine
}

// Volume returns that of a cell.
func (p *Placer) Volume(c Collider) (Volume, error) {
	c, local, placed, err := p.measure(c)
	if err != nil {
		return Volume{}, err
	}
	part, err := p.solid(c, local, p.span(placed))
	axes := model.Identity()
	if _, rigid := decompose(c.Transform, local); rigid {
		axes = c.Transform
	}
	axes.Origin = part.Position
	return Volume{part, axes}, err
}

// Wall is a collider that is part of a cell's walls. Material is for those of its triangles that have none.
type Wall struct {
	Collider
	Material uint16
}

// wallStep is what the vertices of walls are rounded to, so that the noise of a transform and its inverse comes to nothing.
const wallStep = 0x1p-24

// Walls returns the surfaces of some colliders as one mesh, in the frame of a cell.
func (p *Placer) Walls(cell *Volume, walls []Wall, frictions []shape.Friction) (Part, error) {
	var vertices []geom.Vec3
	all, toCell := faces{frictions: frictions}, inverse(cell.axes)
	for _, w := range walls {
		c, _, _, err := p.measure(w.Collider)
		if err == nil && c.Kind != model.KindMesh {
			c, err = surfaceOf(c, true)
		}
		if errors.Is(err, ErrFlat) {
			continue
		}
		if err != nil {
			return Part{}, err
		}
		if err := p.chargeCopies(float64(len(c.Source.Triangles))); err != nil {
			return Part{}, err
		}
		c.Transform.Origin = c.Transform.Origin.Sub(cell.Position)
		mesh, first := transformed(c.Source, toCell.Mul(c.Transform)), uint32(len(vertices))
		own := c.facesOf(mesh)
		for i, t := range own.triangles {
			material := w.Material
			if own.materials != nil {
				material = cmp.Or(own.materials[i], material)
			}
			all.triangles, all.materials = append(all.triangles, [3]uint32{first + t[0], first + t[1], first + t[2]}), append(all.materials, material)
		}
		vertices = append(vertices, mesh.Vertices...)
	}
	if slices.ContainsFunc(vertices, func(v geom.Vec3) bool { return !v.Within(shape.MaxSize) }) {
		return Part{}, errors.New("its walls are too far from it")
	}
	form, err := p.mesh(&all, func(i uint32) geom.Vec3f {
		return geom.V(snap(vertices[i].X, wallStep), snap(vertices[i].Y, wallStep), snap(vertices[i].Z, wallStep)).Narrow()
	})
	return Part{form, cell.Frame}, err
}

// inverse undoes all of a transform but its origin. The transform must not flatten.
func inverse(t model.Affine) model.Affine {
	k := 1 / t.Determinant()
	x, y, z := t.Y.Cross(t.Z).Scale(k), t.Z.Cross(t.X).Scale(k), t.X.Cross(t.Y).Scale(k)
	return model.Affine{X: geom.V(x.X, y.X, z.X), Y: geom.V(x.Y, y.Y, z.Y), Z: geom.V(x.Z, y.Z, z.Z)}
}
