// Package rng is a small seeded generator (SplitMix64) whose numbers are the same on every CPU and Go release.
package rng

import "github.com/terrane/terrane/geom"

// Rand is one stream. Copying it forks the stream.
type Rand struct{ state uint64 }

// New returns the stream named by a list of seeds.
func New(seeds ...uint64) Rand { return Rand{Hash(seeds...)} }

// Hash mixes words into one well-spread word.
func Hash(words ...uint64) uint64 {
	var r Rand
	for _, w := range words {
		r.state ^= w
		r.state = r.Uint64()
	}
	return r.state
}

// HashPair is [Hash] of two words, with no loop.
func HashPair(a, b uint64) uint64 { return mix((mix(a+gamma) ^ b) + gamma) }

// Uint64 returns the next word.
func (r *Rand) Uint64() uint64 {
	r.state += gamma
	return mix(r.state)
}

const gamma = 0x9e3779b97f4a7c15

func mix(z uint64) uint64 {
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// Intn returns an integer in [0, n), for n below 2³².
func (r *Rand) Intn(n int) int { return int((r.Uint64() >> 32) * uint64(n) >> 32) }

// Float returns a number in [0, 1).
func (r *Rand) Float() float64 { return float64(float64(r.Uint64()>>11) * 0x1p-53) }

// Range returns a number in [low, high).
func (r *Rand) Range(low, high float64) float64 { return low + float64((high-low)*r.Float()) }

// In returns a point of a box.
func (r *Rand) In(b geom.Box) geom.Vec3 {
	return geom.V(r.Range(b.Min.X, b.Max.X), r.Range(b.Min.Y, b.Max.Y), r.Range(b.Min.Z, b.Max.Z))
}

// Direction returns a unit vector, evenly spread over the sphere.
func (r *Rand) Direction() geom.Vec3 {
	for {
		v := geom.V(r.Range(-1, 1), r.Range(-1, 1), r.Range(-1, 1))
		if l := v.LenSq(); l <= 1 && l > 1e-4 {
			return v.Unit()
		}
	}
}

// Rotation returns a turn about a random axis.
func (r *Rand) Rotation() geom.Quat { return geom.AxisAngle(r.Direction(), r.Range(-3.14, 3.14)) }
