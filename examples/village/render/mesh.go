package render

import (
	"image/color"

	"github.com/terrane/terrane/geom"
)

// sun points at the sun.
var sun = geom.V(-0.5, 0.62, -0.55).Unit()

// Mesh is flat-shaded triangles, in pieces that are culled one by one. The zero value is empty.
type Mesh struct {
	// Origin is what the vertices count from, so that they stay exact far from the middle of the world.
	Origin geom.Vec3

	bounds   geom.Box
	pieces   []piece
	vertices []geom.Vec3f
	faces    []face
}

// Look is how a piece is drawn.
type Look struct {
	// Paint gives the colour of a triangle from where its middle is and which way it faces.
	Paint func(middle, normal geom.Vec3) color.RGBA
	// Ground has a texture, and casts no shadow.
	Ground bool
	// Water has ripples, mirrors the sky, and casts no shadow.
	Water bool
	// Range is the distance from which it is left out. 0 means from where it would be a speck.
	Range float64
}

// Plain returns the look of one colour.
func Plain(c color.RGBA) Look { return Look{Paint: func(_, _ geom.Vec3) color.RGBA { return c }} }

type piece struct {
	centre          geom.Vec3
	radius, reach   float64
	ground          bool
	vertices, faces [2]int
}

type face struct {
	corners [3]uint32 // counted from its piece's first vertex
	sides   [2]uint32 // what is stored for a pixel of its front, and of its back
}

// Reset empties the mesh, and keeps its memory.
func (m *Mesh) Reset(origin geom.Vec3) {
	*m = Mesh{Origin: origin, pieces: m.pieces[:0], vertices: m.vertices[:0], faces: m.faces[:0]}
}

// Add copies in a piece. Its triangles number its vertices from first.
func (m *Mesh) Add(vertices []geom.Vec3f, triangles [][3]uint32, first uint32, look Look) {
	box := Bounds(vertices)
	if len(m.pieces) == 0 {
		m.bounds = box
	}
	m.bounds = m.bounds.Union(box)
	p := piece{
		centre: box.Centre(), radius: box.Half().Len(), reach: look.Range, ground: look.Ground || look.Water,
		vertices: [2]int{len(m.vertices), len(m.vertices) + len(vertices)}, faces: [2]int{len(m.faces), len(m.faces) + len(triangles)},
	}
	if p.reach == 0 {
		p.reach = 200 * p.radius
	}
	m.pieces, m.vertices = append(m.pieces, p), append(m.vertices, vertices...)
	for _, t := range triangles {
		t = [3]uint32{t[0] - first, t[1] - first, t[2] - first}
		a, b, c := vertices[t[0]].Wide(), vertices[t[1]].Wide(), vertices[t[2]].Wide()
		normal := b.Sub(a).Cross(c.Sub(a)).Unit()
		paint := look.Paint(a.Add(b).Add(c).Scale(1.0/3), normal)
		m.faces = append(m.faces, face{t, [2]uint32{pixel(paint, normal, &look), pixel(paint, normal.Neg(), &look)}})
	}
}

// Bounds returns the box around some vertices.
func Bounds(vertices []geom.Vec3f) geom.Box {
	box := geom.EmptyBox()
	for _, v := range vertices {
		box = box.Include(v.Wide())
	}
	return box
}

// pixel packs a surface for light.kage: its colour, dimmed as it turns from the sky; in 7 bits how squarely it faces
// the sun; and in the last whether it is ground. Water has all eight set.
func pixel(c color.RGBA, normal geom.Vec3, look *Look) uint32 {
	sky, light := 0.84+0.14*normal.Y+0.05*normal.X, uint32(126*max(0, normal.Dot(sun)))
	if look.Water {
		sky, light = 1, 255
	} else if look.Ground {
		light += 128
	}
	return uint32(float64(c.R)*sky) | uint32(float64(c.G)*sky)<<8 | uint32(float64(c.B)*sky)<<16 | light<<24
}
