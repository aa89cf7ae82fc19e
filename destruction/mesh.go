package destruction

import (
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/terrane/terrane/destruction/internal/voxel"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
)

// Mesh is one section of a damaged object, in its model's axes: a closed surface for each chunk, which winds
// anticlockwise seen from outside. It is the surface that collides. Its slices are shared and immutable: any goroutine
// may keep and read them, and none may change them.
type Mesh struct {
	// Hash changes only when the section does, and no two sections of an object have the same.
	Hash      uint64
	Vertices  []geom.Vec3f
	Triangles [][3]uint32
	// Parts has, for each triangle, the index of the model's part that it belongs to.
	Parts []int32
}

// Meshes returns the surfaces of an object, and whether it is damaged. Until it is, there are none: draw it as it was
// authored. Ask when it is added or its landblock arrives, since it may come with damage, and again whenever
// [System.TakeChanged] names it. With a store, one that is not resident may have none yet.
func (s *System) Meshes(id ID) (meshes []Mesh, damaged bool) {
	o, w := s.find(id), s.shown.Load().wounds.Get(id)
	if o == nil || !w.fits(o.Model) {
		return nil, false
	}
	w, err := s.shown.Load().readWound(s.world.Saver().NoWait(), id)
	if err != nil {
		return nil, true
	}
	for _, section := range s.meshes.of(o, w).sections {
		if len(section.colliders) > 0 {
			meshes = append(meshes, section.drawn())
		}
	}
	return meshes, true
}

// TakeChanged returns the objects whose damage has changed since it was last called, in order, whether by a blast,
// a load or a restore. Some may not be resident.
func (s *System) TakeChanged() []ID {
	var changed []ID
	now := s.shown.Load().wounds
	now.Since(s.drawn, func(id ID, was, is *wound) {
		if was.mark() != is.mark() {
			changed = append(changed, id)
		}
	})
	s.drawn = now
	slices.Sort(changed)
	return changed
}

// sectionMesh is one section with some voxels left.
type sectionMesh struct {
	chunks    []*chunkMesh
	colliders []collider
	drawn     func() Mesh
}

// chunkMesh has no net if nothing is left of the chunk, or it is a whole box.
type chunkMesh struct {
	of  voxel.Bits
	net *shape.Shape
}

func (c *chunk) mesh(left voxel.Bits) *chunkMesh {
	if left.Empty() || c.IsBox(&left) {
		return &chunkMesh{of: left}
	}
	net := c.Net(&left)
	return &chunkMesh{left, shape.Mesh(net.Vertices, net.Triangles).Solid()}
}

func (m *Model) meshWhole(section int) *sectionMesh {
	var chunks []*chunkMesh
	for _, i := range m.sections[section].chunks {
		chunks = append(chunks, m.chunks[i].mesh(m.chunks[i].Whole))
	}
	return m.join(section, chunks)
}

func (m *Model) join(section int, chunks []*chunkMesh) *sectionMesh {
	numbers := m.sections[section].chunks
	return &sectionMesh{chunks, m.colliders(numbers, chunks), sync.OnceValue(func() Mesh {
		var all voxel.Mesh
		drawn := Mesh{Hash: rng.Hash(m.hash, uint64(section))}
		for k, each := range chunks {
			var one voxel.Mesh
			c := &m.chunks[numbers[k]]
			if each.net != nil {
				one.Vertices, one.Triangles = each.net.Triangles()
			} else if !each.of.Empty() {
				one = c.Net(&each.of)
			}
			all.Append(&one)
			drawn.Hash = rng.Hash(drawn.Hash, rng.Hash(each.of[:]...))
			drawn.Parts = append(drawn.Parts, slices.Repeat([]int32{c.part}, len(one.Triangles))...)
		}
		drawn.Vertices, drawn.Triangles = all.Vertices, all.Triangles
		return drawn
	})}
}

// objectMesh is the sections of an object with one wound.
type objectMesh struct {
	*object
	wound    uint64
	sections []*sectionMesh
}

// meshes keeps the last mesh of each damaged object, so that the next costs only the chunks that differ. It is no part
// of the state, and any goroutine may use it.
type meshes struct {
	mu   sync.Mutex
	last map[ID]*objectMesh
	// netted counts the damaged chunks that have been meshed.
	netted atomic.Uint64
}

func (c *meshes) of(o *object, w *wound) *objectMesh {
	c.mu.Lock()
	last := c.last[o.ID]
	c.mu.Unlock()
	m := o.Model
	if last != nil && last.Model.hash != m.hash {
		last = nil
	}
	if last != nil && last.wound == w.hash {
		return last
	}
	next, left := &objectMesh{o, w.hash, make([]*sectionMesh, len(m.sections))}, m.voxels(w)
	for i := range m.sections {
		if last != nil {
			next.sections[i] = c.renew(m, i, last.sections[i], left)
		} else {
			next.sections[i] = c.renew(m, i, m.sections[i].whole(), left)
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.last[o.ID] = next
	return next
}

// renew meshes again the chunks of a section that are not as they were.
func (c *meshes) renew(m *Model, section int, was *sectionMesh, left []voxel.Bits) *sectionMesh {
	var chunks []*chunkMesh
	for k, i := range m.sections[section].chunks {
		if was.chunks[k].of != left[i] {
			if chunks == nil {
				chunks = slices.Clone(was.chunks)
			}
			if chunks[k] = m.chunks[i].mesh(left[i]); chunks[k].net != nil {
				c.netted.Add(1)
			}
		}
	}
	if chunks == nil {
		return was
	}
	return m.join(section, chunks)
}

// forgetMeshes drops those that are not in the root, so that damage which is not resident costs only its voxels.
func (s *System) forgetMeshes() {
	s.meshes.mu.Lock()
	defer s.meshes.mu.Unlock()
	maps.DeleteFunc(s.meshes.last, func(id ID, m *objectMesh) bool {
		base := s.world.Record(m.home).Base()
		return base == nil || base.Detail() != landblock.Near || s.shown.Load().wounds.Get(id) == nil
	})
}
