package debugdraw

import (
	"fmt"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/shadow"
)

// maxLandblocks is the most that a region may cover.
const maxLandblocks = 1 << 20

// Geometry is indexed triangles and lines, in the world's own axes. The zero value is empty. It belongs to one
// goroutine at a time, and once its buffers have grown, filling it again does not allocate. The buffers are its own,
// and share nothing with a world: they hold until the next Reset, which writes over them.
type Geometry struct {
	// Origin is what Vertices are relative to, which keeps them exact far from the middle of the world.
	Origin   geom.Vec3
	Vertices []geom.Vec3f
	// Triangles go anticlockwise, seen from above terrain and from outside a convex shape. Both faces of a mesh's
	// collide, so draw both.
	Triangles [][3]uint32
	Lines     [][2]uint32
	// Items say what the rest is, in order.
	Items []Item

	space   landblock.Space
	cells   []shadow.Cell
	touches []physics.ContactPoint
	ahead   []geom.Vec3
}

// Span is the elements of a slice from First up to End.
type Span struct{ First, End int }

// Item is one thing that was drawn.
type Item struct {
	Kind Kind
	// Landblock and Key name what a landblock holds. A portal has the key of one of its cells, and a link its id.
	Landblock landblock.ID
	Key       landblock.Key
	// Owner names what moves, or whose shadow, contacts or path these are. State and Relevance are its, if it is a body.
	Owner     shadow.Owner
	State     physics.State
	Relevance physics.Relevance
	// Tag and Material are those of its surface.
	Tag      uint64
	Material uint16
	// Cost is that of a metre of a navigation mesh or a link, or nav.Forbidden. Outdated is true of a mesh that waits to be built again.
	Cost     float64
	Outdated bool
	// Its triangles and lines use only its own vertices.
	Vertices, Triangles, Lines Span
}

// Reset empties g, and keeps its buffers. Choose an origin near what will be drawn.
func (g *Geometry) Reset(origin geom.Vec3) {
	g.Origin, g.Vertices, g.Triangles, g.Lines, g.Items = origin, g.Vertices[:0], g.Triangles[:0], g.Lines[:0], g.Items[:0]
}

// finish makes an item of all that has been drawn since the last, unless that is nothing.
func (g *Geometry) finish(item Item) {
	var last Item
	if len(g.Items) > 0 {
		last = g.Items[len(g.Items)-1]
	}
	if len(g.Triangles) == last.Triangles.End && len(g.Lines) == last.Lines.End {
		g.Vertices = g.Vertices[:last.Vertices.End]
		return
	}
	item.Vertices = Span{last.Vertices.End, len(g.Vertices)}
	item.Triangles, item.Lines = Span{last.Triangles.End, len(g.Triangles)}, Span{last.Lines.End, len(g.Lines)}
	g.Items = append(g.Items, item)
}

// vertex adds a point of the world, given in the inner axes, and returns its index.
func (g *Geometry) vertex(p geom.Vec3) uint32 {
	g.Vertices = append(g.Vertices, g.space.Out(p).Sub(g.Origin).Narrow())
	return uint32(len(g.Vertices) - 1)
}

func (g *Geometry) line(a, b uint32) { g.Lines = append(g.Lines, [2]uint32{a, b}) }

// enter takes on a world's axes, and returns a region in the inner ones.
func (g *Geometry) enter(space landblock.Space, region geom.Box) (geom.Box, error) {
	g.space = space
	inner := space.InBox(region)
	if inner.Empty() || !inner.Min.Finite() || !inner.Max.Finite() || space.Under(inner).Count() > maxLandblocks {
		return inner, fmt.Errorf("%w: a region must be finite and cover from 1 to %d landblocks, unlike %v", collision.ErrArgument, maxLandblocks, region)
	}
	return inner, nil
}
