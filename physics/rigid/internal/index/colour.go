package index

import "math/bits"

const (
	// colours is how many sets of constraints there are in which no movable body appears twice. Constraints that fit in
	// none of them overflow, and are solved one by one.
	colours  = 64
	overflow = colours
)

// Taken is, for each body, the colours of its constraints.
type Taken []uint64

// Between gives a constraint the first colour that its two movable bodies have free.
func (t Taken) Between(a, b int32) int {
	colour := bits.TrailingZeros64(^(t[a] | t[b]))
	t[a] |= 1 << (colour & 63)
	t[b] |= 1 << (colour & 63)
	return colour
}

// Alone gives a constraint the last colour that its one movable body has free, so that what cannot move has the last word.
func (t Taken) Alone(body int32) int {
	colour := bits.Len64(^t[body]) - 1
	if colour < 0 {
		return overflow
	}
	t[body] |= 1 << colour
	return colour
}

// Colouring is the order in which a step solves one sort of constraint.
type Colouring struct {
	// Order is the constraints by section, then colour, then class. Each of Lanes is the part of it in one bundle, and
	// each of Stages is the bundles of one colour. Each constraint that overflows is a stage of its own.
	Order         []int32
	Lanes, Stages []Span

	sections []Span // of Stages
	classes  int
	used     uint64 // has a bit for each colour that any constraint has
	keys     []int32
	next     []int32 // by key: first how many have it, and then where the next of them goes
}

// Begin makes room for some constraints, each of which is in one of a few sections and has one of a few classes.
func (c *Colouring) Begin(count, sections, classes int) {
	c.sections, c.classes, c.keys, c.Order = Resize(c.sections, sections), classes, Resize(c.keys, count), Resize(c.Order, count)
	c.next = Resize(c.next, sections*(colours+1)*classes)
	clear(c.next)
	c.used = 0
}

// Set notes the section, the colour and the class of the constraint at a place in the list.
func (c *Colouring) Set(k int, section, colour, class int) {
	key := (section*(colours+1)+colour)*c.classes + class
	c.keys[k] = int32(key)
	c.next[key]++
	c.used |= 1 << (colour & 63)
}

// Sort orders the list, and splits it into bundles of a width. Classes share a bundle only if they may be mixed.
func (c *Colouring) Sort(list []int32, width int32, mixed bool) {
	c.Lanes, c.Stages = c.Lanes[:0], c.Stages[:0]
	counts, end := c.next, int32(0)
	for section := range c.sections {
		c.sections[section].First = int32(len(c.Stages))
		for colour := range colours + 1 {
			if colour != overflow && c.used>>(colour&63)&1 == 0 {
				counts = counts[c.classes:]
				continue
			}
			first, bundles := end, int32(len(c.Lanes))
			for class, count := range counts[:c.classes] {
				if counts[class], end = end, end+count; !mixed && colour != overflow {
					first = c.bundle(first, end, width)
				}
			}
			for ; colour == overflow && first < end; bundles++ {
				first = c.bundle(first, first+1, 1)
				c.Stages = append(c.Stages, Span{bundles, bundles + 1})
			}
			if c.bundle(first, end, width); int(bundles) < len(c.Lanes) {
				c.Stages = append(c.Stages, Span{bundles, int32(len(c.Lanes))})
			}
			counts = counts[c.classes:]
		}
		c.sections[section].End = int32(len(c.Stages))
	}
	order, next := c.Order, c.next
	for k, key := range c.keys[:len(list)] {
		order[next[key]] = list[k]
		next[key]++
	}
}

// bundle splits a part of the order into bundles, and returns its end.
func (c *Colouring) bundle(first, end, width int32) int32 {
	for ; first < end; first += width {
		c.Lanes = append(c.Lanes, Span{first, min(first+width, end)})
	}
	return end
}

// Sections returns the stages of the sections from first up to end, and the span of their bundles.
func (c *Colouring) Sections(first, end int) (stages []Span, bundles Span) {
	if end > len(c.sections) || c.sections[first].First == c.sections[end-1].End {
		return nil, Span{}
	}
	stages = c.Stages[c.sections[first].First:c.sections[end-1].End]
	return stages, Span{stages[0].First, stages[len(stages)-1].End}
}

// Count returns how many constraints some bundles hold.
func (c *Colouring) Count(bundles Span) int {
	if bundles.First == bundles.End {
		return 0
	}
	return int(c.Lanes[bundles.End-1].End - c.Lanes[bundles.First].First)
}
