package sim

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/digest"
	"github.com/terrane/terrane/internal/invariants"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/internal/scene"
	"github.com/terrane/terrane/internal/walker"
	"github.com/terrane/terrane/landblock"
)

// entity is what is hashed of every owner. The names are what a comparison of two runs reports.
type entity struct {
	position       geom.Vec3
	rotation       geom.Quat
	velocity, spin geom.Vec3
	centre         geom.Vec3
	surface        landblock.Surface
	mask           landblock.Layers
	restitution    float32
	generation     uint32
	aboard         int32
	state          State
	kind           Kind
	sensor         bool
}

type part struct {
	shape uint64
	shape.Frame
}

var (
	entityDigest = digest.Of[entity]()
	partDigest   = digest.Of[part]()
	walkerDigest = digest.Of[walker.Walker]()
)

// hashing is the hash of each owner, and their sum. Since each starts from its index, the sum is as good as
// hashing them in order, and one can be replaced without the rest.
type hashing struct {
	each  []uint64
	sum   uint64
	tally digest.Tally
}

// Digest takes all the state of a live owner into a tally.
func (w *World) Digest(t *digest.Tally, i int32) {
	o := &w.Scene.Owners[i]
	e := entity{position: o.Pos, rotation: o.Rot, surface: o.Surface, generation: o.Generation, kind: w.Kind(i), sensor: o.Kind == scene.SensorKind}
	if e.kind != None {
		b := &w.Bodies[i]
		e.velocity, e.spin, e.centre, e.mask, e.restitution, e.state = b.Vel, b.Spin, b.Centre, b.Mask, b.Restitution, b.State
		e.aboard = b.Aboard
	}
	entityDigest.Add(t, "body", &e)
	for k := range o.Pieces {
		partDigest.Add(t, "part", &part{o.Pieces[k].Shape.Hash(), o.Pieces[k].Frame})
	}
	if e.kind == Character {
		walkerDigest.Add(t, "character", w.Walker(i))
	}
	if e.kind != None && w.Stepper != nil {
		w.Stepper.Digest(t, i)
	}
}

// hashOwner returns an owner's part of the hash, which is 0 for an index that is not in use.
func (w *World) hashOwner(t *digest.Tally, i int32) uint64 {
	if t.Hash = 0; w.Scene.Owners[i].Kind != 0 {
		t.Hash = uint64(i) + 1
		w.Digest(t, i)
	}
	return t.Hash
}

// Hash returns a hash of all simulation state. After the first, it costs what has changed since the last.
func (w *World) Hash() uint64 {
	h, owners := &w.hashes, w.Scene.Owners
	changed, cached := w.Scene.Touched.Take()
	if !cached {
		h.each, h.sum = h.each[:0], 0
	}
	known := len(h.each)
	rehash := func(i int32) {
		hash := w.hashOwner(&h.tally, i)
		h.sum += hash - h.each[i]
		h.each[i] = hash
	}
	for i := known; i < len(owners); i++ {
		h.each = append(h.each, 0)
		rehash(int32(i))
	}
	for _, i := range changed {
		if int(i) < known {
			rehash(i)
		}
	}
	if invariants.On {
		w.auditHash()
	}
	return rng.Hash(h.sum, w.Scene.Residency, w.StreamsHash()) + w.DetailHash() + w.ExtensionHash
}
