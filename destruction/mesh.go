package destruction

import (
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/terrane/terrane/destruction/internal/voxel"
	"github.com/terrane/terrane/geom/shape"
)

// Mesh is one section of a damaged object, in its model's axes. It is a closed surface for each chunk.
type Mesh struct {
	// Shape is what collides, and its Surface is what to draw. Its Hash changes only when the section does.
	Shape *shape.Shape
	// Parts has, for each triangle, the index of the model's part that it belongs to. It must not be changed.
	Parts []int32
}

// Meshes returns the surfaces of an object, and whether it is damaged. Until it is, there are none: draw it as it was
// authored. [System.TakeChanged] says when to ask again.
func (s *System) Meshes(id ID) (meshes []Mesh, damaged bool) {
	o, w := s.find(id), s.shown.Load().wounds.get(id)
	if o == nil || !w.fits(o.Model) {
		return nil, false
	}
	for _, section := range s.meshes.of(o, w).sections {
		if section.Shape != nil {
			meshes = append(meshes, section.Mesh)
		}
	}
	return meshes, true
}

// TakeChanged returns the objects whose damage has changed since it was last called, in order.
func (s *System) TakeChanged() []ID {
	var changed []ID
	now := s.shown.Load().wounds
	differences(s.drawn, now, func(id ID, was, is *wound) {
		if was.mark() != is.mark() {
			changed = append(changed, id)
		}
	})
	s.drawn = now
	slices.Sort(changed)
	return changed
}

// sectionMesh has no Shape if nothing is left of the section.
type sectionMesh struct {
	Mesh
	chunks []*chunkMesh
}

type chunkMesh struct {
	voxel.Mesh
	of voxel.Bits
}

func (m *Model) meshWhole(section int) *sectionMesh {
	var chunks []*chunkMesh
	for _, i := range m.sections[section].chunks {
		c := &m.chunks[i]
		chunks = append(chunks, &chunkMesh{c.Net(&c.Whole), c.Whole})
	}
	return m.join(section, chunks)
}

func (m *Model) join(section int, chunks []*chunkMesh) *sectionMesh {
	var vertices, triangles int
	for _, c := range chunks {
		vertices, triangles = vertices+len(c.Vertices), triangles+len(c.Triangles)
	}
	joined := &sectionMesh{Mesh{Parts: make([]int32, 0, triangles)}, chunks}
	var all voxel.Mesh
	all.Vertices, all.Triangles = slices.Grow(all.Vertices, vertices), slices.Grow(all.Triangles, triangles)
	for k, c := range chunks {
		all.Append(&c.Mesh)
		for range c.Triangles {
			joined.Parts = append(joined.Parts, m.chunks[m.sections[section].chunks[k]].part)
		}
	}
	if triangles > 0 {
		joined.Shape = shape.Mesh(all.Vertices, all.Triangles)
	}
	return joined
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
			if chunks[k] = (&chunkMesh{of: left[i]}); !left[i].Empty() {
				chunks[k].Mesh = m.chunks[i].Net(&left[i])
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
		base := baseOf(s.world.Record(m.home))
		return base == nil || !base.Complete || s.shown.Load().wounds.get(id) == nil
	})
}
