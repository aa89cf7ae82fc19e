package joint

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/terrane/terrane/physics/rigid/internal/bodytest"
)

func TestOnlyWhatIterationCannotHoldIsSolvedDirectly(t *testing.T) {
	for name, c := range map[string]struct {
		links, loops int32
		load         float64
		hung, direct bool
	}{
		"a short chain":            {links: 6, load: 1, hung: true},
		"a long chain":             {links: 14, load: 1, hung: true, direct: true},
		"the same, with free ends": {links: 14, load: 1},
		"a heavy load":             {links: 3, load: 80, hung: true, direct: true},
		"a heavy body with a tail": {links: 3, load: 80},
		"a few loops":              {links: 30, loops: maxLoops, load: 80, hung: true, direct: true},
		"a net":                    {links: 30, loops: maxLoops + 1, load: 80, hung: true},
	} {
		w := bodytest.New(t)
		for range c.links {
			w.Ball(vec{})
		}
		w.At(c.links - 1).InvMass /= c.load
		s, ball := NewStore(w.Table), Entry{Joint: Joint{Kind: Spherical}}
		s.Fit()
		for i := range c.links {
			if i > 0 || c.hung {
				s.Add(ball, i, i-1)
			}
			if i < c.loops {
				s.Add(ball, 2*i, 2*i+2)
			}
		}
		s.replan(make([]uint8, c.links))
		assert.Equal(t, c.direct, len(s.iterated) == 0, name)
		assert.Equal(t, c.direct, len(s.mechanisms) == 1 && len(s.mechanisms[0].links) == s.Count, name)
	}
}
