package landblock

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/bvh"
)

// partPacker is the scratch space for making a partTable.
type partPacker struct {
	words  [][rowWords]uint64
	shapes []*shape.Shape
	// slots is an open-addressed set of the shapes. Each has an index in shapes plus one, or 0 if it is free.
	slots []int32
}

// pack returns the table of some parts, which are the leaves of a tree and have one up axis.
func (k *partPacker) pack(parts []Part, tree []bvh.Node) (t partTable) {
	if len(parts) == 0 {
		return t
	}
	k.words = slices.Grow(k.words[:0], len(parts))[:len(parts)]
	for i := range parts {
		setWords(&k.words[i], &parts[i])
	}
	bvh.Places(tree, func(part, place int32) { k.words[part][placeWord] = uint64(place) })
	t.shapes, t.zUp = k.numberShapes(parts), parts[0].ZUp
	t.layOut(k.words)
	t.fill(parts, k.words)
	return t
}

// setWords is the reverse of partTable.read, but for the shape and the place.
func setWords(words *[rowWords]uint64, p *Part) {
	scale := math.Float32bits(p.Scale.X)
	words[keyWord], words[tagWord], words[scaleWord] = uint64(p.Key), p.Tag, uint64(scale)
	words[stretchWord] = uint64(scale^math.Float32bits(p.Scale.Y)) | uint64(scale^math.Float32bits(p.Scale.Z))<<32
	words[contactWord] = uint64(p.Layers) | uint64(math.Float32bits(p.Friction))<<32
	words[kindWord] = uint64(p.Role) | uint64(p.Material)<<2
}

// numberShapes returns the distinct shapes of some parts, and gives each part the index of its own.
func (k *partPacker) numberShapes(parts []Part) []*shape.Shape {
	size := 2 << bits.Len(uint(len(parts)))
	slots := slices.Grow(k.slots[:0], size)[:size]
	clear(slots)
	for i := range parts {
		s := parts[i].Shape
		at := int(uint64(bvh.Address(s))*0x9e3779b97f4a7c15>>33) & (size - 1)
		for slots[at] != 0 && k.shapes[slots[at]-1] != s {
			at = (at + 1) & (size - 1)
		}
		if slots[at] == 0 {
			k.shapes = append(k.shapes, s)
			slots[at] = int32(len(k.shapes))
		}
		k.words[i][shapeWord] = uint64(slots[at] - 1)
	}
	shapes := slices.Clone(k.shapes)
	clear(k.shapes) // a pooled packer must not keep shapes alive
	k.shapes, k.slots = k.shapes[:0], slots
	return shapes
}

// layOut finds the bytes of each word that the rows have in common.
func (t *partTable) layOut(words [][rowWords]uint64) {
	offset := 0
	for w, differing := range differingBits(words) {
		width := (bits.Len64(differing) + 7) / 8
		t.offsets[w], t.widths[w], t.common[w] = uint8(offset), uint8(width), words[0][w]&^lowBytes[width]
		offset += width
	}
	t.count, t.stride = int32(len(words)), int16(poseBytes+offset)
}

// differingBits returns the bits of each word that are not the same in every row. The compiler would not unroll a loop
// over the words.
func differingBits(words [][rowWords]uint64) [rowWords]uint64 {
	var a, b, c, d, e, f, g, h uint64
	first := &words[0]
	for i := range words {
		w := &words[i]
		a, b, c, d = a|(w[0]^first[0]), b|(w[1]^first[1]), c|(w[2]^first[2]), d|(w[3]^first[3])
		e, f, g, h = e|(w[4]^first[4]), f|(w[5]^first[5]), g|(w[6]^first[6]), h|(w[7]^first[7])
	}
	return [...]uint64{a, b, c, d, e, f, g, h}
}

// fill writes each word whole. The later words, and then the next pose, overwrite the bytes beyond its width.
func (t *partTable) fill(parts []Part, words [][rowWords]uint64) {
	stride := int(t.stride)
	rows := make([]byte, (len(parts)-1)*stride+len(row{}))
	for w := range rowWords {
		if t.widths[w] == 0 {
			continue
		}
		at := poseBytes + int(t.offsets[w])
		for i := range words {
			binary.LittleEndian.PutUint64(rows[at:at+8:at+8], words[i][w])
			at += stride
		}
	}
	for i := range parts {
		(*row)(rows[i*stride:]).setPose(&parts[i])
	}
	t.rows = rows
}

func (r *row) setPose(p *Part) {
	set := func(i int, f float32) { binary.LittleEndian.PutUint32(r[4*i:], math.Float32bits(f)) }
	set(0, p.Pos.X)
	set(1, p.Pos.Y)
	set(2, p.Pos.Z)
	set(3, p.Rot[0])
	set(4, p.Rot[1])
	set(5, p.Rot[2])
	set(6, p.Rot[3])
}
