package place

import (
	"fmt"
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/bake/internal/model"
)

var errWide = fmt.Errorf("it is over %d landblocks wide", MaxSpan)

// solid returns the part for a hull or a primitive.
func (p *Placer) solid(c Collider, local extent, span float64) (Part, error) {
	if span > MaxSpan {
		return Part{}, errWide
	}
	t := c.Transform
	if (c.Kind == model.KindCapsule || c.Kind == model.KindCylinder) && p.Grid.Up == landblock.ZUp {
		// A shape runs along the world's up axis, and a model's along Y.
		t.X, t.Y, t.Z = t.Z, t.X, t.Y
		local.Box = geom.BoxAround(geom.Vec3{}, geom.V(local.Max.Z, local.Max.X, local.Max.Y))
	}
	frame, rigid := decompose(t, local)
	if !rigid {
		return p.shearedSolid(c)
	}
	key := formKey{kind: c.Kind, source: c.Source, half: c.HalfExtents, radius: c.Radius, halfHeight: c.HalfHeight}
	forms, err := p.forms.get(key, func() ([]*Form, error) {
		form, err := p.solidForm(c, local)
		return []*Form{form}, err
	})
	return Part{forms[0], frame}, err
}

func (p *Placer) solidForm(c Collider, local extent) (*Form, error) {
	s := shape.Def{Radius: c.Radius, Half: geom.V(0, c.HalfHeight, 0)}
	switch c.Kind {
	case model.KindBox:
		s.Kind, s.Half = shape.KindBox, c.HalfExtents
	case model.KindSphere:
		s.Kind = shape.KindSphere
	case model.KindCapsule:
		s.Kind = shape.KindCapsule
	case model.KindCylinder:
		s.Kind, s.Half.X = shape.KindCylinder, c.Radius
	case model.KindHull, model.KindMesh:
		return p.hull(c.Source.Vertices, local.pivot)
	}
	built := s.Build()
	if built.Err() != nil {
		return nil, ErrFlat
	}
	box := cuboid(local.Max)
	for _, v := range box.Vertices {
		s.Vertices = append(s.Vertices, v.Narrow())
	}
	s.Triangles = box.Triangles
	form, err := p.form(s)
	if c.Kind != model.KindBox {
		form.round = built
	}
	return form, err
}

func (p *Placer) shearedSolid(c Collider) (Part, error) {
	points := transformed(outline(c), c.Transform).Vertices
	if err := p.chargeCopies(float64(len(points))); err != nil {
		return Part{}, err
	}
	pivot := extentOf(points).pivot
	form, err := p.hull(points, pivot)
	if err == nil && c.Source == nil && c.Kind != model.KindBox {
		p.Rounded.Add(1)
	} else if err == nil {
		p.Sheared.Add(1)
	}
	return Part{form, upright(pivot)}, err
}

// hull stores only the points that are corners, once it has seen that a reader can build the hull from them.
func (p *Placer) hull(points []geom.Vec3, pivot geom.Vec3) (*Form, error) {
	corners, _ := hullOf(points, pivot).Triangles()
	built := shape.Hull(corners)
	if built.Err() != nil {
		return nil, ErrFlat
	}
	form, err := p.form(shape.Def{Kind: shape.KindHull, Vertices: corners})
	form.vertices, form.triangles = built.Triangles()
	return form, err
}

func hullOf(points []geom.Vec3, pivot geom.Vec3) *shape.Shape {
	local := make([]geom.Vec3f, len(points))
	for i, v := range points {
		local[i] = v.Sub(pivot).Narrow()
	}
	return shape.Hull(local)
}

// surfaceOf returns the surface of a solid that is too flat or too wide to be kept as one.
func surfaceOf(c Collider, wide bool) (Collider, error) {
	surface := outline(c)
	if wide && c.Kind != model.KindBox {
		pivot := extentOf(surface.Vertices).pivot
		if hull := hullOf(surface.Vertices, pivot); hull.Err() == nil {
			vertices, triangles := hull.Triangles()
			surface = &model.Mesh{Triangles: triangles}
			for _, v := range vertices {
				surface.Vertices = append(surface.Vertices, v.Wide().Add(pivot))
			}
		}
	}
	if len(surface.Triangles) == 0 {
		return c, ErrFlat
	}
	c.Kind, c.Source, c.Repeated = model.KindMesh, surface, c.Repeated && surface == c.Source
	return c, nil
}

// MakeHull replaces a primitive by the hull of its outline.
func (c *Collider) MakeHull() { c.Source, c.Kind = outline(*c), model.KindHull }

// outline returns a mesh whose hull is the solid, or for a round one lies within 1% of the radius inside it.
func outline(c Collider) *model.Mesh {
	switch {
	case c.Source != nil:
		return c.Source
	case c.Kind == model.KindBox:
		return cuboid(c.HalfExtents)
	}
	const steps = 8 // in a quarter turn
	m := new(model.Mesh)
	rings := steps + 1
	if c.Kind == model.KindCylinder {
		rings = 1
	}
	for ring := range rings {
		latitude := float64(float64(ring) * (math.Pi / 2 / steps))
		out, up := float64(c.Radius*geom.Cos(latitude)), float64(c.Radius*geom.Sin(latitude))+c.HalfHeight
		for i := range 4 * steps {
			longitude := float64(float64(i) * (math.Pi / 2 / steps))
			x, z := float64(out*geom.Cos(longitude)), float64(out*geom.Sin(longitude))
			m.Vertices = append(m.Vertices, geom.V(x, up, z), geom.V(x, -up, z))
		}
	}
	return m
}

func cuboid(half geom.Vec3) *model.Mesh {
	m := &model.Mesh{Triangles: [][3]uint32{
		{0, 4, 6}, {0, 6, 2}, {1, 3, 7}, {1, 7, 5}, {0, 1, 5}, {0, 5, 4}, {2, 6, 7}, {2, 7, 3}, {0, 2, 3}, {0, 3, 1}, {4, 5, 7}, {4, 7, 6},
	}}
	for i := range 8 {
		m.Vertices = append(m.Vertices, half.Mul(geom.V(float64(i&1*2-1), float64(i&2-1), float64(i&4/2-1))))
	}
	return m
}
