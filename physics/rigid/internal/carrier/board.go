package carrier

import (
	"cmp"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/index"
	"github.com/terrane/terrane/shadow"
)

// hysteresis is how far outside a volume a body must be to have left it, in metres.
const hysteresis = 0.05

// EachRider yields the bodies in a carrier's frame.
func (s *Frames) EachRider(carrier int32, yield func(int32)) {
	s.Aboard.Each(func(i int32) {
		if s.world.Carrier(i) == carrier {
			yield(i)
		}
	})
}

// within reports whether a frame comes before another: it is smaller, or as large and on an earlier body. A carrier
// rides only in a frame that its own comes before, so no two carry each other.
func (f *Frame) within(other *Frame) bool {
	a, b := f.Volume.Half(), other.Volume.Half()
	return cmp.Or(cmp.Compare(float64(a.X*a.Y*a.Z), float64(b.X*b.Y*b.Z)), cmp.Compare(f.body, other.body)) < 0
}

// assign puts each dynamic body and character in the smallest frame that holds its middle.
func (s *Frames) assign() {
	s.stale = false
	s.claim = index.Resize(s.claim, len(s.bodies.Bodies))
	s.Aboard.Each(s.claimed.Add)
	for k := range s.frames {
		f := &s.frames[k]
		axes, outer := f.rot.Matrix(), f.Volume.Grow(hysteresis)
		half := outer.Half()
		half = axes.X.Abs().Scale(half.X).AddScaled(axes.Y.Abs(), half.Y).AddScaled(axes.Z.Abs(), half.Z)
		s.world.Owners.Each(geom.BoxAround(f.pos.Add(axes.Apply(outer.Centre())), half), func(i int32) {
			if kind := s.world.Kind(i); kind != physics.DynamicBody && kind != physics.CharacterBody {
				return
			}
			if own := s.Of(i); own != nil && !own.within(f) || s.claim[i] != 0 && !f.within(&s.frames[s.claim[i]-1]) {
				return
			}
			volume, at := &f.Volume, axes.ApplyTransposed(s.bodies.Middle(i).Sub(f.pos))
			if s.world.Carrier(i) == f.body {
				volume = &outer
			}
			if volume.Contains(geom.Box{Min: at, Max: at}) {
				s.claim[i] = int32(k + 1)
				s.claimed.Add(i)
			}
		})
	}
	s.claimed.Each(func(i int32) {
		carrier := int32(none)
		if s.claim[i] != 0 {
			carrier, s.claim[i] = s.frames[s.claim[i]-1].body, 0
		}
		s.setCarrier(i, carrier)
		s.claimed.Remove(i)
	})
}

// setCarrier moves a body to the frame of a carrier, or of none.
func (s *Frames) setCarrier(i, carrier int32) {
	was := s.world.Carrier(i)
	if was == carrier {
		return
	}
	if s.bodies.Carried.Has(i) || s.bodies.Ballistic.Has(i) {
		s.bodies.Wake(i)
	}
	for int(i) >= len(s.riders) {
		s.riders = append(s.riders, rider{})
	}
	s.world.Bodies[i].Aboard, s.riders[i] = carrier+1, rider{}
	if s.world.Bodies[i].Wet || s.world.WaterHash(i) != 0 {
		s.bodies.Wake(i) // a frame keeps the water out
	}
	if was != none {
		s.Aboard.Remove(i)
		s.world.Emit(physics.FrameLeft, i).Other = s.world.Search.Thing(body.Ref(was))
	}
	if carrier != none {
		s.Aboard.Add(i)
		s.world.Emit(physics.FrameEntered, i).Other = s.world.Search.Thing(body.Ref(carrier))
	}
}

// Placed notes that the game has put a body somewhere, which may be in another frame.
func (s *Frames) Placed(i int32) {
	s.takeAlong(i)
	s.stale = s.stale || len(s.frames) > 0 && !s.teleporting && s.bodies.Pose(i).Kind != physics.KinematicBody
}

// takeAlong follows a carrier that has been teleported: what is in it keeps its place and its motion there.
func (s *Frames) takeAlong(carrier int32) {
	w, f := s.world, s.Of(carrier)
	to := w.Owners.At(carrier)
	if f == nil || f.pos == to.Pos && f.rot == to.Rot {
		return
	}
	if !s.teleporting {
		if s.stale && !s.Lifting {
			s.assign()
		}
		s.teleporting = true
		defer func() { s.teleporting = false }()
	}
	from, turn, common := f.pos, to.Rot.Mul(f.rot.Inverse()).Unit(), w.Bodies[carrier].Vel
	f.pos, f.rot = to.Pos, to.Rot
	place := func(p vec) vec { return to.Pos.Add(turn.Rotate(p.Sub(from))) }
	s.EachRider(carrier, func(i int32) {
		o, shared := w.Owners.At(i), &w.Bodies[i]
		pos, rot := place(o.Pos), o.Rot
		if shared.Kind == physics.DynamicBody {
			rot = turn.Mul(rot).Unit()
		}
		bounds := shadow.BoundsOf(o.Pieces, pos, rot)
		switch {
		case !w.Owners.Holds(bounds):
		case shared.Kind == physics.CharacterBody:
			kept, vel := *w.Character(i), shared.Vel
			w.Teleport(i, pos, rot, bounds)
			kept.Ground.Point, kept.Recheck, kept.Over, kept.Under = place(kept.Ground.Point), true, false, false
			*w.Character(i), shared.Vel = kept, vel
		case !s.Lifting: // which raises dynamic riders itself
			shared.Vel, shared.Spin = common.Add(turn.Rotate(shared.Vel.Sub(common))), turn.Rotate(shared.Spin)
			w.Teleport(i, pos, rot, bounds)
		}
	})
}
