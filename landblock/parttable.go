package landblock

import (
	"encoding/binary"
	"math"
	"sort"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
)

// partTable is a record's parts, sorted by key, in less than half the room of a []Part and with no change of value.
//
// A part is a row of bytes: its position and rotation, and then the rest of it as a few words. The parts of a
// landblock have most of those bytes in common, so a row has only as many low bytes of each word as differ among them.
// Parts with one surface, no tags and no scale pay for none of those.
type partTable struct {
	rows   []byte
	shapes []*shape.Shape // distinct
	count  int32
	stride int16
	zUp    bool
	// For each word: where it starts after the pose, how many of its bytes a row has, and the others.
	offsets, widths [rowWords]uint8
	common          [rowWords]uint64
}

// The words of a row.
const (
	keyWord     = iota
	shapeWord   // an index in the table's shapes
	tagWord     //
	contactWord // the layers and the friction
	kindWord    // the role and the material
	scaleWord   // along X
	stretchWord // how the bits of the other two scales differ from that
	placeWord   // of the part's box in the record's tree
	rowWords
)

const poseBytes = 7 * 4

// row is long enough to read eight bytes at any offset below 64. It runs on into the next row, or into padding.
type row [poseBytes + 64 + 8]byte

// lowBytes has a mask for each width. Its length spares the check of an index.
var lowBytes = [16]uint64{0, 1<<8 - 1, 1<<16 - 1, 1<<24 - 1, 1<<32 - 1, 1<<40 - 1, 1<<48 - 1, 1<<56 - 1, 1<<64 - 1}

func (t *partTable) len() int { return int(t.count) }

func (t *partTable) row(i int) *row { return (*row)(t.rows[i*int(t.stride):][:len(row{})]) }

func (t *partTable) word(r *row, w int) uint64 {
	if t.widths[w] == 0 {
		return t.common[w]
	}
	return t.common[w] | binary.LittleEndian.Uint64(r[poseBytes:][t.offsets[w]%64:])&lowBytes[t.widths[w]%16]
}

func (r *row) float(i int) float32 { return math.Float32frombits(binary.LittleEndian.Uint32(r[4*i:])) }

func (r *row) position() geom.Vec3f { return geom.Vec3f{X: r.float(0), Y: r.float(1), Z: r.float(2)} }

func (t *partTable) key(i int) Key { return Key(t.word(t.row(i), keyWord)) }

func (t *partTable) place(i int) int32 { return int32(t.word(t.row(i), placeWord)) }

// read writes a part in place.
func (t *partTable) read(i int, p *Part) {
	r := t.row(i)
	t.readPose(r, p)
	t.readRest(r, p)
}

// readPose writes a part's shape and pose.
func (t *partTable) readPose(r *row, p *Part) {
	p.Shape, p.ZUp = t.shapes[t.word(r, shapeWord)], t.zUp
	p.Pos.X, p.Pos.Y, p.Pos.Z = r.float(0), r.float(1), r.float(2)
	p.Rot[0], p.Rot[1], p.Rot[2], p.Rot[3] = r.float(3), r.float(4), r.float(5), r.float(6)
	scale, stretch := uint32(t.word(r, scaleWord)), t.word(r, stretchWord)
	p.Scale.X, p.Scale.Y, p.Scale.Z = math.Float32frombits(scale), math.Float32frombits(scale^uint32(stretch)), math.Float32frombits(scale^uint32(stretch>>32))
}

// readRest writes what readPose does not.
func (t *partTable) readRest(r *row, p *Part) {
	p.Key, p.Tag = Key(t.word(r, keyWord)), t.word(r, tagWord)
	contact, kind := t.word(r, contactWord), t.word(r, kindWord)
	p.Layers, p.Friction = Layers(contact), math.Float32frombits(uint32(contact>>32))
	p.Role, p.Material = Role(kind&3), uint16(kind>>2)
}

// find returns the index of the first part whose key is not below a key, and whether it is that key.
func (t *partTable) find(key Key) (int, bool) {
	i := sort.Search(t.len(), func(i int) bool { return t.key(i) >= key })
	return i, i < t.len() && t.key(i) == key
}

func (t *partTable) bytes() int { return len(t.rows) + sizeOf(t.shapes) }
