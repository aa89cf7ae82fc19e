package bake

import (
	"fmt"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
)

// Scene is what goes into a pack. Positions are in the world, whose up axis is the grid's.
type Scene struct {
	// Name is what a store knows the world by, through every patch. Without one, a store goes by what the world holds.
	Name      string
	Grid      landblock.Grid
	Terrain   *Terrain
	Instances []Instance
	Holes     []Hole
	Cells     []Cell
	Portals   []Portal
	Water     []Water
	Markers   []Marker
	Materials []Material
	// Agents are the kinds of character to bake navigation tiles for. That takes package navbake.
	Agents []Agent
	// Sea fills the outdoors beneath a level, unless it is nil.
	Sea *landblock.Sea
	// DataLayers has those of each landblock.
	DataLayers map[landblock.ID][]landblock.DataLayer

	// file is the scene file, if there was one, and notes what gathering had to say.
	file    string
	notes   []string
	seaLine int
}

// Terrain places a height map. Its columns run toward +x. Its rows run toward +z, or toward -y if Z is up.
type Terrain struct {
	File string
	// Files are more height maps, or all of them. Several are laid out by their georeferences and count as one, whose
	// first sample is at the north-west corner of them all.
	Files []string
	HeightReading
	// Position moves the whole map. Without it, the first sample is over the origin.
	Position geom.Vec3
	// MaterialMap, if it is set, is a PNG that is stretched over the whole map, and gives each quad a material: by the colours of
	// the scene's Materials or, if none has one, by its grey values.
	MaterialMap string
	landblock.Surface

	line int
}

// Instance places everything in a mesh file, or a box or a cylinder: scaled, then rotated, then moved.
type Instance struct {
	File    string
	Reading MeshReading
	// Box, in place of a File, is the half sizes of a box along the world's axes.
	Box geom.Vec3
	// Cylinder, in place of a File, is the radius and the half height of a cylinder along the world's up axis.
	Cylinder [2]float64
	// Name lets a Portal reach a cell in the file, as "name/cell".
	Name string
	// ID is the key of its static, by which edits and damage find it. Those of a file's later colliders follow from it. If
	// it is 0, the keys follow from the Name, or with none from all that the statics are.
	ID       uint64
	Position geom.Vec3
	Rotation geom.Quat
	// Scale mirrors along an axis where it is negative. The zero vector means no scaling.
	Scale geom.Vec3
	// Hull makes each mesh in the file collide as its convex hull.
	Hull bool
	// OnGround counts the height in Position from the terrain there.
	OnGround bool
	// Destructible, if it is set, lets it break.
	Destructible *Destructible
	// Building makes it the shell of a building, which holds the cells in its file and those that name it.
	Building bool
	// WallsOf, if it is set, makes it the walls of the cell with that name, in place of statics.
	WallsOf string
	landblock.Surface

	line int
}

// Hole removes every quad of terrain that comes within Radius of a rectangle. Coordinates are x and z, or x and y
// if Z is up. A circle has Min equal to Max.
type Hole struct {
	Min, Max [2]float64
	Radius   float64

	line int
}

// Cell is a convex indoor volume. It does not collide: instances make its walls.
type Cell struct {
	Name string
	// Key is what queries report. If it is 0, one is derived from the name and the position.
	Key      landblock.Key
	Position geom.Vec3
	Rotation geom.Quat
	// The volume is either the box that reaches Box from the position, or the hull of the points in Hull.
	Box  geom.Vec3
	Hull []geom.Vec3
	// Building is the Name of the instance that the cell is in, or is empty.
	Building string
	landblock.Surface

	line int
}

// Outside is the name of the far side of a door.
const Outside = "outside"

// Portal is an opening between two cells, or between a cell and the Outside.
type Portal struct {
	Between  [2]string
	Position geom.Vec3
	Rotation geom.Quat
	// Box is how far the opening reaches from the position. It may be flat.
	Box geom.Vec3

	line int
}

// where names a thing in the scene for an error: by its line if it has one, and else by its number.
func (s *Scene) where(kind string, index, line int) string {
	switch {
	case line > 0:
		return fmt.Sprintf("%s: line %d: %s", s.file, line, kind)
	case kind != "terrain" && kind != "sea":
		kind = fmt.Sprintf("%s %d", kind, index+1)
	}
	if s.file != "" {
		return s.file + ": " + kind
	}
	return kind
}

// fromInput is the line of something that Gather made of an input file, which its errors name already.
const fromInput = -1

func (s *Scene) locate(kind string, index, line int, err error) error {
	if err == nil || line == fromInput {
		return err
	}
	return fmt.Errorf("%s: %w", s.where(kind, index, line), err)
}
