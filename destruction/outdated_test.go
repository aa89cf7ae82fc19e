package destruction_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/edit"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/store"
)

func TestRubbleThatLayOnAnOldModelFalls(t *testing.T) {
	s, other := newStage(t, destruction.Config{}), newStage(t, destruction.Config{})
	s.box(1, v(2, 2, 2), v(50, 2, 50))
	s.box(2, v(0.5, 0.25, 0.5), v(50, 4.35, 50))
	must(s.Recheck(geom.BoxAround(v(50, 4.4, 50), v(0.1, 0.1, 0.1))))
	s.blast(v(52, 2, 52), 0.5)
	s.rest()
	other.box(1, v(2, 1, 2), v(50, 1, 50))
	must(other.Load(s.Overlay()))
	other.rest()
	assert.Less(t, other.top(50, 50), 3.0, "it lay at 4")
}

func TestAnObjectWhoseModelHasChangedHasNoOldLosses(t *testing.T) {
	at := v(80, 3, 50)
	// The second has as many voxels as the old pillar, of another size.
	for _, half := range []geom.Vec3{v(1, 3, 1), v(0.45, 3, 0.45)} {
		for name, renew := range map[string]func(s *stage, source *estate, disk store.Store) *stage{
			"added after a load": func(s *stage, _ *estate, _ store.Store) *stage {
				other := openAt(t, new(estate), nil, geom.Vec3{})
				must(other.Load(s.Overlay()))
				other.box(2, half, at)
				return other
			},
			"added before a load": func(s *stage, _ *estate, _ store.Store) *stage {
				other := openAt(t, new(estate), nil, geom.Vec3{})
				other.box(2, half, at)
				must(other.Load(s.Overlay()))
				return other
			},
			"patched between runs": func(s *stage, _ *estate, disk store.Store) *stage {
				s.save()
				return openAt(t, new(estate).put(2, half, at, true), disk, geom.Vec3{})
			},
			"reloaded": func(s *stage, source *estate, _ store.Store) *stage {
				source.blocks = new(estate).put(2, half, at, true).blocks
				must(s.world.Streamer().Reload(landblock.ID{}))
				s.settle()
				return s
			},
			"edited": func(s *stage, _ *estate, _ store.Store) *stage {
				must(s.world.Edit(func(b *edit.Batch) { b.Put(landblock.Static{Key: 2, Shape: shape.Box(half), Position: at}) }))
				return s
			},
		} {
			source, disk := new(estate).put(2, v(0.5, 3, 0.5), at, true), new(store.Memory)
			s := openAt(t, source, disk, geom.Vec3{})
			require.Positive(t, s.blast(v(80, 4, 50), 0.9))
			s.rest()
			s = renew(s, source, disk)
			o, _ := s.Object(2)
			assert.Equal(t, destruction.Volumes{Standing: o.Model.Volume()}, s.volumes(2), name)
			assert.InDelta(t, 6, s.top(80, 50), 1e-5, name)
			s.run(1)
			assert.Equal(t, [2]int{}, [2]int{s.Stats().Damaged, s.Stats().Rubble}, name)
			s.blast(v(80, 6, 50), 0.5)
			s.requireAccounted(2)
		}
	}
}
