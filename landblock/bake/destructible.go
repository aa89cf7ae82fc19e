package bake

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/bake/internal/model"
	"github.com/terrane/terrane/landblock/bake/internal/place"
	"github.com/terrane/terrane/landblock/internal/packfile"
)

// Destructible makes each collider of an instance an object that package destruction can break.
type Destructible struct {
	// Material is a name in the game's table of materials. Empty means the default.
	Material string
	// ID is what the object's damage is kept under. Those of a file's later colliders are derived from it. If it is 0,
	// it is derived from the instance's name or else its position, which must then stay the same for saved damage to fit.
	ID uint64
	// Voxel is the most that a voxel's side may be, in metres. 0 means the default.
	Voxel float64
}

// derivedIDs is the least id that bake makes up.
const derivedIDs = 1 << 62

func (d *Destructible) err() error {
	switch {
	case d == nil:
	case d.ID >= derivedIDs:
		return fmt.Errorf("its id must be under 2⁶², not %d", d.ID)
	case d.Voxel != 0 && !(d.Voxel >= 0.002 && d.Voxel <= 4096):
		return fmt.Errorf("its voxel must be from 0.002 to 4096 m, not %g", d.Voxel)
	}
	return nil
}

// checkSource is for what an instance places.
func (in *Instance) checkSource() error {
	switch {
	case in.Box == geom.Vec3{}:
		return checkFile(in.File)
	case in.File != "":
		return errors.New("it needs a file or a box, not both")
	case !(min(in.Box.X, in.Box.Y, in.Box.Z) > 0 && in.Box.Within(place.MaxExtent)):
		return fmt.Errorf("the half sizes of its box, %v, must be above 0", asList(in.Box))
	}
	return nil
}

// read returns the file's model, or one of a box.
func (f *meshFile) read() (*model.Model, error) {
	if f.box == (geom.Vec3{}) {
		return readModel(f.path, f.reading)
	}
	unmoved := pose(geom.Vec3{}, geom.Quat{}, geom.V(1, 1, 1))
	return &model.Model{Instances: []model.Instance{{Transform: unmoved, Kind: model.KindBox, Mesh: model.NoMesh, HalfExtents: f.box}}}, nil
}

// mark makes the static of one of an instance's colliders destructible, if the instance is.
func (in *Instance) mark(collider int, statics []static) error {
	d := in.Destructible
	switch {
	case d == nil || len(statics) == 0:
		return nil
	case len(statics) > 1:
		return errors.New("a destructible mesh must be no wider than a landblock")
	}
	if err := statics[0].form.Solid(); err != nil {
		return fmt.Errorf("it cannot be destructible: %w", err)
	}
	id := d.ID
	if bits := func(x float64) uint64 { return math.Float64bits(x + 0) }; id == 0 && in.Name == "" {
		id = rng.Hash(bits(in.Position.X), bits(in.Position.Y), bits(in.Position.Z), uint64(collider))>>2 | derivedIDs
	} else if id == 0 || collider > 0 {
		id = rng.Hash(cmp.Or(id, xxh3.HashString(in.Name)), uint64(collider))>>2 | derivedIDs
	}
	statics[0].Key = landblock.Key(id)
	statics[0].mark = &landblock.Destructible{Key: landblock.Key(id), Material: d.Material, Voxel: float32(d.Voxel)}
	return nil
}

// listDestructible enters a marked static in its column.
func (b *baker) listDestructible(s *static, c *column) error {
	if first, taken := b.destructibles[s.Key]; taken {
		where := b.scene.where("instance", first, b.scene.Instances[first].line)
		return b.instanceError(s.instance, fmt.Errorf("another destructible has its id or, with none, its position (%s): give it an id of its own", where))
	}
	b.destructibles[s.Key], c.near.Destructibles = s.instance, append(c.near.Destructibles, *s.mark)
	return nil
}

// checkKeys refuses a destructible whose id is the key of a cell in its landblock.
func (c *column) checkKeys() error {
	for _, d := range c.near.Destructibles {
		if slices.ContainsFunc(c.near.Cells, func(cell packfile.Placed) bool { return cell.Key == d.Key }) {
			return fmt.Errorf("%d is both the id of a destructible and the key of a cell", d.Key)
		}
	}
	return nil
}

func (c *converter) destructible(t *instanceTable) *Destructible {
	if t.Destructible == nil {
		if t.ID != nil || t.Voxel != nil {
			c.fail(`id and voxel need destructible, which names a material such as "concrete"`)
		}
		return nil
	}
	d := &Destructible{Material: *t.Destructible, Voxel: c.notZero("voxel", t.Voxel)}
	if t.ID != nil {
		if d.ID = *t.ID; d.ID == 0 {
			c.fail("id must not be 0")
		}
	}
	return d
}
