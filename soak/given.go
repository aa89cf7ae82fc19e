package soak

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
)

const (
	maxStops, maxTravelSeconds = 100, 600
	defaultSpeed               = 30
)

// Stop is one stop of a game's own route. It lasts 2 s and the time of its travel, and at least 4 s.
type Stop struct {
	// Name is for the report. Without one, the position stands in.
	Name string
	// At is where the observer teleports to. The crowd stands in that landblock, and in the cells there.
	At geom.Vec3
	// The observer then passes through Waypoints in straight lines, at Speed, which is 30 m/s by default. That may take
	// up to ten minutes.
	Waypoints []geom.Vec3
	Speed     float64
}

func (s Stop) name() string {
	return cmp.Or(s.Name, fmt.Sprintf("%.0f,%.0f,%.0f", s.At.X, s.At.Y, s.At.Z))
}

func (s Stop) check() error {
	if strings.ContainsFunc(s.Name, unicode.IsControl) {
		return fmt.Errorf("the name %q has a control character", s.Name)
	}
	if !(s.Speed >= 0) || math.IsInf(s.Speed, 0) {
		return fmt.Errorf("the speed must be above 0 and finite, not %v", s.Speed)
	}
	metres, from := 0.0, s.At
	for _, to := range append([]geom.Vec3{s.At}, s.Waypoints...) {
		if !to.Finite() {
			return fmt.Errorf("the position %v is not finite", to)
		}
		metres, from = metres+to.Sub(from).Len(), to
	}
	if speed := cmp.Or(s.Speed, defaultSpeed); metres/speed > maxTravelSeconds {
		return fmt.Errorf("%.6g m at %g m/s takes over %d s, the most for one stop", metres, speed, maxTravelSeconds)
	}
	return nil
}

// path returns where the observer is in each frame of its travel. It ends exactly on the last waypoint.
func (s Stop) path() (path []geom.Vec3) {
	stride, from := cmp.Or(s.Speed, defaultSpeed)/physics.TickRate, s.At
	along := stride // from the start of the leg to the next point
	for _, to := range s.Waypoints {
		leg := to.Sub(from)
		for ; along < leg.Len(); along += stride {
			path = append(path, from.AddScaled(leg, along/leg.Len()))
		}
		along, from = along-leg.Len(), to
	}
	return append(path, from)
}

// followRoute plans the game's own stops. Those that go the same way share a place.
func (p *planner) followRoute(ctx context.Context) (route []stop, _ error) {
	for i, given := range p.config.Route {
		next := stop{number: i + 1, name: given.name()}
		same := slices.IndexFunc(p.config.Route[:i], func(s Stop) bool {
			return s.At == given.At && s.Speed == given.Speed && slices.Equal(s.Waypoints, given.Waypoints)
		})
		var err error
		if same >= 0 {
			next.place = route[same].place
		} else if next.place, err = p.follow(ctx, given); err != nil {
			return nil, fmt.Errorf("%v: %w", next, err)
		}
		route = append(route, next)
	}
	return route, nil
}

func (p *planner) follow(ctx context.Context, given Stop) (*place, error) {
	grid := p.layout.Grid
	pl := &place{home: grid.At(given.At), arrival: given.At, path: given.path()}
	pl.expected, p.loadFailure = around(grid.At(pl.end()), p.config.farRadius()), nil
	pl.replaced = []landblock.ID{pl.home}
	err := p.look(ctx, given.At, func(world *terrane.World) error {
		finder := p.finder(world, pl.home)
		finder.within = around(pl.home, 0)
		finder.addSurface(pl.home)
		finder.addRooms(pl.home, nil)
		if in := interiorAt(world, given.At); in != nil {
			pl.startsIn = new(in.needs(grid))
			finder.addRooms(in.home, nil)
		}
		if pl.spots = finder.find(spotsFor(p.config.Characters)); len(pl.spots) < spotsFor(1) {
			return errors.Join(fmt.Errorf("a character has nowhere to stand in landblock %v, which holds %v", pl.home, given.At), p.loadFailure)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return pl, p.look(ctx, pl.end(), func(world *terrane.World) error {
		if in := interiorAt(world, pl.end()); in != nil {
			pl.endsIn = new(in.needs(grid))
		}
		return nil
	})
}

// interiorAt returns the interior that has a cell at a position, or nil.
func interiorAt(world *terrane.World, at geom.Vec3) *interior {
	for record := range world.Root().Records() {
		if in := newInterior(world.Grid(), record.ID(), record.Content()); in.roomAt(at) != nil {
			return in
		}
	}
	return nil
}
