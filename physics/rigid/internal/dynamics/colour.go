package dynamics

import (
	"math/bits"

	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/wide"
)

const (
	// colours is how many sets of contacts there are in which no movable body appears twice. Contacts that fit in
	// none of them are crowded, and solved one by one.
	colours = 64
	crowded = colours
	classes = (colours + 1) * wide.MaxPoints
)

// span is a range of indexes.
type span struct {
	first int32 `wire:"first"`
	end   int32 `wire:"end"`
}

// colouring is the order in which a step solves its contacts.
type colouring struct {
	// taken is, by body, the colours of its contacts. It is all zero between steps.
	taken []uint64
	// listed is the live contacts, and class is each one's colour and number of points.
	listed []int32
	class  []uint16
	// order is those contacts by class. Each of lanes is the part of it in one bundle, and each of stages is the
	// bundles of one colour. Each crowded contact is a stage of its own.
	order         []int32
	lanes, stages []span
	// untold lists the contacts that have not yet begun.
	untold []int32
}

// colour gives each contact the first colour that both its bodies have free. Those with the static world count
// from the other end, so that they are solved last and have the last word.
func (e *Engine) colour() {
	e.listed = e.live.list(e.listed)
	e.class, e.order, e.untold = resize(e.class, len(e.listed)), resize(e.order, len(e.listed)), e.untold[:0]
	var count [classes]int32
	for k, at := range e.listed {
		l := &e.links[at]
		var colour int
		if l.a == none || e.poses[l.a].kind == physics.KinematicBody {
			if colour = bits.Len64(^e.taken[l.b]) - 1; colour < 0 {
				colour = crowded
			}
			if l.a != none {
				e.taken[l.a] = 1
			}
		} else {
			colour = bits.TrailingZeros64(^(e.taken[l.a] | e.taken[l.b]))
			e.taken[l.a] |= 1 << (colour & 63)
		}
		e.taken[l.b] |= 1 << (colour & 63)
		class := colour*wide.MaxPoints + int(l.points) - 1
		e.class[k] = uint16(class)
		count[class]++
		if !l.begun {
			e.untold = append(e.untold, at)
		}
	}

	var next [classes]int32
	e.lanes, e.stages = e.lanes[:0], e.stages[:0]
	end := int32(0)
	for colour := range colours + 1 {
		first := end
		for class := colour * wide.MaxPoints; class < (colour+1)*wide.MaxPoints; class++ {
			next[class], end = end, end+count[class]
		}
		for ; colour == crowded && first < end; first++ {
			e.addStage(first, first+1)
		}
		e.addStage(first, end)
	}
	for k, at := range e.listed {
		e.order[next[e.class[k]]] = at
		next[e.class[k]]++
	}
}

// addStage bundles a part of the order, if it is not empty.
func (c *colouring) addStage(first, end int32) {
	if first == end {
		return
	}
	bundles := int32(len(c.lanes))
	for ; first < end; first += wide.Lanes {
		c.lanes = append(c.lanes, span{first, min(first+wide.Lanes, end)})
	}
	c.stages = append(c.stages, span{bundles, int32(len(c.lanes))})
}
