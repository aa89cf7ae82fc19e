package ccd

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/physics/rigid/internal/bodytest"
	"github.com/terrane/terrane/physics/rigid/internal/probe"
)

func TestASweepNeverCrossesAThinWallOrEntersAbsentContent(t *testing.T) {
	w, r := bodytest.New(t), rng.New(1)
	w.Ground(0, fixture.Box(geom.V(51, 0, 0), geom.V(51.01, 100, 100)))
	s, pr, from := New(w.Table), &probe.New(w.Table)[0], geom.V(50, 2, 50)
	i := w.Ball(from)
	for range 500 {
		motion := r.Direction().Scale(r.Range(0, 15))
		kept := s.AgainstStatic(pr, i, from, motion)
		require.True(t, kept.X < 1 && kept.Y > -2, "%v of %v", kept, motion)
		if motion.X < 0.7 && motion.Y > -1.7 {
			require.Equal(t, motion, kept)
		}
	}
	assert.Zero(t, s.AgainstStatic(pr, i, geom.V(2, 2, 50), geom.V(-5, 0, 0)))
}
