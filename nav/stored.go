package nav

import (
	"context"
	"errors"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/nav/internal/build"
	"github.com/terrane/terrane/nav/internal/crowd"
	"github.com/terrane/terrane/nav/internal/route"
	"github.com/terrane/terrane/nav/internal/tile"
)

// stored is a state as a file has it. It has the tiles themselves, since one that is out of date could not be built again.
type stored struct {
	Maps    []storedMap `wire:"maps"`
	Serial  uint64      `wire:"serial"`
	Wet     bool        `wire:"wet"`
	Batch   []storedJob `wire:"batch"`
	Due     uint64      `wire:"due"`
	Renewed bool        `wire:"renewed"`
	Crowd   crowd.State `wire:"crowd"`
}

type storedMap struct {
	ID   uint64     `wire:"id"`
	Spec build.Spec `wire:"spec"`
	// Limited is true if Within counts.
	Limited    bool              `wire:"limited"`
	Within     []geom.Box        `wire:"within"`
	Links      []route.Link      `wire:"links"`
	Volumes    []route.Switch    `wire:"volumes"`
	Landblocks []storedLandblock `wire:"landblocks"`
}

type storedLandblock struct {
	Home  landblock.Square `wire:"home"`
	Slots []route.Slot     `wire:"slots"`
}

type storedJob struct {
	Map  uint64     `wire:"map"`
	ID   tile.ID    `wire:"id"`
	Tile *tile.Tile `wire:"tile"`
}

// encode finishes the batch and the search in hand, and stores their results for the ticks that are to have them.
func (s *System) encode(from *state) any {
	if from.serial == 0 {
		return nil
	}
	out := &stored{Serial: from.serial, Wet: from.wet, Due: from.due, Renewed: from.renewed, Crowd: from.crowd}
	out.Crowd.Plan = from.crowd.Plan.Answered()
	for i := range from.maps {
		out.Maps = append(out.Maps, from.maps[i].encode())
	}
	if b := from.batch; b != nil {
		_ = new(builders).await(context.Background(), b) // it fails only if the context ends
		for i := range b.jobs {
			out.Batch = append(out.Batch, storedJob{b.jobs[i].mapID, b.jobs[i].id, b.jobs[i].built})
		}
	}
	return out
}

func (m *mapState) encode() storedMap {
	out := storedMap{ID: m.id, Spec: m.mesh.Agent.Spec, Limited: m.within != nil, Within: m.within}
	for _, l := range m.links.All {
		out.Links = append(out.Links, *l)
	}
	for _, v := range m.volumes.All {
		out.Volumes = append(out.Volumes, v)
	}
	for home := range m.mesh.Landblocks {
		block := storedLandblock{Home: home}
		for id := range m.mesh.Agent.Grid.Of(home).All {
			block.Slots = append(block.Slots, m.mesh.Slot(id))
		}
		out.Landblocks = append(out.Landblocks, block)
	}
	return out
}

var errStored = errors.New("the stored navigation is damaged")

func (s *System) decode(read func(any) error) (*state, error) {
	var in *stored
	if err := read(&in); err != nil || in == nil {
		return new(state), err
	}
	out := &state{mapping{serial: in.Serial, wet: in.Wet, due: in.Due, renewed: in.Renewed}, in.Crowd}
	for i := range in.Maps {
		m, err := in.Maps[i].decode(s.space)
		if err != nil {
			return nil, err
		}
		out.maps = append(out.maps, m)
	}
	if !in.Crowd.Sound() {
		return nil, errStored
	}
	if len(in.Batch) == 0 {
		return out, nil
	}
	out.batch = &batch{done: make(chan struct{})}
	for _, j := range in.Batch {
		if i := slices.IndexFunc(out.maps, func(m mapState) bool { return m.id == j.Map }); i >= 0 {
			built, err := adopt(j.Tile, out.maps[i].mesh.Agent)
			if err != nil {
				return nil, err
			}
			out.batch.jobs = append(out.batch.jobs, job{mapID: j.Map, id: j.ID, built: built})
		}
	}
	out.batch.taken.Store(int64(len(out.batch.jobs)))
	close(out.batch.done)
	return out, nil
}

func (in *storedMap) decode(space landblock.Space) (m mapState, err error) {
	agent, err := build.NewAgent(space, in.Spec)
	if err != nil {
		return m, err
	}
	if m = (mapState{id: in.ID, mesh: route.New(agent)}); in.Limited {
		m.within = append([]geom.Box{}, in.Within...)
	}
	for _, l := range in.Links {
		if !space.Holds(l.From) || !space.Holds(l.To) || !(l.Cost > 0) {
			return m, errStored
		}
		m.setLink(l.ID, &l)
	}
	for _, v := range in.Volumes {
		if v.Volume == nil || !m.holdsVolume(v.Volume) || !(v.Cost >= 1) {
			return m, errStored
		}
		m.setVolume(v.Volume.ID, v)
	}
	m.mesh = m.mesh.Next()
	for _, block := range in.Landblocks {
		if len(block.Slots) != agent.Grid.Tiles*agent.Grid.Tiles {
			return m, errStored
		}
		m.mesh.Add(block.Home)
		for id := range agent.Grid.Of(block.Home).All {
			slot := block.Slots[0]
			if block.Slots = block.Slots[1:]; slot.Tile != nil || slot.State >= route.Fresh {
				if slot.Tile, err = adopt(slot.Tile, agent); err != nil || slot.State > route.Fresh {
					return m, errors.Join(errStored, err)
				}
			}
			m.mesh.Set(id, slot)
		}
	}
	return m, nil
}

// adopt checks a tile that was read from a file, and readies it for searches.
func adopt(t *tile.Tile, agent *build.Agent) (*tile.Tile, error) {
	if err := t.Check(agent.Grid.Cells); err != nil {
		return nil, err
	}
	if t.Inputs == 0 {
		return agent.Empty, nil
	}
	t.Index()
	return t, nil
}
