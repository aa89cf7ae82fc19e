package bake

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/internal/packfile"
)

// Edits and damage find a static by its key, so that must outlast changes to the scene.

// derivedIDs is the least id that bake makes up.
const derivedIDs = 1 << 62

func checkID(id uint64) error {
	if id >= derivedIDs {
		return fmt.Errorf("its id must be under 2⁶², not %d", id)
	}
	return nil
}

func (c *converter) id(id *uint64) uint64 {
	if id == nil {
		return 0
	}
	if *id == 0 {
		c.fail("id must not be 0")
	}
	return *id
}

// giveKeys gives them to the statics of one of an instance's colliders, which are several if that was split. It leaves 0
// where a key is to follow from the static itself.
func (b *baker) giveKeys(in *Instance, collider int, statics []static) {
	id, bits := in.ID, func(x float64) uint64 { return math.Float64bits(x + 0) }
	if in.Destructible != nil {
		id = cmp.Or(in.Destructible.ID, id)
	}
	switch {
	case id != 0 && collider == 0:
	case id != 0 || in.Name != "":
		id = rng.Hash(cmp.Or(id, xxh3.HashString(in.Name)), uint64(collider))>>2 | derivedIDs
	case in.Destructible != nil:
		id = rng.Hash(bits(in.Position.X), bits(in.Position.Y), bits(in.Position.Z), uint64(collider))>>2 | derivedIDs
	default:
		return
	}
	for i := range statics {
		statics[i].Key, id = landblock.Key(id), rng.Hash(id, math.MaxUint64)>>2|derivedIDs
	}
}

// listKey refuses a static whose key another has, in any landblock.
func (b *baker) listKey(s *static) error {
	if first, taken := b.keys[s.Key]; taken {
		where := b.scene.where("instance", first, b.scene.Instances[first].line)
		return b.instanceError(s.instance, fmt.Errorf("another instance has its id or, for a destructible with none, its position (%s): give it an id of its own", where))
	}
	if s.Key != 0 {
		b.keys[s.Key] = s.instance
	}
	return nil
}

// checkKeys refuses an instance whose id is the key of a cell in its landblock.
func (c *column) checkKeys() error {
	if len(c.near.Cells) == 0 {
		return nil
	}
	for _, s := range slices.Concat(c.near.Statics, c.near.Buildings) {
		if s.Key != 0 && slices.ContainsFunc(c.near.Cells, func(cell packfile.Placed) bool { return cell.Key == s.Key }) {
			return fmt.Errorf("%d is both the id of an instance and the key of a cell", s.Key)
		}
	}
	return nil
}
