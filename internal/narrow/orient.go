package narrow

import "github.com/terrane/terrane/geom"

// turnTriangles turns each triangle toward the body.
//
// The body's centre says which side that is, except on a sheet that curves. There the centre of a long or a thin body
// may be under the plane of a triangle that its end lies on. So a triangle that is in doubt takes the side of a
// neighbour that is not.
func (f *Finder) turnTriangles(body *Collider) {
	// alike is the cosine with the first triangle above which no two can face opposite sides of a gentle edge.
	const alike = 0.3
	var first *geom.Vec3
	mixed := false
	for i := range f.Features {
		if c := &f.Features[i]; c.convex.kind == triangle {
			plane := &c.planes[0]
			if height(plane, body.centre) < 0 {
				c.turnOver()
			}
			if first == nil {
				first = &plane.Normal
			} else if first.Dot(plane.Normal) < alike {
				mixed = true
			}
		}
	}
	if mixed && !body.sphere {
		f.turnDoubtful(body)
	}
}

// turnDoubtful spreads the sides of the triangles that are sure across gentle edges. A triangle is sure if the body's
// centre is over it, or if the body is all on one side of its plane.
func (f *Finder) turnDoubtful(body *Collider) {
	f.sure, f.doubtful = f.sure[:0], f.doubtful[:0]
	for i := range f.Features {
		switch c := &f.Features[i]; {
		case c.convex.kind != triangle:
		case body.separationFrom(&c.planes[0]) > -seamWidth || c.overFace(0, body.centre, 0):
			f.sure = append(f.sure, i)
		default:
			f.doubtful = append(f.doubtful, i)
		}
	}
	for n := 0; n < len(f.sure) && len(f.doubtful) > 0; n++ {
		from, left := &f.Features[f.sure[n]], f.doubtful[:0]
		for _, i := range f.doubtful {
			if f.Features[i].takeSide(&from.Collider) {
				f.sure = append(f.sure, i)
			} else {
				left = append(left, i)
			}
		}
		f.doubtful = left
	}
}

// takeSide turns a triangle to the same side of their sheet as another, and reports whether they meet at a gentle edge.
func (c *Collider) takeSide(other *Collider) bool {
	cosine := c.planes[0].Normal.Dot(other.planes[0].Normal)
	if cosine*cosine < gentle*gentle {
		return false
	}
	for k, from := range c.convex.v {
		if to := c.convex.v[next(k)]; other.hasCorner(from) && other.hasCorner(to) {
			// They lie on either side of the edge, unless they are the two faces of a thin wedge.
			across := to.Sub(from).Cross(other.planes[0].Normal)
			if across.Dot(c.centre.Sub(from))*across.Dot(other.centre.Sub(from)) >= 0 {
				return false
			}
			if cosine < 0 {
				c.turnOver()
			}
			return true
		}
	}
	return false
}
