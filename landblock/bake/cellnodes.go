package bake

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock/bake/internal/model"
	"github.com/terrane/terrane/landblock/bake/internal/place"
)

// The names of glTF nodes that are cells and portals. Blender numbers a second portal between the same cells.
var (
	cellNode   = regexp.MustCompile(`^CELL_(.+)$`)
	portalNode = regexp.MustCompile(`^PORTAL_(.+?)_TO_(.+)$`)
	copyNumber = regexp.MustCompile(`\.\d{3,}$`)
)

func isCellOrPortal(name string) bool {
	return cellNode.MatchString(name) || portalNode.MatchString(name)
}

// nodeNotes says what the names of a model's nodes have made of them.
func nodeNotes(m *model.Model) (notes []string) {
	cells, markers := 0, 0
	for i := range m.Markers {
		if isCellOrPortal(m.Markers[i].Name) {
			cells++
		} else if markerNode.MatchString(m.Markers[i].Name) {
			markers++
		}
	}
	if cells > 0 {
		notes = append(notes, fmt.Sprintf("nodes named CELL_… or PORTAL_…_TO_… are cells and portals, and do not collide unless --all-meshes is given: %d", cells))
	}
	if markers > 0 {
		notes = append(notes, fmt.Sprintf("nodes named SPAWN_… or TRIGGER_… are markers, and neither they nor their children collide: %d", markers))
	}
	if triggers := len(m.Markers) - cells - markers; triggers > 0 {
		notes = append(notes, fmt.Sprintf("triggers of physics extensions are markers: %d", triggers))
	}
	return notes
}

// scopeOf returns what goes before the names of an instance's cells. No name has a slash of its own.
func (b *baker) scopeOf(instance int) string {
	return cmp.Or(b.scene.Instances[instance].Name, fmt.Sprint("/", instance)) + "/"
}

// placeCellNodes adds the cells and portals of a model, as one instance places them.
func (b *baker) placeCellNodes(placer *place.Placer, m *model.Model, instance int, out *interior) error {
	if len(m.Markers) == 0 {
		return nil
	}
	in, world, scope, cells := &b.scene.Instances[instance], b.transform(instance), b.scopeOf(instance), cellsOf(m.Markers)
	for _, marker := range m.Markers {
		if !isCellOrPortal(marker.Name) {
			continue
		}
		locate := func(err error) error {
			return b.instanceError(instance, fmt.Errorf("%s: %w", in.File, atNode(marker.Name, err)))
		}
		c := place.Collider{Instance: nodeVolume(m, &marker)}
		if c.Transform = world.Mul(c.Transform); c.Kind == model.KindHull {
			c.Source = &m.Meshes[c.Mesh]
		}
		if name, ok := strings.CutPrefix(marker.Name, "CELL_"); ok {
			volume, err := volumeOf(placer, c)
			if strings.EqualFold(name, Outside) {
				err = fmt.Errorf("a cell cannot be named %q", Outside)
			}
			if err != nil {
				return atNode(marker.Name, err)
			}
			out.rooms = append(out.rooms, room{scope: scope, name: name, instance: instance, volume: volume, surface: in.Surface, locate: locate})
			continue
		}
		ends := portalNode.FindStringSubmatch(marker.Name)
		if !cells[ends[2]] {
			ends[2] = copyNumber.ReplaceAllString(ends[2], "")
		}
		out.doors = append(out.doors, door{scope: scope, ends: [2]string{ends[1], ends[2]}, bounds: opening(c), locate: locate})
	}
	return nil
}

func opening(c place.Collider) geom.Box {
	if c.Source == nil {
		return place.Bounds(c.Transform, geom.Box{}.Grow(1))
	}
	bounds := geom.EmptyBox()
	for _, v := range c.Source.Vertices {
		bounds = bounds.Include(c.Transform.Point(v))
	}
	return bounds
}
