package geom

import "math"

// Box is an axis-aligned box that includes its faces.
type Box struct{ Min, Max Vec3 }

// EmptyBox returns a box that holds nothing, to start a [Box.Union] from.
func EmptyBox() Box {
	const big = math.MaxFloat32
	return Box{Vec3{big, big, big}, Vec3{-big, -big, -big}}
}

// BoxAround returns the box that reaches half from centre along each axis.
func BoxAround(centre, half Vec3) Box { return Box{centre.Sub(half), centre.Add(half)} }

// Empty reports whether b holds no point.
func (b Box) Empty() bool { return !(b.Min.X <= b.Max.X && b.Min.Y <= b.Max.Y && b.Min.Z <= b.Max.Z) }

// Centre returns the middle of b.
func (b Box) Centre() Vec3 { return b.Min.Add(b.Max).Scale(0.5) }

// Half returns half of b's size.
func (b Box) Half() Vec3 { return b.Max.Sub(b.Min).Scale(0.5) }

// Union returns the least box that holds b and c.
func (b Box) Union(c Box) Box { return Box{b.Min.Min(c.Min), b.Max.Max(c.Max)} }

// Include returns the least box that holds b and p.
func (b Box) Include(p Vec3) Box { return Box{b.Min.Min(p), b.Max.Max(p)} }

// Grow returns b with every face moved out by margin.
func (b Box) Grow(margin float64) Box {
	m := Vec3{margin, margin, margin}
	return Box{b.Min.Sub(m), b.Max.Add(m)}
}

// Shift returns b moved by offset.
func (b Box) Shift(offset Vec3) Box { return Box{b.Min.Add(offset), b.Max.Add(offset)} }

// Overlaps reports whether b and c share a point.
func (b Box) Overlaps(c Box) bool {
	return b.Min.X <= c.Max.X && c.Min.X <= b.Max.X &&
		b.Min.Z <= c.Max.Z && c.Min.Z <= b.Max.Z &&
		b.Min.Y <= c.Max.Y && c.Min.Y <= b.Max.Y
}

// Contains reports whether all of c lies in b.
func (b Box) Contains(c Box) bool {
	return b.Min.X <= c.Min.X && c.Max.X <= b.Max.X &&
		b.Min.Z <= c.Min.Z && c.Max.Z <= b.Max.Z &&
		b.Min.Y <= c.Min.Y && c.Max.Y <= b.Max.Y
}
