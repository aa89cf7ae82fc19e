// Package waterlayer is water as a landblock stores it: a list of boxes, in a placed layer. Packages water, bake and
// debugdraw share it.
//
// A layer's bytes are its volumes, one after another, in the game's axes and relative to the landblock's origin. Each is
// ten little-endian float64s and a byte: the low corner, the high corner, the density, the current, and then 1 for Dry plus
// 2 for Outdoors. They are read where they lie, so it does not matter whether or when a world was told of the layer.
package waterlayer

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
)

const (
	// Name is that of the layer that a source gives.
	Name = "water"
	// EditsName is that of the layer that edits lay over it.
	EditsName = "water.edits"
	// MaxVolumes is the most that one layer may have.
	MaxVolumes = 1024
	// DefaultDensity is in kg/m³.
	DefaultDensity = 1000

	volumeBytes           = 10*8 + 1
	dryFlag, outdoorsFlag = 1, 2
)

// Volume is a box of water, whose top is its surface.
type Volume struct {
	Bounds geom.Box
	// Density is in kg/m³. 0 means 1,000.
	Density float64
	// Current is the water's velocity.
	Current geom.Vec3
	// Outdoors leaves dry what is in a cell or beneath the terrain.
	Outdoors bool
	// Dry makes it a space with no water, which hides the sea and earlier volumes.
	Dry bool
}

// Err says why a volume cannot be used, or is nil.
func (v *Volume) Err() error {
	if !v.Bounds.Min.Finite() || !v.Bounds.Max.Finite() || !HasVolume(v.Bounds) {
		return fmt.Errorf("its box must be finite, and have a size above 0 along each axis, unlike %v", v.Bounds)
	}
	return (&landblock.Sea{Density: v.Density, Current: v.Current}).Err()
}

// List is the bytes of a layer. Where two of its volumes overlap, the later counts.
type List string

// Of returns a record's list with a name. It is empty if there is none.
func Of(r *landblock.Record, name string) List {
	if l := r.DataLayer(name); l != nil {
		return List(l.Encoded)
	}
	return ""
}

// Len returns the number of volumes.
func (l List) Len() int { return len(l) / volumeBytes }

func (l List) number(at int) float64 {
	return math.Float64frombits(binary.LittleEndian.Uint64([]byte(l[at : at+8])))
}

func (l List) vector(at int) geom.Vec3 { return geom.V(l.number(at), l.number(at+8), l.number(at+16)) }

// Bounds returns those of a volume.
func (l List) Bounds(i int) geom.Box {
	return geom.Box{Min: l.vector(i * volumeBytes), Max: l.vector(i*volumeBytes + 24)}
}

// At returns a volume, with its density filled in.
func (l List) At(i int) Volume {
	at := i * volumeBytes
	flags := l[at+volumeBytes-1]
	return Volume{l.Bounds(i), l.number(at + 48), l.vector(at + 56), flags&outdoorsFlag != 0, flags&dryFlag != 0}
}

// Volumes returns them all.
func (l List) Volumes() []Volume {
	volumes := make([]Volume, l.Len())
	for i := range volumes {
		volumes[i] = l.At(i)
	}
	return volumes
}

// Resolved returns the volume as a list gives it back.
func (v Volume) Resolved() Volume {
	if v.Dry {
		return Volume{Bounds: v.Bounds, Outdoors: v.Outdoors, Dry: true}
	}
	v.Density = cmp.Or(v.Density, DefaultDensity)
	return v
}

func encode(volumes []Volume) []byte {
	out := make([]byte, 0, len(volumes)*volumeBytes)
	for _, v := range volumes {
		v = v.Resolved()
		low, high := v.Bounds.Min, v.Bounds.Max
		for _, x := range [...]float64{low.X, low.Y, low.Z, high.X, high.Y, high.Z, v.Density, v.Current.X, v.Current.Y, v.Current.Z} {
			out = binary.LittleEndian.AppendUint64(out, math.Float64bits(x+0))
		}
		var flags byte
		if v.Dry {
			flags |= dryFlag
		}
		if v.Outdoors {
			flags |= outdoorsFlag
		}
		out = append(out, flags)
	}
	return out
}

func check(volumes []Volume) error {
	if len(volumes) == 0 || len(volumes) > MaxVolumes {
		return fmt.Errorf("a landblock's water must have from 1 to %d volumes, not %d", MaxVolumes, len(volumes))
	}
	for i := range volumes {
		if err := volumes[i].Err(); err != nil {
			return fmt.Errorf("water %d: %w", i, err)
		}
	}
	return nil
}

// New returns a layer with some volumes.
func New(name string, volumes []Volume) (landblock.DataLayer, error) {
	if err := check(volumes); err != nil {
		return landblock.DataLayer{}, fmt.Errorf("%w: %w", landblock.ErrInvalid, err)
	}
	layer := landblock.DataLayer{Name: name, Encoded: string(encode(volumes)), Bounds: geom.EmptyBox()}
	for i := range volumes {
		layer.Bounds = layer.Bounds.Union(volumes[i].Bounds)
	}
	return layer, nil
}

// Checker returns what a root checks a source's layer with as it loads. It keeps nothing.
func Checker() landblock.LayerDecoder {
	return &landblock.LayerDef[struct{}]{
		Name: Name, Size: func(struct{}) int { return 0 },
		Decode: func(data []byte) (struct{}, error) {
			if len(data)%volumeBytes != 0 {
				return struct{}{}, errors.New("it is not a list of volumes of water")
			}
			return struct{}{}, check(List(data).Volumes())
		},
	}
}
