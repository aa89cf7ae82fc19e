package physics

import (
	"math"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/narrow"
	"github.com/terrane/terrane/shadow"
)

const (
	// A sweep reports only an overlap that it has seen, at least crossingDepth metres deep. So what lies flush with a
	// sensor never crosses it.
	crossingDepth = 1e-6
	// It may step over a graze as deep as grazeDepth metres, or as grazeShare of the way that turning takes a point.
	grazeDepth, grazeShare = 1e-4, 1.0 / 256
	// maxSweepSteps ends the sweep of something that turns hundreds of times in a tick.
	maxSweepSteps = 1024
	// never is the time of a meeting that does not happen.
	never = math.MaxFloat64
)

// path is an owner's motion from time 0 to 1: its centre goes straight, and it turns steadily about that.
type path struct {
	*shadow.Placement
	// centre and rot are as of time 0. lever is the centre in the owner's own axes, and turn a rotation vector.
	centre, lever, travel, turn geom.Vec3
	rot                         geom.Quat
	// ticks is how long it takes. It ends with this tick.
	ticks uint64
}

// pathOf returns the step that an owner has taken in this tick. That of one which has not moved takes no ticks.
func (w *BodyTable) pathOf(i int32) path {
	o := w.Owners.At(i)
	if !w.hasMoved(i) {
		return path{Placement: o, centre: o.Pos, rot: o.Rot}
	}
	b := &w.Bodies[i]
	p := path{Placement: o, centre: b.PrevPos.Add(b.PrevRot.Rotate(b.Centre)), lever: b.Centre, rot: b.PrevRot, ticks: uint64(b.Skipped) + 1}
	p.travel = o.Pos.Add(o.Rot.Rotate(b.Centre)).Sub(p.centre)
	switch {
	case o.Rot == b.PrevRot:
	case b.Kind == KinematicBody:
		p.turn = b.Spin.Scale(TickSeconds) // which may be over half a turn
	default:
		q := o.Rot.Mul(b.PrevRot.Inverse())
		axis := geom.V(q.X, q.Y, q.Z)
		p.turn = axis.Unit().Scale(math.Copysign(2*geom.Atan2(axis.Len(), math.Abs(q.W)), q.W))
	}
	return p
}

func (w *BodyTable) hasMoved(i int32) bool { return w.Kind(i) != NoBody && w.Bodies[i].Moved == w.Tick }

// reach returns a distance from the centre that all of the owner is within.
func (p *path) reach() float64 {
	end := p.centre.Add(p.travel)
	return p.Bounds.Max.Sub(end).Abs().Max(p.Bounds.Min.Sub(end).Abs()).Len()
}

// swing returns a distance within which turning keeps every point.
func (p *path) swing() float64 {
	if p.turn == (geom.Vec3{}) {
		return 0
	}
	return float64(min(p.turn.Len(), 2) * p.reach())
}

// bounds returns a box that holds the owner all the way.
func (p *path) bounds() geom.Box {
	return p.Bounds.Union(p.Bounds.Shift(p.travel.Neg())).Grow(p.swing())
}

// between returns the part of the path from one number of ticks ago to another. Before its step, the owner was at rest.
func (p *path) between(from, to uint64) path {
	part := *p
	if p.ticks > 0 {
		start, share := 1-float64(min(from, p.ticks))/float64(p.ticks), float64(min(from, p.ticks)-min(to, p.ticks))/float64(p.ticks)
		part.centre, part.rot = p.centre.AddScaled(p.travel, start), p.rotation(start)
		part.travel, part.turn = p.travel.Scale(share), p.turn.Scale(share)
	}
	return part
}

func (p *path) rotation(time float64) geom.Quat {
	if time == 0 || p.turn == (geom.Vec3{}) {
		return p.rot
	}
	return geom.AxisAngle(p.turn, float64(p.turn.Len()*time)).Mul(p.rot)
}

// at returns the owner's axes and position at a time.
func (p *path) at(time float64) (geom.Mat3, geom.Vec3) {
	axes := p.rotation(time).Matrix()
	return axes, p.centre.AddScaled(p.travel, time).Sub(axes.Apply(p.lever))
}

// sweptPart is a convex part of an owner on a path: a piece, or with none a triangle in the owner's own axes.
type sweptPart struct {
	*path
	piece    *shadow.Piece
	triangle *[3]geom.Vec3
}

func (p *sweptPart) place(c *narrow.Convex, time float64) {
	axes, pos := p.at(time)
	if t := p.triangle; p.piece == nil {
		c.SetTriangle(axes.Apply(t[0]).Add(pos), axes.Apply(t[1]).Add(pos), axes.Apply(t[2]).Add(pos))
		return
	}
	frame := p.piece.Placed(&axes, pos)
	c.Set(p.piece.Shape, &frame)
}

// radii returns how far the part's core reaches from the owner's centre, and the radius of a sphere that fits in it.
func (p *sweptPart) radii() (outer, inner float64) {
	if t := p.triangle; p.piece == nil {
		return max(t[0].Sub(p.lever).Len(), t[1].Sub(p.lever).Len(), t[2].Sub(p.lever).Len()), 0
	}
	f := &p.piece.Frame
	_, inner = p.piece.Shape.InnerSphere()
	return p.piece.Shape.CoreReach(f.Rot.ApplyTransposed(f.Pos.Sub(p.lever))), inner
}

// sensorSweeper finds when a sensor and an owner meet. It holds only scratch.
type sensorSweeper struct {
	mesh   collision.Gathered
	pieces []int32
	// steps counts the distances that it has measured.
	steps int
}

// meeting returns when two paths first overlap, in ticks from now, or never. The longer counts for only its last ticks.
func (s *sensorSweeper) meeting(sensor, other *path, ticks uint64) float64 {
	// If one step is the longer, it is alone until the other begins.
	both := min(sensor.ticks, other.ticks)
	for _, span := range [...][2]uint64{{ticks, both}, {both, 0}} {
		if from, to := span[0], span[1]; from > to {
			a, b := sensor.between(from, to), other.between(from, to)
			a.centre, b.centre = a.centre.Sub(b.centre), geom.Vec3{}
			if time := s.sweepOwners(&a, &b); time != never {
				return float64(time*float64(from-to)) - float64(from)
			}
		}
	}
	return never
}

// sweepOwners returns the time at which a, which has no mesh, first overlaps b.
func (s *sensorSweeper) sweepOwners(a, b *path) float64 {
	first := never
	for i := range a.Pieces {
		own := sweptPart{path: a, piece: &a.Pieces[i]}
		box := own.boundsSeenFrom(b)
		s.pieces = b.PiecesIn(box, s.pieces[:0])
		for _, j := range s.pieces {
			piece := &b.Pieces[j]
			if piece.Shape.Kind() != shape.KindMesh {
				first = s.sweepParts(&own, &sweptPart{path: b, piece: piece}, first)
				continue
			}
			s.mesh.SetMesh(piece.Shape, &piece.Frame, &box)
			for k := range s.mesh.Triangles {
				first = s.sweepParts(&own, &sweptPart{path: b, triangle: &s.mesh.Triangles[k].Corners}, first)
			}
		}
	}
	return first
}

// boundsSeenFrom returns a box, in the own axes of b, that holds a piece all the way. A point strays from the line
// between its ends by at most an eighth of its acceleration. In those axes that is its own, Coriolis's and the centrifugal.
func (p *sweptPart) boundsSeenFrom(b *path) geom.Box {
	box := geom.EmptyBox()
	for _, time := range [...]float64{0, 1} {
		axes, pos := p.at(time)
		toB, origin := b.at(time)
		f := p.piece.Placed(&axes, pos.Sub(origin))
		f.Rot = geom.Mat3{X: toB.ApplyTransposed(f.Rot.X), Y: toB.ApplyTransposed(f.Rot.Y), Z: toB.ApplyTransposed(f.Rot.Z)}
		f.Pos = toB.ApplyTransposed(f.Pos)
		box = box.Union(p.piece.Shape.BoundsIn(&f))
	}
	arm, _ := p.radii()
	own, frame, travel := p.turn.Len(), b.turn.Len(), p.travel.Sub(b.travel).Len()
	speed, distance := travel+float64(own*arm), p.centre.Sub(b.centre).Len()+travel+arm
	acceleration := float64(own*own*arm) + float64(2*frame*speed) + float64(frame*frame*distance)
	return box.Grow(min(float64(acceleration/8), float64(2*distance)))
}

// sweepParts returns the time at which two parts first overlap, if that is sooner than before, and otherwise before.
//
// It is conservative advancement. With n the normal between them, v their travels, θ their turns and r their reaches, the
// gap along n closes no faster than
//
//	(vB - vA)·n + |θA×n|·rA + |θB×n|·rB
//
// Each step is as long as that would take to close the gap and overlap by a graze.
func (s *sensorSweeper) sweepParts(a, b *sweptPart, before float64) float64 {
	reachA, innerA := a.radii()
	reachB, innerB := b.radii()
	swing := float64(a.turn.Len()*reachA) + float64(b.turn.Len()*reachB)
	graze := min(max(grazeDepth, float64(swing*grazeShare)), float64((innerA+innerB)/2))
	travel := b.travel.Sub(a.travel)
	var first, second narrow.Convex
	var c narrow.Contact
	for time, step := 0.0, 0; time < min(1, before) && step < maxSweepSteps; step++ {
		s.steps++
		a.place(&first, time)
		b.place(&second, time)
		if !narrow.Closest(&first, &second, float64((travel.Len()+swing)*(1-time)), &c) {
			break
		}
		if c.Distance < -crossingDepth {
			return time
		}
		closing := travel.Dot(c.Normal) + float64(a.turn.Cross(c.Normal).Len()*reachA) + float64(b.turn.Cross(c.Normal).Len()*reachB)
		if closing <= 0 {
			break
		}
		time += (c.Distance + graze) / closing
	}
	return before
}
