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
func (d *Destructible) mark(placer *place.Placer, statics []static) (err error) {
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
	statics[0].form, err = placer.Filled(statics[0].form)
	return err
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
	hasBox, hasCylinder := in.Box != geom.Vec3{}, in.Cylinder != [2]float64{}
	switch {
	case !hasBox && !hasCylinder:
		return checkFile(in.File)
	case in.File != "" || hasBox && hasCylinder:
		return errors.New("it needs only one of a file, a box and a cylinder")
	case hasBox && !(min(in.Box.X, in.Box.Y, in.Box.Z) > 0 && in.Box.Within(place.MaxExtent)):
		return fmt.Errorf("the half sizes of its box, %v, must be above 0", asList(in.Box))
	case hasCylinder && !(min(in.Cylinder[0], in.Cylinder[1]) > 0 && max(in.Cylinder[0], in.Cylinder[1]) <= place.MaxExtent):
		return fmt.Errorf("the radius and the half height of its cylinder, %g and %g, must be above 0", in.Cylinder[0], in.Cylinder[1])
	}
	return nil
}

// primitive returns what an instance places instead of a file, and its name.
func (in *Instance) primitive(up landblock.Axis) (string, model.Instance) {
	p := model.Instance{Transform: pose(geom.Vec3{}, geom.Quat{}, geom.V(1, 1, 1)), Mesh: model.NoMesh}
	if in.Cylinder == [2]float64{} {
		p.Kind, p.HalfExtents = model.KindBox, in.Box
		return "box", p
	}
	p.Kind, p.Radius, p.HalfHeight = model.KindCylinder, in.Cylinder[0], in.Cylinder[1]
	if t := &p.Transform; up == landblock.ZUp {
		t.X, t.Y, t.Z = t.Y, t.Z, t.X
	}
	return "cylinder", p
}

// read returns the file's model, or one of a primitive.
func (f *meshFile) read() (*model.Model, error) {
	if f.primitive == (model.Instance{}) {
		return readModel(f.path, f.reading)
	}
	return &model.Model{Instances: []model.Instance{f.primitive}}, nil
}
