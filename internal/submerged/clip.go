package submerged

// wall keeps the points p with normal·p ≤ offset.
type wall struct {
	normal vec
	offset float64
}

// clipper sums the faces of a solid, clipped to some upright walls and to beneath y = 0.
type clipper struct {
	walls [4]wall
	count int
	sum   Part
}

func (c *clipper) addWall(normal vec, offset float64, cuts bool) {
	if cuts {
		c.walls[c.count] = wall{normal, offset}
		c.count++
	}
}

// addFace adds a convex face, whose corners go anticlockwise as seen from outside.
func (c *clipper) addFace(face []vec) {
	dry := 0
	for i := range face {
		if face[i].Y > 0 {
			dry++
		}
	}
	switch {
	case dry == len(face):
	case dry == 0 && c.count == 0:
		c.addPolygon(face)
	default:
		var room [2][9]vec // for four corners, and one more from each cut
		face = clip(room[0][:0], face, wall{normal: vec{Y: 1}})
		for i, w := range c.walls[:c.count] {
			face = clip(room[(i+1)%2][:0], face, w)
		}
		c.addPolygon(face)
	}
}

// clip appends what a wall keeps of a polygon.
func clip(kept, polygon []vec, w wall) []vec {
	for i, a := range polygon {
		b := polygon[(i+1)%len(polygon)]
		from, to := w.normal.Dot(a)-w.offset, w.normal.Dot(b)-w.offset
		if from <= 0 {
			kept = append(kept, a)
		}
		if (from <= 0) != (to <= 0) {
			kept = append(kept, a.AddScaled(b.Sub(a), from/(from-to)))
		}
	}
	return kept
}

// addPolygon adds the flux through each triangle, which is its area as seen from above times the mean of the field. The
// mean over a triangle of the product of two linear functions is (Σf·g + Σf·Σg)/12, where the sums are over its corners.
// The waterplane closes the surface, so its area and moments are minus those of all the rest.
func (c *clipper) addPolygon(polygon []vec) {
	for i := 2; i < len(polygon); i++ {
		p, q, r := polygon[0], polygon[i-1], polygon[i]
		area := float64((float64((q.Z-p.Z)*(r.X-p.X)) - float64((q.X-p.X)*(r.Z-p.Z))) / 2)
		sum, weight := p.Add(q).Add(r), float64(area/12)
		withY := sum.Scale(sum.Y).AddScaled(p, p.Y).AddScaled(q, q.Y).AddScaled(r, r.Y).Scale(weight)
		withX := sum.Scale(sum.X).AddScaled(p, p.X).AddScaled(q, q.X).AddScaled(r, r.X).Scale(weight)
		z := vec{X: p.Z, Y: q.Z, Z: r.Z}
		s := &c.sum
		s.Volume += float64(area * sum.Y / 3)
		s.Moment = s.Moment.Add(vec{X: withY.X, Y: float64(withY.Y / 2), Z: withY.Z})
		s.Area, s.XX, s.XZ, s.ZZ = s.Area-area, s.XX-withX.X, s.XZ-withX.Z, s.ZZ-float64(weight*(z.LenSq()+float64(sum.Z*sum.Z)))
	}
}
