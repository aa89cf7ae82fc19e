package collision

import (
	"cmp"
)

// collector keeps the nearest hit on each thing, in order, in the caller's buffer.
type collector struct {
	hits []Answer
	// dropped is true once a thing has been left out because the buffer was full.
	dropped bool
}

func answerBefore(a, b *Answer) bool {
	s, t := &a.Thing, &b.Thing
	return cmp.Or(cmp.Compare(a.Distance, b.Distance), cmp.Compare(s.Kind, t.Kind),
		cmp.Compare(s.Landblock.J, t.Landblock.J), cmp.Compare(s.Landblock.I, t.Landblock.I),
		cmp.Compare(s.Key, t.Key), cmp.Compare(s.Owner.Index, t.Owner.Index), cmp.Compare(a.Triangle, b.Triangle)) < 0
}

// add inserts a hit, and returns the distance beyond which no later one would be kept.
func (c *collector) add(s *Searcher, h *SearchHit) float64 {
	var a Answer
	a.setHit(s, h)
	i := len(c.hits) - 1
	for i >= 0 && c.hits[i].Thing != a.Thing {
		i--
	}
	switch {
	case i < 0 && len(c.hits) < cap(c.hits):
		i = len(c.hits)
		c.hits = c.hits[:i+1]
		c.hits[i] = a
	case i < 0:
		i, c.dropped = len(c.hits)-1, true
	}
	if i >= 0 && !answerBefore(&c.hits[i], &a) {
		for ; i > 0 && answerBefore(&a, &c.hits[i-1]); i-- {
			c.hits[i] = c.hits[i-1]
		}
		c.hits[i] = a
	}
	if c.dropped && len(c.hits) > 0 {
		return c.hits[len(c.hits)-1].Distance
	}
	return Never
}

// Many is the result of a query for all hits.
type Many struct {
	// Status is Unknown if the query reached content that is not resident, even after some hits, since there may
	// be more.
	Status Status
	// Hits has the nearest hit on each thing, nearest or deepest first. It is a prefix of the caller's buffer.
	Hits []Answer
	// Truncated is true if there were more things than the buffer had room for.
	Truncated bool
	// Distance is how far along a ray or a sweep everything is known.
	Distance float64
	// Err is why the query was Refused.
	Err error
}

// concludeCast concludes a search along a line, dropping the hits that lie beyond something unknown.
func (c *collector) concludeCast(q *Search, distance float64, err error) Many {
	for len(c.hits) > 0 && c.hits[len(c.hits)-1].Distance > q.Unknown+Tie {
		c.hits, c.dropped = c.hits[:len(c.hits)-1], false
	}
	return c.conclude(q, distance, err)
}

func (c *collector) conclude(q *Search, distance float64, err error) Many {
	m := Many{Status: Clear, Hits: c.hits, Truncated: c.dropped, Distance: distance, Err: err}
	switch {
	case err != nil:
		m.Status, m.Distance = Refused, 0
	case q.Unknown != Never:
		m.Status, m.Distance = Unknown, q.Unknown
	case len(c.hits) > 0 || c.dropped:
		m.Status = Hit
	}
	return m
}
