package sandbox

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/terrane/terrane/inspect"
	"github.com/terrane/terrane/landblock"
)

const (
	// searchTime is how long the search for places may take.
	searchTime = 5 * time.Second
	// An interior of at least largeInterior cells, in no building, is listed as a place of its own.
	largeInterior = 16
)

// findPlaces returns at least one place. They are in a few of the source's landmarks, or else in the middle of it. A
// landblock that fails to load is still offered, since the inspector will say why.
func findPlaces(ctx context.Context, source landblock.Source) (places []inspect.Place) {
	ctx, cancel := context.WithTimeout(ctx, searchTime)
	defer cancel()
	layout := source.Layout()
	ids := []landblock.ID{layout.Grid.At(layout.Bounds.Centre())}
	// The first half of the landmarks are the densest, and the second have the most cells.
	if marked, ok := source.(landblock.Landmarks); ok && len(marked.Landmarks()) > 0 {
		if ids = marked.Landmarks(); len(ids) > 4 {
			ids = slices.Concat(ids[:2], ids[len(ids)/2:][:2])
		}
	}
	for _, id := range ids {
		content, err := source.Load(ctx, id, landblock.Near)
		if err != nil {
			content = landblock.Content{}
		}
		name := fmt.Sprint("Landblock ", id)
		if things := len(content.Statics) + len(content.Buildings); things > 1 {
			name = fmt.Sprintf("%d things at %v", things, id)
		}
		places = append(places, landing(name, layout, id, content))
		if len(content.Cells) >= largeInterior && len(content.Buildings) == 0 {
			name = fmt.Sprintf("Inside %d cells at %v", len(content.Cells), id)
			places = append(places, inspect.Place{Name: name, Position: layout.Grid.Origin(id).Add(content.Cells[len(content.Cells)/2].Position)})
		}
	}
	return places
}
