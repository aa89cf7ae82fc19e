package demo

import (
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
)

const (
	// A bridge runs from the middle of one landblock to the middle of the next but one, along a line of samples.
	bridgeQuads, approachQuads = 2 * quads, 3
	bridgeLine                 = 2
	deckHalfWidth, deckHalf    = 3, 0.5
	parapet                    = 1
)

// bridge is a viaduct over three landblocks, of which the middle one is its home.
type bridge struct {
	home   landblock.ID
	along  heading // east or south
	start  geom.Vec3
	ground [bridgeQuads + 1]float32
	deck   float64
	bounds geom.Box // in world space, as is start
}

// planBridge keeps to the first row or column of a region, where no dungeon has its gate.
func (w *Source) planBridge(corner landblock.ID, chance *rng.Rand) bridge {
	b, offset := bridge{along: heading(chance.Intn(2))}, 1+chance.Intn(regionSide-2)
	// The landblock that is n along the region, and the sample that is k along the bridge's line in it.
	locate := func(n, k int) (id landblock.ID, col, row int) {
		if b.along == east {
			return landblock.ID{I: corner.I + int32(n), J: corner.J}, k, bridgeLine
		}
		return landblock.ID{I: corner.I, J: corner.J + int32(n)}, bridgeLine, k
	}
	b.home, _, _ = locate(offset, 0)
	low := float64(highest)
	for i := range b.ground {
		id, col, row := locate(offset-1+(i+quads/2)/quads, (i+quads/2)%quads)
		c := w.corners(id)
		b.ground[i] = w.sample(id, &c, col, row)
		low, b.deck = min(low, float64(b.ground[i])), max(b.deck, math.Ceil(float64(b.ground[i]))+4)
		if i == 0 {
			b.start = origin(id).Add(geom.V(float64(col*quad), 0, float64(row*quad)))
		}
	}
	b.bounds = geom.EmptyBox().Include(b.point(0, low)).Include(b.point(bridgeQuads, b.deck)).Grow(deckHalfWidth + 0.5)
	return b
}

// point returns the world position that is so many quads along the bridge's centre line.
func (b *bridge) point(along int, height float64) geom.Vec3 {
	return b.start.Add(turned(geom.V(0, height, float64(along*quad)), b.along))
}

func (b *bridge) crosses(id landblock.ID) bool { return b.bounds.Overlaps(column(id)) }

// addBridge keeps trees from under the bridge, and builds it if this is its home.
func (s *site) addBridge(b *bridge) {
	local := origin(s.id).Neg()
	s.reserve(b.bounds.Shift(local).Grow(overhang))
	if s.id != b.home {
		return
	}
	box := func(centre geom.Vec3, turn geom.Quat, half geom.Vec3) {
		s.addStatic(s.shapes.cube, Stone, centre.Add(local), b.along.turn().Mul(turn), half)
	}
	// road lays a slab whose top runs between two points. The half angle of its pitch has the tangent rise/(length+run).
	road := func(from int, y0 float64, to int, y1 float64) {
		rise, run := y1-y0, float64((to-from)*quad)
		length := geom.V(rise, run, 0).Len()
		under := turned(geom.V(0, -run, rise).Scale(deckHalf/length), b.along)
		box(b.point(from, y0).Add(b.point(to, y1)).Scale(0.5).Add(under), geom.Quat{X: -rise, W: length + run}, geom.V(deckHalfWidth, deckHalf, float64(length/2)))
	}
	const from, to = approachQuads, bridgeQuads - approachQuads
	road(0, float64(b.ground[0]), from, b.deck)
	road(from, b.deck, to, b.deck)
	road(to, b.deck, bridgeQuads, float64(b.ground[bridgeQuads]))
	for _, side := range []float64{-1, 1} {
		centre := b.point(bridgeQuads/2, b.deck+parapet/2.0).Add(turned(geom.V(float64(side*(deckHalfWidth-0.25)), 0, 0), b.along))
		box(centre, geom.Identity(), geom.V(0.25, parapet/2.0, (to-from)*quad/2))
	}
	for i := from; i <= to; i += 2 {
		foot, top := float64(b.ground[i])-2, b.deck-2*deckHalf
		box(b.point(i, float64((foot+top)/2)), geom.Identity(), geom.V(2, float64((top-foot)/2), 1))
	}
}
