package bake

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
)

func TestAnInstanceWithAnIDOrANameKeepsItsKeyWhenItMoves(t *testing.T) {
	keysAt := func(x float64) map[uint64]landblock.Key {
		scene := &Scene{Instances: []Instance{{ID: 7}, {Name: "well"}, {}}}
		for i := range scene.Instances {
			in := &scene.Instances[i]
			in.Box, in.Position, in.Tag = geom.V(1, 1, 1), geom.V(x, 0, 10*float64(i+1)), uint64(i)
		}
		keys := map[uint64]landblock.Key{}
		content := fixture.Must(bakeScene(t, scene).Load(t.Context(), landblock.ID{}, landblock.Near))
		for _, s := range fixture.Must(landblock.Prepare(landblock.Grid{}, landblock.ID{}, content)).Content().Statics {
			keys[s.Tag] = s.Key
		}
		return keys
	}
	before, after := keysAt(10), keysAt(50)
	assert.Equal(t, landblock.Key(7), after[0])
	for tag, same := range []bool{true, true, false} {
		assert.Equal(t, same, before[uint64(tag)] == after[uint64(tag)], tag)
	}
}
