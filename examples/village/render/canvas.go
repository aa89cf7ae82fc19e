package render

import (
	"encoding/binary"
	"math"
)

// canvas is a depth buffer, and with it the surface of each pixel, four bytes each. Greater depths are nearer.
type canvas struct {
	width, height int
	depths        []byte
	surfaces      []byte // nil where only depth matters
}

// point is a place on a canvas, with a depth from 0 to 1 that is linear across it.
type point struct{ x, y, depth float64 }

// fill draws a triangle, with the first surface if it runs anticlockwise and the second if not.
func (c *canvas) fill(a, b, d point, sides [2]uint32) {
	top, bottom := firstPixel(min(a.y, b.y, d.y), c.height), firstPixel(max(a.y, b.y, d.y), c.height)
	area := (b.x-a.x)*(d.y-a.y) - (d.x-a.x)*(b.y-a.y)
	if top == bottom || area == 0 {
		return
	}
	surface := sides[0]
	if area > 0 {
		surface = sides[1]
	}
	perX := ((b.depth-a.depth)*(d.y-a.y) - (d.depth-a.depth)*(b.y-a.y)) / area
	perY := ((d.depth-a.depth)*(b.x-a.x) - (b.depth-a.depth)*(d.x-a.x)) / area
	if b.y < a.y {
		a, b = b, a
	}
	if d.y < b.y {
		b, d = d, b
	}
	if b.y < a.y {
		a, b = b, a
	}
	long, upper, lower := (d.x-a.x)/(d.y-a.y), (b.x-a.x)/(b.y-a.y), (d.x-b.x)/(d.y-b.y)
	for row := top; row < bottom; row++ {
		y := float64(row) + 0.5
		x0, x1 := a.x+long*(y-a.y), a.x+upper*(y-a.y)
		if y >= b.y {
			x1 = b.x + lower*(y-b.y)
		}
		if left, right := firstPixel(x0, c.width), firstPixel(x1, c.width); left != right {
			left, right = min(left, right), max(left, right)
			c.span(row*c.width+left, right-left, a.depth+perX*(float64(left)+0.5-a.x)+perY*(y-a.y), perX, surface)
		}
	}
}

// firstPixel returns the first of count pixels whose middle is not before a coordinate, or count.
func firstPixel(coordinate float64, count int) int {
	switch {
	case coordinate >= float64(count):
		return count
	case coordinate > 0:
		return int(math.Ceil(coordinate - 0.5))
	}
	return 0
}

// span draws a run of pixels, where it is nearer than what they have. It steps in fixed point.
func (c *canvas) span(first, count int, depth, slope float64, surface uint32) {
	z, dz := int64(depth*(1<<48)), int64(slope*(1<<48))
	depths := c.depths[4*first : 4*(first+count)]
	for i := 0; i+4 <= len(depths); i, z = i+4, z+dz {
		if stored := depths[i : i+4]; z>>16 > int64(binary.LittleEndian.Uint32(stored)) {
			binary.LittleEndian.PutUint32(stored, uint32(z>>16))
			if c.surfaces != nil {
				binary.LittleEndian.PutUint32(c.surfaces[4*first+i:], surface)
			}
		}
	}
}
