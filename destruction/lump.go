package destruction

import (
	"cmp"
	"math"

	"github.com/terrane/terrane/destruction/internal/voxel"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
)

// lump is something that has broken off, at one pose. Once it is finished it is immutable.
type lump struct {
	ID     uint64 `wire:"ID"`
	Object ID     `wire:"Object"`
	// It is the hull of Points or, with none, the box that reaches Half.
	Half   geom.Vec3    `wire:"Half"`
	Points []geom.Vec3f `wire:"Points"`
	// Volume is that of its voxels.
	Volume       float64           `wire:"Volume"`
	Material     Material          `wire:"Material"`
	Surface      landblock.Surface `wire:"Surface"`
	physics.Pose `wire:"Pose"`

	shape  *shape.Shape `wire:"-"`
	bounds geom.Box     `wire:"-"`
	hash   uint64       `wire:"-"`
}

// loose is a lump that is to be a body.
type loose struct {
	Lump     *lump     `wire:"Lump"`
	Velocity geom.Vec3 `wire:"Velocity"`
	Spin     geom.Vec3 `wire:"Spin"`
}

// finish works out the rest from the exported fields.
func (l *lump) finish() *lump {
	if l.shape == nil && l.Points != nil {
		l.shape = shape.Hull(l.Points)
	}
	if l.shape.Err() != nil {
		l.shape, l.Points = shape.Box(l.Half), nil
	}
	frame := voxel.FrameOf(l.Position, l.Rotation)
	l.bounds = frame.Box(l.shape.Bounds())
	l.hash = rng.Hash(l.ID, uint64(l.Object), math.Float64bits(l.Volume), hashPose(l.Half, geom.Quat{}), hashPose(l.Position, l.Rotation), hashSurface(l.Surface))
	return l
}

// moved returns a copy at another pose.
func (l lump) moved(pose physics.Pose) *lump {
	l.Pose = pose
	return l.finish()
}

// check is for one that was read, and finishes it.
func (l *lump) check() error {
	if l == nil || !(l.Volume > 0 && l.Volume <= 1e12) || !l.Half.Within(maxSize) || !l.Position.Finite() || !l.Rotation.Finite() || len(l.Points) > 64 {
		return badArgument("a piece's size or pose is out of range")
	}
	return cmp.Or(l.Material.Err(), checkSurface(l.Surface), l.finish().shape.Err())
}

// clearedBy reports whether a blast vaporises the lump, if that is at a position. It goes whole or not at all, so it stays if it has
// more matter than the cube around what the blast could carve of it.
func (l *lump) clearedBy(b *Blast, at geom.Vec3) bool {
	reach := b.Radius + float64(min(l.Half.Len(), b.Radius)/2)
	if at.Sub(b.Position).LenSq() > reach*reach {
		return false
	}
	side := 2 * b.Radius * l.Material.reach()
	return l.Volume <= side*side*side
}

// Piece is something that has broken off an object.
type Piece struct {
	// ID is its own for as long as it lasts, as a body or as rubble.
	ID     uint64
	Object ID
	// Shape is a box or a hull, and Volume that of the voxels that it stands for.
	Shape    *shape.Shape
	Volume   float64
	Material Material
	// Frozen rubble is a static at Pose. Any other piece is an ordinary Body, which the game may push or remove.
	Frozen bool
	Body   physics.Body
	physics.Pose
	// Drawn is where to draw frozen rubble. That is at Pose, but for a stand-in while it is shown falling there.
	Drawn physics.Pose
}

// Pieces yields those that are bodies, oldest first, and then all rubble: with a store, that which is resident. Range over it. The loop may
// push and remove bodies. If it changes the system, some pieces may be missed.
func (s *System) Pieces(yield func(Piece) bool) {
	describe := func(l *lump) Piece {
		return Piece{ID: l.ID, Object: l.Object, Shape: l.shape, Volume: l.Volume, Material: l.Material, Frozen: true, Pose: l.Pose, Drawn: s.drawnAt(l)}
	}
	for i := 0; i < len(s.pieces); i++ { //nolint:intrange // the caller's loop may shorten it
		p := describe(s.pieces[i].Lump)
		p.Frozen, p.Body = false, s.body(&s.pieces[i])
		if motion, err := p.Body.Motion(); err == nil {
			if p.Pose, p.Drawn = motion.Pose, motion.Pose; !yield(p) {
				return
			}
		}
	}
	now := s.shown.Load()
	for at, site := range now.sites.All {
		if now.records != nil {
			var err error
			if s.world.Record(at.id()).Detail() != landblock.Near {
				continue
			} else if site, err = now.readSite(s.world.Saver().NoWait(), at); err != nil {
				continue // the edits of a resident landblock hold it
			}
		}
		for _, l := range site.rubble {
			if !yield(describe(l)) {
				return
			}
		}
	}
}
