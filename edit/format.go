package edit

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
)

// The body of a delta is a header, a list of the shapes that the earlier set lacks, and a list of landblocks. A list is
// its length as a varint, and then its items. The structs below are stored field by field, in little-endian order.
//
//	shape      storedShape, a list of vertices, a list of triangles; and if its kind has the bit hasMaterials, a list
//	           of the bytes of its packed materials
//	landblock  its id, a list of dropped keys, a list of storedStatic, a list of the bytes of its packed lattice;
//	           and since version 2, a list of the names of dropped layers and a list of layers
//	layer      its name, its bytes, its bounds

type header struct {
	// From and To are the hashes of the two sets.
	From, To uint64
	Size     float64
	ZUp      bool
}

type storedShape struct {
	Kind   shape.Kind
	Radius float64
	Half   geom.Vec3
}

// hasMaterials is added to the kind of a mesh that has some, or is solid, since version 2.
const hasMaterials shape.Kind = 0x80

type storedStatic struct {
	Key landblock.Key
	// Shape is a hash, or 0 for a static that is removed.
	Shape           uint64
	Position, Scale geom.Vec3f
	Rotation        [4]float32
	Tag             uint64
	Layers          landblock.Layers
	Friction        float32
	Material        uint16
	Added           bool
}

func storeStatic(e *landblock.StaticEdit) storedStatic {
	q := e.Rotation
	stored := storedStatic{
		Key: e.Key, Position: e.Position.Narrow(), Scale: e.Scale.Narrow(), Rotation: [4]float32{float32(q.X), float32(q.Y), float32(q.Z), float32(q.W)},
		Tag: e.Tag, Layers: e.Layers, Friction: e.Friction, Material: e.Material, Added: e.Added,
	}
	if e.Shape != nil {
		stored.Shape = e.Shape.Hash()
	}
	return stored
}

func (s *storedStatic) edit(form *shape.Shape) landblock.StaticEdit {
	q := s.Rotation
	return landblock.StaticEdit{Added: s.Added, Static: landblock.Static{
		Key: s.Key, Shape: form, Position: s.Position.Wide(), Scale: s.Scale.Wide(),
		Rotation: geom.Quat{X: float64(q[0]), Y: float64(q[1]), Z: float64(q[2]), W: float64(q[3])},
		Surface:  landblock.Surface{Tag: s.Tag, Layers: s.Layers, Friction: s.Friction, Material: s.Material},
	}}
}

func write[T any](out []byte, value T) []byte {
	out, _ = binary.Append(out, binary.LittleEndian, value) // every type here has a fixed size
	return out
}

func writeList[T any](out []byte, list []T) []byte {
	return write(binary.AppendUvarint(out, uint64(len(list))), list)
}

func writeLayers(out []byte, d *landblock.Delta) []byte {
	out = binary.AppendUvarint(out, uint64(len(d.DroppedLayers)))
	for _, name := range d.DroppedLayers {
		out = writeList(out, []byte(name))
	}
	out = binary.AppendUvarint(out, uint64(len(d.Layers)))
	for _, l := range d.Layers {
		out = write(writeList(writeList(out, []byte(l.Name)), []byte(l.Encoded)), l.Bounds)
	}
	return out
}

func writeShapes(out []byte, shapes []*shape.Shape) []byte {
	out = binary.AppendUvarint(out, uint64(len(shapes)))
	for _, form := range shapes {
		d := form.Def()
		if d.Materials != "" {
			d.Kind |= hasMaterials
		}
		out = writeList(writeList(write(out, storedShape{d.Kind, d.Radius, d.Half}), d.Vertices), d.Triangles)
		if d.Materials != "" {
			out = writeList(out, []byte(d.Materials))
		}
	}
	return out
}

func writeChange(out []byte, c *change, version byte) []byte {
	statics := make([]storedStatic, len(c.Statics))
	for i := range statics {
		statics[i] = storeStatic(&c.Statics[i])
	}
	out = writeList(writeList(writeList(write(out, c.id), c.Dropped), statics), []byte(c.Lattice))
	if version >= 2 {
		out = writeLayers(out, &c.Delta)
	}
	return out
}

// shapesOf returns those that some changes put, in the order of their hashes.
func shapesOf(changes []change) (shapes []*shape.Shape) {
	for _, c := range changes {
		for i := range c.Statics {
			if form := c.Statics[i].Shape; form != nil {
				shapes = append(shapes, form)
			}
		}
	}
	slices.SortFunc(shapes, func(a, b *shape.Shape) int { return cmp.Compare(a.Hash(), b.Hash()) })
	return slices.CompactFunc(shapes, func(a, b *shape.Shape) bool { return a.Hash() == b.Hash() })
}

// encode leaves out the landblocks that cannot be read. The body then does not give the hash that it names.
func (s Set) encode(earlier Set) (body []byte, version byte, err error) {
	space := cmp.Or(s.space, earlier.space)
	changes, err := s.changes(earlier, space)
	shapes := slices.DeleteFunc(shapesOf(changes), func(form *shape.Shape) bool { return earlier.shapes.Get(form.Hash()).statics > 0 })
	version = 1
	if slices.ContainsFunc(changes, func(c change) bool { return len(c.Layers)+len(c.DroppedLayers) > 0 }) ||
		slices.ContainsFunc(shapes, (*shape.Shape).HasMaterials) || slices.ContainsFunc(shapes, (*shape.Shape).IsSolidMesh) {
		version = 2
	}
	out := writeShapes(write(nil, header{earlier.hash, s.hash, space.Size, space.ZUp}), shapes)
	out = binary.AppendUvarint(out, uint64(len(changes)))
	for i := range changes {
		out = writeChange(out, &changes[i], version)
	}
	return out, version, err
}

// reader keeps its first error, and then reads zeros.
type reader struct {
	*bytes.Reader
	err error
}

func read[T any](in *reader) (value T) {
	in.err = cmp.Or(in.err, binary.Read(in, binary.LittleEndian, &value))
	return value
}

// length reads that of a list whose items have at least some bytes.
func (in *reader) length(itemBytes int) int {
	n, err := binary.ReadUvarint(in)
	if n > uint64(in.Len()/itemBytes) {
		err = io.ErrUnexpectedEOF
	}
	if in.err = cmp.Or(in.err, err); in.err != nil {
		return 0
	}
	return int(n)
}

func readList[T any](in *reader) []T {
	list := make([]T, in.length(binary.Size(*new(T))))
	in.err = cmp.Or(in.err, binary.Read(in, binary.LittleEndian, list))
	return list
}

// decode returns the set with a delta's body applied.
func (s Set) decode(body []byte, version byte) (Set, error) {
	in, earlier := &reader{Reader: bytes.NewReader(body)}, s
	head := read[header](in)
	space := landblock.Space{Size: head.Size, ZUp: head.ZUp}
	switch {
	case in.err != nil:
	case head.From != s.hash:
		return s, fmt.Errorf("%w: the delta needs those with the hash %016x, and these have %016x", ErrOutOfStep, head.From, s.hash)
	case head.From == head.To:
		return s, nil
	case s.space != landblock.Space{} && s.space != space:
		return s, fmt.Errorf("%w: they are of a world with another grid", ErrOutOfStep)
	case !(head.Size > 0) || space.Grid().Err() != nil:
		in.err = fmt.Errorf("landblocks cannot be %v m wide", head.Size)
	}
	s.space = space
	shapes := readShapes(in)
	var unread error
	for range in.length(binary.Size(landblock.ID{})) {
		c := readChange(in, func(hash uint64) *shape.Shape {
			if shapes[hash] == nil {
				var err error
				shapes[hash], err = earlier.shape(hash)
				unread = cmp.Or(unread, err)
			}
			return shapes[hash]
		})
		if version >= 2 {
			readLayers(in, &c.Delta)
		}
		if unread != nil {
			return s, unread
		}
		if in.err != nil {
			break
		}
		edits, err := s.Read(s.NoWait(), c.id)
		if err == nil {
			edits, in.err = edits.Apply(space, &c.Delta)
			err = s.put(c.id, edits)
		}
		if err != nil {
			return earlier, err
		}
	}
	switch {
	case in.err != nil:
		return earlier, fmt.Errorf("%w: %w", ErrFormat, in.err)
	case in.Len() > 0 || s.hash != head.To:
		return earlier, fmt.Errorf("%w: they do not give the hash that they name", ErrFormat)
	}
	return s, nil
}

func readShapes(in *reader) map[uint64]*shape.Shape {
	shapes := map[uint64]*shape.Shape{}
	for range in.length(binary.Size(storedShape{})) {
		stored := read[storedShape](in)
		d := shape.Def{Kind: stored.Kind &^ hasMaterials, Radius: stored.Radius, Half: stored.Half, Vertices: readList[geom.Vec3f](in), Triangles: readList[[3]uint32](in)}
		if stored.Kind&hasMaterials != 0 {
			d.Materials = string(readList[byte](in))
		}
		form := d.Build()
		if in.err = cmp.Or(in.err, form.Err()); in.err == nil {
			shapes[form.Hash()] = form
		}
	}
	return shapes
}

func readChange(in *reader, shapeOf func(hash uint64) *shape.Shape) (c change) {
	if c.id = read[landblock.ID](in); !c.id.InWorld() {
		in.err = fmt.Errorf("landblock %v is outside the world", c.id)
	}
	c.Dropped = readList[landblock.Key](in)
	for _, stored := range readList[storedStatic](in) {
		c.Statics = append(c.Statics, stored.edit(shapeOf(stored.Shape))) // a shape that is missing changes the hash
	}
	c.Lattice = string(readList[byte](in))
	return c
}

func readLayers(in *reader, d *landblock.Delta) {
	text := func() string { return string(readList[byte](in)) }
	for range in.length(1) {
		d.DroppedLayers = append(d.DroppedLayers, text())
	}
	for range in.length(binary.Size(geom.Box{})) {
		d.Layers = append(d.Layers, landblock.DataLayer{Name: text(), Encoded: text(), Bounds: read[geom.Box](in)})
	}
}
