package place

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock/bake/internal/model"
)

// Frame is a placement that a static can have. Its rotation and scale are rounded as a pack stores them.
type Frame struct {
	Position geom.Vec3 // in the world
	Rotation [4]float32
	Scale    geom.Vec3f
}

func upright(position geom.Vec3) Frame {
	return Frame{position, [4]float32{3: 1}, geom.Vec3f{X: 1, Y: 1, Z: 1}}
}

func (f *Frame) affine() model.Affine {
	r := f.Rotation
	return model.Compose(f.Position, [4]float64{float64(r[0]), float64(r[1]), float64(r[2]), float64(r[3])}, f.Scale.Wide())
}

// Bounds returns the least box around a transformed box.
func Bounds(t model.Affine, b geom.Box) geom.Box {
	half := b.Half()
	reach := t.X.Abs().Scale(half.X).AddScaled(t.Y.Abs(), half.Y).AddScaled(t.Z.Abs(), half.Z)
	return geom.BoxAround(t.Point(b.Centre()), reach)
}

// extent is the box around a mesh, and the point that its vertices are stored relative to.
type extent struct {
	geom.Box
	pivot geom.Vec3
}

// extentOf chooses a round pivot near the middle. That is the origin for a mesh modelled about it, whose numbers
// are then kept as they are, while one in map coordinates keeps its precision.
func extentOf(vertices []geom.Vec3) extent {
	if len(vertices) == 0 {
		return extent{Box: geom.EmptyBox()}
	}
	b := geom.Box{Min: vertices[0], Max: vertices[0]}
	for _, v := range vertices {
		b = b.Include(v)
	}
	centre, size := b.Centre(), b.Max.Sub(b.Min)
	return extent{b, geom.V(snap(centre.X, powerAbove(size.X)), snap(centre.Y, powerAbove(size.Y)), snap(centre.Z, powerAbove(size.Z)))}
}

// powerAbove returns the least power of two that is greater than x.
func powerAbove(x float64) float64 {
	_, exponent := math.Frexp(max(x, 0x1p-100))
	return math.Ldexp(1, exponent)
}

func snap(x, step float64) float64 { return float64(math.Round(x/step) * step) }

// decompose returns the frame that does to vertices stored about local's pivot what t does to the originals. It
// fails if t shears or flattens, or if the vertices or the scale are beyond what a static may have.
func decompose(t model.Affine, local extent) (Frame, bool) {
	scale := geom.V(t.X.Len(), t.Y.Len(), t.Z.Len())
	reach := local.Min.Sub(local.pivot).Abs().Max(local.Max.Sub(local.pivot).Abs())
	if !(min(scale.X, scale.Y, scale.Z) >= 0x1p-19) || !scale.Within(0x1p19) || !reach.Within(shape.MaxSize) {
		return Frame{}, false
	}
	if t.Determinant() < 0 {
		scale.X = -scale.X
	}
	q := quaternion(t.X.Scale(1/scale.X), t.Y.Scale(1/scale.Y), t.Z.Scale(1/scale.Z))
	f := Frame{t.Point(local.pivot), [4]float32{float32(q.X), float32(q.Y), float32(q.Z), float32(q.W)}, scale.Narrow()}

	// What is left over may move a vertex by a few roundings of single precision, as an exporter's matrix does.
	got := f.affine()
	moved := geom.V(got.X.Sub(t.X).Len(), got.Y.Sub(t.Y).Len(), got.Z.Sub(t.Z).Len()).Dot(reach)
	return f, moved <= 1e-5+float64(1e-6*scale.Abs().Dot(reach))
}

// Orientation returns how a transform turns, and the lengths that it gives the axes. Where it shears, they are not
// square, and z is the one that the rotation follows. Where it mirrors, x is reversed. Where it flattens, the rotation is NaN.
func Orientation(t model.Affine) (rotation geom.Quat, lengths geom.Vec3, square bool) {
	lengths = geom.V(t.X.Len(), t.Y.Len(), t.Z.Len())
	if t.Determinant() == 0 {
		return geom.Quat{W: math.NaN()}, lengths, false
	}
	z, x := t.Z.Scale(1/lengths.Z), t.Y.Cross(t.Z)
	x = x.Scale(1 / x.Len())
	y := z.Cross(x)
	const nearlyOne = 1 - 1e-10
	return quaternion(x, y, z), lengths, math.Abs(x.Dot(t.X))/lengths.X > nearlyOne && y.Dot(t.Y)/lengths.Y > nearlyOne
}

// quaternion returns the rotation with the given axes. Each candidate is the quaternion times four times one of
// its components; the largest component gives the most exact.
func quaternion(x, y, z geom.Vec3) geom.Quat {
	switch max(x.X+y.Y+z.Z, x.X, y.Y, z.Z) {
	case x.X + y.Y + z.Z:
		return geom.Quat{X: y.Z - z.Y, Y: z.X - x.Z, Z: x.Y - y.X, W: 1 + x.X + y.Y + z.Z}.Unit()
	case x.X:
		return geom.Quat{X: 1 + x.X - y.Y - z.Z, Y: x.Y + y.X, Z: z.X + x.Z, W: y.Z - z.Y}.Unit()
	case y.Y:
		return geom.Quat{X: x.Y + y.X, Y: 1 - x.X + y.Y - z.Z, Z: y.Z + z.Y, W: z.X - x.Z}.Unit()
	}
	return geom.Quat{X: z.X + x.Z, Y: y.Z + z.Y, Z: 1 - x.X - y.Y + z.Z, W: x.Y - y.X}.Unit()
}

// transformed returns a mesh with the transform applied, wound as before when seen from outside.
func transformed(m *model.Mesh, t model.Affine) *model.Mesh {
	out := &model.Mesh{Vertices: make([]geom.Vec3, len(m.Vertices)), Triangles: m.Triangles}
	for i, v := range m.Vertices {
		out.Vertices[i] = t.Point(v)
	}
	if t.Determinant() < 0 {
		out.Triangles = make([][3]uint32, len(m.Triangles))
		for i, t := range m.Triangles {
			out.Triangles[i] = [3]uint32{t[0], t[2], t[1]}
		}
	}
	return out
}
