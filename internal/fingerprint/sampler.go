package fingerprint

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
)

// Sampler takes a fingerprint. It may be given a world in any order, from any number of goroutines, and the result is the
// same. Points have Y up. The zero value works.
type Sampler struct {
	ground, things, triangles, ids leastHashes
}

// leastHashes is a sample that is being taken.
type leastHashes struct {
	mu sync.Mutex
	sample
	// excluded counts the greatest hashes, which can no longer get in. It spares nearly every offer the lock.
	excluded atomic.Uint32
}

func (l *leastHashes) offer(wide uint64, height float32, size int) {
	hash := uint32(wide >> 32)
	if hash > math.MaxUint32-l.excluded.Load() {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if at, found := l.find(hash); found {
		l.sample[at].Height = min(l.sample[at].Height, height)
	} else if l.sample = slices.Insert(l.sample, at, item{hash, height}); len(l.sample) >= size {
		l.sample = l.sample[:size]
		l.excluded.Store(math.MaxUint32 - l.sample[size-1].Hash)
	}
}

// AddGround takes a point of the terrain, unless its height is NaN.
func (s *Sampler) AddGround(x, z float64, height float32) {
	if !math.IsNaN(float64(height)) {
		s.ground.offer(rng.Hash(round(x), round(z)), height, groundSize)
	}
}

// AddThing takes something that stands in the world. Its id is 0 unless its author gave it one. form is a number
// that it has wherever it stands.
func (s *Sampler) AddThing(id, form uint64, bounds geom.Box) {
	middle, size := bounds.Centre(), rng.Hash(form, hashPoint(bounds.Half()))
	place := rng.Hash(round(middle.X), round(middle.Z))
	s.things.offer(rng.Hash(size, place), 0, sampleSize)
	if id != 0 {
		s.ids.offer(rng.Hash(id, size), 0, sampleSize)
		s.ids.offer(rng.Hash(id, place), 0, sampleSize)
	}
}

// AddTriangle takes one of a mesh, so that a level which is one thing is known again after it has been edited. It
// leaves out a level one, since many worlds have the same floors.
func (s *Sampler) AddTriangle(a, b, c geom.Vec3) {
	if same(a.Y, b.Y) && same(a.Y, c.Y) {
		return
	}
	low := geom.V(0, min(a.Y, b.Y, c.Y), 0)
	s.triangles.offer(hashPoint(a.Sub(low))+hashPoint(b.Sub(low))+hashPoint(c.Sub(low)), 0, sampleSize)
}

// Finish returns the fingerprint of a world, given the boxes around all of it and around its terrain.
func (s *Sampler) Finish(bounds, terrain geom.Box) string {
	area := terrain
	if area.Empty() {
		area = bounds
	}
	area.Min.Y, area.Max.Y = 0, 0
	f := fingerprint{hashBox(bounds), hashBox(area), true, s.ground.sample, s.things.sample, s.triangles.sample, s.ids.sample}
	return f.encode()
}
