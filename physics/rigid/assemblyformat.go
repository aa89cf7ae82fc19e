package rigid

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/wire"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/vehicle"
)

// The bytes of an assembly are values of package wire. The first has a bit for each table that follows, in the order of
// AssemblyCodec.open, and the last is the assembly. It refers to a table's rows by counting from 1. So a shape or a build is stored
// once, and a type that is not used is not even described.

type storedShape struct {
	plainShape `wire:"inline"`
	materials  string `wire:"materials"`
}

type plainShape struct {
	kind      shape.Kind   `wire:"kind"`
	radius    float64      `wire:"radius"`
	half      geom.Vec3    `wire:"half"`
	vertices  []geom.Vec3f `wire:"vertices"`
	triangles [][3]uint32  `wire:"triangles"`
}

// table is one that is being written or read.
type table interface {
	// write returns the bytes of the rows, or nil if there are none.
	write() []byte
	read(in *wire.Reader) error
	reset()
}

// rows is a table of values of type T, each stored as a Row.
type rows[T, Row any] struct {
	codec *wire.Codec
	rows  []Row
	items []*T
	load  func(*Row) *T
}

// newRows makes a codec store each *T as its place in a table. find returns the place of one that is already there, or 0.
func newRows[T, Row any](codec *wire.Codec, store func(*T) Row, load func(*Row) *T, find func(item *T, have []*T) int) *rows[T, Row] {
	t := &rows[T, Row]{codec: codec, load: load}
	wire.StandIn(codec, func(item *T) int {
		if item == nil {
			return 0
		}
		if place := find(item, t.items); place != 0 {
			return place
		}
		t.items, t.rows = append(t.items, item), append(t.rows, store(item))
		return len(t.rows)
	}, func(place int) (*T, error) {
		switch {
		case place == 0:
			return nil, nil
		case uint(place) > uint(len(t.items)):
			return nil, wire.ErrCorrupt
		}
		return t.items[place-1], nil
	})
	return t
}

// plainRows is newRows for a type that is stored as it is, and is seldom the same twice.
func plainRows[T any](codec *wire.Codec) table {
	return newRows(codec, func(item *T) T { return *item }, func(row *T) *T { return row }, func(*T, []*T) int { return 0 })
}

func (t *rows[T, Row]) write() []byte {
	if len(t.rows) == 0 {
		return nil
	}
	return t.codec.Append(make([]byte, 0, 1024), t.rows)
}

func (t *rows[T, Row]) read(in *wire.Reader) error {
	in.Read(&t.rows)
	for k := range t.rows {
		t.items = append(t.items, t.load(&t.rows[k]))
	}
	return in.Err()
}

func (t *rows[T, Row]) reset() { t.rows, t.items = nil, nil }

// shapeRows is the table of shapes. It does not describe materials unless a shape has some.
type shapeRows struct {
	*rows[shape.Shape, storedShape]
}

func (t shapeRows) write() []byte {
	if len(t.items) == 0 || slices.ContainsFunc(t.rows.rows, func(s storedShape) bool { return s.materials != "" }) {
		return t.rows.write()
	}
	plain := make([]plainShape, len(t.items))
	for i := range plain {
		plain[i] = t.rows.rows[i].plainShape
	}
	return t.codec.Append(make([]byte, 0, 1024), plain)
}

// AssemblyCodec turns assemblies into bytes and back, on one goroutine. The zero value works. Those that one codec reads share
// their shapes.
type AssemblyCodec struct {
	codec wire.Codec
	// tables are in the order in which they are stored. A row refers only to earlier tables.
	tables []table
	// shapes and builds have the places of what is being written.
	shapes map[uint64]int
	builds map[buildKey][]int
	// built has the shapes that have been read lately.
	built      map[shapeKey]*shape.Shape
	builtBytes int
}

const maxBuiltBytes = 4 << 20

type shapeKey struct {
	kind      shape.Kind
	radius    float64
	half      geom.Vec3
	points    string
	materials string
}

func (c *AssemblyCodec) build(s *storedShape) *shape.Shape {
	points, _ := binary.Append(binary.AppendUvarint(nil, uint64(len(s.vertices))), binary.LittleEndian, s.vertices) // their size is fixed
	points, _ = binary.Append(points, binary.LittleEndian, s.triangles)
	key := shapeKey{s.kind, s.radius, s.half, string(points), s.materials}
	form := c.built[key]
	if form == nil {
		form = shape.Def{Kind: s.kind, Radius: s.radius, Half: s.half, Vertices: s.vertices, Triangles: s.triangles, Materials: s.materials}.Build()
		if c.builtBytes += form.Bytes() + len(points); c.builtBytes > maxBuiltBytes {
			clear(c.built)
			c.builtBytes = form.Bytes() + len(points)
		}
		c.built[key] = form
	}
	return form
}

// reset forgets the tables of the last assembly.
func (c *AssemblyCodec) reset() {
	for _, t := range c.tables {
		t.reset()
	}
	clear(c.shapes)
	clear(c.builds)
}

func (c *AssemblyCodec) open() {
	if c.tables != nil {
		return
	}
	codec, shapes, builds := &c.codec, map[uint64]int{}, map[buildKey][]int{}
	c.shapes, c.builds, c.built = shapes, builds, map[shapeKey]*shape.Shape{}
	c.tables = []table{
		shapeRows{newRows(codec, func(s *shape.Shape) storedShape {
			d := s.Def()
			if d.Kind == shape.KindHull {
				d.Triangles = nil // they follow from its vertices
			}
			return storedShape{plainShape{d.Kind, d.Radius, d.Half, d.Vertices, d.Triangles}, d.Materials}
		}, c.build, func(s *shape.Shape, have []*shape.Shape) int {
			place := shapes[s.Hash()]
			shapes[s.Hash()] = cmp.Or(place, len(have)+1)
			return place
		})},
		newRows(codec, func(b *savedBuild) savedBuild { return *b }, func(b *savedBuild) *savedBuild { return b }, func(b *savedBuild, have []*savedBuild) int {
			key := buildKey{b.buildValue, b.pieces[0].Shape.Hash()}
			for _, place := range builds[key] {
				if b.samePieces(have[place-1]) {
					return place
				}
			}
			builds[key] = append(builds[key], len(have)+1)
			return 0
		}),
		plainRows[vehicle.Saved](codec),
		plainRows[physics.SavedCharacter](codec),
		plainRows[savedLinks](codec),
	}
}

type buildKey struct {
	value      buildValue
	firstShape uint64
}

func (b *savedBuild) samePieces(other *savedBuild) bool {
	for k := range min(len(b.pieces), len(other.pieces)) {
		if b.pieces[k].Frame != other.pieces[k].Frame || b.pieces[k].Shape.Hash() != other.pieces[k].Shape.Hash() {
			return false
		}
	}
	return len(b.pieces) == len(other.pieces)
}

// Append appends the bytes of an assembly that Capture or Read gave.
func (c *AssemblyCodec) Append(out []byte, a *Assembly) []byte {
	c.open()
	defer c.reset()
	parts, present := [][]byte{c.codec.Append(make([]byte, 0, 512), *a)}, uint8(0)
	for k, t := range slices.Backward(c.tables) {
		if part := t.write(); part != nil {
			parts, present = append(parts, part), present|1<<k
		}
	}
	out = c.codec.Append(out, present)
	for _, part := range slices.Backward(parts) {
		out = append(out, part...)
	}
	return out
}

// Read undoes Append. It builds shapes, which for a large hull or a mesh is no work for a frame.
func (c *AssemblyCodec) Read(data []byte) (a *Assembly, err error) {
	c.open()
	defer c.reset()
	var present uint8
	in := c.codec.Reader(data)
	in.Read(&present)
	for k, t := range c.tables {
		if present>>k&1 != 0 {
			err = cmp.Or(err, t.read(in))
		}
	}
	a = new(Assembly)
	in.Read(a)
	if err = cmp.Or(err, in.Err()); err == nil && (in.More() || present>>len(c.tables) != 0 || a.broken()) {
		err = wire.ErrCorrupt
	}
	if err != nil {
		return nil, fmt.Errorf("reading an assembly: %w", err)
	}
	return a, nil
}

// broken reports whether an assembly that has been read lacks a part, or a shape that could be built.
func (a *Assembly) broken() bool {
	return !a.valid() || slices.ContainsFunc(a.bodies, func(b savedBody) bool {
		for _, piece := range b.build.pieces {
			if piece.Shape.Err() != nil {
				return true
			}
		}
		return len(b.build.pieces) == 0
	})
}
