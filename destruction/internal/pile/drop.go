package pile

import (
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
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
	// repose is the slope of a heap's sides. A piece strays sideways by up to mostStray of how far it falls.
	repose, mostStray = 0.2, 0.7
	// leastStray is the least that is worth trying, in metres.
	leastStray = 0.5
	// A piece slides off a contact whose normal points up by less than steep. One that does so by less than sheer bears nothing.
	steep, sheer = 0.7, 0.05
	// mostClimbs is how many landed pieces one may be raised over.
	mostClimbs = 16
	// A piece hangs from a ledge if it has leastLedge of air under its middle, in metres. It may slide off up to mostLedges.
	leastLedge, mostLedges = 0.5, 3
)

// plumb is swept down from the middle of a piece.
var plumb = shape.Sphere(0.01)

// rest is a piece that lies on something, which it touches at a point.
type rest struct {
	collision.Probe
	touch, normal geom.Vec3
	heaped        bool
}

// Drop lets a piece fall and lays it flat. If it lands on a heap it tries some other places near by, and it is then tipped up to
// some times. Drop the lowest first. It returns where the piece lies, and adds it to the pile there. If it would meet something that
// moves or is not resident, or finds no floor, Drop reports false. It then adds the piece as falling, and returns where that is
// clear to start from.
func (p *Pile) Drop(piece collision.Probe, places, tips int) (at collision.Probe, ok bool) {
	from := piece.Position
	piece, fall := p.climb(piece)
	r, ok := p.restOf(&fall)
	if ok {
		p.layFlat(&r)
		// One that the heap has grown past would have gone down its side.
		fallen, risen := piece.Position.Sub(r.Position).Dot(p.up), piece.Position.Sub(from).Dot(p.up)
		p.scatter(&r, piece.Position, float64(mostStray*fallen)+float64(risen/repose), places)
		p.tip(&r, tips)
		for n := 0; n < mostLedges && p.slideOff(&r); n++ {
			p.tip(&r, tips)
		}
	}
	kind := Falling
	if ok = ok && r.normal.Dot(p.up) >= sheer && !p.crowded(r.Probe); ok {
		piece, kind = r.Probe, landed
	}
	p.Add(&landblock.Static{Shape: piece.Shape, Position: piece.Position, Rotation: piece.Rotation}, kind)
	return piece, ok
}

// crowded reports whether a piece would be inside a falling solid.
func (p *Pile) crowded(piece collision.Probe) bool {
	s := newSweep(piece, p.up.Neg(), 0)
	s.passes = [...]bool{Fixed: true, Moving: true, landed: true}
	p.run(&s)
	return s.stuck && s.by != nil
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
		rise := p.up.Scale(fall.by.bounds.Max.Sub(piece.Position).Sub(fall.bounds.Min).Dot(p.up) + skin)
		if !p.reaches(piece, rise) {
			break
		}
		piece.Position = piece.Position.Add(rise)
		fall = p.fall(piece, longestDrop)
	}
	return piece, fall
}

// restOf returns where a fall ends, and whether that is on something that bears it.
func (p *Pile) restOf(fall *sweep) (rest, bool) {
	r := rest{fall.Probe, fall.Position.Add(fall.Point), fall.Normal, fall.heaped}
	r.Position = r.Position.AddScaled(p.up, -max(0, fall.Distance-skin))
	return r, fall.hit && !fall.stuck && (fall.by == nil || fall.by.kind != Moving)
}

// try drops a piece again from another pose, and reports whether it lies lower for that, by more than some gain.
func (p *Pile) try(r *rest, from collision.Probe, gain float64) bool {
	fall := p.fall(from, longestDrop)
	next, ok := p.restOf(&fall)
	if ok = ok && fall.Distance > 0 && r.Position.Sub(next.Position).Dot(p.up) > gain; ok {
		*r = next
	}
	return ok
}

// reaches reports whether a piece can move by an offset, with nothing in its way but those that have landed.
func (p *Pile) reaches(piece collision.Probe, offset geom.Vec3) bool {
	s := newSweep(piece, offset.Unit(), offset.Len())
	s.passes[landed] = true
	p.run(&s)
	return !s.hit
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
		if p.try(r, flat, leastGain) {
			return
		}
	}
}

// scatter looks for a lower place within reach, at random, for a piece that has fallen on a heap from a start. A farther one must be lower in
// proportion, which gives the heap its slope.
func (p *Pile) scatter(r *rest, start geom.Vec3, reach float64, places int) {
	best, from := *r, r.Probe
	var stray geom.Vec3
	for n := 0; n < places && best.heaped && reach > leastStray; n++ {
		// The first places are anywhere within reach, and the later ones ever nearer to the best.
		next := stray.AddScaled(p.grid.Point(p.random.Range(-1, 1), p.random.Range(-1, 1), 0), reach/float64(1+n/2))
		if next.Len() > reach {
			next = next.Unit().Scale(reach)
		}
		if from.Position = start.Add(next); p.try(&best, from, float64(repose*(next.Len()-stray.Len()))) {
			stray = next
		}
	}
	if from.Position = start; stray != (geom.Vec3{}) && p.reaches(from, stray) {
		*r = best
	}
}

// tip slides a piece off a steep contact, and else turns it about that, toward the side where its weight is.
func (p *Pile) tip(r *rest, times int) {
	radius := r.Shape.Bounds().Half().Len()
	for angle := mostTip; times > 0 && angle >= leastTip; times-- {
		arm, moved := r.Position.Sub(r.touch), r.Probe
		if upward := r.normal.Dot(p.up); upward < steep {
			away := r.normal.AddScaled(p.up, -upward).Unit().Scale(float64(angle * radius))
			if moved.Position = r.Position.Add(away); p.reaches(r.Probe, away) && p.try(r, moved, leastGain) {
				continue
			}
		}
		axis := p.up.Cross(arm)
		if axis.Len()*angle < leastGain {
			return
		}
		// It is raised by as much as any part of it has sunk.
		turn := geom.AxisAngle(axis, angle)
		moved.Position = r.touch.Add(turn.Rotate(arm)).AddScaled(p.up, float64(angle*(axis.Len()+radius)))
		if moved.Rotation = turn.Mul(r.Rotation).Unit(); !p.try(r, moved, leastGain) {
			angle /= 2
		}
	}
}

// slideOff takes a piece off a ledge that its middle is not over, and reports whether it has fallen. Tipping does not get
// it that far, since a piece that is turned about an edge comes down on that edge again.
func (p *Pile) slideOff(r *rest) bool {
	local := r.Rotation.Inverse()
	extent := func(dir geom.Vec3) float64 { return r.Rotation.Rotate(r.Shape.Support(local.Rotate(dir))).Dot(dir) }
	arm := r.Position.Sub(r.touch)
	away := arm.AddScaled(p.up, -arm.Dot(p.up)).Unit()
	if away == (geom.Vec3{}) || p.fall(collision.Probe{Shape: plumb, Position: r.Position, Rotation: r.Rotation}, extent(p.up.Neg())+leastLedge).hit {
		return false
	}
	// Its back edge goes to where its middle was.
	offset, moved := away.Scale(extent(away.Neg())), r.Probe
	moved.Position = r.Position.Add(offset)
	return p.reaches(r.Probe, offset) && p.try(r, moved, leastGain)
}
