package draco

import (
	"fmt"
	"slices"
)

// The limits on the attributes of a mesh.
const (
	maxAttributes = 256
	maxComponents = 16
)

// group is attributes whose values are stored in one order. The format calls it an attribute decoder.
type group struct {
	// surface is nil in a sequential mesh, whose values are in the order of its points.
	surface    *cornerTable
	walk       byte
	attributes []attribute
}

// readAttributes reads as far as the last attribute that is wanted.
func readAttributes(in *stream, c *connectivity, ids []uint32) ([]Attribute, error) {
	found := make([]Attribute, len(ids))
	missing := func() int { return slices.IndexFunc(found, func(a Attribute) bool { return a.Components == 0 }) }
	for _, g := range readGroups(in, c) {
		if missing() < 0 {
			break
		}
		order := g.readValues(in, c)
		for i, id := range ids {
			at := slices.IndexFunc(g.attributes, func(a attribute) bool { return a.id == id })
			if at < 0 {
				continue
			}
			a := &g.attributes[at]
			if !in.afford(a.count+c.points, 8*a.components) {
				break
			}
			values, err := a.values(order)
			if err != nil {
				return nil, fmt.Errorf("attribute %d: %w", id, err)
			}
			found[i] = Attribute{a.components, c.byPoint(values, a.components, order)}
		}
	}
	if i := missing(); i >= 0 {
		in.fail(fmt.Errorf("it has no attribute %d", ids[i]))
	}
	return found, in.err
}

func readGroups(in *stream, c *connectivity) []group {
	groups := make([]group, in.byte())
	if c.surface != nil {
		for i := range groups {
			groups[i].readSurface(in, c)
		}
	}
	room := maxAttributes
	for i := range groups {
		attributes := make([]attribute, in.count(room, "attributes"))
		for k := range attributes {
			attributes[k].readHeader(in)
		}
		for k := range attributes {
			attributes[k].coding = in.byte()
		}
		groups[i].attributes, room = attributes, room-len(attributes)
	}
	// Each group's walk was paid for with a corner table.
	if c.surface != nil && len(groups) > 1+len(c.seams) {
		in.fail(damaged("it has %d groups of attributes, and seams for %d", len(groups), len(c.seams)))
	}
	return groups
}

func (g *group) readSurface(in *stream, c *connectivity) {
	seams, hasSeams := int(in.byte()), in.byte() != 0
	g.surface, g.walk = c.surface, in.byte()
	switch {
	case g.walk != walkDepthFirst && g.walk != walkPredictionDegree:
		in.fail(damaged("traversal method %d is unknown", g.walk))
	case hasSeams && seams >= len(c.seams):
		in.fail(damaged("an attribute names seams that are not there"))
	case hasSeams:
		g.surface = c.seams[seams]
	}
}

// readValues reads what the group stores of each attribute, and returns the order of the values.
func (g *group) readValues(in *stream, c *connectivity) (order *ordering) {
	count := c.points
	if g.surface != nil && in.err == nil {
		order = orderVertices(g.surface, g.walk)
		count = len(order.corners)
	}
	for i := range g.attributes {
		g.attributes[i].readValues(in, count)
	}
	for i := range g.attributes {
		g.attributes[i].readQuantization(in)
	}
	return order
}

// byPoint puts values, which are tuples of a size, in the order of the points.
func (c *connectivity) byPoint(values []float32, size int, order *ordering) []float32 {
	if order == nil {
		return values
	}
	sorted := make([]float32, c.points*size)
	for at, point := range c.indices {
		copy(sorted[int(point)*size:][:size], values[int(order.valueAt(corner(at)))*size:])
	}
	return sorted
}
