package bake

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/bake/internal/model"
	"github.com/terrane/terrane/landblock/bake/internal/naming"
	"github.com/terrane/terrane/landblock/bake/internal/place"
	"github.com/terrane/terrane/landblock/internal/packfile"
)

// building is one collider of a building's shell. It waits for its cells, since it must be in their landblock.
type building struct {
	// statics has several if the collider was split. Cells name the first, whose part is first.
	statics []static
	first   place.Part
	bounds  geom.Box
}

// wall is a collider that waits for its cell.
type wall struct {
	place.Wall
	// cell is the cell's name, after its scope.
	cell     string
	instance int
}

func (in *Instance) checkRole() error {
	switch {
	case in.Building && in.Destructible != nil:
		return errors.New("a building cannot be destructible")
	case in.WallsOf != "" && (in.Building || in.Destructible != nil):
		return errors.New("the walls of a cell cannot be a building or destructible")
	case in.WallsOf != "" && (in.ID != 0 || in.Surface != landblock.Surface{Material: in.Material}):
		return errors.New("walls have the key, layer, tag and friction of their cell: give those to the cell")
	}
	return nil
}

// cellNames is the set of a model's cells.
type cellNames map[string]bool

func cellsOf(markers []model.Marker) cellNames {
	cells := cellNames{}
	for i := range markers {
		if name, ok := strings.CutPrefix(markers[i].Name, "CELL_"); ok {
			cells[name] = true
		}
	}
	return cells
}

// walledBy returns the cell that a node is named for, as in WALLS_hall or WALLS_hall.001, or "".
func (cells cellNames) walledBy(node string) string {
	name, ok := strings.CutPrefix(node, "WALLS_")
	for ok && name != "" && !cells[name] {
		name = name[:max(0, strings.LastIndexFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }))]
	}
	if !ok {
		return ""
	}
	return name
}

// roleOf says whether a node, or the one that it is a proxy for, is the walls of a cell or a building. Names count only in a
// file that has cells, since many others have such names too.
func (cells cellNames) roleOf(node string) (wallsOf string, isBuilding bool) {
	node = naming.WithoutProxy(node)
	return cells.walledBy(node), len(cells) > 0 && strings.HasPrefix(node, "BUILDING_")
}

// solidNames returns a test for the nodes that are walls or buildings, given the markers of their file.
func solidNames(markers []model.Marker) func(node string) bool {
	cells := cellsOf(markers)
	return func(node string) bool {
		wallsOf, isBuilding := cells.roleOf(node)
		return wallsOf != "" || isBuilding
	}
}

// roleOf says whether a collider of an instance is the walls of a cell, or a building.
func (b *baker) roleOf(instance int, node string, cells cellNames) (wallsOf string, isBuilding bool) {
	in := &b.scene.Instances[instance]
	if in.WallsOf != "" || in.Destructible != nil {
		return in.WallsOf, in.Building
	}
	if wallsOf, isBuilding = cells.roleOf(node); wallsOf != "" {
		return b.scopeOf(instance) + wallsOf, false
	}
	return "", in.Building || isBuilding
}

func newBuilding(statics []static, parts []place.Part) *building {
	made := &building{statics: statics, first: parts[0], bounds: geom.EmptyBox()}
	for i := range parts {
		made.bounds = made.bounds.Union(parts[i].Bounds())
	}
	return made
}

// findBuildings gives each room its building, if it has one, and joins the rooms of each.
func (b *baker) findBuildings() error {
	in := &b.interior
	ofInstance, named := map[int][]*building{}, map[string]int{}
	for _, shell := range in.buildings {
		i := shell.statics[0].instance
		ofInstance[i], named[b.scene.Instances[i].Name] = append(ofInstance[i], shell), i
	}
	firstRooms := map[*building]int{}
	for i := range in.rooms {
		r := &in.rooms[i]
		switch instance, ok := named[r.buildingName]; {
		case r.buildingName != "" && !ok:
			return r.locate(fmt.Errorf("no instance named %q is a building: give one that name, and building = true", r.buildingName))
		case r.buildingName != "":
			r.building = cmp.Or(b.buildingOf(r, ofInstance[instance]), ofInstance[instance][0])
		case r.scope != "":
			r.building = b.buildingOf(r, ofInstance[r.instance])
		}
		if first, ok := firstRooms[r.building]; ok {
			in.unite(first, i)
		} else if r.building != nil {
			firstRooms[r.building] = i
		}
	}
	return nil
}

// buildingOf chooses among the buildings of one instance. If the instance is one building, that is its first collider. Otherwise it
// is the smallest that stands over or under the middle of the room, or nil.
func (b *baker) buildingOf(r *room, shells []*building) (best *building) {
	if len(shells) > 0 && b.scene.Instances[shells[0].statics[0].instance].Building {
		return shells[0]
	}
	least, middle := math.Inf(1), r.volume.Bounds().Centre()
	for _, shell := range shells {
		x, z, _ := b.grid.Split(middle.Sub(shell.bounds.Centre()).Abs())
		if width, length, _ := b.grid.Split(shell.bounds.Half()); x <= width && z <= length && width*length < least {
			best, least = shell, width*length
		}
	}
	return best
}

// house moves the static that a room's building is known by into the room's landblock, and returns its key.
func (b *baker) house(r *room) (landblock.Key, error) {
	if r.building == nil {
		return 0, nil
	}
	s, part := &r.building.statics[0], &r.building.first
	if s.home != r.home {
		if err := b.checkReach(r.home, part.Bounds()); err != nil {
			return 0, fmt.Errorf("its building: %w", err)
		}
		moved, portions := part.InLandblock(b.grid, r.home)
		s.home, s.Position, s.portions = r.home, moved.Position, portions
	}
	if s.Key == 0 {
		s.Key = landblock.Key(rng.Hash(uint64(r.key), part.Form.Hash.Lo)>>2 | derivedIDs)
	}
	return s.Key, nil
}

// placeBuildings follows placeInteriors, which may have moved them.
func (b *baker) placeBuildings(context.Context) error {
	for _, shell := range b.interior.buildings {
		for i := range shell.statics {
			s := &shell.statics[i]
			if err := b.listKey(s); err != nil {
				return err
			}
			c := b.occupy(s.home, s.portions)
			c.near.Buildings = append(c.near.Buildings, s.Placed)
		}
	}
	return nil
}

// findWalls gives each wall to its room.
func (b *baker) findWalls(named map[string]int) error {
	for _, w := range b.interior.walls {
		i, ok := named[w.cell]
		if !ok {
			return b.instanceError(w.instance, fmt.Errorf("no cell is named %q", w.cell))
		}
		b.interior.rooms[i].walls = append(b.interior.rooms[i].walls, w.Wall)
	}
	return nil
}

// placeWalls writes a room's walls, if it has any with an area.
func (b *baker) placeWalls(r *room) (packfile.Ref, error) {
	if len(r.walls) == 0 {
		return packfile.Ref{}, nil
	}
	placer := place.Placer{Grid: b.grid, Compressor: b.compressor}
	part, err := placer.Walls(&r.volume, r.walls, b.palette.frictionsFor(r.surface))
	if r.walls = nil; errors.Is(err, place.ErrFlat) {
		return packfile.Ref{}, nil
	}
	if err == nil {
		err = b.checkReach(r.home, part.Bounds())
	}
	if err != nil {
		return packfile.Ref{}, err
	}
	_, portions := part.InLandblock(b.grid, r.home)
	b.occupy(r.home, portions)
	return b.store(part.Form), nil
}
