package place

import (
	"errors"
	"fmt"

	"github.com/zeebo/xxh3"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/closed"
	"github.com/terrane/terrane/landblock/bake/internal/model"
	"github.com/terrane/terrane/landblock/internal/packfile"
)

// Form is a shape, ready to be written.
type Form struct {
	Kind shape.Kind
	Blob packfile.Blob
	// Hash is the same for equal shapes, whichever files they came from.
	Hash xxh3.Uint128
	// The outline is the surface, or for a round shape that of the box around it.
	vertices  []geom.Vec3f
	triangles [][3]uint32
	bounds    geom.Box
	// round is the shape, if it is a sphere, a capsule or a cylinder.
	round        *shape.Shape
	hasMaterials bool
}

func (p *Placer) form(s shape.Def) (*Form, error) {
	data := packfile.EncodeShape(&s)
	blob, err := p.Compressor.Blob(data)
	f := &Form{Kind: s.Kind, Blob: blob, Hash: xxh3.Hash128(data), vertices: s.Vertices, triangles: s.Triangles, bounds: geom.EmptyBox()}
	f.hasMaterials = s.Materials != ""
	for _, v := range s.Vertices {
		f.bounds = f.bounds.Include(v.Wide())
	}
	return f, err
}

// Triangles returns how many its outline has.
func (f *Form) Triangles() int { return len(f.triangles) }

// Solid returns an error unless the form is a box, a hull or a closed mesh.
func (f *Form) Solid() error {
	if f.round != nil {
		return errors.New("it is a sphere or a capsule")
	}
	if f.Kind == shape.KindMesh {
		return closed.Check(f.vertices, f.triangles)
	}
	return nil
}

// Filled returns a form that has an inside, for one that [Form.Solid] accepts. A mesh with materials cannot, and is returned as it is.
func (p *Placer) Filled(f *Form) (*Form, error) {
	if f.Kind != shape.KindMesh || f.hasMaterials {
		return f, nil
	}
	return p.form(shape.Mesh(f.vertices, f.triangles).Solid().Def())
}

// whole returns the one form of a collider's mesh. Its triangles keep their numbers.
func (p *Placer) whole(c Collider, m *model.Mesh, pivot geom.Vec3) ([]*Form, error) {
	form, err := p.mesh(new(c.facesOf(m)), func(i uint32) geom.Vec3f { return m.Vertices[i].Sub(pivot).Narrow() })
	if err != nil {
		return nil, err
	}
	return []*Form{form}, nil
}

// mesh makes a form of triangles, welding the vertices that round to the same point.
func (p *Placer) mesh(of *faces, vertex func(uint32) geom.Vec3f) (*Form, error) {
	triangles := of.triangles
	if len(triangles) > shape.MaxTriangles {
		return nil, fmt.Errorf("%d triangles in one landblock is over the limit of %d: use smaller landblocks", len(triangles), shape.MaxTriangles)
	}
	s := shape.Def{Kind: shape.KindMesh, Triangles: make([][3]uint32, len(triangles)), Materials: of.packMaterials()}
	welded, flat := make(map[geom.Vec3f]uint32, len(triangles)/2), true
	for i, t := range triangles {
		corners := [3]geom.Vec3f{vertex(t[0]), vertex(t[1]), vertex(t[2])}
		for corner, v := range corners {
			index, ok := welded[v]
			if !ok {
				index = uint32(len(s.Vertices))
				s.Vertices, welded[v] = append(s.Vertices, v), index
			}
			s.Triangles[i][corner] = index
		}
		flat = flat && !hasArea(corners[0].Wide(), corners[1].Wide(), corners[2].Wide())
	}
	if flat {
		return nil, ErrFlat
	}
	return p.form(s)
}

func hasArea(a, b, c geom.Vec3) bool { return b.Sub(a).Cross(c.Sub(a)) != geom.Vec3{} }
