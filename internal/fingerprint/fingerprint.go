// Package fingerprint tells a later version of a world from another world, where neither has a name.
//
// A fingerprint is a few small samples of what a world holds. Each keeps the items whose hashes are least, so two
// versions of a world sample the same items, whatever else has been added or taken away.
package fingerprint

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
)

// fingerprint is stored as its two hashes and then its samples, each after a byte that counts it.
type fingerprint struct {
	// bounds is a hash of the box around the world, and area one of the ground under that, or under its terrain.
	bounds, area uint64
	// sampled is false for a world of which only the bounds are known.
	sampled bool
	// ground has points of the terrain, with their heights.
	ground sample
	// things and triangles are known by their shapes and where they are seen from above, so they may rise and fall. ids has
	// each thing that has one twice: with its size, and with its place.
	things, triangles, ids sample
}

// The most items in a sample of the ground, and in each of the others.
const (
	groundSize = 128
	sampleSize = 48
)

// sample is sorted by hash.
type sample []item

type item struct {
	Hash   uint32
	Height float32
}

// OfBounds returns the fingerprint of a world of which nothing else is known.
func OfBounds(bounds geom.Box) string {
	return string(binary.LittleEndian.AppendUint64(nil, hashBox(bounds)))
}

func hashBox(b geom.Box) uint64 {
	if b.Empty() {
		return 0
	}
	return rng.Hash(hashPoint(b.Min), hashPoint(b.Max))
}

func hashPoint(p geom.Vec3) uint64 { return rng.Hash(round(p.X), round(p.Y), round(p.Z)) }

// round returns whole centimetres. It rounds where no round number lies, so that noise in one cannot change the result.
func round(metres float64) uint64 { return math.Float64bits(math.Floor(float64(metres*100) + 0.37)) }

func (f *fingerprint) samples() [4]*sample {
	return [...]*sample{&f.ground, &f.things, &f.triangles, &f.ids}
}

func (f *fingerprint) encode() string {
	le := binary.LittleEndian
	out := le.AppendUint64(le.AppendUint64(nil, f.bounds), f.area)
	for _, s := range f.samples() {
		out = append(out, byte(len(*s)))
		for _, it := range *s {
			if out = le.AppendUint32(out, it.Hash); s == &f.ground {
				out = le.AppendUint32(out, math.Float32bits(it.Height+0))
			}
		}
	}
	return string(out)
}

// decode takes what it cannot read for a fingerprint of the bounds alone.
func decode(text string) (f fingerprint) {
	data, short := []byte(text), false
	take := func(n int) []byte {
		if short = short || len(data) < n; short {
			return make([]byte, n)
		}
		taken := data[:n]
		data = data[n:]
		return taken
	}
	le := binary.LittleEndian
	f.bounds, f.area = le.Uint64(take(8)), le.Uint64(take(8))
	for _, s := range f.samples() {
		*s = make(sample, take(1)[0])
		for i := range *s {
			if (*s)[i].Hash = le.Uint32(take(4)); s == &f.ground {
				(*s)[i].Height = math.Float32frombits(le.Uint32(take(4)))
			}
		}
	}
	f.sampled = !short
	return f
}

func (s sample) find(hash uint32) (int, bool) {
	return slices.BinarySearchFunc(s, hash, func(it item, hash uint32) int { return cmp.Compare(it.Hash, hash) })
}
