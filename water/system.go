package water

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/internal/waterlayer"
	"github.com/terrane/terrane/internal/watersearch"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/shadow"
)

// SystemName is water's among the systems of its world.
const SystemName = "water"

// ErrAttached is the error for attaching water to a world twice.
var ErrAttached = errors.New("the world already has water attached")

// state is what a snapshot has of the system. The volumes are in the landblocks, and each body knows whether it is wet.
// This is stored only so that a world without the system refuses a snapshot in which something would then sink.
type state struct {
	wet bool `wire:"wet"`
}

// Attach makes a world's water act on its bodies and characters. It may come before or after the rigid-body solver, and
// at any time: sleepers that are in water wake.
func Attach(world *physics.World) error {
	if world == nil {
		return fmt.Errorf("%w: there is no world to attach to", collision.ErrArgument)
	}
	if Attached(world) {
		return ErrAttached
	}
	table := world.Table()
	l := &liquid{&table.Search.Residency}
	err := physics.AddSystem(world, physics.SystemDef[state]{
		Name: SystemName, Value: l, Hash: l.hashSea,
		Save: func(into *state) {
			into.wet = slices.ContainsFunc(table.Bodies, func(b physics.BodyData) bool { return b.Wet })
		},
		Load: func(*state) {},
		Encode: func(from *state) any {
			if !from.wet {
				return nil
			}
			return from
		},
		Decode: func(read func(any) error) (stored *state, err error) {
			err = read(&stored)
			return &state{wet: stored != nil && stored.wet}, err
		},
	})
	if err != nil {
		return err
	}
	table.Liquid = l
	world.Root().AddLayer(waterlayer.Checker())
	l.disturbBodies(table)
	return nil
}

// Attached reports whether [Attach] has been called for a world.
func Attached(world *physics.World) bool { return world != nil && world.System(SystemName) != nil }

// liquid is a [physics.Liquid].
type liquid struct{ world *collision.Residency }

// disturbBodies tells the bodies near water of it, as if it had just been committed.
func (l *liquid) disturbBodies(table *physics.BodyTable) {
	for i := range int32(len(table.Bodies)) {
		if box := *table.Owners.Padded(i); table.Kind(i) != physics.NoBody && l.MayTouch(box) {
			table.Owners.Disturb(table.Space.At(box.Centre()), box, shadow.ContentChanged)
		}
	}
	table.Owners.Reflood()
}

func (l *liquid) hashSea() uint64 {
	sea, bits := l.world.Sea(), math.Float64bits
	if sea == nil {
		return 0
	}
	return rng.Hash(bits(sea.Level), bits(sea.Density), bits(sea.Current.X), bits(sea.Current.Y), bits(sea.Current.Z))
}

func (l *liquid) Around(feet geom.Vec3, height float64) physics.Immersion {
	if l.None() && l.world.Known(geom.Box{Min: feet, Max: feet.Add(geom.Vec3{Y: height})}, collision.Fixed) {
		return physics.Immersion{}
	}
	return around(l.world, feet, height)
}

func (l *liquid) None() bool { return l.world.Sea() == nil && !l.world.AnyPlacedLayers() }

func (l *liquid) MayTouch(box geom.Box) bool {
	s := watersearch.ForAny(l.world, false)
	return s.Touches(box)
}

func (l *liquid) Touches(box, body geom.Box) (touches bool) {
	s := watersearch.For(l.world, body)
	s.EachCell(box, func(Volume) { touches = true })
	return touches
}

func (l *liquid) Cross(from, to geom.Vec3, body geom.Box) (c physics.Crossing) {
	s, path := watersearch.For(l.world, body), to.Sub(from)
	// The box of a path along an axis has no volume.
	s.EachCell(geom.Box{Min: from.Min(to), Max: from.Max(to)}.Grow(1e-3), func(v Volume) {
		low, high := v.Bounds.Min.Sub(from), v.Bounds.Max.Sub(from)
		enter, leave := clipToSlab(low.X, high.X, path.X, 0, 1)
		enter, leave = clipToSlab(low.Y, high.Y, path.Y, enter, leave)
		if enter, leave = clipToSlab(low.Z, high.Z, path.Z, enter, leave); enter >= leave {
			return
		}
		if c.Leave == 0 || enter < c.Enter {
			c.Enter, c.Current = enter, v.Current
		}
		c.Leave = max(c.Leave, leave)
		c.Mass += float64(v.Density * (leave - enter) * path.Len())
	})
	return c
}

// clipToSlab narrows a range of t to where step·t is from low up to high.
func clipToSlab(low, high, step, enter, leave float64) (float64, float64) {
	switch {
	case step != 0:
		return max(enter, min(low/step, high/step)), min(leave, max(low/step, high/step))
	case low <= 0 && high > 0:
		return enter, leave
	}
	return 1, 0
}
