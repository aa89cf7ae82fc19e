package bake

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/bake/internal/gltf"
	"github.com/terrane/terrane/landblock/bake/internal/heightmap"
	"github.com/terrane/terrane/landblock/bake/internal/model"
	"github.com/terrane/terrane/landblock/bake/internal/obj"
)

// ErrUsage is wrapped by the errors for inputs or options that make no sense, whatever the files hold.
var ErrUsage = errors.New("wrong usage")

func usage(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", ErrUsage, err)
}

// Reading says how to read what files cannot tell. The zero value works.
type Reading struct {
	Mesh   MeshReading
	Height HeightReading
}

// MeshReading says how to read an OBJ, glTF or GLB file.
type MeshReading struct {
	// Scale is the metres in one of the file's units. 0 means 1.
	Scale float64
	// Up is the file's up axis. The mesh is turned to stand upright in the world.
	Up landblock.Axis
	// AllMeshes takes every drawn mesh, ignoring authored colliders, levels of detail and the names of cells and portals.
	AllMeshes bool
	// AllowOutside lets a glTF file read buffers outside its own folder tree.
	AllowOutside bool
}

// HeightReading says how to read a height map.
type HeightReading struct {
	// Spacing is the metres between samples. 0 leaves it to the file's georeference.
	Spacing float64
	// A sample's height is its value times Scale, plus Offset. A Scale of 0 means the metres in the file's own unit of
	// height, or 1 if it has none or there is a Spacing.
	Scale, Offset float64
	// NoData, unless it is nil, is a stored value that means no data, besides any that the file declares.
	NoData *float64
	// Encoding is how an image holds heights: "grey", "terrain-rgb" or "terrarium". Without one it must be grey.
	Encoding string
	// RawWidth and RawHeight are the size of a .raw, .r16 or .r32 file. With neither, it is square.
	RawWidth, RawHeight int
	// ByteOrder of such a file, or of an .hgt file, is "little" or "big". The default is big for .hgt, and else little.
	ByteOrder string
}

func (r Reading) err() error { return usage(cmp.Or(r.Mesh.err(), r.Height.err())) }

func (r MeshReading) err() error {
	if !(r.Scale >= 0 && r.Scale <= 1e9) {
		return fmt.Errorf("the scale must be above 0 and at most 1e9, not %g", r.Scale)
	}
	return landblock.Grid{Up: r.Up}.Err()
}

func (r HeightReading) err() error {
	switch encoding := heightmap.Encoding(r.Encoding); {
	case !(r.Spacing >= 0) || !isFinite(r.Spacing):
		return fmt.Errorf("the spacing must be above 0, not %g", r.Spacing)
	case !isFinite(r.Scale) || !isFinite(r.Offset):
		return fmt.Errorf("the height scale and offset must be numbers, not %g and %g", r.Scale, r.Offset)
	case encoding != "" && encoding != heightmap.Grey && encoding != heightmap.TerrainRGB && encoding != heightmap.Terrarium:
		return fmt.Errorf("the encoding must be grey, terrain-rgb or terrarium, not %q", r.Encoding)
	case r.ByteOrder != "" && r.ByteOrder != "little" && r.ByteOrder != "big":
		return fmt.Errorf("the byte order must be little or big, not %q", r.ByteOrder)
	case r.RawWidth < 0 || r.RawHeight < 0:
		return fmt.Errorf("the raw size must be above 0, not %d x %d", r.RawWidth, r.RawHeight)
	}
	return nil
}

// Kind is a sort of input file.
type Kind uint8

// The kinds of input.
const (
	KindUnknown Kind = iota
	KindMesh
	KindTerrain
	KindScene
)

// KindOf tells what a file holds from the ending of its name.
func KindOf(path string) Kind {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".obj", ".gltf", ".glb":
		return KindMesh
	case ".toml":
		return KindScene
	}
	if heightmap.Handles(path) {
		return KindTerrain
	}
	return KindUnknown
}

func unknownKind(path string) error {
	return fmt.Errorf("%s: not a mesh (.obj, .gltf, .glb), a height map (%s) or a scene (.toml)", path, heightmap.Endings)
}

func readModel(path string, r MeshReading) (*model.Model, error) {
	if KindOf(path) != KindMesh {
		return nil, fmt.Errorf("%s: not a mesh: the name must end in .obj, .gltf or .glb", path)
	}
	if strings.EqualFold(filepath.Ext(path), ".obj") {
		return obj.Read(path, r.AllMeshes)
	}
	opts := gltf.Options{AllMeshes: r.AllMeshes, AllowOutside: r.AllowOutside, IsMarkerTree: markerNode.MatchString}
	if !r.AllMeshes {
		opts.IsMarker, opts.SolidNames = isCellOrPortal, solidNames
	}
	return gltf.Read(path, opts)
}

func openHeights(ctx context.Context, paths []string, r HeightReading) (*heightmap.Map, error) {
	return heightmap.Open(ctx, paths, heightmap.Options{
		Encoding: heightmap.Encoding(r.Encoding), Width: r.RawWidth, Height: r.RawHeight, ByteOrder: r.ByteOrder, NoData: r.NoData,
	})
}

func prefixed(path string, notes []string) []string {
	named := make([]string, len(notes))
	for i, note := range notes {
		named[i] = path + ": " + note
	}
	return named
}
