package park

import (
	"math"
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/body"
	"github.com/terrane/terrane/physics/rigid/internal/contact"
	"github.com/terrane/terrane/physics/rigid/internal/index"
	"github.com/terrane/terrane/physics/rigid/internal/joint"
	"github.com/terrane/terrane/physics/rigid/internal/probe"
)

// QueueBuried has the next step check whether terrain has risen over a body.
func (s *Parking) QueueBuried(i int32) { s.Bodies.At(i).Buried, s.buried = true, append(s.buried, i) }

// WatchHeld queues the riders that are being kept from getting off into absent content. They may hang below the ground to come.
func (s *Parking) WatchHeld(held []int32) {
	for _, i := range held {
		if !slices.Contains(s.buried, i) {
			s.QueueBuried(i)
		}
	}
}

// LiftBuried puts on top of the terrain the bodies that it has risen over, and raises what they carry with them.
func (s *Parking) LiftBuried() {
	if len(s.buried) == 0 {
		return
	}
	s.rise, s.lifted = index.Resize(s.rise, len(s.Bodies.Bodies)), s.lifted[:0]
	for _, i := range s.buried {
		// Until its landblock is whole, a body in a cellar cannot be told from one under a field.
		if b := s.Bodies.At(i); b.Buried && s.world.Search.Known(s.world.Owners.At(i).Bounds, b.Kinds) {
			b.Buried = false
			if depth := s.depth(i); depth > body.Margin {
				s.raise(i, depth)
			}
		}
	}
	// A rider may come to resident ground with no commit to tell of it.
	s.buried = slices.DeleteFunc(s.buried, func(i int32) bool { return !s.Bodies.At(i).Buried || !s.Bodies.Sheltered(i) })

	for next := 0; next < len(s.lifted); next++ {
		i := s.lifted[next]
		s.Bodies.Marks[i] = false
		s.Contacts.Each(i, func(c int32) {
			if l, up := s.Contacts.Link(c), s.Contacts.Normal(c).Y; l.A == i && up > contact.SupportCosine || l.B == i && up < -contact.SupportCosine {
				s.raise(l.A^l.B^i, s.rise[i])
			}
		})
		for at := s.Bodies.At(i).FirstJoint; at != none; at = s.Joints.At(at).Next(i) {
			s.raise(s.Joints.At(at).Other(i), s.rise[i])
		}
		if s.Carriers.Of(i) != nil {
			s.Carriers.EachRider(i, func(j int32) { s.raise(j, s.rise[i]) })
		}
		s.Vehicles.EachSupport(func(support, chassis int32) {
			if support == i {
				s.raise(chassis, s.rise[i])
			}
		})
	}
	s.raiseCharacters()
	s.Carriers.Lifting = true
	defer func() { s.Carriers.Lifting = false }()
	for _, i := range s.lifted {
		o, by := s.world.Owners.At(i), vec{Y: s.rise[i]}
		if s.rise[i] = 0; by.Y > 0 && s.world.Owners.Holds(o.Bounds.Shift(by)) {
			s.world.Teleport(i, o.Pos.Add(by), o.Rot, o.Bounds.Shift(by))
		}
	}
}

// raiseCharacters queues the characters that stand on a body which is to be lifted.
func (s *Parking) raiseCharacters() {
	for k := 0; k < len(s.world.Characters) && len(s.lifted) > 0; k++ {
		i := s.world.Characters[k]
		if platform := s.world.Platform(i); platform != none && s.world.Kind(platform) == physics.DynamicBody && s.rise[platform] > 0 {
			s.rise[i], s.lifted = s.rise[platform], append(s.lifted, i)
		}
	}
}

// raise queues a dynamic body to be lifted, unless it is to go about as far already.
func (s *Parking) raise(i int32, by float64) {
	if i == none || s.Bodies.Pose(i).Kind != physics.DynamicBody || by <= s.rise[i]+body.MaxDrift || s.heldDown(i) {
		return
	}
	if s.rise[i] = by; !s.Bodies.Marks[i] {
		s.Bodies.Marks[i], s.lifted = true, append(s.lifted, i)
	}
}

// heldDown reports whether a body is welded to the world, or pinned to it under the terrain. If it were lifted, the
// joint and the ground would fight over it.
func (s *Parking) heldDown(i int32) bool {
	for at := s.Bodies.At(i).FirstJoint; at != none; at = s.Joints.At(at).Next(i) {
		if j := s.Joints.At(at); j.Other(i) == none && joint.TraitsOf(j.Kind).PinsAnchor {
			if hit, ok := s.world.Search.TerrainAt(j.B.Anchor); joint.TraitsOf(j.Kind).LocksRotation || ok && hit.Distance < 0 {
				return true
			}
		}
	}
	return false
}

// depth returns how far an outdoor body must rise to lie on the terrain: it is lowered onto that from above.
func (s *Parking) depth(i int32) float64 {
	pr, p, o := s.Probe, s.Bodies.Pose(i), s.world.Owners.At(i)
	ground, ok := s.world.Search.TerrainAt(p.Centre)
	if !ok && !s.Contacts.OnTerrain(i) || !s.Contacts.Outdoors(i) || ok && s.inCave(i, -ground.Distance) {
		return 0
	}
	shaft := o.Bounds.Shift(p.Centre.Neg())
	shaft.Max.Y = max(shaft.Max.Y, landblock.MaxHeight-p.Centre.Y)
	pr.Gather(i, collision.Terrain, p.Centre, &shaft)
	top := -math.MaxFloat64
	for k := range pr.Gathered.Triangles {
		t := &pr.Gathered.Triangles[k].Corners
		top = max(top, t[0].Y, t[1].Y, t[2].Y)
	}
	if top <= shaft.Min.Y {
		return s.wheelDepth(i)
	}
	pr.LoadGathered()
	above, share := top-shaft.Min.Y+body.Margin, 1.0
	for k := range o.Pieces {
		probe.Place(&pr.Collider, &o.Pieces[k], &p.Axes, o.Pos.Sub(p.Centre).Add(geom.V(0, above, 0)))
		fall, _ := pr.Finder.Cast(&pr.Collider, geom.V(0, -above, 0), body.MaxDrift/5)
		share = min(share, fall)
	}
	return max(float64(above*(1-share)), s.wheelDepth(i))
}
