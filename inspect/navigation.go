package inspect

import (
	"net/http"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/inspect/debugdraw"
	"github.com/terrane/terrane/inspect/protocol"
	"github.com/terrane/terrane/nav"
)

// meshWithin is how far the navigation mesh is drawn, in metres.
const meshWithin = 32

// navigation draws the newest map about pos, with its links and the walkers' paths. With no map the drawing is empty.
func (in *Inspector) navigation(r *http.Request) (drawing, error) {
	centre, err := parsePosition(r)
	if err != nil {
		return drawing{}, err
	}
	g := debugdraw.Geometry{Origin: centre}
	err = in.queue.ask(r.Context(), func(s *protocol.Session) error {
		maps := mapsOf(s)
		if len(maps) == 0 {
			return nil
		}
		return g.AddNavigation(s.World(), maps[len(maps)-1], geom.Box{Min: centre, Max: centre}.Grow(meshWithin), debugdraw.All)
	})
	return drawingOf(&g, nil), err
}

func mapsOf(s *protocol.Session) []nav.Map {
	if system := nav.Of(s.World()); system != nil {
		return system.Maps()
	}
	return nil
}
