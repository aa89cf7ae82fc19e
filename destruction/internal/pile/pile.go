// Package pile finds where convex pieces come to rest, without simulating them. Each is swept down onto what is there,
// is turned, slid and tipped while that lowers it, and is then in the way of the next.
package pile

import (
	"cmp"
	"math"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/narrow"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
)

const (
	// Solids are listed in the upright columns that they are over, which are columnSide metres square. One that is over
	// more than mostColumns is in a list of its own, which every sweep reads.
	columnSide, mostColumns = 4, 256
	// slop is how deep two things may be in each other, in metres, and still only touch.
	slop = 0.03
	// grazing is how much the normal of a contact may point against a sweep, and not stop it at the start.
	grazing = 1e-4
)

// Kind says what a solid is to a piece that meets it.
type Kind uint8

const (
	// Fixed solids bear pieces.
	Fixed Kind = iota
	// Moving solids are in their way, and bear none.
	Moving
	// Falling solids go down with them, and so are in the way only where a piece is to lie.
	Falling
	// landed solids are pieces. They may have come to lie where another starts.
	landed
)

type solid struct {
	shape  *shape.Shape
	frame  shape.Frame
	bounds geom.Box
	kind   Kind
	// sweep is the last that looked at it.
	sweep int
}

// Pile is a static world, with solids added to it. It belongs to one goroutine.
type Pile struct {
	world  *collision.Querier
	filter collision.Filter
	// isRubble tells the things of the world that are part of a heap.
	isRubble func(collision.Thing) bool
	random   rng.Rand
	grid     landblock.Grid
	up       geom.Vec3

	solids  []solid
	columns map[[2]int64][]int32
	wide    []int32
	// sweeps counts them.
	sweeps    int
	triangles collision.Gathered
}

// New returns a pile of what a filter accepts of a world. Pieces slide off those of its things that are rubble, as they do
// off each other.
func New(world *collision.Querier, filter collision.Filter, isRubble func(collision.Thing) bool, grid landblock.Grid) *Pile {
	return &Pile{world: world, filter: filter, isRubble: isRubble, random: rng.New(1), grid: grid, up: grid.Point(0, 0, 1), columns: map[[2]int64][]int32{}}
}

// Add adds a box, a hull or a mesh, whose position is in the world.
func (p *Pile) Add(static *landblock.Static, kind Kind) {
	s := solid{shape: static.Shape, kind: kind}
	s.frame.Place(s.shape.Kind(), static.Position, static.Rotation.Unit(), cmp.Or(static.Scale, geom.V(1, 1, 1)), false)
	s.bounds = s.shape.BoundsIn(&s.frame)
	n := int32(len(p.solids))
	p.solids = append(p.solids, s)
	low, high, few := p.columnsUnder(s.bounds)
	if !few {
		p.wide = append(p.wide, n)
		return
	}
	for a := low[0]; a <= high[0]; a++ {
		for b := low[1]; b <= high[1]; b++ {
			p.columns[[2]int64{a, b}] = append(p.columns[[2]int64{a, b}], n)
		}
	}
}

// columnsUnder returns the first and last columns under a box, and whether they are at most mostColumns.
func (p *Pile) columnsUnder(box geom.Box) (low, high [2]int64, few bool) {
	column := func(at geom.Vec3) [2]int64 {
		a, b, _ := p.grid.Split(at)
		return [2]int64{int64(math.Floor(a / columnSide)), int64(math.Floor(b / columnSide))}
	}
	low, high = column(box.Min), column(box.Max)
	return low, high, (high[0]-low[0]+1)*(high[1]-low[1]+1) <= mostColumns
}

// sweep is a piece on its way along a line. Shapes are placed relative to where it starts.
type sweep struct {
	collision.Probe
	convex narrow.Convex
	bounds geom.Box
	dir    geom.Vec3
	// passes is true for each kind that is not in its way.
	passes [landed + 1]bool

	// Contact is with the first thing that it has met so far, or else has only the distance that it may go.
	narrow.Contact
	hit bool
	// by is the solid that it met, or nil for the world. heaped is true if that is a piece or rubble.
	by     *solid
	heaped bool
	// stuck is true if it starts inside that, or if what is in its way is not known.
	stuck bool
}

func newSweep(probe collision.Probe, dir geom.Vec3, distance float64) sweep {
	s := sweep{Probe: probe, dir: dir, passes: [landed + 1]bool{Falling: true}}
	frame := shape.Place(probe.Shape.Kind(), geom.Vec3{}, probe.Rotation, geom.V(1, 1, 1), false)
	s.convex.Set(probe.Shape, &frame)
	s.bounds, s.Distance = probe.Shape.BoundsIn(&frame), distance
	return s
}

// path returns a box around the way that is left, relative to the start.
func (s *sweep) path() geom.Box { return s.bounds.Union(s.bounds.Shift(s.dir.Scale(s.Distance))) }

// run takes a sweep as far as it goes.
func (p *Pile) run(s *sweep) {
	p.sweeps++
	p.sweepSolids(s, p.wide)
	if low, high, few := p.columnsUnder(s.path().Shift(s.Position)); few {
		for a := low[0]; a <= high[0]; a++ {
			for b := low[1]; b <= high[1]; b++ {
				p.sweepSolids(s, p.columns[[2]int64{a, b}])
			}
		}
	} else {
		for i := range p.solids {
			p.sweepSolids(s, []int32{int32(i)})
		}
	}
	if !s.stuck {
		p.sweepWorld(s)
	}
}

// sweepSolids tries the latest first, since those lie on top.
func (p *Pile) sweepSolids(s *sweep, numbers []int32) {
	path := s.path().Shift(s.Position)
	for k := len(numbers) - 1; k >= 0 && !s.stuck; k-- {
		other := &p.solids[numbers[k]]
		if other.sweep == p.sweeps || s.passes[other.kind] || !path.Overlaps(other.bounds) {
			continue
		}
		other.sweep = p.sweeps
		frame := other.frame
		frame.Pos = frame.Pos.Sub(s.Position)
		var convex narrow.Convex
		if other.shape.Kind() == shape.KindMesh {
			p.triangles.SetMesh(other.shape, &frame, new(s.path()))
			for i := range p.triangles.Triangles {
				corners := &p.triangles.Triangles[i].Corners
				convex.SetTriangle(corners[0], corners[1], corners[2])
				s.meet(&convex, other)
			}
		} else {
			convex.Set(other.shape, &frame)
			s.meet(&convex, other)
		}
		path = s.path().Shift(s.Position)
	}
}

// meet shortens the sweep if part of a solid is in its way. One that it only grazes at the start is not.
func (s *sweep) meet(convex *narrow.Convex, of *solid) {
	var c, overlap narrow.Contact
	if s.stuck || !narrow.Sweep(&s.convex, convex, s.dir, s.Distance, &c) {
		return
	}
	if c.Distance == 0 {
		if s.stuck = narrow.Closest(&s.convex, convex, -slop, &overlap); !s.stuck && -c.Normal.Dot(s.dir) < grazing {
			return
		}
	}
	s.Contact, s.hit, s.by, s.heaped = c, true, of, of.kind == landed
}

func (p *Pile) sweepWorld(s *sweep) {
	found := p.world.Sweep(s.Probe, s.dir, s.Distance, p.filter)
	if found.Status == collision.Clear {
		return
	}
	s.Contact, s.hit, s.by = narrow.Contact{Point: found.Point.Sub(s.Position), Normal: found.Normal, Distance: found.Distance}, true, nil
	s.heaped = p.isRubble(found.Thing)
	s.stuck = found.Status != collision.Hit ||
		found.Distance == 0 && (-found.Normal.Dot(s.dir) < grazing || p.world.Overlap(s.Probe, p.filter).Distance < -slop)
}
