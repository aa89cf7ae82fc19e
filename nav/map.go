package nav

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/persist"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/nav/internal/build"
	"github.com/terrane/terrane/nav/internal/route"
	"github.com/terrane/terrane/physics"
)

// Forbidden is the cost of ground, water, a volume or a link that no path may use.
const Forbidden = -1

// minCost and maxCost bound any other.
const minCost, maxCost = 0.01, 1e6

// MapDef describes a kind of agent. The zero value is the default character.
type MapDef struct {
	// Character gives the agent's Radius, Height, StepUp, MaxSlope and Mask. The rest of it is ignored.
	Character physics.CharacterDef
	// Materials gives the cost of a metre on each. Any other costs 1.
	Materials map[uint16]float64
	// Wade is the cost of a metre in water, 2 by default, and Swim that where the agent floats, 5 by default.
	Wade, Swim float64
	// MaxDrop, unless it is 0, lets paths step off ledges up to that high.
	MaxDrop float64
	// Within, unless it is nil, limits the map to the landblocks under some boxes. See [Map.SetWithin].
	Within []geom.Box
}

// checkCost returns a cost as searches have it.
func checkCost(of string, cost, fallback, least float64) (float64, error) {
	if cost == Forbidden {
		return math.Inf(1), nil
	}
	if cost = cmp.Or(cost, fallback); !(cost >= least && cost <= maxCost) {
		return 0, fmt.Errorf("%w: the cost of %s must be from %g to %g, or Forbidden, not %g", collision.ErrArgument, of, least, maxCost, cost)
	}
	return cost, nil
}

func (def *MapDef) agent(space landblock.Space) (*build.Agent, error) {
	spec := build.Spec{Mask: cmp.Or(def.Character.Mask, ^landblock.Layers(0)), MaxDrop: def.MaxDrop}
	var err error
	if spec.Build, err = def.Character.Build(); err != nil {
		return nil, err
	}
	if spec.Wade, err = checkCost("wading", def.Wade, 2, minCost); err != nil {
		return nil, err
	}
	if spec.Swim, err = checkCost("swimming", def.Swim, 5, minCost); err != nil {
		return nil, err
	}
	for _, material := range slices.Sorted(maps.Keys(def.Materials)) {
		cost, err := checkCost(fmt.Sprint("material ", material), def.Materials[material], 1, minCost)
		if err != nil {
			return nil, err
		}
		spec.Materials = append(spec.Materials, build.MaterialCost{Material: material, Cost: cost})
	}
	if !(def.MaxDrop >= 0 && def.MaxDrop <= landblock.MaxHeight) {
		return nil, fmt.Errorf("%w: MaxDrop must be finite and not negative, not %g", collision.ErrArgument, def.MaxDrop)
	}
	agent, err := build.NewAgent(space, spec)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", collision.ErrArgument, err)
	}
	return agent, nil
}

// Map is the handle of the navigation mesh of one kind of agent, with its links and volumes. It can be copied and compared. Once
// the map is removed, its methods return an error that wraps collision.ErrStale.
type Map struct {
	system *System
	id     uint64
}

// mapState is a map. A copy shares only what never changes.
type mapState struct {
	id   uint64
	mesh *route.Mesh
	// within is nil for everywhere.
	within  []geom.Box
	links   persist.Map[uint64, *route.Link]
	volumes persist.Map[uint64, route.Switch]
}

func (m *mapState) wants(space landblock.Space, home landblock.Square) bool {
	return m.within == nil || slices.ContainsFunc(m.within, func(box geom.Box) bool { return space.Under(box).Has(home) })
}

var errNoMap = fmt.Errorf("%w: the map has been removed", collision.ErrStale)

// AddMap adds a kind of agent. From now on, each landblock that is resident at near detail is mapped for it.
func (s *System) AddMap(def MapDef) (Map, error) {
	if err := s.changing(); err != nil {
		return Map{}, err
	}
	agent, err := def.agent(s.space)
	if err != nil {
		return Map{}, err
	}
	within, err := s.checkWithin(def.Within)
	if err != nil {
		return Map{}, err
	}
	s.serial++
	s.maps = append(s.maps, mapState{id: s.serial, mesh: route.New(agent), within: within})
	s.cover(&s.maps[len(s.maps)-1])
	return Map{s, s.serial}, nil
}

func (s *System) checkWithin(boxes []geom.Box) ([]geom.Box, error) {
	boxes = slices.Clone(boxes)
	for i, box := range boxes {
		if box.Empty() || !box.Min.Finite() || !box.Max.Finite() {
			return nil, fmt.Errorf("%w: box %d of a map's Within is inside out or not finite", collision.ErrArgument, i)
		}
		boxes[i] = s.space.InBox(box)
	}
	return boxes, nil
}

// cover gives a map the resident landblocks that it wants, and no others.
func (s *System) cover(m *mapState) {
	mesh := m.mesh.Next()
	for record := range s.world.Root().Records() {
		if home := record.Square(); record.Detail() == landblock.Near && m.wants(s.space, home) {
			mesh.Add(home)
		} else {
			mesh.Remove(home)
		}
	}
	s.replaceMesh(m, mesh)
}

// changing returns the state of a map that may be changed now.
func (m Map) changing() (*mapState, error) {
	if m.system == nil {
		return nil, errNoMap
	}
	if err := m.system.changing(); err != nil {
		return nil, err
	}
	i := m.system.findMap(m.id)
	if i < 0 {
		return nil, errNoMap
	}
	return &m.system.maps[i], nil
}

// SetWithin limits the map to the landblocks under some boxes, or with nil lifts the limit. Ground beyond them is unknown.
func (m Map) SetWithin(boxes []geom.Box) error {
	state, err := m.changing()
	if err != nil {
		return err
	}
	if boxes, err = m.system.checkWithin(boxes); err != nil {
		return err
	}
	state.within = boxes
	m.system.cover(state)
	return nil
}

// Remove drops the map, and stops its walkers.
func (m Map) Remove() error {
	state, err := m.changing()
	if err != nil {
		return err
	}
	s := m.system
	for i := range s.crowd.Walkers {
		if w := &s.crowd.Walkers[i]; w.Map == m.id && w.Activity != Idle && s.world.Root().Owners().Find(w.Owner) != nil {
			err = cmp.Or(err, s.crowd.Stop(w))
		}
	}
	s.replaceMesh(state, route.New(state.mesh.Agent))
	s.maps = slices.DeleteFunc(s.maps, func(other mapState) bool { return other.id == m.id })
	s.meshes = nil
	s.crowd.DropMeshes()
	return err
}

// Mesh returns the map as it is now, with all commits so far. Queries on that of a removed map are refused.
func (m Map) Mesh() Mesh {
	if m.system != nil {
		m.system.followCommits()
		if i := m.system.findMap(m.id); i >= 0 {
			return Mesh{m.system.maps[i].mesh}
		}
	}
	return Mesh{}
}
