package destruction

import (
	"cmp"
	"math"
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/destruction/internal/voxel"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/shadow"
)

const (
	// A piece that is over largePiece metres long splits if it is stopped from crackSpeed, in m/s. That is for concrete, and
	// goes with the square root of strength over density.
	largePiece, crackSpeed = 1.5, 6
	// At most mostCracks split in a tick, and only while the pieces are under 1/crackShare of the cap.
	mostCracks, crackShare = 8, 4
	// crackWidth parts the halves, in metres.
	crackWidth = 0.02
	// mostCorners is the most that a half may have. More would make its contacts dear.
	mostCorners = 24
)

// appendCracked appends the large pieces that a contact has hit hard enough to split.
func (s *System) appendCracked(cracked []shadow.Owner, e *physics.Event) []shadow.Owner {
	if len(s.pieces) == 0 || len(s.pieces) >= s.outlook().cap/crackShare {
		return cracked
	}
	for i := 0; i < len(s.pieces) && len(cracked) < mostCracks; i++ {
		p, speed := &s.pieces[i], e.Speed
		if p.Owner != e.Body.Owner() && (e.Other.Kind != collision.Owner || p.Owner != e.Other.Owner) {
			continue
		}
		l := p.Lump
		if e.Other.Kind == collision.Owner { // which may be too light to stop it
			speed = min(speed, 2*e.Impulse/(l.Volume*l.Material.Density))
		}
		half, least := l.shape.Bounds().Half(), crackSpeed*math.Sqrt(l.Material.Strength*Concrete().Density/l.Material.Density)
		if speed >= least && 2*max(half.X, half.Y, half.Z) > largePiece && !p.Freezing && !slices.Contains(cracked, p.Owner) {
			cracked = append(cracked, p.Owner)
		}
	}
	return cracked
}

// fracture puts the halves of some pieces in their place, moving as they did.
func (s *System) fracture(cracked []shadow.Owner) error {
	if len(cracked) == 0 {
		return nil
	}
	var all []loose
	err := s.drop(func(p *piece) bool {
		if !slices.Contains(cracked, p.Owner) {
			return false
		}
		m, err := s.body(p).Motion()
		if err != nil {
			return false
		}
		whole := p.Lump.moved(m.Pose)
		halves := whole.halves()
		for _, l := range halves {
			all = append(all, loose{l, m.Velocity.Add(m.Spin.Cross(l.centre().Sub(whole.centre()))), m.Spin})
		}
		return halves != nil
	})
	s.counts.Made += uint64(len(all))
	return cmp.Or(err, s.spawn(all))
}

// centre returns the lump's centre of mass.
func (l *lump) centre() geom.Vec3 {
	return new(voxel.FrameOf(l.Position, l.Rotation)).Point(l.shape.MassProperties().Centre)
}

// halves cuts a lump across its longest side, somewhere near the middle. It returns nil if either would be a poor shape.
func (l *lump) halves() []*lump {
	bounds := l.shape.Bounds()
	half, axis := bounds.Half(), geom.V(1, 0, 0)
	for _, other := range [...]geom.Vec3{{Y: 1}, {Z: 1}} {
		if half.Dot(other) > half.Dot(axis) {
			axis = other
		}
	}
	chance, frame := rng.New(l.ID), voxel.FrameOf(l.Position, l.Rotation)
	plane := bounds.Centre().Dot(axis) + float64(chance.Range(-0.25, 0.25)*half.Dot(axis))
	halves := make([]*lump, 2)
	for i, side := range [...]float64{1, -1} {
		corners := l.cornersBehind(axis.Scale(side), float64(plane*side)-crackWidth/2)
		around := geom.EmptyBox()
		for _, p := range corners {
			around = around.Include(p)
		}
		part := *l
		part.ID, part.Half, part.Position, part.Points, part.shape = rng.Hash(l.ID, uint64(i)), around.Half(), frame.Point(around.Centre()), nil, nil
		if l.Points != nil {
			for _, p := range corners {
				part.Points = append(part.Points, p.Sub(around.Centre()).Narrow())
			}
			if part.shape = shape.Hull(part.Points); part.shape.Err() != nil || len(corners) > mostCorners {
				return nil
			}
		}
		halves[i] = part.finish()
	}
	first, second := halves[0].shape.MassProperties().Mass, halves[1].shape.MassProperties().Mass
	share := float64(l.Volume * (first / (first + second)))
	halves[0].Volume, halves[1].Volume = share, l.Volume-share
	return []*lump{halves[0].finish(), halves[1].finish()}
}

// cornersBehind returns those of the part of the lump's shape that is behind a plane. For a box they are two opposite ones.
func (l *lump) cornersBehind(normal geom.Vec3, offset float64) (corners []geom.Vec3) {
	if l.Points == nil {
		far := l.Half.Mul(geom.V(1, 1, 1).Scale(normal.X + normal.Y + normal.Z))
		return []geom.Vec3{far.Neg(), far.AddScaled(normal, offset-far.Dot(normal))}
	}
	hull := l.shape.Polytope()
	for _, p := range hull.Vertices {
		if p.Dot(normal) < offset {
			corners = append(corners, p)
		}
	}
	for _, edge := range hull.Edges {
		a, b := hull.Vertices[edge.A], hull.Vertices[edge.B]
		if from, to := a.Dot(normal)-offset, b.Dot(normal)-offset; from < 0 != (to < 0) {
			corners = append(corners, a.AddScaled(b.Sub(a), from/(from-to)))
		}
	}
	return corners
}
