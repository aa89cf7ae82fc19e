package nav

import (
	"cmp"
	"fmt"
	"math"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/nav/internal/build"
	"github.com/terrane/terrane/nav/internal/route"
)

// LinkKind is how an agent gets along a link.
type LinkKind = route.LinkKind

// The kinds of link.
const (
	// Custom is crossed by the game, as in a lift. A walker waits at it until [System.Resume].
	Custom = route.Custom
	// Climb goes straight up and then across, or across and then down, as on a ladder.
	Climb = route.Climb
	// Jump is a leap, as high and as fast as it needs to be.
	Jump = route.Jump
	// Drop is walked in a straight line, and may have a fall in it.
	Drop = route.Drop
)

// Link joins two places on the ground, between which an agent cannot walk.
type Link struct {
	// ID is the game's own, and is not 0.
	ID       uint64
	From, To geom.Vec3
	// Kind is Custom by default.
	Kind LinkKind
	// Cost is that of each metre between its ends, 1 by default. It may be Forbidden.
	Cost   float64
	OneWay bool
}

// Volume is a box that changes what the ground costs where an agent would touch it, such as a locked door or a fire.
type Volume struct {
	// ID is the game's own, and is not 0.
	ID uint64
	// The box reaches Half from Position along each of its axes.
	Position, Half geom.Vec3
	Rotation       geom.Quat
	// Cost multiplies that of the ground. It is at least 1, which is the default, or Forbidden.
	Cost float64
}

// maxVolumeTiles is the most tiles that a volume may lie over.
const maxVolumeTiles = 4096

// PutLink adds a link, in place of any with its id. No tile is built again. Its ends need not be resident.
func (m Map) PutLink(link Link) error {
	state, err := m.changing()
	if err != nil {
		return err
	}
	space := m.system.space
	l := &route.Link{ID: link.ID, From: space.In(link.From), To: space.In(link.To), Kind: cmp.Or(link.Kind, Custom), OneWay: link.OneWay}
	if l.ID == 0 || l.Kind > Drop || !space.Holds(l.From) || !space.Holds(l.To) {
		return fmt.Errorf("%w: a link needs an id that is not 0, a kind, and two ends in the world", collision.ErrArgument)
	}
	if l.Cost, err = checkCost("a link", link.Cost, 1, minCost); err != nil {
		return err
	}
	state.setLink(l.ID, l)
	return nil
}

// RemoveLink takes away the link with an id, if there is one.
func (m Map) RemoveLink(id uint64) error {
	state, err := m.changing()
	if err == nil {
		state.setLink(id, nil)
	}
	return err
}

func (m *mapState) setLink(id uint64, link *route.Link) {
	m.mesh = m.mesh.Next()
	if was := m.links.Get(id); was != nil {
		m.mesh.RemoveLink(was)
	}
	if m.links.Set(id, link); link != nil {
		m.mesh.PutLink(link)
	}
}

// PutVolume adds a volume, in place of any with its id. The tiles under it are built again, unless only its Cost has changed: then
// the change counts at once.
func (m Map) PutVolume(volume Volume) error {
	state, err := m.changing()
	if err != nil {
		return err
	}
	space, half := m.system.space, m.system.space.In(volume.Half)
	v := &build.Volume{ID: volume.ID, Centre: space.In(volume.Position), Half: half}
	if v.ID == 0 || !space.Holds(v.Centre) || !half.Finite() || min(half.X, half.Y, half.Z) < 0 || !volume.Rotation.Finite() {
		return fmt.Errorf("%w: a volume needs an id that is not 0, a position in the world, and a finite size and rotation", collision.ErrArgument)
	}
	v.Axes = space.InQuat(volume.Rotation.Unit()).Matrix()
	if !state.holdsVolume(v) {
		return fmt.Errorf("%w: a volume may lie over at most %d tiles, which are %.3g m across", collision.ErrArgument, maxVolumeTiles, state.mesh.Agent.Grid.Side())
	}
	cost, err := checkCost("a volume", volume.Cost, 1, 1)
	if err == nil {
		state.setVolume(v.ID, route.Switch{Volume: v, Cost: cost})
	}
	return err
}

func (m *mapState) holdsVolume(v *build.Volume) bool {
	size := m.mesh.VolumeBounds(v).Half().Scale(2 / m.mesh.Agent.Grid.Side())
	return math.Ceil(size.X)*math.Ceil(size.Z) <= maxVolumeTiles
}

// RemoveVolume takes away the volume with an id, if there is one.
func (m Map) RemoveVolume(id uint64) error {
	state, err := m.changing()
	if err == nil {
		state.setVolume(id, route.Switch{})
	}
	return err
}

func (m *mapState) setVolume(id uint64, now route.Switch) {
	was, mesh := m.volumes.Get(id), m.mesh.Next()
	moved := was.Volume == nil || now.Volume == nil || *was.Volume != *now.Volume
	if was.Volume != nil && moved {
		mesh.RemoveSwitch(was.Volume)
		mesh.Dirty(mesh.Agent.Grid.Under(mesh.VolumeBounds(was.Volume)))
	}
	if now.Volume != nil {
		if mesh.PutSwitch(now); moved {
			mesh.Dirty(mesh.Agent.Grid.Under(mesh.VolumeBounds(now.Volume)))
		}
	}
	m.mesh = mesh
	m.volumes.Set(id, now)
}
