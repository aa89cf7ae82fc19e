package physics

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/digest"
	"github.com/terrane/terrane/internal/guard"
	"github.com/terrane/terrane/internal/invariants"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/physics/internal/character"
	"github.com/terrane/terrane/shadow"

	"github.com/terrane/terrane/landblock"
)

// hashedOwner is what is hashed of every owner. The names are what a comparison of two runs reports.
type hashedOwner struct {
	position       geom.Vec3
	rotation       geom.Quat
	velocity, spin geom.Vec3
	centre         geom.Vec3
	surface        landblock.Surface
	mask           landblock.Layers
	restitution    float32
	aboard         int32
	state          State
	kind           BodyKind
	sensor         bool
}

type hashedPart struct {
	shape uint64
	shape.Frame
}

var (
	ownerDigest     = digest.Of[hashedOwner]()
	partDigest      = digest.Of[hashedPart]()
	characterDigest = digest.Of[character.State]()
)

// ownerHashes is the hash of each owner, and their sum. Each is seeded with its index, so the sum is as good as
// hashing them in order, and one can be replaced without the rest.
type ownerHashes struct {
	each  []uint64
	sum   uint64
	tally digest.Tally
}

// Digest adds all the state of a live owner to a running hash.
func (w *BodyTable) Digest(t *digest.Tally, i int32) {
	o := w.Owners.At(i)
	e := hashedOwner{position: o.Pos, rotation: o.Rot, surface: o.Surface, kind: w.Kind(i), sensor: o.Kind == shadow.Sensor}
	if e.kind != NoBody {
		b := &w.Bodies[i]
		e.velocity, e.spin, e.centre, e.mask, e.restitution, e.state = b.Vel, b.Spin, b.Centre, b.Mask, b.Restitution, b.State
		e.aboard = b.Aboard
	}
	ownerDigest.Add(t, "body", &e)
	for k := range o.Pieces {
		partDigest.Add(t, "part", &hashedPart{o.Pieces[k].Shape.Hash(), o.Pieces[k].Frame})
	}
	if e.kind == CharacterBody {
		characterDigest.Add(t, "character", w.Character(i))
	}
	if e.kind == NoBody {
		return
	}
	w.digestFilter(t, i)
	w.digestWater(t, i)
	if w.Stepper != nil {
		w.Stepper.Digest(t, i)
	}
}

// hashOwner returns an owner's share of the hash, which is 0 for an index that is not in use.
func (w *BodyTable) hashOwner(t *digest.Tally, i int32) uint64 {
	if t.Hash = 0; w.Owners.At(i).Kind != shadow.Free {
		t.Hash = uint64(i) + 1
		w.Digest(t, i)
	}
	return t.Hash
}

// SimulationVersion counts the changes to the simulation that alter its results. Two runs agree bit for bit only
// within one.
const SimulationVersion = 3

// Hash returns a hash of all simulation state: owners, bodies, contacts, joints, vehicles, characters, the
// deterministic random streams, the systems, and which version of each landblock is resident. It is the same on every
// CPU and with any number of workers. It leaves out the [Savings] and the observers, which count only through what they
// do to bodies. The first costs the whole world, and each later one what has changed since.
func (w *World) Hash() (uint64, error) {
	if err := w.root.Guard().Enter(guard.Snapshot); err != nil {
		return 0, err
	}
	defer w.root.Guard().Leave()
	sum := rng.Hash(w.hashes.update(&w.table), w.root.ResidentHash(), w.streamsHash())
	for _, s := range w.systems {
		sum += w.hashSystem(s)
	}
	return sum, nil
}

// HashParts yields the name and the hash of each part of [World.Hash] that is not an owner or a landblock, for a tool
// that says where two runs differ.
func (w *World) HashParts(yield func(name string, hash uint64) bool) {
	for _, s := range w.systems {
		if !yield(s.name, w.hashSystem(s)) {
			return
		}
	}
	yield("the random streams", w.streamsHash())
}

// update hashes the owners that have changed, and returns the sum for all.
func (h *ownerHashes) update(t *BodyTable) uint64 {
	changed, complete := t.Owners.TakeTouched()
	if !complete {
		h.each, h.sum = h.each[:0], 0
	}
	known := int32(len(h.each))
	rehash := func(i int32) {
		hash := t.hashOwner(&h.tally, i)
		h.sum += hash - h.each[i]
		h.each[i] = hash
	}
	for i := known; i < t.Owners.Len(); i++ {
		h.each = append(h.each, 0)
		rehash(i)
	}
	for _, i := range changed {
		if i < known {
			rehash(i)
		}
	}
	if invariants.On {
		h.audit(t)
	}
	return h.sum
}
