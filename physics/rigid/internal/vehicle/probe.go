package vehicle

import (
	"math"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/narrow"
	"github.com/terrane/terrane/physics/rigid/internal/body"
)

// climbShare is the share of its radius that a wheel rolls onto. Anything higher is an obstacle.
const climbShare = 0.9

// placed is a wheel's cylinder at the start of a step. Its hub is measured from the chassis's centre of mass.
type placed struct {
	hub, up, axle     vec
	radius, halfWidth float64
	// compression is the suspension's there. The wheel is cast down from rise above that, to drop below it.
	compression, rise, drop float64
	bounds                  geom.Box
}

// place returns where a wheel is.
func (w *Wheel) place(p *body.Pose) placed {
	c := placed{
		hub: p.Axes.Apply(w.Hub).AddScaled(p.Axes.Y, w.Compression), up: p.Axes.Y, axle: p.Axes.X, radius: w.Radius, halfWidth: float64(w.width() / 2),
		compression: w.Compression, rise: float64(climbShare * w.Radius), drop: w.drop(p), bounds: w.bounds(p),
	}
	if w.SteerAngle != 0 {
		c.axle = p.Axes.X.Scale(geom.Cos(w.SteerAngle)).AddScaled(p.Axes.Z, -geom.Sin(w.SteerAngle))
	}
	if w.Load == 0 {
		c.rise = max(c.rise, w.Travel-w.Compression) // it may have been put into the ground
	}
	return c
}

// drop returns how far below the wheel its cast ends. It reaches the ground that the wheel could land on in this step.
func (w *Wheel) drop(p *body.Pose) float64 {
	return w.Compression + w.Droop + body.Margin + p.TurnTravel + max(0, -p.Travel.Dot(p.Axes.Y))
}

// bounds returns a box, about the centre of mass, that holds the wheel and its cast all through the step.
func (w *Wheel) bounds(p *body.Pose) geom.Box {
	half, steer, down := float64(w.width()/2), math.Abs(w.SteerAngle), float64(w.drop(p)/2)
	ahead := p.Travel.Scale(0.5)
	size := p.Axes.X.Abs().Scale(half+float64(w.Radius*steer)+body.Margin).AddScaled(p.Axes.Y.Abs(), w.Radius+down+body.Margin).
		AddScaled(p.Axes.Z.Abs(), w.Radius+float64(half*steer)+body.Margin).Add(ahead.Abs())
	return geom.BoxAround(p.Axes.Apply(w.Hub).AddScaled(p.Axes.Y, w.Compression-down).Add(ahead), size)
}

// extent returns how far the cylinder reaches from its hub along a direction, times the length of that.
func (c *placed) extent(d vec) float64 {
	across := d.Dot(c.axle)
	return float64(c.radius*math.Sqrt(max(0, d.LenSq()-float64(across*across)))) + float64(c.halfWidth*math.Abs(across))
}

// rim returns the way from the hub to the point of the tread's middle line that faces a normal.
func (c *placed) rim(normal vec) vec {
	return normal.AddScaled(c.axle, -normal.Dot(c.axle)).Unit().Scale(-c.radius)
}

// lowest returns the way from the hub to the point of the cylinder that is farthest against a normal.
func (c *placed) lowest(normal vec) vec {
	return c.rim(normal).AddScaled(c.axle, -math.Copysign(c.halfWidth, normal.Dot(c.axle)))
}

// probe tests the wheels of one vehicle against what is near them. It is the scratch of one worker.
type probe struct {
	// Gathered holds what is near the wheel, about the chassis's centre of mass. A source counts its triangles, and then
	// its convex shapes.
	collision.Gathered
	placed
	wheels []placed
	// tall says, by source, what is too high to roll onto.
	tall []bool

	query          collision.Search
	chassis        int32
	cylinder, cube *shape.Shape
	treads         []tread
	obstacles      []Obstacle
	hit            Hit
	_              [64]byte // keeps workers out of each other's cache lines
}

func (p *probe) count() int { return len(p.Triangles) + len(p.Shapes) }

func (p *probe) feature(source int) *collision.Feature {
	if n := len(p.Triangles); source >= n {
		return &p.Shapes[source-n].Feature
	}
	return &p.Triangles[source].Feature
}

// load makes c what was gathered as a source.
func (p *probe) load(c *narrow.Convex, source int) {
	if n := len(p.Triangles); source >= n {
		c.Set(p.Shapes[source-n].Shape, &p.Shapes[source-n].Frame)
		return
	}
	t := &p.Triangles[source].Corners
	c.SetTriangle(t[0], t[1], t[2])
}

// loadWheel makes c the wheel's cylinder, with its hub at a point.
func (p *probe) loadWheel(c *narrow.Convex, hub vec) {
	c.Set(p.cylinder, &shape.Frame{Rot: geom.Mat3{X: p.up, Y: p.axle, Z: p.up.Cross(p.axle)}, Scale: geom.V(p.radius, p.halfWidth, p.radius), Pos: hub})
}
