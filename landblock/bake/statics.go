package bake

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/bake/internal/model"
	"github.com/terrane/terrane/landblock/bake/internal/place"
	"github.com/terrane/terrane/landblock/bake/internal/work"
	"github.com/terrane/terrane/landblock/internal/packfile"
)

// maxStatics is the most that one pack may place, and maxVisits the most pairs of a landblock and a visitor.
const (
	maxStatics = 1 << 25
	maxVisits  = 1 << 26
)

// meshFile is a file, read one way, and the instances that place it.
type meshFile struct {
	path      string
	reading   MeshReading
	primitive model.Instance // in place of a file, unless it is zero
	instances []int
}

// static is a placed part, and the landblock that stores it.
type static struct {
	packfile.Placed
	form     *place.Form
	home     landblock.ID
	portions []place.Portion
	// mark is nil unless it is destructible.
	mark     *landblock.Destructible
	instance int
}

// placedFile is all that one file adds to the world.
type placedFile struct {
	statics []static
	interior
	markers []foundMarker
	notes   []string
}

// placeFiles reads each file once, and lets go of it when its shapes are written. So a world that comes in tiles
// needs memory for only a few of them.
func (b *baker) placeFiles(ctx context.Context) error {
	files := b.meshFiles()
	if len(files) > 0 {
		b.progress("reading meshes", 0, len(files))
	}
	return work.InOrder(ctx, b.workers, b.workers, len(files), func(i int) (*placedFile, error) {
		return b.placeFile(ctx, &files[i])
	}, func(i int, placed *placedFile) error {
		b.Notes = append(b.Notes, prefixed(files[i].path, placed.notes)...)
		b.interior.add(&placed.interior)
		b.markers = append(b.markers, placed.markers...)
		// Writing shapes in the order of their landblocks lets one read fetch those that a landblock has to itself.
		slices.SortStableFunc(placed.statics, func(x, y static) int { return x.home.Compare(y.home) })
		for _, s := range placed.statics {
			s.Shape = b.store(s.form)
			c := b.occupy(s.home, s.portions)
			c.near.Statics = append(c.near.Statics, s.Placed)
			if err := b.listKey(&s); err != nil {
				return err
			}
			if s.mark != nil {
				c.near.Destructibles = append(c.near.Destructibles, *s.mark)
			}
		}
		for _, shell := range placed.buildings {
			for i := range shell.statics {
				s := &shell.statics[i]
				s.Shape, s.form = b.store(s.form), nil
			}
			b.Buildings += len(shell.statics)
		}
		if b.Statics += len(placed.statics); b.Statics+b.Buildings > maxStatics || len(b.visits) > maxVisits {
			return fmt.Errorf("%s: %w", files[i].path, errCrowded)
		}
		b.progress("reading meshes", i+1, len(files))
		return b.out.Err()
	})
}

var errCrowded = fmt.Errorf("the world is over the limit of %d statics, or of %d landblocks reached from others", maxStatics, maxVisits)

func (b *baker) meshFiles() []meshFile {
	type key struct {
		path      string
		reading   MeshReading
		primitive model.Instance
	}
	var files []meshFile
	found := map[key]int{}
	for i := range b.scene.Instances {
		in := &b.scene.Instances[i]
		k := key{in.File, MeshReading{AllMeshes: in.Reading.AllMeshes, AllowOutside: in.Reading.AllowOutside}, model.Instance{}}
		if in.File == "" {
			k.path, k.primitive = in.primitive(b.grid.Up)
		}
		file, ok := found[k]
		if !ok {
			file, found[k] = len(files), len(files)
			files = append(files, meshFile{path: k.path, reading: k.reading, primitive: k.primitive})
		}
		files[file].instances = append(files[file].instances, i)
	}
	return files
}

func (b *baker) placeFile(ctx context.Context, file *meshFile) (*placedFile, error) {
	m, err := file.read()
	if err == nil && int64(len(file.instances))*int64(len(m.Instances)+len(m.Markers)) > maxStatics {
		err = fmt.Errorf("%s: %w", file.path, errCrowded)
	}
	if err != nil {
		return nil, b.instanceError(file.instances[0], err)
	}
	out := &placedFile{notes: m.Notes}
	placer := &place.Placer{Grid: b.grid, Compressor: b.compressor, Workers: b.workers}
	flat, err := b.placeColliders(ctx, placer, file, m, out)
	if err != nil {
		return nil, err
	}
	for _, i := range file.instances {
		markers, err := b.findMarkers(m, i)
		if err = cmp.Or(err, b.placeCellNodes(placer, m, i, &out.interior)); err != nil {
			return nil, b.instanceError(i, fmt.Errorf("%s: %w", file.path, err))
		}
		out.markers = append(out.markers, markers...)
	}
	for _, tally := range []struct {
		count int64
		what  string
	}{
		{placer.Split.Load(), "meshes wider than a landblock were split"},
		{placer.Sheared.Load(), "instances that are sheared or flattened got shapes of their own"},
		{placer.Rounded.Load(), "spheres, capsules and cylinders that are sheared became hulls"},
		{placer.Meshed.Load(), fmt.Sprintf("boxes and hulls that are flat, or over %d landblocks wide, became meshes", place.MaxSpan)},
		{flat, "colliders with no area were left out"},
	} {
		if tally.count > 0 {
			out.notes = append(out.notes, fmt.Sprintf("%s: %d", tally.what, tally.count))
		}
	}
	out.notes = append(out.notes, nodeNotes(m)...)
	if len(m.Instances)+len(m.Markers) == 0 {
		out.notes = append(out.notes, "it has no triangles")
	}
	return out, nil
}

// placedCollider is what one collider of an instance becomes: statics, a building or a wall. It is nothing if it is flat.
type placedCollider struct {
	statics  []static
	building *building
	wall     *wall
}

// placeColliders places each of the model's colliders for each instance, and counts those that were flat.
func (b *baker) placeColliders(ctx context.Context, placer *place.Placer, file *meshFile, m *model.Model, out *placedFile) (flat int64, err error) {
	uses := make([]int, len(m.Meshes))
	for _, node := range m.Instances {
		if node.Mesh != model.NoMesh {
			uses[node.Mesh] += len(file.instances)
		}
	}
	materials, notes := b.palette.lookUp(m)
	nodes, cells, count, portions := len(m.Instances), cellsOf(m.Markers), 0, 0
	out.statics, out.notes = make([]static, 0, len(file.instances)*nodes), append(out.notes, notes...)
	err = work.InOrder(ctx, b.workers, work.Batch, len(file.instances)*nodes, func(job int) (placedCollider, error) {
		i, c := file.instances[job/nodes], place.Collider{Instance: m.Instances[job%nodes]}
		if c.Mesh != model.NoMesh {
			c.Source, c.Repeated = &m.Meshes[c.Mesh], uses[c.Mesh] > 1
		}
		surface := materials.apply(&c, b.scene.Instances[i].Surface)
		placed, err := b.placeCollider(ctx, placer, colliderJob{c, surface, i, job % nodes}, cells)
		if err != nil && !errors.Is(err, place.ErrFlat) {
			return placed, b.instanceError(i, fmt.Errorf("%s: %w", file.path, atNode(c.Name, err)))
		}
		return placed, nil
	}, func(_ int, placed placedCollider) error {
		switch {
		case placed.wall != nil:
			out.walls = append(out.walls, *placed.wall)
		case len(placed.statics) == 0:
			flat++
		case placed.building != nil:
			out.buildings = append(out.buildings, placed.building)
		default:
			out.statics = append(out.statics, placed.statics...)
		}
		for i := range placed.statics {
			portions += len(placed.statics[i].portions)
		}
		if count += len(placed.statics); count > maxStatics || portions > maxStatics+maxVisits {
			return fmt.Errorf("%s: %w", file.path, errCrowded)
		}
		return nil
	})
	return flat, err
}

// colliderJob is the collider with some number in a file, as one instance is to place it.
type colliderJob struct {
	place.Collider
	surface          landblock.Surface
	instance, number int
}

func (b *baker) placeCollider(ctx context.Context, placer *place.Placer, job colliderJob, cells cellNames) (placedCollider, error) {
	in, c := &b.scene.Instances[job.instance], job.Collider
	if c.Transform = b.transform(job.instance).Mul(c.Transform); in.Hull && c.Kind == model.KindMesh {
		c.Kind = model.KindHull
	}
	if in.Destructible != nil && c.Kind == model.KindCylinder {
		c.MakeHull()
	}
	wallsOf, isBuilding := b.roleOf(job.instance, c.Name, cells)
	if wallsOf != "" {
		return placedCollider{wall: &wall{place.Wall{Collider: c, Material: job.surface.Material}, wallsOf, job.instance}}, nil
	}
	parts, err := placer.Place(ctx, c)
	if err != nil {
		return placedCollider{}, err
	}
	placed := placedCollider{statics: b.assignHomes(parts, job.instance, job.surface)}
	b.giveKeys(in, job.number, placed.statics)
	b.sampleThing(placed.statics[0].Key, parts, c.Source != nil && !c.Repeated)
	if isBuilding {
		placed.building = newBuilding(placed.statics, parts)
	}
	return placed, in.Destructible.mark(placer, placed.statics)
}

func (b *baker) assignHomes(parts []place.Part, instance int, surface landblock.Surface) []static {
	statics := make([]static, len(parts))
	for i := range parts {
		s := &statics[i]
		s.form, s.home = parts[i].Form, parts[i].Home(b.grid)
		s.Placed, s.portions = parts[i].InLandblock(b.grid, s.home)
		// A ring's middle may be in a landblock that the ring does not touch. That one must stay empty.
		if !slices.ContainsFunc(s.portions, func(t place.Portion) bool { return t.ID == s.home }) && len(s.portions) > 0 {
			s.home = s.portions[0].ID
			s.Placed, s.portions = parts[i].InLandblock(b.grid, s.home)
		}
		s.Surface, s.instance = surface, instance
	}
	return statics
}

func (b *baker) instanceError(i int, err error) error {
	return b.scene.locate("instance", i, b.scene.Instances[i].line, err)
}

func atNode(name string, err error) error {
	if name == "" {
		return err
	}
	return fmt.Errorf("node %q: %w", name, err)
}

// transform takes the coordinates of an instance's file to the world.
func (b *baker) transform(i int) model.Affine {
	in := &b.scene.Instances[i]
	stand := model.Identity()
	if in.File != "" {
		stand = quarterTurn(in.Reading.Up, b.grid.Up, cmp.Or(in.Reading.Scale, 1))
	}
	return pose(in.Position.Add(b.grid.Point(0, 0, b.groundHeights[i])), in.Rotation, cmp.Or(in.Scale, geom.V(1, 1, 1))).Mul(stand)
}

// quarterTurn scales by unit, and turns about x so that one up axis becomes another.
func quarterTurn(from, to landblock.Axis, unit float64) model.Affine {
	turn := model.Affine{X: geom.V(unit, 0, 0), Y: geom.V(0, unit, 0), Z: geom.V(0, 0, unit)}
	if from == landblock.ZUp && to == landblock.YUp {
		turn.Y, turn.Z = geom.V(0, 0, -unit), geom.V(0, unit, 0)
	} else if from == landblock.YUp && to == landblock.ZUp {
		turn.Y, turn.Z = geom.V(0, 0, unit), geom.V(0, -unit, 0)
	}
	return turn
}

func pose(position geom.Vec3, rotation geom.Quat, scale geom.Vec3) model.Affine {
	q := rotation.Unit()
	return model.Compose(position, [4]float64{q.X, q.Y, q.Z, q.W}, scale)
}
