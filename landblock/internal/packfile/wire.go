package packfile

import (
	"encoding/binary"
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
)

type encoder []byte

func (e *encoder) u8(x byte)        { *e = append(*e, x) }
func (e *encoder) u32(x uint32)     { *e = binary.LittleEndian.AppendUint32(*e, x) }
func (e *encoder) u64(x uint64)     { *e = binary.LittleEndian.AppendUint64(*e, x) }
func (e *encoder) uvarint(x uint64) { *e = binary.AppendUvarint(*e, x) }
func (e *encoder) varint(x int64)   { *e = binary.AppendVarint(*e, x) }
func (e *encoder) count(n int)      { e.uvarint(uint64(n)) }

// Adding 0 turns -0 into 0, so that equal content has equal bytes.
func (e *encoder) f32(x float32) { e.u32(math.Float32bits(x + 0)) }
func (e *encoder) f64(x float64) { e.u64(math.Float64bits(x + 0)) }

func (e *encoder) vec(v geom.Vec3) {
	e.f64(v.X)
	e.f64(v.Y)
	e.f64(v.Z)
}

func (e *encoder) vecf(v geom.Vec3f) {
	e.f32(v.X)
	e.f32(v.Y)
	e.f32(v.Z)
}

func (e *encoder) box(b geom.Box) {
	e.vec(b.Min)
	e.vec(b.Max)
}

func (e *encoder) text(s string) {
	e.count(len(s))
	*e = append(*e, s...)
}

func (e *encoder) id(id landblock.ID) {
	e.varint(int64(id.I))
	e.varint(int64(id.J))
}

func (e *encoder) surface(s landblock.Surface) {
	e.uvarint(s.Tag)
	e.uvarint(uint64(s.Material))
	e.uvarint(uint64(s.Layers))
	e.uvarint(uint64(math.Float32bits(s.Friction + 0)))
}

// ref writes the offset as a step from the end of the last reference, which is usually none.
func (e *encoder) ref(r Ref, end *int64) {
	if e.count(r.Size); r.Size > 0 {
		e.varint(r.Offset - *end)
		e.u64(r.Sum)
		*end = r.End()
	}
}

// decoder gives zeros after its first fault, which it keeps.
type decoder struct {
	data []byte
	err  error
}

func (d *decoder) fail(cause string) {
	if d.data = nil; d.err == nil {
		d.err = damaged("%s", cause)
	}
}

// finish returns the first fault. Bytes left over are one.
func (d *decoder) finish() error {
	if len(d.data) > 0 {
		d.fail("bytes are left over")
	}
	return d.err
}

// take returns the next n bytes or, if there are not so many, eight zeros.
func (d *decoder) take(n int) []byte {
	if len(d.data) < n {
		d.fail("it ends early")
		return make([]byte, 8)
	}
	taken := d.data[:n]
	d.data = d.data[n:]
	return taken
}

func (d *decoder) u8() byte         { return d.take(1)[0] }
func (d *decoder) u32() uint32      { return binary.LittleEndian.Uint32(d.take(4)) }
func (d *decoder) u64() uint64      { return binary.LittleEndian.Uint64(d.take(8)) }
func (d *decoder) f32() float32     { return math.Float32frombits(d.u32()) }
func (d *decoder) f64() float64     { return math.Float64frombits(d.u64()) }
func (d *decoder) vec() geom.Vec3   { return geom.V(d.f64(), d.f64(), d.f64()) }
func (d *decoder) vecf() geom.Vec3f { return geom.Vec3f{X: d.f32(), Y: d.f32(), Z: d.f32()} }
func (d *decoder) box() geom.Box    { return geom.Box{Min: d.vec(), Max: d.vec()} }

func (d *decoder) upTo(limit uint64) uint64 {
	x, n := binary.Uvarint(d.data)
	if n <= 0 || x > limit {
		d.fail("a number is cut short or out of range")
		return 0
	}
	d.data = d.data[n:]
	return x
}

func (d *decoder) uvarint() uint64 { return d.upTo(math.MaxUint64) }

func (d *decoder) varint() int64 {
	x := d.uvarint()
	return int64(x>>1) ^ -int64(x&1)
}

func (d *decoder) varint32() int32 {
	x := uint32(d.upTo(math.MaxUint32))
	return int32(x>>1) ^ -int32(x&1)
}

// count reads the length of a list whose items take at least each bytes, so that no list can claim more memory
// than its bytes account for.
func (d *decoder) count(each int) int { return int(d.upTo(uint64(len(d.data) / each))) }

func (d *decoder) text() string {
	if n := d.count(1); n <= len(d.data) {
		return string(d.take(n))
	}
	d.fail("it ends early")
	return ""
}

func (d *decoder) id() landblock.ID { return landblock.ID{I: d.varint32(), J: d.varint32()} }

func (d *decoder) surface() landblock.Surface {
	return landblock.Surface{
		Tag: d.uvarint(), Material: uint16(d.upTo(math.MaxUint16)), Layers: landblock.Layers(d.upTo(math.MaxUint32)),
		Friction: math.Float32frombits(uint32(d.upTo(math.MaxUint32))),
	}
}

func (d *decoder) ref(end *int64) Ref {
	r := Ref{Size: int(d.upTo(maxStored))}
	if r.Size > 0 {
		r.Offset, r.Sum = *end+d.varint(), d.u64()
		*end = r.End()
	}
	return r
}
