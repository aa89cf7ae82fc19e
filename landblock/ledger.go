package landblock

import (
	"cmp"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/terrane/terrane/internal/rng"
)

// A record does not store its ledger as a list, which would add half again to each static. The hash of a static or a
// building is worked out from its part when it is needed. Only cells and layers have their leaves listed.

// Leaf is one line of a ledger.
type Leaf struct {
	Key  Key
	Hash uint64
}

// share is what a leaf adds to the hash of its record.
func (l Leaf) share() uint64 { return rng.HashPair(uint64(l.Key), l.Hash) }

func compareLeaves(a, b Leaf) int { return cmp.Compare(a.Key, b.Key) }

// Ledger returns a new list of the leaves that r installs, sorted by key. r may be nil.
func (r *Record) Ledger() []Leaf {
	if r == nil {
		return nil
	}
	ledger := append(make([]Leaf, 0, r.leaves), r.listed...)
	for p := range r.Parts {
		if p.Role != WallsRole {
			ledger = append(ledger, Leaf{p.Key, hashPart(&p)})
		}
	}
	slices.SortFunc(ledger, compareLeaves)
	if r.terrain.n > 0 {
		ledger = append(ledger, Leaf{TerrainKey, r.terrainHash})
	}
	return ledger
}

// leafHash returns the hash of the leaf with a key, or 0.
func (r *Record) leafHash(key Key) uint64 {
	if p := r.recent.find(key); p != nil {
		return p.hash
	}
	return r.storedHash(key)
}

// storedHash is leafHash as of when the record's tree was built.
func (r *Record) storedHash(key Key) uint64 {
	if key == TerrainKey {
		return r.terrainHash
	}
	if hash := r.listedHash(key); hash != 0 {
		return hash
	}
	var p Part
	if r.readStored(key, &p) {
		return hashPart(&p)
	}
	return 0
}

// listedHash returns the hash of the cell or the layer with a key, or 0.
func (r *Record) listedHash(key Key) uint64 {
	if i, ok := slices.BinarySearchFunc(r.listed, Leaf{Key: key}, compareLeaves); ok {
		return r.listed[i].Hash
	}
	return 0
}

// run is some consecutive stored parts. Two records that have the same run need not compare its parts.
type run struct {
	// sum is that of the shares of its statics and buildings, and end the index after its last part.
	sum uint64
	end int
}

// meanRun is the mean length of a run.
const meanRun = 64

// cutRuns cuts parts into runs. A part's own hash says whether it ends one, so adding or removing a part does not move
// the runs after it.
func (d *draft) cutRuns(parts []Part) []run {
	// The hash reads across the words that set writes, and would wait for them if it came straight after.
	hashed := slices.Grow(d.hashed[:0], len(parts))[:len(parts)]
	for i := range parts {
		hashed[i].set(&parts[i])
	}
	runs, sum := d.runs[:0], uint64(0)
	for i := range parts {
		hash := xxh3.Hash(hashed[i][:])
		p := &parts[i]
		share := Leaf{p.Key, hash}.share()
		if p.Role != WallsRole {
			sum += share
		}
		if share%meanRun == 0 || i == len(parts)-1 {
			runs, sum = append(runs, run{sum, i + 1}), 0
		}
	}
	d.hashed, d.runs = hashed, runs
	return append([]run(nil), runs...)
}
