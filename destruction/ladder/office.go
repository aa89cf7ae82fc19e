package ladder

import (
	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
)

// The office, in metres. Its slabs and panels are half a bay wide.
const (
	baysWide, storeys, storey = 6, 11, 3.5
	// It has an open-plan bay in front of its middle columns, and a shallower one behind.
	bay, backBay        = 8.0, 6.0
	column, slab, panel = 0.5, 0.25, 0.2
	width, depth        = baysWide * bay, bay + backBay
	officeVoxel         = 0.5
)

// Office returns a concrete frame 48 m wide along x, 14 m deep and 38.5 m high, of 1,079 columns, slabs and wall panels.
// The panels are brick and glass by turns, over an open ground floor. Its origin is in the middle of its base, its
// front faces -z, and Y is up. Each call builds another.
func Office() *destruction.Model {
	var parts []destruction.Part
	// add takes where a box begins and ends along each axis, from the front left corner.
	add := func(material destruction.Material, x, y, z [2]float64) {
		box := geom.Box{Min: geom.V(x[0], y[0], z[0]), Max: geom.V(x[1], y[1], z[1])}.Shift(geom.V(-width/2, 0, -depth/2))
		parts = append(parts, destruction.Part{Shape: shape.Box(box.Half()), Position: box.Centre(), Material: material})
	}
	var across []float64
	for n := range baysWide + 1 {
		across = append(across, float64(n*bay))
	}
	back := []float64{0, bay, depth}
	for level := range storeys {
		floor := float64(float64(level) * storey)
		room := [2]float64{floor, floor + storey - slab}
		for _, x := range across {
			for _, z := range back {
				add(destruction.Concrete(), [2]float64{x - column/2, x + column/2}, room, [2]float64{z - column/2, z + column/2})
			}
		}
		for _, x := range halves(across, 0) {
			for _, z := range halves(back, 0) {
				add(destruction.Concrete(), x, [2]float64{room[1], floor + storey}, z)
			}
		}
		if level == 0 {
			continue
		}
		cladding := [...]destruction.Material{destruction.Brick(), destruction.Glass()}
		for n, x := range halves(across, column/2) {
			add(cladding[n%2], x, room, [2]float64{0, panel})
			add(cladding[n%2], x, room, [2]float64{depth - panel, depth})
		}
		for n, z := range halves(back, column/2) {
			add(cladding[n%2], [2]float64{0, panel}, room, z)
			add(cladding[n%2], [2]float64{width - panel, width}, room, z)
		}
	}
	model, err := destruction.NewModel(destruction.ModelDef{Parts: parts, Voxel: officeVoxel})
	if err != nil {
		panic(err) // it is made of constants
	}
	return model
}

// halves returns the two halves of each bay between lines of columns, which stop a margin short of those.
func halves(lines []float64, margin float64) (all [][2]float64) {
	for i := range lines[1:] {
		middle := float64((lines[i] + lines[i+1]) / 2)
		all = append(all, [2]float64{lines[i] + margin, middle}, [2]float64{middle, lines[i+1] - margin})
	}
	return all
}

// frontColumns returns a blast for the middle of each front column on the ground floor of an office at a position.
func frontColumns(office geom.Vec3) (blasts []destruction.Blast) {
	for n := range baysWide + 1 {
		at := geom.V(float64(float64(n)*bay)-width/2, (storey-slab)/2, -depth/2)
		blasts = append(blasts, destruction.Blast{Position: office.Add(at), Radius: 2, Speed: 10})
	}
	return blasts
}

// A spree's charges have a radius of chargeRadius, in metres. An office may be given up to mostCharges.
const chargeRadius, mostCharges = 8.4, 10

// charges returns some for an office at a position. They are spread evenly along the middle of its ground floor.
func charges(office geom.Vec3, count int) (blasts []destruction.Blast) {
	for n := range count {
		at := geom.V(float64((float64(n)+0.5)*width/float64(count))-width/2, (storey-slab)/2, 0)
		blasts = append(blasts, destruction.Blast{Position: office.Add(at), Radius: chargeRadius, Speed: 10})
	}
	return blasts
}
