package water

import (
	"fmt"

	"github.com/terrane/terrane/internal/waterlayer"
	"github.com/terrane/terrane/landblock"
)

// Volume is a box of water, whose top is its surface. Where two overlap, the later counts. Its fields are
//
//	Bounds   geom.Box
//	Density  float64   // in kg/m³; 0 means 1,000
//	Current  geom.Vec3 // the water's velocity
//	Outdoors bool      // it leaves dry what is in a cell or beneath the terrain, as the sea does
//	Dry      bool      // it is a space with no water, which hides the sea and earlier volumes
type Volume = waterlayer.Volume

// MaxVolumes is the most that a landblock may have from its source, and the most from edits.
const MaxVolumes = waterlayer.MaxVolumes

// Layer returns the water of a landblock, for its Content.DataLayers. A source must give it at Far too. The volumes are
// relative to the landblock's origin, and may reach beyond it as a static may. With none, it returns no layer.
func Layer(volumes ...Volume) ([]landblock.DataLayer, error) {
	if len(volumes) == 0 {
		return nil, nil
	}
	layer, err := waterlayer.New(waterlayer.Name, volumes)
	if err != nil {
		return nil, err
	}
	return []landblock.DataLayer{layer}, nil
}

// LayerIn is [Layer] for volumes that are in the world. It keeps the part of each that is in one landblock, so a source
// can pass the same lake for every landblock, and needs no overhang or visitors.
func LayerIn(grid landblock.Grid, id landblock.ID, volumes ...Volume) ([]landblock.DataLayer, error) {
	var parts []Volume
	for i, v := range volumes {
		if err := v.Err(); err != nil {
			return nil, fmt.Errorf("%w %v: water %d: %w", landblock.ErrInvalid, id, i, err)
		}
		if part, ok := waterlayer.Clip(grid.Space(), grid.Space().InID(id), v); ok {
			parts = append(parts, part)
		}
	}
	return Layer(parts...)
}

// Volumes returns what a record has, in the world, for drawing: the source's volumes and then those of edits, so that the
// later counts. The record may be nil.
func Volumes(record *landblock.Record) []Volume {
	if record == nil {
		return nil
	}
	volumes := append(waterlayer.Of(record, waterlayer.Name).Volumes(), waterlayer.Of(record, waterlayer.EditsName).Volumes()...)
	for i := range volumes {
		volumes[i].Bounds = volumes[i].Bounds.Shift(record.Space().Grid().Origin(record.ID()))
	}
	return volumes
}
