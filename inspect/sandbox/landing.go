package sandbox

import (
	"cmp"
	"math"
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/inspect"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/staging"
)

const (
	// A landblock is searched on a lattice of this many steps each way.
	lattice = 128
	// A footing rises or falls by at most unevenness within stance metres of its middle.
	stance, unevenness = 0.5, 0.3
	sky                = 1e5
)

// landing returns where to stand in a landblock, and which way to look.
func landing(name string, layout landblock.Layout, id landblock.ID, content landblock.Content) inspect.Place {
	sights := sightsOf(layout.Grid, id, content)
	at := standpoint(layout, id, content, sights)
	return inspect.Place{Name: name, Position: at, Facing: bestView(layout.Grid, at, sights)}
}

// standpoint returns the landblock's middle, if there is a footing there and the sights are around it. Otherwise it returns the footing
// that is nearest to them and low, or else a point on anything.
func standpoint(layout landblock.Layout, id landblock.ID, content landblock.Content, sights []geom.Vec3) geom.Vec3 {
	grid := layout.Grid
	_, _, top := grid.Split(layout.Bounds.Max)
	middle := grid.Origin(id).Add(grid.Point(grid.Side()/2, grid.Side()/2, top))
	root, errRoot := collision.NewRoot(landblock.Layout{Grid: grid}, nil)
	record, errRecord := landblock.Prepare(grid, id, content)
	if errRoot != nil || errRecord != nil || record.Leaves() == 0 {
		return middle
	}
	if _, err := staging.Publish(root, record); err != nil {
		return middle
	}
	heart := middle
	if len(sights) > 0 {
		heart = meanOf(sights)
	}
	if point, firm := footing(root, grid, middle); firm && level(grid, heart.Sub(middle)).Len() < grid.Side()/8 {
		return point
	}
	if all := footings(root, grid, id); len(all) > 0 {
		cost := func(p geom.Vec3) float64 {
			_, _, height := grid.Split(p)
			return level(grid, p.Sub(heart)).Len() + height // so that a street wins over a roof
		}
		return slices.MinFunc(all, func(a, b geom.Vec3) int { return cmp.Compare(cost(a), cost(b)) })
	}
	spots := []geom.Vec3{middle}
	for _, s := range slices.Concat(content.Statics, content.Buildings) {
		spots = append(spots, grid.Origin(id).Add(s.Position).Add(s.Rotation.Unit().Rotate(s.Shape.Bounds().Centre())))
	}
	for _, spot := range spots {
		if answer := drop(root, grid, spot); answer.Status == collision.Hit {
			return answer.Point
		}
	}
	return middle
}

func footings(root *collision.Root, grid landblock.Grid, id landblock.ID) (all []geom.Vec3) {
	step := grid.Side() / lattice
	for k := range lattice * lattice {
		if point, firm := footing(root, grid, grid.Origin(id).Add(grid.Point(step*float64(k%lattice), step*float64(k/lattice), 0))); firm {
			all = append(all, point)
		}
	}
	return all
}

func footing(root *collision.Root, grid landblock.Grid, spot geom.Vec3) (point geom.Vec3, firm bool) {
	middle := drop(root, grid, spot)
	if middle.Status != collision.Hit {
		return point, false
	}
	for _, way := range [...][2]float64{{stance, 0}, {-stance, 0}, {0, stance}, {0, -stance}} {
		beside := drop(root, grid, spot.Add(grid.Point(way[0], way[1], 0)))
		if beside.Status != collision.Hit || math.Abs(beside.Distance-middle.Distance) > unevenness {
			return point, false
		}
	}
	return middle.Point, true
}

// drop finds the highest thing over or under a spot.
func drop(root *collision.Root, grid landblock.Grid, spot geom.Vec3) collision.Answer {
	a, b, _ := grid.Split(spot)
	return root.Raycast(grid.Point(a, b, sky), grid.Point(0, 0, -1), 2*sky, collision.Filter{})
}
