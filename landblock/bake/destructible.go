package bake

import (
	"errors"
	"fmt"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/bake/internal/model"
	"github.com/terrane/terrane/landblock/bake/internal/place"
)

// Destructible makes each collider of an instance an object that package destruction can break.
type Destructible struct {
	// Material is a name in the game's table of materials. Empty means the default.
	Material string
	// ID is what the object's damage is kept under, in place of the instance's. If both are 0, it is derived from the
	// instance's name or else its position, which must then stay the same for saved damage to fit.
	ID uint64
	// Voxel is the most that a voxel's side may be, in metres. 0 means the default.
	Voxel float64
}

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

// mark makes the statics of one of an instance's colliders destructible, if the instance is. They have their keys.
func (d *Destructible) mark(statics []static) error {
	switch {
	case d == nil || len(statics) == 0:
		return nil
	case len(statics) > 1:
		return errors.New("a destructible mesh must be no wider than a landblock")
	}
	if err := statics[0].form.Solid(); err != nil {
		return fmt.Errorf("it cannot be destructible: %w", err)
	}
	statics[0].mark = &landblock.Destructible{Key: statics[0].Key, Material: d.Material, Voxel: float32(d.Voxel)}
	return nil
}

func (c *converter) destructible(t *instanceTable) *Destructible {
	if t.Destructible == nil {
		if t.Voxel != nil {
			c.fail(`voxel needs destructible, which names a material such as "concrete"`)
		}
		return nil
	}
	return &Destructible{Material: *t.Destructible, Voxel: c.notZero("voxel", t.Voxel)}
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
