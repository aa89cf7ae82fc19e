package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/bake"
	"github.com/terrane/terrane/landblock/pack"
)

type infoCmd struct {
	File         string `arg:"" help:"A mesh, a height map, a scene, or a pack's or a store's path or URL."`
	JSON         bool   `name:"json" help:"Print one JSON object."`
	readingFlags `embed:""`
}

// fact is one key of what info prints. Its value is whatever JSON can hold.
type fact struct {
	key   string
	value any
}

func (c *infoCmd) Run(s *streams) error {
	reading, err := c.reading()
	if err != nil {
		return err
	}
	var facts []fact
	switch kind := bake.KindOf(c.File); {
	case isStore(c.File):
		facts, err = storeFacts(s.ctx, c.File)
	case isURL(c.File) || kind == bake.KindUnknown:
		facts, err = packFacts(s, c.File)
	case kind == bake.KindMesh:
		facts, err = meshFacts(s, c.File, reading.Mesh)
	case kind == bake.KindTerrain:
		facts, err = terrainFacts(s, c.File, reading.Height)
	default:
		facts, err = sceneFacts(c.File, reading)
	}
	if err != nil {
		return asUsage(err)
	}
	return c.print(s, facts)
}

func (c *infoCmd) print(s *streams, facts []fact) error {
	var lines []string
	for _, f := range facts {
		value, err := json.Marshal(f.value)
		if err != nil {
			return fmt.Errorf("%s: %s: %w", c.File, f.key, err)
		}
		if c.JSON {
			lines = append(lines, fmt.Sprintf("%q:%s", f.key, value))
		} else {
			lines = append(lines, fmt.Sprintf("%-15s %s", f.key, strings.ReplaceAll(string(value), `"`, "")))
		}
	}
	text := strings.Join(lines, "\n")
	if c.JSON {
		text = "{" + strings.Join(lines, ",") + "}"
	}
	_, err := fmt.Fprintln(s.out, text)
	return err
}

type boxFact struct {
	Min [3]float64 `json:"min"`
	Max [3]float64 `json:"max"`
}

func aabbFact(b geom.Box) fact {
	if b.Empty() {
		return fact{"aabb", nil}
	}
	return fact{"aabb", boxFact{[3]float64{b.Min.X, b.Min.Y, b.Min.Z}, [3]float64{b.Max.X, b.Max.Y, b.Max.Z}}}
}

func seaFact(sea *landblock.Sea) fact {
	if sea == nil {
		return fact{"sea_level", nil}
	}
	return fact{"sea_level", sea.Level}
}

func meshFacts(s *streams, path string, r bake.MeshReading) ([]fact, error) {
	m, err := bake.DescribeMesh(path, r)
	printNotes(s, m.Notes)
	return []fact{{"kind", "mesh"}, {"triangles", m.Triangles}, aabbFact(m.Bounds), {"surface_area", m.SurfaceArea}}, err
}

func terrainFacts(s *streams, path string, r bake.HeightReading) ([]fact, error) {
	t, err := bake.DescribeTerrain(path, r)
	printNotes(s, t.Notes)
	low, high, spacing := fact{"min", t.Min}, fact{"max", t.Max}, fact{"spacing", t.Spacing}
	if t.NoData == int64(t.Width)*int64(t.Height) {
		low.value, high.value = nil, nil
	}
	if t.Spacing[0] == 0 {
		spacing.value = nil
	}
	return []fact{
		{"kind", "terrain"}, {"width", t.Width}, {"height", t.Height}, low, high, {"nodata_count", t.NoData}, spacing, {"height_unit", t.HeightUnit},
	}, err
}

func sceneFacts(path string, r bake.Reading) ([]fact, error) {
	scene, err := bake.Gather([]string{path}, r)
	if err != nil {
		return nil, err
	}
	return []fact{
		{"kind", "scene"}, {"terrain", scene.Terrain != nil}, {"instances", len(scene.Instances)},
		{"holes", len(scene.Holes)}, {"cells", len(scene.Cells)}, {"portals", len(scene.Portals)},
		{"markers", len(scene.Markers)}, {"water", len(scene.Water)}, seaFact(scene.Sea),
	}, nil
}

func packFacts(s *streams, name string) ([]fact, error) {
	p, err := cacheFlags{}.openPack(name)
	if errors.Is(err, pack.ErrNotPack) && !isURL(name) {
		return nil, fmt.Errorf("%w (a source file's name ends in .obj, .gltf, .glb, .tif, .hgt, .asc, .txt, .png, .raw, .r16, .r32, .zip, .gz or .toml)", err)
	} else if err != nil {
		return nil, err
	}
	defer p.Close()
	v, err := p.Verify(s.ctx)
	return []fact{
		{"kind", "pack"}, {"version", v.Version}, {"landblocks", v.Landblocks}, aabbFact(v.Bounds),
		{"landblock_size", v.Grid.Side()}, {"up", [...]string{"y", "z"}[v.Grid.Up]}, {"terrain", v.Terrain},
		{"statics", v.Statics}, {"cells", v.Cells}, {"portals", v.Portals}, {"markers", v.Markers}, {"water", v.Water},
		seaFact(p.Layout().Sea), {"bytes", v.Bytes}, {"name", p.Name()}, {"buildings", v.Buildings},
	}, err
}
