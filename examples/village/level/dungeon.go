package level

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
)

// The keys by which the rooms name each other, and a save game knows the wall.
const stairsKey, hallKey, vaultKey, wallKey = 1, 2, 3, 4

// Places in the dungeon.
var (
	Stairs = geom.V(26, 0, 4)     // their top
	Vault  = geom.V(26, -4.5, 27) // the middle of the floor behind the brick wall
)

// The dungeon is all in landblock 0,0, whose coordinates are the world's. Its cells say what is indoors.
var (
	dungeonCells = []landblock.Cell{
		{Key: stairsKey, Volume: shape.Box(geom.V(2, 2.25, 4)), Position: geom.V(26, -2.25, 8)},
		{Key: hallKey, Volume: shape.Box(geom.V(5, 2, 6)), Position: geom.V(26, -2.5, 18)},
		{Key: vaultKey, Volume: shape.Box(geom.V(5, 2, 3)), Position: geom.V(26, -2.5, 27)},
	}
	dungeonPortals = []landblock.Portal{
		{A: stairsKey, B: landblock.Outside, Bounds: geom.Box{Min: geom.V(24, 0, 4), Max: geom.V(28, 0, 12)}},
		{A: stairsKey, B: hallKey, Bounds: geom.Box{Min: geom.V(24, -4.5, 12), Max: geom.V(28, -0.5, 12)}},
		{A: hallKey, B: vaultKey, Bounds: geom.Box{Min: geom.V(24, -4.5, 24), Max: geom.V(28, -0.5, 24)}},
	}
	dungeonDestructibles = []landblock.Destructible{{Key: wallKey, Material: "brick"}}
)

// overStairs reports whether the quad with this low corner is left out of the terrain, to let the stairs through.
func overStairs(corner geom.Vec3) bool { return corner.X == 24 && (corner.Z == 4 || corner.Z == 8) }

func (v *Valley) addDungeon() {
	s := v.site(Stairs, 0)
	for step := range 16 {
		z := float64(step) / 2
		s.box(Paving, -2, -5, z, 2, -4.5*float64(step)/16, z+0.5)
	}
	s.box(Paving, -5.4, -5, 8, 5.4, -4.5, 26.4)
	s.box(Slate, -5.4, -0.5, 8.3, 5.4, -0.1, 26.4)
	s.box(Stone, -5, -4.5, 26, 5, -0.5, 26.4)
	s.box(Stone, -1.9, -0.5, 7.9, 1.9, 0.8, 8.3)
	for _, side := range []float64{-1, 1} {
		s.box(Stone, 1.9*side, -5, 0, 2.3*side, 0.8, 8.3)
		s.box(Stone, 2.3*side, -4.5, 7.9, 5*side, -0.1, 8.3)
		s.box(Stone, 5*side, -4.5, 8, 5.4*side, -0.5, 26.4)
		s.box(Stone, 2*side, -4.5, 19.6, 5*side, -0.5, 20.4)
		s.put(Stone, shape.Cylinder(0.35, 2), geom.V(2.6*side, -2.5, 12))
		s.put(Stone, shape.Cylinder(0.35, 2), geom.V(2.6*side, -2.5, 16))
	}
	s.box(Brick, -2, -4.5, 19.85, 2, -0.5, 20.15).Key = wallKey
	s.coin("vault", Vault.Sub(Stairs))
}
