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

// pack returns the table of some parts, which are the leaves of a tree.
func (k *partPacker) pack(parts []Part, tree []bvh.Node) (t partTable) {
	if len(parts) == 0 {
		return t
	}
	k.words = slices.Grow(k.words[:0], len(parts))[:len(parts)]
	for i := range parts {
		setWords(&k.words[i], &parts[i])
	}
	bvh.Places(tree, func(part, place int32) { k.words[part][placeWord] = uint64(place) })
	t.shapes = k.numberShapes(parts)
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
	words[kindWord] = uint64(p.Role) | uint64(bit(p.ZUp))<<2 | uint64(p.Material)<<3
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
	for w, first := range &words[0] {
		differing := uint64(0)
		for i := range words {
			differing |= words[i][w] ^ first
		}
		width := (bits.Len64(differing) + 7) / 8
		t.offsets[w], t.widths[w], t.common[w] = uint8(offset), uint8(width), first&^lowBytes[width]
		offset += width
	}
	t.count, t.stride = int32(len(words)), int32(poseBytes+offset)
}

// fill writes each word whole. What comes after it then overwrites the bytes beyond its width.
func (t *partTable) fill(parts []Part, words [][rowWords]uint64) {
	t.rows = make([]byte, (len(parts)-1)*int(t.stride)+len(row{}))
	stored := make([]int, 0, rowWords)
	for w, width := range t.widths {
		if width > 0 {
			stored = append(stored, w)
		}
	}
	for i := range parts {
		r := t.row(i)
		r.setPose(&parts[i])
		for _, w := range stored {
			at := poseBytes + int(t.offsets[w]%64)
			binary.LittleEndian.PutUint64(r[at:at+8], words[i][w])
		}
	}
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
