package support

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/destruction/internal/voxel"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
)

var v = geom.V

// plain weighs 1 MN/m³ and bears 1 MPa, so a utilisation is a stress in MPa. The tests give loads in MN.
var plain = Material{Weight: mega, Crushing: mega, Tearing: mega}

const mega = 1e6

// site is boxes, which are then turned together.
type site struct {
	turn    geom.Quat
	members []Member
	Structure
}

func (s *site) box(low, high geom.Vec3, material Material) *site {
	lattice := voxel.NewLattice(new(voxel.FrameOf(geom.Vec3{}, s.turn)), geom.Box{Min: low, Max: high}, 0.25)
	solid := &Solid{lattice.Frame, material}
	for _, c := range lattice.Fill() {
		s.members = append(s.members, Member{Solid: solid, Chunk: &c, Bits: c.Whole})
	}
	return s
}

// covered returns a member's voxels in a box of the site's own axes.
func (s *site) covered(m *Member, low, high geom.Vec3) voxel.Range {
	corner := new(voxel.FrameOf(geom.Vec3{}, s.turn)).Local(m.Solid.Pos)
	return m.Chunk.Covered(geom.Box{Min: low.Sub(corner), Max: high.Sub(corner)}.Grow(-1e-6))
}

func (s *site) fix(low, high geom.Vec3) *site {
	for i := range s.members {
		if r := s.covered(&s.members[i], low, high); r.Count() > 0 {
			s.members[i].Footing = r
		}
	}
	return s
}

func (s *site) carve(low, high geom.Vec3) *site {
	for i := range s.members {
		m := &s.members[i]
		m.Bits = m.Bits.Without(s.covered(m, low, high).Bits())
	}
	s.members = slices.DeleteFunc(s.members, func(m Member) bool { return m.Bits.Empty() })
	return s
}

func (s *site) build() *site {
	var boxes []geom.Box
	for _, m := range s.members {
		boxes = append(boxes, m.Chunk.Bounds(&m.Bits))
	}
	s.Build(s.members, slices.DeleteFunc(voxel.Pairs(boxes, voxel.Gap), func(p [2]int32) bool {
		a, b := &s.members[p[0]], &s.members[p[1]]
		return !voxel.Touch(a.Chunk, &a.Bits, &a.Solid.Frame, b.Chunk, &b.Bits, &b.Solid.Frame)
	}))
	return s
}

func (s *site) worst() float64 {
	s.Solve(0, nil)
	return slices.Max(s.Utilisations())
}

func (s *site) failures(limit float64) []Failure {
	s.Solve(0, slices.Repeat([]float64{limit}, len(s.members)))
	return s.Failures()
}

func (s *site) load(at geom.Vec3, weight float64) *site {
	point := geom.Box{Min: at, Max: at}.Grow(1e-6)
	s.Load(slices.IndexFunc(s.members, func(m Member) bool { return m.Chunk.Bounds(&m.Bits).Overlaps(point) }), at, mega*weight)
	return s
}

// cantilever is 1 m wide, and is fixed from x = -0.25 to 0.
func cantilever(turn geom.Quat, length, depth float64) *site {
	return (&site{turn: turn}).box(v(-0.25, 0, 0), v(length, depth, 1), plain).fix(v(-1, 0, 0), v(0, depth, 1))
}

func TestACantileverHasTheStressOfBeamTheoryAtAnyHeadingAndDepth(t *testing.T) {
	for _, heading := range []float64{0, 0.7, math.Pi / 2, 4} {
		for _, size := range [][2]float64{{1.5, 0.25}, {10, 0.5}, {30, 2}, {60, 8}} {
			length, depth := size[0], size[1]
			s := cantilever(geom.AxisAngle(v(0, 1, 0), heading), length, depth).build()
			assert.InEpsilon(t, 3*length*length/depth, s.worst(), 0.02, "%v at %g", size, heading)
		}
	}
}

func TestASlopingCantileverIsBentByItsReachAlone(t *testing.T) {
	for _, slope := range []float64{0.3, 0.6, 1.2} {
		s := cantilever(geom.AxisAngle(v(0, 0, 1), slope), 10, 0.5).build()
		assert.InEpsilon(t, 600*math.Cos(slope)+10*math.Sin(slope), s.worst(), 1e-6)
	}
}

func TestABeamThatIsFixedAtBothEndsHasATwelfthOfWLSquared(t *testing.T) {
	bridge := func() *site { return cantilever(geom.Quat{}, 24.25, 0.5).fix(v(24, 0, 0), v(25, 1, 1)).build() }
	const modulus = 0.25 / 6
	assert.InEpsilon(t, 0.5*24*24/12/modulus, bridge().worst(), 0.05)
	assert.InEpsilon(t, 1e4*24/8/modulus, bridge().load(v(12, 0.5, 0.5), 1e4).worst(), 0.05, "and an eighth of PL")
}

func TestAColumnBearsWhatIsOverItByItsThinnestSection(t *testing.T) {
	column := func() *site { return new(site).box(v(0, 0, 0), v(1, 6, 1), plain).fix(v(0, 0, 0), v(1, 0.25, 1)) }
	assert.InEpsilon(t, 105.75, column().build().load(v(0.5, 6, 0.5), 100).worst(), 1e-6)
	assert.InEpsilon(t, 105.75+100*0.25*6, column().build().load(v(0.75, 6, 0.5), 100).worst(), 1e-6, "P/A + Pe/W")

	necked := column().carve(v(0, 3, 0), v(0.25, 3.25, 1)).carve(v(0.75, 3, 0), v(1, 3.25, 1)).build().load(v(0.5, 6, 0.5), 100)
	assert.InEpsilon(t, (100+2.75+0.125)/0.5, necked.worst(), 1e-6)
	failures := column().carve(v(0, 3, 0), v(0.25, 3.25, 1)).carve(v(0.75, 3, 0), v(1, 3.25, 1)).build().load(v(0.5, 6, 0.5), 100).failures(150)
	require.Len(t, failures, 1)
	assert.Equal(t, 8, failures[0].Crushed.Count(), "the neck is crushed")
}

func TestASlenderColumnBucklesAtEulersLoad(t *testing.T) {
	steel := Material{Weight: 1e-9, Crushing: 200e6, Tearing: 250e6}
	s := new(site).box(v(0, 0, 0), v(0.1, 10, 0.1), steel).fix(v(0, 0, 0), v(1, 0.25, 1)).build()
	assert.InEpsilon(t, 1, s.load(v(0.05, 10, 0.05), math.Pi*math.Pi*200e3*1e-4/12/100).worst(), 1e-3)
}

func TestColumnsShareALoadByTheirStrength(t *testing.T) {
	soft, stiff, rigid := Material{1e-9, mega, mega}, Material{1e-9, 3 * mega, 3 * mega}, Material{mega, 1e9, 1e9}
	s := new(site).box(v(0, 0, 0), v(0.5, 2, 0.5), soft).box(v(2, 0, 0), v(2.5, 2, 0.5), stiff).box(v(4, 0, 0), v(4.5, 2, 0.5), soft)
	s.box(v(0, 2, 0), v(4.5, 4, 0.5), rigid).fix(v(0, 0, 0), v(5, 0.25, 1)).build().Solve(0, nil)
	assert.InDeltaSlice(t, []float64{4.5 / 5 / 0.25, 4.5 / 5 / 0.25, 4.5 / 5 / 0.25}, s.Utilisations()[:3], 0.02)
}

func TestTheFootingsBalanceTheWeightOfAnyStructure(t *testing.T) {
	for seed := range uint64(30) {
		r := rng.New(seed)
		s := &site{turn: geom.AxisAngle(r.Direction(), r.Range(0, 0.5))}
		s.box(v(0, 0, 0), v(9, 0.5, 9), plain)
		for range 12 {
			material, at := plain, v(r.Range(0, 8), 0.5, r.Range(0, 8))
			material.Weight, material.Tearing = r.Range(0.1, 10)*mega, r.Range(0.1, 1)*mega
			s.box(at, at.Add(v(r.Range(0.1, 5), r.Range(0.1, 5), r.Range(0.1, 5))), material)
		}
		s.fix(v(0, 0, 0), v(1, 0.25, 1)).fix(v(7, 0, 3), v(8, 0.25, 9)).build()
		s.Solve(int(seed%3), slices.Repeat([]float64{r.Range(1, 300)}, len(s.members)))
		// The loads of the bonds between members cancel, which leaves those of the footings.
		var force, weight float64
		var moment geom.Vec3
		for i := range s.Structure.members {
			m := &s.Structure.members[i]
			own, turning := s.resultant(m, 0, [3]float64{100})
			if s.nodes[m.node].members == 1 {
				require.InDelta(t, 0, math.Abs(own)+turning.Len(), 1, "each member is in balance")
			}
			force, weight = force+own, weight+m.weight()
			moment = moment.Add(m.Solid.Rot.Apply(turning)).Add(m.Solid.Point(v(100, 0, 0)).Cross(v(0, own, 0)))
		}
		require.InDelta(t, 0, math.Abs(force)+moment.Len(), 1e-6*weight, "seed %d", seed)
	}
}

func TestTheWorstSectionsBreakFirst(t *testing.T) {
	const root = 3 * 15.75 * 15.75 / 0.5
	s := cantilever(geom.Quat{}, 15.75, 0.5).build()
	failures := s.failures(root / 1.5)
	require.NotEmpty(t, failures)
	for _, f := range failures {
		assert.Less(t, s.members[f.Member].Chunk.Bounds(&f.Crushed).Max.X, 1.0)
	}
	assert.Empty(t, s.build().failures(1.01*root))
}

func TestAnOverloadedBondYieldsIfOthersCanTakeItsLoad(t *testing.T) {
	// Four equal columns under a stiff beam, with the load over the second. Elastic, they take 0.4, 0.3, 0.2 and 0.1 of it.
	// The least that the most loaded can take is a third, where the first three have that each.
	frame := func() *site {
		s := new(site).box(v(0, 2, 0), v(30.25, 6, 0.25), Material{1e-9, 1e9, 1e9})
		for i := range 4 {
			s.box(v(10*float64(i), 0, 0), v(10*float64(i)+0.25, 2, 0.25), Material{1e-9, 1e5, 1e5})
		}
		return s.fix(v(0, 0, 0), v(31, 0.25, 1)).build().load(v(10.125, 6, 0.125), 0.25*0.25*0.1)
	}
	assert.InEpsilon(t, 0.4, frame().worst(), 0.02)
	assert.Empty(t, frame().failures(0.38))
	assert.NotEmpty(t, frame().failures(0.32))
}

func TestALargeStructureIsCoarsenedAndStillShowsItsWeakPoint(t *testing.T) {
	s := new(site).box(v(0, 2, 0), v(32, 34, 32), plain).box(v(15.5, 0, 15.5), v(16.5, 2, 16.5), plain).fix(v(0, 0, 0), v(32, 0.25, 32)).build()
	assert.Positive(t, s.Solve(0, nil))
	assert.LessOrEqual(t, s.matrix.Work, mostWork)
	assert.InEpsilon(t, 32*32*32, s.Utilisations()[len(s.members)-1], 0.02)
}

func TestWhatIsHeldIsWhatAFloodReaches(t *testing.T) {
	for seed := range uint64(50) {
		r, anchored := rng.New(seed), make([]bool, 40)
		var pairs [][2]int32
		for i := range anchored {
			anchored[i], pairs = r.Intn(20) == 0, append(pairs, [2]int32{int32(r.Intn(40)), int32(r.Intn(40))})
		}
		want := slices.Clone(anchored)
		for range want {
			for _, p := range pairs {
				either := want[p[0]] || want[p[1]]
				want[p[0]], want[p[1]] = either, either
			}
		}
		require.Equal(t, want, Held(anchored, pairs))
	}
}
