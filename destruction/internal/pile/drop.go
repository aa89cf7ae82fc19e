package pile

import (
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
)

const (
	// longestDrop is how far down a floor is looked for, in metres.
	longestDrop = 10000
	// skin is the gap that is left under a piece, in metres, so that it starts clear when it is next swept.
	skin = 0.002
	// leastGain is how much lower a piece must lie to be worth turning, in metres.
	leastGain = 0.01
	// A piece is first tipped by mostTip, in radians. That is halved whenever it does no good, down to leastTip.
	mostTip, leastTip = 0.4, 0.05
	// mostClimbs is how many landed pieces one may be raised over.
	mostClimbs = 16
)

// rest is a piece that lies on something, which it touches at a point.
type rest struct {
	collision.Probe
	touch geom.Vec3
}

// Drop lets a piece fall, lays it flat if there is room, and tips it up to some times. Drop the lowest first. It returns
// where the piece lies, and adds it to the pile there. If it would meet something that moves or is not resident, or finds no
// floor, Drop reports false. It then adds the piece as moving, and returns where that is clear to start from.
func (p *Pile) Drop(piece collision.Probe, tips int) (at collision.Probe, ok bool) {
	piece, fall := p.climb(piece)
	r, ok := p.restOf(&fall)
	kind := Moving
	if ok {
		p.layFlat(&r)
		p.tip(&r, tips)
		piece, kind = r.Probe, landed
	}
	p.Add(&landblock.Static{Shape: piece.Shape, Position: piece.Position, Rotation: piece.Rotation}, kind)
	return piece, ok
}

func (p *Pile) fall(piece collision.Probe, distance float64) sweep {
	s := newSweep(piece, p.up.Neg(), distance)
	p.run(&s)
	return s
}

// climb raises a piece over those that have landed where it starts, as far as nothing else is in the way. It also returns
// its fall from there.
func (p *Pile) climb(piece collision.Probe) (collision.Probe, sweep) {
	fall := p.fall(piece, longestDrop)
	for n := 0; n < mostClimbs && fall.stuck && fall.by != nil && fall.by.kind == landed; n++ {
		rise := newSweep(piece, p.up, fall.by.bounds.Max.Sub(piece.Position).Sub(fall.bounds.Min).Dot(p.up)+skin)
		rise.passes, rise.passing = landed, true
		if p.run(&rise); rise.hit {
			break
		}
		piece.Position = piece.Position.AddScaled(p.up, rise.Distance)
		fall = p.fall(piece, longestDrop)
	}
	return piece, fall
}

// restOf returns where a fall ends, and whether that is on something that bears it.
func (p *Pile) restOf(fall *sweep) (rest, bool) {
	r := rest{fall.Probe, fall.Position.Add(fall.Point)}
	r.Position = r.Position.AddScaled(p.up, -max(0, fall.Distance-skin))
	return r, fall.hit && !fall.stuck && (fall.by == nil || fall.by.kind != Moving)
}

// try drops a piece again from a pose near where it lies, and reports whether it lies lower for that.
func (p *Pile) try(r *rest, from collision.Probe) bool {
	fall := p.fall(from, longestDrop)
	next, ok := p.restOf(&fall)
	if ok = ok && fall.Distance > 0 && r.Position.Sub(next.Position).Dot(p.up) > leastGain; ok {
		*r = next
	}
	return ok
}

// layFlat turns a piece about its middle so that one of its thinner sides is down. It tries each way over.
func (p *Pile) layFlat(r *rest) {
	half, rotation := r.Shape.Bounds().Half(), r.Rotation.Matrix()
	sizes, axes := [...]float64{half.X, half.Y, half.Z}, [...]geom.Vec3{rotation.X, rotation.Y, rotation.Z}
	var height float64
	for k, axis := range axes {
		height += float64(sizes[k] * axis.Abs().Dot(p.up))
	}
	for k, axis := range axes {
		if sizes[k] > 1.25*min(half.X, half.Y, half.Z) || sizes[k] > height/2 {
			continue
		}
		if axis.Dot(p.up) < 0 {
			axis = axis.Neg()
		}
		// This is the shortest turn that takes the axis up.
		about, flat := axis.Cross(p.up), r.Probe
		flat.Rotation = geom.Quat{X: about.X, Y: about.Y, Z: about.Z, W: 1 + axis.Dot(p.up)}.Unit().Mul(r.Rotation).Unit()
		if p.try(r, flat) {
			return
		}
	}
}

// tip turns a piece about the point that bears it, toward the side where its weight is.
func (p *Pile) tip(r *rest, times int) {
	radius := r.Shape.Bounds().Half().Len()
	for angle := mostTip; times > 0 && angle >= leastTip; times-- {
		arm := r.Position.Sub(r.touch)
		axis := p.up.Cross(arm)
		if axis.Len()*angle < leastGain {
			return
		}
		// It is raised by as much as any part of it has sunk.
		turn, tipped := geom.AxisAngle(axis, angle), r.Probe
		tipped.Position = r.touch.Add(turn.Rotate(arm)).AddScaled(p.up, float64(angle*(axis.Len()+radius)))
		if tipped.Rotation = turn.Mul(r.Rotation).Unit(); !p.try(r, tipped) {
			angle /= 2
		}
	}
}
