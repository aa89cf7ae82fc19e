package build

import (
	"math"

	"github.com/terrane/terrane/geom"
)

// facet is a triangle that is being added to the field. It may be rounded, as a sphere or a capsule is.
type facet struct {
	dome
	corners  *[3]geom.Vec3
	rounding float64
	// bounds holds the centres of the balls that touch it.
	bounds geom.Box
	surface
}

func (t *facet) set(corners *[3]geom.Vec3, rounding, reach float64) {
	a, b, c := corners[0], corners[1], corners[2]
	t.corners, t.rounding = corners, rounding
	t.bounds = geom.Box{Min: a.Min(b).Min(c), Max: a.Max(b).Max(c)}.Grow(reach + rounding)
}

// raise makes the dome the facet's own, and lower that of its mirror image.
func (t *facet) raise(d *dome, reach float64) {
	d.set(t.corners[0], t.corners[1], t.corners[2], reach+t.rounding)
}

func (t *facet) lower(d *dome, reach float64) {
	mirror := geom.V(1, -1, 1)
	d.set(t.corners[0].Mul(mirror), t.corners[1].Mul(mirror), t.corners[2].Mul(mirror), reach+t.rounding)
}

// eachRow yields the cells of each row that may be within a dome.
func (f *field) eachRow(d *dome, bounds *geom.Box, cells cellRect, yield func(x0, x1, z int)) {
	for z := cells.z0; z < cells.z1; z++ {
		low, high := d.row(f.centre(z), bounds.Min.X, bounds.Max.X)
		yield(f.firstCell(low), f.firstCell(high), z)
	}
}

// topOf says how the capsule rests on a facet, as the controller would judge it.
func (f *field) topOf(t *facet, r *rest, into *top) {
	perRadius := 1 / t.radius
	up, leanX, leanZ := float64((r.centre-r.contact)*perRadius), float64(r.x*perRadius), float64(r.z*perRadius)
	into.high, into.contact, into.surface = r.centre-f.reach, r.contact+float64(t.rounding*up), t.surface
	into.leanX, into.leanZ = float32(leanX), float32(leanZ)
	switch minUp := f.Build.MinUp; {
	case up >= minUp && (r.onFace || t.rounding > 0):
		into.support = onFace
	case up >= minUp:
		into.support = onCrest
	case t.normal.Y >= minUp && t.normal.Dot(geom.V(leanX, up, leanZ)) > 0:
		into.support = onEdge
	default:
		into.support = onSteep
	}
}

// beneath returns the height of the capsule when the centre of its upper ball is at a height.
func (f *field) beneath(centre float64) float64 { return centre - f.axis - f.reach }

// addSheet adds the spans of a triangle, or of a rounded segment, within some blocks.
func (f *field) addSheet(corners *[3]geom.Vec3, rounding float64, of surface, within *blockSet) {
	var t facet
	t.set(corners, rounding, f.reach)
	cells := f.cellsIn(t.bounds)
	if !within.meets(cells) {
		return
	}
	t.surface = of
	t.raise(&t.dome, f.reach)
	var under dome
	var r rest
	var over top
	lowest, highest := f.beneath(t.bounds.Min.Y), t.bounds.Max.Y-f.reach
	// Under a gentle triangle the capsule stops as far from the contact as over it, and lower by the tilt of that contact.
	gentle, tilt := t.normal.Y > gentleUp, float64(2*f.reach*(1/max(t.normal.Y, gentleUp)-t.normal.Y))
	f.eachRow(&t.dome, &t.bounds, cells, func(x0, x1, z int) {
		pz := f.centre(z)
		for x := x0; x < x1; x++ {
			if !within.has(x, z) {
				continue
			}
			// Most triangles add nothing to a span that is there, or only raise it.
			col, px, filled := column(x, z), f.centre(x), -math.MaxFloat64
			if s := f.spanAt(col, lowest); s != nil {
				if filled = s.high; filled > highest+tie || t.hasFace && s.support == onFace && filled+f.reach > t.plane(px, pz)-tie {
					continue
				}
			}
			if !t.drop(px, pz, filled+f.reach-tie, &r) {
				continue
			}
			f.topOf(&t, &r, &over)
			low := f.beneath(r.centre)
			if low > filled && gentle {
				low = f.beneath(float64(2*r.contact) - r.centre - tilt)
			} else if low > filled {
				low = f.bottom(&t, &under, px, pz, low)
			}
			f.add(col, low, &over)
		}
	})
}

// gentleUp is the Y of the normal above which a triangle is gentle.
const gentleUp = 0.95

// bottom returns the height at which the capsule over a place stops when it rises to a facet, or else some height that is known to
// be in it. It sets under, the facet's mirror image, when that is first needed.
func (f *field) bottom(t *facet, under *dome, x, z, known float64) float64 {
	if under.radius == 0 {
		t.lower(under, f.reach)
	}
	var r rest
	if under.drop(x, z, f.beneath(-known), &r) {
		return f.beneath(-r.centre)
	}
	return known
}
