package ladder

import (
	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
)

// The office, in metres. Its columns stand on a square grid, and its slabs and panels are half a bay wide.
const (
	baysWide, baysDeep, storeys = 6, 2, 11
	bay, storey, tile           = 8.0, 3.5, bay / 2
	column, slab, panel         = 0.5, 0.25, 0.2
	width, depth                = baysWide * bay, baysDeep * bay
	officeVoxel                 = 0.5
)

// Office returns a concrete frame 48 m wide along x, 16 m deep and 38.5 m high, of 1,079 columns, slabs and wall panels.
// The panels are brick and glass by turns, over an open ground floor. Its origin is in the middle of its base, its
// front faces -z, and Y is up.
func Office() *destruction.Model {
	var parts []destruction.Part
	shapes := map[geom.Vec3]*shape.Shape{}
	// add takes a size, and the middle of the underside, from the front left corner.
	add := func(material destruction.Material, size geom.Vec3, x, y, z float64) {
		half := size.Scale(0.5)
		if shapes[half] == nil {
			shapes[half] = shape.Box(half)
		}
		parts = append(parts, destruction.Part{Shape: shapes[half], Position: geom.V(x-width/2, y+half.Y, z-depth/2), Material: material})
	}
	times := func(n int, length float64) float64 { return float64(float64(n) * length) }
	const clear = storey - slab
	for level := range storeys {
		floor := times(level, storey)
		for n := range (baysWide + 1) * (baysDeep + 1) {
			add(destruction.Concrete(), geom.V(column, clear, column), times(n%(baysWide+1), bay), floor, times(n/(baysWide+1), bay))
		}
		for n := range 4 * baysWide * baysDeep {
			add(destruction.Concrete(), geom.V(tile, slab, tile), times(n%(2*baysWide), tile)+tile/2, floor+clear, times(n/(2*baysWide), tile)+tile/2)
		}
		for n := 0; level > 0 && n < 2*(baysWide+baysDeep); n++ {
			// Each panel runs from a column to the middle of a bay.
			const length = tile - column/2
			material, along := destruction.Brick(), times(n/2, bay)+column/2+length/2
			if n%2 == 1 {
				material, along = destruction.Glass(), along+length
			}
			for _, side := range [...]float64{-1, 1} {
				if n < 2*baysWide {
					add(material, geom.V(length, clear, panel), along, floor, depth/2+float64(side*(depth-panel)/2))
				} else {
					add(material, geom.V(panel, clear, length), width/2+float64(side*(width-panel)/2), floor, along-width)
				}
			}
		}
	}
	model, err := destruction.NewModel(destruction.ModelDef{Parts: parts, Voxel: officeVoxel})
	if err != nil {
		panic(err) // it is made of constants
	}
	return model
}

// FrontColumns returns a blast for the middle of each front column on the ground floor of an office at a position.
func FrontColumns(office geom.Vec3) (blasts []destruction.Blast) {
	for n := range baysWide + 1 {
		at := geom.V(float64(float64(n)*bay)-width/2, (storey-slab)/2, -depth/2)
		blasts = append(blasts, destruction.Blast{Position: office.Add(at), Radius: destruction.LargeRadius, Speed: 10})
	}
	return blasts
}
