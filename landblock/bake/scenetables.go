package bake

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
)

// sceneTable and the types below it are a scene file as it is written. Lists are slices, since the decoder would
// pad or cut an array without a word.
type sceneTable struct {
	Version       int             `toml:"version"`
	Name          string          `toml:"name"`
	LandblockSize *float64        `toml:"landblock_size"`
	Up            string          `toml:"up"`
	Terrain       *terrainTable   `toml:"terrain"`
	Instances     []instanceTable `toml:"instance"`
	Holes         []holeTable     `toml:"hole"`
	Cells         []cellTable     `toml:"cell"`
	Portals       []portalTable   `toml:"portal"`
	Water         []waterTable    `toml:"water"`
	Markers       []markerTable   `toml:"marker"`
	Triggers      []triggerTable  `toml:"trigger"`
	Materials     []materialTable `toml:"material"`
	Sea           *seaTable       `toml:"sea"`
	Agents        []agentTable    `toml:"navigation"`
}

type terrainTable struct {
	// File is a path or a list of them.
	File         any       `toml:"file"`
	NoData       *float64  `toml:"no_data"`
	Spacing      *float64  `toml:"spacing"`
	HeightScale  *float64  `toml:"height_scale"`
	HeightOffset float64   `toml:"height_offset"`
	Encoding     string    `toml:"encoding"`
	RawSize      []int     `toml:"raw_size"`
	ByteOrder    string    `toml:"byte_order"`
	MaterialMap  string    `toml:"material_map"`
	Position     []float64 `toml:"position"`
	surfaceKeys
}

type instanceTable struct {
	File string `toml:"file"`
	Name string `toml:"name"`
	// Scale is a number or a list of three.
	Scale     any    `toml:"scale"`
	Collider  string `toml:"collider"`
	OnGround  bool   `toml:"on_ground"`
	SourceUp  string `toml:"source_up"`
	AllMeshes *bool  `toml:"all_meshes"`

	Box          []float64 `toml:"box"`
	Cylinder     []float64 `toml:"cylinder"`
	Destructible *string   `toml:"destructible"`
	ID           *uint64   `toml:"id"`
	Voxel        *float64  `toml:"voxel"`
	Building     bool      `toml:"building"`
	WallsOf      string    `toml:"walls_of"`
	poseKeys
	surfaceKeys
}

type holeTable struct {
	Min      []float64 `toml:"min"`
	Max      []float64 `toml:"max"`
	Position []float64 `toml:"position"`
	Radius   float64   `toml:"radius"`
}

type cellTable struct {
	Name     string      `toml:"name"`
	Key      uint64      `toml:"key"`
	Box      []float64   `toml:"box"`
	Hull     [][]float64 `toml:"hull"`
	Building string      `toml:"building"`
	poseKeys
	surfaceKeys
}

type portalTable struct {
	Between []string  `toml:"between"`
	Box     []float64 `toml:"box"`
	poseKeys
}

type poseKeys struct {
	Position []float64 `toml:"position"`
	Rotation []float64 `toml:"rotation"`
	Yaw      *float64  `toml:"yaw_degrees"`
}

type surfaceKeys struct {
	// Layer is a number or a list of them.
	Layer    any      `toml:"layer"`
	Material uint16   `toml:"material"`
	Tag      uint64   `toml:"tag"`
	Friction *float64 `toml:"friction"`
}

// converter turns tables into a scene, and keeps the first fault.
type converter struct {
	grid    landblock.Grid
	folder  string
	reading Reading
	err     error
}

func (c *converter) fail(format string, args ...any) {
	c.err = cmp.Or(c.err, fmt.Errorf(format, args...))
}

func (doc *sceneTable) scene(path string, at lines, r Reading) (*Scene, error) {
	c := converter{folder: filepath.Dir(path), reading: r}
	c.grid = landblock.Grid{Size: c.notZero("landblock_size", doc.LandblockSize), Up: c.axis("up", doc.Up, landblock.YUp)}
	if doc.Version < 0 || doc.Version > sceneVersion {
		c.err = newerScene(doc.Version)
	}
	if doc.Terrain == nil && doc.Sea == nil && len(doc.Water)+len(doc.Instances)+len(doc.Cells)+len(doc.Holes)+len(doc.Portals)+len(doc.Markers)+len(doc.Triggers) == 0 {
		c.err = cmp.Or(c.err, errors.New("it places nothing: a scene needs a [terrain] or an [[instance]]"))
	}
	if err := cmp.Or(c.err, c.grid.Err(), checkName(doc.Name)); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	s := &Scene{Name: doc.Name, Grid: c.grid, file: path}
	if doc.Terrain != nil {
		s.Terrain = c.terrain(doc.Terrain, at.of("terrain", 0))
		if s.Terrain.MaterialMap = c.path(doc.Terrain.MaterialMap); c.err != nil {
			return nil, s.locate("terrain", 0, s.Terrain.line, c.err)
		}
	}
	if doc.Sea != nil {
		if s.Sea, s.seaLine = c.sea(doc.Sea), at.of("sea", 0); c.err != nil {
			return nil, s.locate("sea", 0, s.seaLine, c.err)
		}
	}
	var errs [9]error
	var triggers []Marker
	s.Instances, errs[0] = convertAll(s, &c, at, "instance", doc.Instances, c.instance)
	s.Holes, errs[1] = convertAll(s, &c, at, "hole", doc.Holes, c.hole)
	s.Cells, errs[2] = convertAll(s, &c, at, "cell", doc.Cells, c.cell)
	s.Portals, errs[3] = convertAll(s, &c, at, "portal", doc.Portals, c.portal)
	s.Water, errs[4] = convertAll(s, &c, at, "water", doc.Water, c.water)
	s.Markers, errs[5] = convertAll(s, &c, at, "marker", doc.Markers, c.marker)
	triggers, errs[6] = convertAll(s, &c, at, "trigger", doc.Triggers, c.trigger)
	s.Materials, errs[7] = convertAll(s, &c, at, "material", doc.Materials, c.material)
	s.Agents, errs[8] = convertAll(s, &c, at, "navigation", doc.Agents, c.agent)
	s.Markers = append(s.Markers, triggers...)
	return s, cmp.Or(errs[:]...)
}

func convertAll[Table, T any](s *Scene, c *converter, at lines, kind string, tables []Table, convert func(*Table, int) T) ([]T, error) {
	all := make([]T, len(tables))
	for i := range tables {
		if all[i] = convert(&tables[i], at.of(kind, i)); c.err != nil {
			return nil, s.locate(kind, i, at.of(kind, i), c.err)
		}
	}
	return all, nil
}

func (c *converter) terrain(t *terrainTable, line int) *Terrain {
	r := c.reading.Height
	r.Spacing, r.Scale = cmp.Or(r.Spacing, c.notZero("spacing", t.Spacing)), cmp.Or(r.Scale, c.notZero("height_scale", t.HeightScale))
	r.Offset, r.Encoding, r.ByteOrder = cmp.Or(r.Offset, t.HeightOffset), cmp.Or(r.Encoding, t.Encoding), cmp.Or(r.ByteOrder, t.ByteOrder)
	if size := sized(c, "raw_size", t.RawSize, 2); r.RawWidth == 0 && r.RawHeight == 0 {
		r.RawWidth, r.RawHeight = size[0], size[1]
	}
	r.NoData = cmp.Or(r.NoData, t.NoData)
	file, more := c.paths(t.File)
	return &Terrain{File: file, Files: more, HeightReading: r, Position: c.vector("position", t.Position), Surface: c.surface(&t.surfaceKeys), line: line}
}

// paths reads a path, or a list of them.
func (c *converter) paths(value any) (first string, more []string) {
	for i, item := range oneOrMany(value) {
		file, ok := item.(string)
		switch {
		case !ok || file == "":
			c.fail("file must be a path or a list of paths, not %#v", item)
		case i == 0:
			first = c.path(file)
		default:
			more = append(more, c.path(file))
		}
	}
	return first, more
}

// oneOrMany returns the items of a key that may hold a list, or one item alone.
func oneOrMany(value any) []any {
	if list, ok := value.([]any); ok || value == nil {
		return list
	}
	return []any{value}
}

func (c *converter) instance(t *instanceTable, line int) Instance {
	in := Instance{
		File: c.path(t.File), Reading: c.reading.Mesh, Name: t.Name, Hull: t.Collider == "hull", OnGround: t.OnGround,
		Position: c.vector("position", t.Position), Rotation: c.rotation(&t.poseKeys), Surface: c.surface(&t.surfaceKeys), line: line,
		Box: c.vector("box", t.Box), ID: c.id(t.ID), Destructible: c.destructible(t), Building: t.Building, WallsOf: t.WallsOf,
	}
	if in.Reading.Up = c.axis("source_up", t.SourceUp, in.Reading.Up); t.AllMeshes != nil {
		in.Reading.AllMeshes = *t.AllMeshes
	}
	if t.Cylinder != nil {
		in.Cylinder = [2]float64(sized(c, "cylinder", t.Cylinder, 2))
	}
	if t.Collider != "" && t.Collider != "mesh" && !in.Hull {
		c.fail(`collider must be "mesh" or "hull", not %q`, t.Collider)
	}
	scale := c.numbers("scale", t.Scale)
	if len(scale) == 1 {
		scale = append(scale, scale[0], scale[0])
	}
	if in.Scale = c.vector("scale", scale); scale != nil && in.Scale == (geom.Vec3{}) {
		c.fail("scale must not be 0")
	}
	return in
}

func (c *converter) hole(t *holeTable, line int) Hole {
	if (t.Position == nil) == (t.Min == nil) || (t.Min == nil) != (t.Max == nil) {
		c.fail("it needs min and max, or position and radius")
	}
	if t.Position != nil {
		centre := [2]float64(sized(c, "position", t.Position, 2))
		return Hole{centre, centre, t.Radius, line}
	}
	return Hole{[2]float64(sized(c, "min", t.Min, 2)), [2]float64(sized(c, "max", t.Max, 2)), t.Radius, line}
}

func (c *converter) cell(t *cellTable, line int) Cell {
	cell := Cell{
		Name: t.Name, Key: landblock.Key(t.Key), Position: c.vector("position", t.Position), Rotation: c.rotation(&t.poseKeys),
		Box: c.vector("box", t.Box), Building: t.Building, Surface: c.surface(&t.surfaceKeys), line: line,
	}
	for _, point := range t.Hull {
		cell.Hull = append(cell.Hull, c.vector("each point of hull", append([]float64{}, point...)))
	}
	return cell
}

func (c *converter) portal(t *portalTable, line int) Portal {
	between := [2]string(sized(c, "between", append([]string{}, t.Between...), 2))
	return Portal{between, c.vector("position", t.Position), c.rotation(&t.poseKeys), c.vector("box", t.Box), line}
}

// sized returns a list of n, which is zeros if the key was left out.
func sized[T any](c *converter, key string, list []T, n int) []T {
	if len(list) == n {
		return list
	}
	if list != nil {
		c.fail("%s must be a list of %d, not of %d", key, n, len(list))
	}
	return make([]T, n)
}

func (c *converter) vector(key string, list []float64) geom.Vec3 {
	v := sized(c, key, list, 3)
	return geom.V(v[0], v[1], v[2])
}

// numbers reads a number, or a list of them.
func (c *converter) numbers(key string, value any) []float64 {
	if value == nil {
		return nil
	}
	numbers := []float64{}
	for _, item := range oneOrMany(value) {
		switch n := item.(type) {
		case int64:
			numbers = append(numbers, float64(n))
		case float64:
			numbers = append(numbers, n)
		default:
			c.fail("%s must be a number or a list of numbers, not %#v", key, item)
		}
	}
	return numbers
}

// notZero refuses a 0 that was written, which the library would take for the default.
func (c *converter) notZero(key string, value *float64) float64 {
	if value == nil {
		return 0
	}
	if *value == 0 {
		c.fail("%s must not be 0", key)
	}
	return *value
}

func (c *converter) axis(key, name string, otherwise landblock.Axis) landblock.Axis {
	switch strings.ToLower(name) {
	case "y":
		return landblock.YUp
	case "z":
		return landblock.ZUp
	case "":
	default:
		c.fail(`%s must be "y" or "z", not %q`, key, name)
	}
	return otherwise
}

func (c *converter) rotation(p *poseKeys) geom.Quat {
	switch {
	case p.Yaw != nil && p.Rotation != nil:
		c.fail("give rotation or yaw_degrees, not both")
	case p.Yaw != nil:
		return geom.AxisAngle(c.grid.Point(0, 0, 1), float64(*p.Yaw*(math.Pi/180)))
	case p.Rotation != nil && len(p.Rotation) != 4:
		c.fail("rotation must be a quaternion [x, y, z, w], not a list of %d; yaw_degrees turns about the up axis", len(p.Rotation))
	case p.Rotation != nil:
		q := geom.Quat{X: p.Rotation[0], Y: p.Rotation[1], Z: p.Rotation[2], W: p.Rotation[3]}
		// An axis and an angle, taken for a quaternion, would be a wrong turn that nothing else shows.
		if length := q.Mul(q.Inverse()).W; !(math.Abs(length-1) <= 0.1) {
			c.fail("rotation must be a quaternion [x, y, z, w] of length 1, and %v has length %.3g", p.Rotation, math.Sqrt(length))
		}
		return q
	}
	return geom.Quat{}
}

func (c *converter) surface(k *surfaceKeys) landblock.Surface {
	s := landblock.Surface{Tag: k.Tag, Material: k.Material}
	for _, layer := range c.numbers("layer", k.Layer) {
		if layer >= 0 && layer <= 31 && layer == math.Floor(layer) {
			s.Layers |= 1 << int(layer)
		} else {
			c.fail("a layer is a whole number from 0 to 31, not %g", layer)
		}
	}
	if k.Layer != nil && s.Layers == 0 {
		c.fail("layer must name at least one layer")
	}
	if k.Friction != nil {
		if s.Friction = cmp.Or(float32(*k.Friction), landblock.None); *k.Friction < 0 {
			c.fail("friction must be 0 or more, not %g", *k.Friction)
		}
	}
	return s
}

// path takes either slash, so that a scene written on Windows bakes anywhere.
func (c *converter) path(file string) string {
	if file = filepath.FromSlash(strings.ReplaceAll(file, `\`, "/")); file == "" || filepath.IsAbs(file) {
		return file
	}
	return filepath.Join(c.folder, file)
}
