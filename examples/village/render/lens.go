package render

import (
	"math"

	"github.com/terrane/terrane/geom"
)

// near is the least distance that is seen in perspective, in metres.
const near = 0.2

// lens draws meshes on a canvas: in perspective for the eye, or without it for the sun.
type lens struct {
	canvas
	perspective bool
	// scale is pixels for each metre; in perspective, at a distance of one.
	scale float64
	eye   geom.Vec3
	// axes are its right, its up and the way that it looks.
	axes geom.Mat3

	seen      []geom.Vec3
	projected []point
}

func (l *lens) aim(eye, forward geom.Vec3) {
	right := forward.Cross(geom.V(0, 1, 0)).Unit()
	l.eye, l.axes = eye, geom.Mat3{X: right, Y: right.Cross(forward), Z: forward}
	clear(l.depths)
}

// sees reports whether a sphere, in the lens's axes, may be in the picture.
func (l *lens) sees(centre geom.Vec3, radius float64) bool {
	across, up := float64(l.width)/2/l.scale, float64(l.height)/2/l.scale
	if !l.perspective {
		return math.Abs(centre.X) < across+radius && math.Abs(centre.Y) < up+radius && math.Abs(centre.Z) < sunReach+radius
	}
	return math.Abs(centre.X)-across*centre.Z < radius*math.Sqrt(1+across*across) && math.Abs(centre.Y)-up*centre.Z < radius*math.Sqrt(1+up*up)
}

func (l *lens) project(v geom.Vec3) point {
	scale, depth := l.scale, 0.5-v.Z/(2*sunReach)
	if l.perspective {
		scale, depth = l.scale/v.Z, 0.5*near/v.Z
	}
	return point{float64(l.width)/2 + scale*v.X, float64(l.height)/2 - scale*v.Y, depth}
}

func (l *lens) draw(m *Mesh) {
	offset := m.Origin.Sub(l.eye)
	if !l.sees(l.axes.ApplyTransposed(m.bounds.Centre().Add(offset)), m.bounds.Half().Len()) {
		return
	}
	for i := range m.pieces {
		p := &m.pieces[i]
		centre := p.centre.Add(offset)
		if centre.LenSq() > p.reach*p.reach || p.ground && !l.perspective || !l.sees(l.axes.ApplyTransposed(centre), p.radius) {
			continue
		}
		l.seen, l.projected = l.seen[:0], l.projected[:0]
		for _, v := range m.vertices[p.vertices[0]:p.vertices[1]] {
			seen := l.axes.ApplyTransposed(v.Wide().Add(offset))
			l.seen, l.projected = append(l.seen, seen), append(l.projected, l.project(seen))
		}
		for _, f := range m.faces[p.faces[0]:p.faces[1]] {
			if a, b, c := f.corners[0], f.corners[1], f.corners[2]; l.perspective && (l.seen[a].Z < near || l.seen[b].Z < near || l.seen[c].Z < near) {
				l.clip(f)
			} else {
				l.fill(l.projected[a], l.projected[b], l.projected[c], f.sides)
			}
		}
	}
}

// clip draws the part of a face that is not too near.
func (l *lens) clip(f face) {
	kept := make([]point, 0, 4)
	for i, corner := range f.corners {
		a, b := l.seen[corner], l.seen[f.corners[(i+1)%3]]
		if a.Z >= near {
			kept = append(kept, l.project(a))
		}
		if (a.Z >= near) != (b.Z >= near) {
			kept = append(kept, l.project(a.AddScaled(b.Sub(a), (near-a.Z)/(b.Z-a.Z))))
		}
	}
	for i := 2; i < len(kept); i++ {
		l.fill(kept[0], kept[i-1], kept[i], f.sides)
	}
}
