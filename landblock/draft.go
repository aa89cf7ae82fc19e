package landblock

import (
	"cmp"
	"encoding/binary"
	"math"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
)

// draft is the scratch space of one record that is being built.
type draft struct {
	record *Record
	parts  []Part
	leaves []draftLeaf // of the cells and the layers, until the draft is ordered
	boxes  []geom.Box  // for a tree
	bytes  []byte
	spare  []Part // for sorting
	runs   []run
	hashed []hashedPart
	packer partPacker
}

type draftLeaf struct {
	Leaf
	part    int32 // its index in parts, or -1
	derived uint8 // 1 if the key came from the content
}

var drafts = sync.Pool{New: func() any { return new(draft) }}

func newDraft(b *Record) *draft {
	d := drafts.Get().(*draft)
	d.record, d.parts, d.leaves = b, d.parts[:0], d.leaves[:0]
	return d
}

// release returns the draft to the pool, where it must keep no shape alive.
func (d *draft) release() {
	clear(d.parts)
	d.record = nil
	drafts.Put(d)
}

// floatBits gives 0 and -0 the same bits: their sum with 0 is 0.
func floatBits(f float32) uint32 { return math.Float32bits(f + 0) }

// hashPart covers everything but the key.
func hashPart(p *Part) uint64 {
	var bytes hashedPart
	bytes.set(p)
	return xxh3.Hash(bytes[:])
}

// hashedPart is the bytes that a part's hash is of.
type hashedPart [68]byte

func (bytes *hashedPart) set(p *Part) {
	le := binary.LittleEndian
	le.PutUint64(bytes[0:], p.Shape.Hash())
	le.PutUint64(bytes[8:], p.Tag)
	le.PutUint64(bytes[16:], uint64(p.Layers)|uint64(p.Material)<<32|uint64(p.Role)<<48)
	put := func(at int, a, b float32) { le.PutUint64(bytes[at:], uint64(floatBits(a))|uint64(floatBits(b))<<32) }
	put(24, p.Pos.X, p.Pos.Y)
	put(32, p.Pos.Z, p.Rot[0])
	put(40, p.Rot[1], p.Rot[2])
	put(48, p.Rot[3], p.Scale.X)
	put(56, p.Scale.Y, p.Scale.Z)
	le.PutUint32(bytes[64:], floatBits(p.Friction))
}

func hashBox(b geom.Box, seed uint64) uint64 {
	bits := func(x float64) uint64 { return math.Float64bits(x + 0) }
	return rng.Hash(seed, bits(b.Min.X), bits(b.Min.Y), bits(b.Min.Z), bits(b.Max.X), bits(b.Max.Y), bits(b.Max.Z))
}

// compareBoxes orders what the hashes take in any order, so that records with one hash behave the same.
func compareBoxes(a, b geom.Box) int {
	return cmp.Or(cmp.Compare(a.Min.X, b.Min.X), cmp.Compare(a.Min.Y, b.Min.Y), cmp.Compare(a.Min.Z, b.Min.Z),
		cmp.Compare(a.Max.X, b.Max.X), cmp.Compare(a.Max.Y, b.Max.Y), cmp.Compare(a.Max.Z, b.Max.Z))
}

// sumRecord sums over leaves, marks and visitors, so their order does not matter, and an edit can change one.
func sumRecord(b *Record) uint64 {
	sum := hashVisits(b.visits)
	for i := range b.destructibles {
		sum += hashMark(&b.destructibles[i])
	}
	for _, run := range b.runs {
		sum += run.sum
	}
	for _, leaf := range b.listed {
		sum += leaf.share()
	}
	if b.terrain.n > 0 {
		sum += Leaf{TerrainKey, b.terrainHash}.share()
	}
	if b.complete {
		sum++
	}
	return sum
}

func hashVisits(visits []Visit) (sum uint64) {
	for _, v := range visits {
		sum += hashBox(v.Bounds, uint64(uint32(v.Home.X))<<32|uint64(uint32(v.Home.Z)))
	}
	return sum
}

func compareVisits(v, w Visit) int {
	return cmp.Or(cmp.Compare(v.Home.Z, w.Home.Z), cmp.Compare(v.Home.X, w.Home.X), compareBoxes(v.Bounds, w.Bounds))
}
