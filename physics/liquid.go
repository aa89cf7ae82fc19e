package physics

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/digest"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/shadow"
)

// Liquid is the water of a world, as the tick sees it. Package water provides one. It works in the inner axes, and only
// reads, so the workers of a step may call it. Apart from Around, it answers from what is resident.
//
// Some water is only outdoors, so a method that is about a body takes its bounds, which say whether that is indoors.
type Liquid interface {
	// Around returns the water in which something upright stands, from its feet up to a height.
	Around(feet geom.Vec3, height float64) Immersion
	// None reports cheaply that there is no water anywhere.
	None() bool
	// MayTouch reports whether a box holds water for any body, and Touches whether it does for one.
	MayTouch(box geom.Box) bool
	Touches(box, body geom.Box) bool
	// Cross returns the water along a body's straight path.
	Cross(from, to geom.Vec3, body geom.Box) Crossing
	// Displace returns the water that some convex pieces displace at a pose, about a centre.
	Displace(pieces []shadow.Piece, axes geom.Mat3, pos, centre geom.Vec3) Displacement
}

// Immersion is the water around something.
type Immersion struct {
	// Unknown is true if water that is not resident may be there. Then the rest is zero.
	Unknown bool
	// Density is in kg/m³, and 0 where it is dry.
	Density float64
	// Surface is the height of the water's top, and Current its velocity.
	Surface float64
	Current geom.Vec3
}

// Crossing is the water along a path. It is zero if there is none.
type Crossing struct {
	// Mass is that of the water for each m² of the path's cross-section, in kg/m².
	Mass float64
	// Enter and Leave are the shares of the path at which it is first and last wet.
	Enter, Leave float64
	// Current is that of the water where it enters.
	Current geom.Vec3
}

// Displacement is the water that a body displaces. It is zero if there is none. Each field is a sum over the water, so
// those of several pieces and volumes add up.
type Displacement struct {
	// Mass is in kg. Moment is that times the arm of the centre of buoyancy, and Momentum that times the current.
	Mass             float64
	Moment, Momentum geom.Vec3
	// Heave is the density times the area that the surface cuts from the body: the waterplane. Tilt is the moment of
	// inertia of that area, about level axes.
	Heave float64
	Tilt  geom.Tensor
	// Drag is the density times the area that the wet parts present along each direction, and SpinDrag is the same
	// times the square of its arm about each axis.
	Drag, SpinDrag geom.Tensor
}

// dryMargin is how far above the surface a body must be to have left the water, in metres. Without it, one that skims
// the surface would enter and leave in every tick.
const dryMargin = 0.02

// InWater reports whether the body has entered water and not left it, as of the last tick.
func (b Body) InWater() (bool, error) {
	if _, err := b.Position(); err != nil {
		return false, err
	}
	return b.world.table.Bodies[b.owner.Index].Wet, nil
}

// Floats reports whether water acts on a body. A sensor meets nothing, and a frame keeps the water from its riders.
func (w *BodyTable) Floats(i int32) bool {
	return w.Bodies[i].Aboard == 0 && w.Owners.At(i).Kind != shadow.Sensor
}

// MayBeWet reports whether a box holds water, or water that is not resident may be there.
func (w *BodyTable) MayBeWet(box geom.Box) bool {
	return w.Liquid != nil && (w.Liquid.MayTouch(box) || !w.Search.PlacedLayersKnown(box))
}

// displaced returns the water that a dynamic body would displace, some metres lower than it is.
func (w *BodyTable) displaced(i int32, lower float64) Displacement {
	o := w.Owners.At(i)
	pos := o.Pos.Sub(geom.Vec3{Y: lower})
	return w.Liquid.Displace(o.Pieces, o.Rot.Matrix(), pos, pos)
}

// WaterHash covers the water that holds up a dynamic body. It is 0 if there is none.
func (w *BodyTable) WaterHash(i int32) uint64 {
	if w.Liquid == nil || w.Liquid.None() || !w.Floats(i) {
		return 0
	}
	d, bits := w.displaced(i, 0), math.Float64bits
	if d.Mass == 0 {
		return 0
	}
	return rng.Hash(bits(d.Mass), bits(d.Moment.X), bits(d.Moment.Z), bits(d.Momentum.X), bits(d.Momentum.Y), bits(d.Momentum.Z))
}

type hashedWater struct{ wet bool }

var waterDigest = digest.Of[hashedWater]()

func (w *BodyTable) digestWater(t *digest.Tally, i int32) {
	if w.Bodies[i].Wet {
		waterDigest.Add(t, "body", &hashedWater{true})
	}
}

// trackWaterOfDriven is TrackWater for the bodies that move without the solver.
func (w *BodyTable) trackWaterOfDriven() {
	if w.Liquid == nil {
		return
	}
	none := w.Liquid.None()
	for _, list := range [...][]int32{w.Kinematics, w.Characters} {
		for _, i := range list {
			if b := &w.Bodies[i]; b.Wet || !none {
				w.TrackWater(i, b.Vel)
			}
		}
	}
}

// TrackWater emits the events of a body that has entered or left water in this tick, or passed right through it. vel is
// its velocity before the water slowed it.
func (w *BodyTable) TrackWater(i int32, vel geom.Vec3) {
	b, o := &w.Bodies[i], w.Owners.At(i)
	wet := w.Floats(i) && w.touchesWater(i)
	if b.Wet && (wet || w.Floats(i) && !w.Search.PlacedLayersKnown(o.Bounds)) {
		return
	}
	to := o.Bounds.Centre()
	from := to
	var path Crossing
	if b.Moved == w.Tick && w.Floats(i) {
		from = to.Add(b.PrevPos.Sub(o.Pos))
		path = w.Liquid.Cross(from, to, o.Bounds)
	}
	emit := func(kind EventKind, share float64, vel geom.Vec3) {
		point, current := from.AddScaled(to.Sub(from), share), path.Current
		if share == 0 || share == 1 { // its middle did not pass the surface
			point, current = w.waterline(o.Bounds)
		}
		e := w.Emit(kind, i)
		e.Point, e.Normal, e.Speed = point, geom.Vec3{Y: 1}, vel.Sub(current).Len()
	}
	if !b.Wet && (wet || path.Enter > 0) {
		b.Wet = true
		emit(WaterEntered, path.Enter, vel)
	}
	if b.Wet && !wet {
		b.Wet = false
		emit(WaterLeft, path.Leave, b.Vel)
	}
}

// touchesWater goes by the shape of a dynamic body, and by the bounds of any other.
func (w *BodyTable) touchesWater(i int32) bool {
	b, bounds, lower := &w.Bodies[i], w.Owners.At(i).Bounds, 0.0
	if b.Wet {
		lower = dryMargin
	}
	reach := bounds
	reach.Min.Y -= lower
	return w.Liquid.Touches(reach, bounds) && (b.Kind != DynamicBody || w.displaced(i, lower).Mass > 0 || w.displaced(i, 0).Mass > 0)
}

// waterline returns the point on the upright axis of some bounds that is nearest the surface, and the current there.
func (w *BodyTable) waterline(bounds geom.Box) (point, current geom.Vec3) {
	point = bounds.Centre()
	point.Y = bounds.Min.Y
	water := w.Liquid.Around(point, bounds.Max.Y-bounds.Min.Y)
	if water.Density > 0 {
		point.Y = min(water.Surface, bounds.Max.Y)
	}
	return point, water.Current
}
