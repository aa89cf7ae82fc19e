package meshopt

import (
	"encoding/binary"
	"errors"
)

const (
	trianglesV0, trianglesV1 = 0xe0, 0xe1
	indicesV0, indicesV1     = 0xd0, 0xd1

	codeTableBytes = 16
	indicesPadding = 4
	fifoSize       = 16
	// explicit, as half of a code, says that an index follows in the data.
	explicit = 15
)

func putIndex(dst []byte, stride, i int, index uint32) {
	if stride == 2 {
		binary.LittleEndian.PutUint16(dst[2*i:], uint16(index))
	} else {
		binary.LittleEndian.PutUint32(dst[4*i:], index)
	}
}

// decodeIndices reads deltas, each from the one of two running values that its lowest bit picks.
func decodeIndices(dst, src []byte, stride int) error {
	if src[0] != indicesV0 && src[0] != indicesV1 {
		return headerError(src[0])
	}
	if len(src) < 1+indicesPadding {
		return errTruncated
	}
	in := stream{rest: src[1 : len(src)-indicesPadding]}
	var last [2]uint32
	for i := range len(dst) / stride {
		v := in.varint()
		last[v&1] += unzigzag(v >> 1)
		putIndex(dst, stride, i, last[v&1])
	}
	return in.finish()
}

// fifo remembers the last few things pushed.
type fifo[T uint32 | [2]uint32] struct {
	items  [fifoSize]T
	pushed int
	// misread is set by asking for more history than there is.
	misread bool
}

func (f *fifo[T]) push(item T) {
	f.items[f.pushed%fifoSize] = item
	f.pushed++
}

// recent returns the item pushed age pushes before the last.
func (f *fifo[T]) recent(age byte) T {
	f.misread = f.misread || int(age) >= f.pushed
	return f.items[(f.pushed-1-int(age))&(fifoSize-1)]
}

type triangleDecoder struct {
	data     stream
	table    []byte
	edges    fifo[[2]uint32]
	vertices fifo[uint32]
	// next is the first index not yet used, and last the latest one that was spelled out.
	next, last uint32
	// steps is set from version 1, where codes 13 and 14 step last down and up.
	steps bool
}

func decodeTriangles(dst, src []byte, stride int) error {
	if src[0] != trianglesV0 && src[0] != trianglesV1 {
		return headerError(src[0])
	}
	count, tableAt := len(dst)/stride/3, len(src)-codeTableBytes
	if tableAt < 1+count {
		return errTruncated
	}
	d := triangleDecoder{data: stream{rest: src[1+count : tableAt]}, table: src[tableAt:], steps: src[0] == trianglesV1}
	for i, code := range src[1 : 1+count] {
		var t [3]uint32
		if code < 0xf0 {
			t = d.onKnownEdge(code>>4, code&15)
		} else {
			t = d.apart(code & 15)
		}
		d.edges.push([2]uint32{t[2], t[1]})
		d.edges.push([2]uint32{t[0], t[2]})
		for k, index := range t {
			putIndex(dst, stride, 3*i+k, index)
		}
	}
	if d.edges.misread || d.vertices.misread {
		return errors.New("a triangle refers to one before the first")
	}
	return d.data.finish()
}

func (d *triangleDecoder) onKnownEdge(age, third byte) [3]uint32 {
	edge := d.edges.recent(age)
	var c uint32
	switch {
	case third == 0 || third == explicit:
		c = d.corner(third)
	case d.steps && third == 13:
		d.last--
		c = d.last
	case d.steps && third == 14:
		d.last++
		c = d.last
	default:
		return [3]uint32{edge[0], edge[1], d.vertices.recent(third)}
	}
	d.vertices.push(c)
	return [3]uint32{edge[0], edge[1], c}
}

// apart reads a triangle that shares no recent edge.
func (d *triangleDecoder) apart(code byte) [3]uint32 {
	first, others := byte(0), d.table[code]
	if code >= 14 {
		if others = d.data.next(); others == 0 {
			d.next = 0
		}
		if code == explicit {
			first = explicit
		}
	}
	codes := [3]byte{first, others >> 4, others & 15}
	var t [3]uint32
	for k, c := range codes {
		t[k] = d.corner(c)
	}
	for k, c := range codes {
		if c == 0 || c == explicit {
			d.vertices.push(t[k])
		}
	}
	d.edges.push([2]uint32{t[1], t[0]})
	return t
}

func (d *triangleDecoder) corner(code byte) uint32 {
	switch code {
	case 0:
		d.next++
		return d.next - 1
	case explicit:
		d.last += unzigzag(d.data.varint())
		return d.last
	}
	return d.vertices.recent(code - 1)
}
