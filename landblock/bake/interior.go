package bake

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/bake/internal/model"
	"github.com/terrane/terrane/landblock/bake/internal/place"
	"github.com/terrane/terrane/landblock/internal/packfile"
)

// portalReach is how far, in metres, a portal may be from a cell that it opens: the half of a thick wall.
const portalReach = 1

// interior is cells, portals, walls and buildings, from the scene or from a file's nodes, before they are joined.
type interior struct {
	rooms     []room
	doors     []door
	walls     []wall
	buildings []*building
}

func (in *interior) add(more *interior) {
	in.rooms, in.doors = append(in.rooms, more.rooms...), append(in.doors, more.doors...)
	in.walls, in.buildings = append(in.walls, more.walls...), append(in.buildings, more.buildings...)
}

type room struct {
	// scope tells apart the cells of different instances. It is empty for the scene's own.
	scope, name string
	key         landblock.Key
	volume      place.Volume
	walls       []place.Wall
	surface     landblock.Surface
	locate      func(error) error
	// building is found by the instance whose file has the cell, or by the name that the scene gives.
	building     *building
	instance     int
	buildingName string
	// parent links the rooms that portals or a building join into a union-find tree, whose root is the first of them.
	parent int
	home   landblock.ID
}

type door struct {
	scope  string
	ends   [2]string
	bounds geom.Box
	locate func(error) error
	// rooms holds the index of each end, or -1 for the outside.
	rooms [2]int
}

func volumeOf(placer *place.Placer, c place.Collider) (place.Volume, error) {
	volume, err := placer.Volume(c)
	if errors.Is(err, place.ErrFlat) {
		err = errors.New("a cell needs a volume, and this one is flat")
	}
	return volume, err
}

// placeInteriors gives all the cells that portals join one home, since a portal cannot lead to another landblock.
func (b *baker) placeInteriors(ctx context.Context) error {
	in := &b.interior
	if err := b.addSceneInterior(ctx); err != nil {
		return err
	}
	named, err := in.join()
	if err != nil {
		return err
	}
	if err := cmp.Or(b.findWalls(named), b.findBuildings()); err != nil {
		return err
	}
	type keyed struct {
		home landblock.ID
		key  landblock.Key
	}
	taken := map[keyed]bool{}
	for i := range in.rooms {
		r := &in.rooms[i]
		r.home, r.key = in.rooms[in.root(i)].volume.Home(b.grid), cmp.Or(r.key, r.deriveKey())
		if taken[keyed{r.home, r.key}] {
			return r.locate(fmt.Errorf("another cell of landblock %v has the same key, or the same name and position", r.home))
		}
		taken[keyed{r.home, r.key}] = true
		if err := b.placeRoom(r); err != nil {
			return r.locate(err)
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	for _, d := range in.doors {
		home := in.rooms[max(d.rooms[0], d.rooms[1])].home
		if err := b.checkReach(home, d.bounds); err != nil {
			return d.locate(err)
		}
		c := b.occupy(home, place.Under(b.grid, d.bounds))
		c.near.Portals = append(c.near.Portals, landblock.Portal{A: in.key(d.rooms[0]), B: in.key(d.rooms[1]), Bounds: d.bounds.Shift(b.grid.Origin(home).Neg())})
	}
	b.Cells, b.Portals = len(in.rooms), len(in.doors)
	return nil
}

// placeRoom takes one that has its key and its home.
func (b *baker) placeRoom(r *room) (err error) {
	if err := b.checkReach(r.home, r.volume.Bounds()); err != nil {
		return err
	}
	b.sampleThing(0, []place.Part{r.volume.Part}, false)
	placed, portions := r.volume.InLandblock(b.grid, r.home)
	placed.Key, placed.Shape, placed.Surface = r.key, b.store(r.volume.Form), b.palette.resolve(r.surface)
	var fitting packfile.Fitting
	if fitting.Building, err = b.house(r); err != nil {
		return err
	}
	if fitting.Walls, err = b.placeWalls(r); err != nil {
		return err
	}
	b.occupy(r.home, portions).near.AddCell(placed, fitting)
	return nil
}

func (b *baker) addSceneInterior(ctx context.Context) error {
	in, one := &b.interior, geom.V(1, 1, 1)
	placer := &place.Placer{Grid: b.grid, Compressor: b.compressor}
	for i := range b.scene.Cells {
		cell := &b.scene.Cells[i]
		c := place.Collider{Instance: model.Instance{Kind: model.KindBox, HalfExtents: cell.Box, Transform: pose(cell.Position, cell.Rotation, one)}}
		if len(cell.Hull) > 0 {
			c.Kind, c.Source = model.KindHull, &model.Mesh{Vertices: slices.Clone(cell.Hull)}
		}
		locate := func(err error) error { return b.scene.locate("cell", i, cell.line, err) }
		volume, err := volumeOf(placer, c)
		if err := cmp.Or(ctx.Err(), locate(err)); err != nil {
			return err
		}
		in.rooms = append(in.rooms, room{name: cell.Name, key: cell.Key, volume: volume, buildingName: cell.Building, surface: cell.Surface, locate: locate})
	}
	for i, p := range b.scene.Portals {
		in.doors = append(in.doors, door{
			ends: p.Between, bounds: place.Bounds(pose(p.Position, p.Rotation, one), geom.BoxAround(geom.Vec3{}, p.Box)),
			locate: func(err error) error { return b.scene.locate("portal", i, p.line, err) },
		})
	}
	return nil
}

// join finds the rooms that each door names, and merges their trees. It returns the rooms by their scopes and names.
func (in *interior) join() (map[string]int, error) {
	named := map[string]int{}
	for i := range in.rooms {
		r := &in.rooms[i]
		if _, ok := named[r.scope+r.name]; ok {
			return nil, r.locate(fmt.Errorf("another cell is named %q", r.name))
		}
		named[r.scope+r.name], r.parent = i, i
	}
	for i := range in.doors {
		d := &in.doors[i]
		for side, name := range d.ends {
			index, ok := named[d.scope+name]
			switch {
			case strings.EqualFold(name, Outside):
				index = -1
			case !ok:
				return nil, d.locate(fmt.Errorf("no cell is named %q", name))
			case !d.bounds.Grow(portalReach).Overlaps(in.rooms[index].volume.Bounds()):
				return nil, d.locate(fmt.Errorf("it is over %d m from the cell %q", portalReach, name))
			}
			d.rooms[side] = index
		}
		if d.rooms[0] == d.rooms[1] {
			return nil, d.locate(fmt.Errorf("both its sides are %q", d.ends[0]))
		}
		if min(d.rooms[0], d.rooms[1]) >= 0 {
			in.unite(d.rooms[0], d.rooms[1])
		}
	}
	return named, nil
}

func (in *interior) unite(a, b int) {
	x, y := in.root(a), in.root(b)
	in.rooms[max(x, y)].parent = min(x, y)
}

func (in *interior) root(i int) int {
	for r := &in.rooms[i]; r.parent != i; r = &in.rooms[i] {
		r.parent = in.rooms[r.parent].parent
		i = r.parent
	}
	return i
}

func (in *interior) key(room int) landblock.Key {
	if room < 0 {
		return landblock.Outside
	}
	return in.rooms[room].key
}

// deriveKey returns a key far above those that people choose, and below those that statics derive.
func (r *room) deriveKey() landblock.Key {
	p := r.volume.Position
	return landblock.Key(rng.Hash(xxh3.HashString(r.name), math.Float64bits(p.X+0), math.Float64bits(p.Y+0), math.Float64bits(p.Z+0))>>3 | 1<<61)
}

// checkReach keeps an interior within what one landblock may cover.
func (b *baker) checkReach(home landblock.ID, bounds geom.Box) error {
	if err := place.Check(b.grid, bounds); err != nil {
		return err
	}
	origin := b.grid.Origin(home)
	x, z, _ := b.grid.Split(bounds.Min.Sub(origin).Abs().Max(bounds.Max.Sub(origin).Abs()))
	if max(x, z) > place.MaxSpan*b.grid.Side() {
		return fmt.Errorf("it reaches over %d landblocks from the first cell of its interior: use larger landblocks", place.MaxSpan)
	}
	return nil
}
