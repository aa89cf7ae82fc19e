package destruction

import (
	"fmt"
	"sync"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
)

// maxModels is how many models of marked statics are kept before all are dropped.
const maxModels = 1024

// models caches those of the statics that a source marks as destructible, which are built when one is first needed.
type models struct {
	mu    sync.Mutex
	built map[modelKey]func() (*Model, error)
}

type modelKey struct {
	shape    uint64
	scale    geom.Vec3
	material string
	voxel    float32
}

func (m *models) get(key modelKey, build func() (*Model, error)) (*Model, error) {
	m.mu.Lock()
	if m.built[key] == nil {
		if m.built == nil || len(m.built) == maxModels {
			m.built = map[modelKey]func() (*Model, error){}
		}
		m.built[key] = sync.OnceValues(build)
	}
	model := m.built[key]
	m.mu.Unlock()
	return model()
}

// marked returns the object of a marked static, as the game's edits have left that: nil if they have removed it. Any
// goroutine may call it.
func (s *System) marked(record *landblock.Record, mark *landblock.Destructible) (*object, error) {
	home := record.ID()
	static, ok := record.StaticUnder(systemName, mark.Key)
	if !ok {
		return nil, nil
	}
	model, err := s.models.get(modelKey{static.Shape.Hash(), static.Scale, mark.Material, mark.Voxel}, func() (*Model, error) {
		material, err := s.Material(mark.Material)
		if err != nil {
			return nil, err
		}
		return NewModel(ModelDef{[]Part{{Shape: static.Shape, Scale: static.Scale, Material: material}}, float64(mark.Voxel)})
	})
	if err != nil {
		return nil, fmt.Errorf("landblock %v: destructible %d: %w", home, mark.Key, err)
	}
	o := newObject(Object{ID(mark.Key), model, s.grid.Origin(home).Add(static.Position), static.Rotation, static.Surface})
	o.home = home
	return o, nil
}
