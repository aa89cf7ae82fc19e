package replay

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/internal/digest"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
)

// Difference is where two recordings first part.
type Difference struct {
	Tick uint64 `json:"tick"`
	// Entity is a landblock, an owner by its label or its index, a system such as destruction, the governor, or the random streams.
	Entity string `json:"entity"`
	// Field is the first of its fields that differs, with the value in each recording. Vectors are in the inner
	// axes: in a Z-up world, X, Y and Z are the game's y, z and x.
	Field string `json:"field"`
	A     string `json:"a"`
	B     string `json:"b"`
}

func (d *Difference) String() string {
	return fmt.Sprintf("tick %d: %s: %s is %s, against %s", d.Tick, d.Entity, d.Field, d.A, d.B)
}

// Compare returns the first difference between two players' recordings, or nil if there is none as far as both go.
// It finds the tick from their recorded hashes, and seeks both there to see what differs.
func Compare(a, b *Player) (*Difference, error) {
	if a == nil || b == nil {
		return nil, fmt.Errorf("%w: a comparison needs two players", collision.ErrArgument)
	}
	first, second := a.recording.hashes, b.recording.hashes
	same := 0
	for same < min(len(first), len(second)) && first[same] == second[same] {
		same++
	}
	d := &Difference{Tick: uint64(same) + 1}
	afterTheLast := len(first) == same && len(second) == same && a.recording.whole && b.recording.whole && a.recording.last != b.recording.last
	if same == min(len(first), len(second)) && !afterTheLast {
		return nil, nil
	}
	// If the inputs of that tick differ, look before it has spread that to everything else.
	err := errors.Join(a.seekInputs(d.Tick), b.seekInputs(d.Tick))
	if err == nil && a.hash() == b.hash() {
		err = errors.Join(a.Seek(d.Tick), b.Seek(d.Tick))
	}
	if err != nil {
		return nil, err
	}
	if !d.inLandblocks(a.root, b.root) && !d.inOwners(a, b) {
		d.inRest(a.world, b.world)
	}
	return d, nil
}

// inRest looks at the systems and the random streams.
func (d *Difference) inRest(a, b *physics.World) {
	first, second := maps.Collect(a.HashParts), maps.Collect(b.HashParts)
	for _, w := range [...]*physics.World{a, b} {
		for name := range w.HashParts {
			if d.Entity == "" && first[name] != second[name] {
				d.Entity, d.Field, d.A, d.B = name, "hash", fmt.Sprintf("%016x", first[name]), fmt.Sprintf("%016x", second[name])
			}
		}
	}
}

const absent = "absent"

func (d *Difference) inLandblocks(a, b *collision.Root) bool {
	blocks := slices.AppendSeq(slices.Collect(a.Records()), b.Records())
	slices.SortFunc(blocks, func(p, q *landblock.Record) int {
		return cmp.Or(cmp.Compare(p.Square().Z, q.Square().Z), cmp.Compare(p.Square().X, q.Square().X))
	})
	describe := func(b *landblock.Record) string {
		if b == nil {
			return absent
		}
		return fmt.Sprintf("%v, with the hash %016x", b.Detail(), b.Hash())
	}
	for _, each := range blocks {
		if p, q := a.Record(each.ID()), b.Record(each.ID()); p.PlacedHash() != q.PlacedHash() {
			d.Entity, d.Field, d.A, d.B = fmt.Sprint("landblock ", each.ID()), "content", describe(p), describe(q)
			return true
		}
	}
	return false
}

func (d *Difference) inOwners(a, b *Player) bool {
	first, second := a.world.Table(), b.world.Table()
	for i := range max(first.Owners.Len(), second.Owners.Len()) {
		p, q := fieldsOf(first, i), fieldsOf(second, i)
		for k := range min(len(p), len(q)) {
			if p[k] != q[k] {
				d.Entity, d.Field, d.A, d.B = cmp.Or(a.label(i), b.label(i), fmt.Sprint("owner ", i)), cmp.Or(p[k][0], q[k][0]), p[k][1], q[k][1]
				return true
			}
		}
	}
	return false
}

// fieldsOf lists an owner's fields, and then one with no name.
func fieldsOf(w *physics.BodyTable, i int32) (fields [][2]string) {
	if i < w.Owners.Len() && w.Owners.At(i).Kind != 0 {
		w.Digest(&digest.Tally{Fields: &fields}, i)
	}
	return append(fields, [2]string{"", absent})
}

func (p *Player) label(i int32) string {
	if s := p.root.Owners(); i < s.Len() {
		return p.labels[s.Handle(i)]
	}
	return ""
}
