package sandbox

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/inspect"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/staging"
)

const (
	// scouting is how long the source has to show its sights.
	scouting = 5 * time.Second
	// An interior of at least greatInterior cells, in no building, is a sight of its own.
	greatInterior = 16
)

// sights returns at least one place. They are in a few of the source's landmarks, or else in the middle of it. A
// landblock that fails to load is still offered, since the inspector will say why.
func sights(ctx context.Context, source landblock.Source) (places []inspect.Place) {
	ctx, cancel := context.WithTimeout(ctx, scouting)
	defer cancel()
	layout := source.Layout()
	ids := []landblock.ID{layout.Grid.At(layout.Bounds.Centre())}
	// The first half of the landmarks are the densest, and the second have the most cells.
	if marked, ok := source.(interface{ Landmarks() []landblock.ID }); ok && len(marked.Landmarks()) > 0 {
		if ids = marked.Landmarks(); len(ids) > 4 {
			ids = slices.Concat(ids[:2], ids[len(ids)/2:][:2])
		}
	}
	for _, id := range ids {
		content, err := source.Load(ctx, id, landblock.Near)
		if err != nil {
			content = landblock.Content{}
		}
		name := fmt.Sprintf("%d things at %v", len(content.Statics)+len(content.Buildings), id)
		places = append(places, inspect.Place{Name: name, Position: landing(layout, id, content)})
		if len(content.Cells) >= greatInterior && len(content.Buildings) == 0 {
			name = fmt.Sprintf("Inside %d cells at %v", len(content.Cells), id)
			places = append(places, inspect.Place{Name: name, Position: layout.Grid.Origin(id).Add(content.Cells[len(content.Cells)/2].Position)})
		}
	}
	return places
}

// landing returns the top of what is in the middle of a landblock, or else of one of its statics.
func landing(layout landblock.Layout, id landblock.ID, content landblock.Content) geom.Vec3 {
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
	spots := []geom.Vec3{middle}
	for _, s := range slices.Concat(content.Statics, content.Buildings) {
		spots = append(spots, grid.Origin(id).Add(s.Position).Add(s.Rotation.Unit().Rotate(s.Shape.Bounds().Centre())))
	}
	const sky = 1e5
	for _, spot := range spots {
		a, b, _ := grid.Split(spot)
		if answer := root.Raycast(grid.Point(a, b, sky), grid.Point(0, 0, -1), 2*sky, collision.Filter{}); answer.Status == collision.Hit {
			return answer.Point
		}
	}
	return middle
}
