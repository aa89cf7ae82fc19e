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
)

// portalReach is how far, in metres, a portal may be from a cell that it opens: the half of a thick wall.
const portalReach = 1

// interior is cells and portals, from the scene or from a file's nodes, before they are joined.
type interior struct {
	rooms []room
	doors []door
}

type room struct {
	// scope tells apart the cells of different instances. It is empty for the scene's own.
	scope, name string
	key         landblock.Key
	part        place.Part
	surface     landblock.Surface
	locate      func(error) error
	// parent links the rooms that portals join into a union-find tree, whose root is the first of them.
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

func volume(placer *place.Placer, c place.Collider) (place.Part, error) {
	part, err := placer.Volume(c)
	if errors.Is(err, place.ErrFlat) {
		err = errors.New("a cell needs a volume, and this one is flat")
	}
	return part, err
}

// placeInteriors gives all the cells that portals join one home, since a portal cannot lead to another landblock.
func (b *baker) placeInteriors(ctx context.Context) error {
	in := &b.interior
	if err := b.addSceneInterior(ctx); err != nil {
		return err
	}
	if err := in.join(); err != nil {
		return err
	}
	type keyed struct {
		home landblock.ID
		key  landblock.Key
	}
	taken := map[keyed]bool{}
	for i := range in.rooms {
		r := &in.rooms[i]
		r.home, r.key = in.rooms[in.root(i)].part.Home(b.grid), cmp.Or(r.key, r.deriveKey())
		if taken[keyed{r.home, r.key}] {
			return r.locate(fmt.Errorf("another cell of landblock %v has the same key, or the same name and position", r.home))
		}
		taken[keyed{r.home, r.key}] = true
		if err := b.checkReach(r.home, r.part.Bounds()); err != nil {
			return r.locate(err)
		}
		placed, portions := r.part.InLandblock(b.grid, r.home)
		placed.Key, placed.Shape, placed.Surface = r.key, b.store(r.part.Form), r.surface
		c := b.occupy(r.home, portions)
		c.near.Cells = append(c.near.Cells, placed)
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
		part, err := volume(placer, c)
		if err := cmp.Or(ctx.Err(), locate(err)); err != nil {
			return err
		}
		in.rooms = append(in.rooms, room{name: cell.Name, key: cell.Key, part: part, surface: cell.Surface, locate: locate})
	}
	for i, p := range b.scene.Portals {
		in.doors = append(in.doors, door{
			ends: p.Between, bounds: place.Bounds(pose(p.Position, p.Rotation, one), geom.BoxAround(geom.Vec3{}, p.Box)),
			locate: func(err error) error { return b.scene.locate("portal", i, p.line, err) },
		})
	}
	return nil
}

// join finds the rooms that each door names, and merges their trees.
func (in *interior) join() error {
	named := map[string]int{}
	for i := range in.rooms {
		r := &in.rooms[i]
		if _, ok := named[r.scope+r.name]; ok {
			return r.locate(fmt.Errorf("another cell is named %q", r.name))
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
				return d.locate(fmt.Errorf("no cell is named %q", name))
			case !d.bounds.Grow(portalReach).Overlaps(in.rooms[index].part.Bounds()):
				return d.locate(fmt.Errorf("it is over %d m from the cell %q", portalReach, name))
			}
			d.rooms[side] = index
		}
		if d.rooms[0] == d.rooms[1] {
			return d.locate(fmt.Errorf("both its sides are %q", d.ends[0]))
		}
		if min(d.rooms[0], d.rooms[1]) >= 0 {
			x, y := in.root(d.rooms[0]), in.root(d.rooms[1])
			in.rooms[max(x, y)].parent = min(x, y)
		}
	}
	return nil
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
	p := r.part.Position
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
