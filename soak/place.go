package soak

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/streamer"
)

// deepDepth is how far from the outside a cell of the dungeon stop must be, in metres: a little more than the 96
// at which the streamer gives up its rings.
const deepDepth = 100

// errUnsuitable says that another site should be tried.
var errUnsuitable = errors.New("not a place for a stop")

// travel is how the observer gets about at a stop.
type travel uint8

const (
	flying travel = iota
	// driving is flying if there is no lane.
	driving
	indoors
)

// place is all that is decided about a stop before the soak starts. It holds no content.
type place struct {
	home   landblock.ID
	indoor bool
	// arrival is where the observer teleports to, and path is where it is in each frame of its travel.
	arrival geom.Vec3
	path    []geom.Vec3
	// expected is what should be loaded at the end of the path.
	expected area
	// startsIn and endsIn are set where a game's own path starts or ends in a cell: to what the observer then needs
	// in place of its rings, if it is deep.
	startsIn, endsIn *area
	// lane is where the observer drives in place of flying its path, if it does.
	lane *lane
	// spots is where there is room to stand.
	spots []spot
	// replaced is the landblocks to replace.
	replaced []landblock.ID
}

// frames returns how long a stop at the place lasts.
func (pl *place) frames() int { return arrivalFrames + max(travelFrames, len(pl.path)) + closingFrames }

// look loads the landblock at a position and its neighbours into a world of their own, for the length of a call.
func (p *planner) look(ctx context.Context, at geom.Vec3, use func(*terrane.World) error) (err error) {
	world, err := terrane.New(p.source, terrane.Config{Streaming: streamer.Config{Synchronous: true}})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, world.Close()) }()
	if _, err := world.AddObserver(streamer.ObserverDef{Position: at, Near: 1, Far: 1, KeepOutdoors: true}); err != nil {
		return err
	}
	// Failed loads are tried again, so there may never be a frame with nothing to do.
	for frame := 0; frame < dwellFrames && !world.Streamer().Stats().Idle(); frame++ {
		if err := errors.Join(ctx.Err(), world.Streamer().Update()); err != nil {
			return err
		}
		for _, event := range world.Streamer().Events() {
			p.loadFailure = cmp.Or(p.loadFailure, event.Err)
		}
	}
	return use(world)
}

// scout plans a stop at a site.
func (p *planner) scout(ctx context.Context, home landblock.ID, by travel) (chosen *place, _ error) {
	err := p.look(ctx, middle(p.layout.Grid, home, 0), func(world *terrane.World) (err error) {
		chosen, err = p.planSite(world, home, by)
		return err
	})
	return chosen, err
}

func (p *planner) finder(world *terrane.World, home landblock.ID) spotFinder {
	return spotFinder{world: world, random: rng.New(p.config.Seed, uint64(uint32(home.I)), uint64(uint32(home.J)))}
}

func (p *planner) planSite(world *terrane.World, home landblock.ID, by travel) (*place, error) {
	grid := p.layout.Grid
	if world.Record(home) == nil {
		return nil, errUnsuitable
	}

	sky := math.Inf(-1)
	for record := range world.Root().Records() {
		_, _, top := grid.Split(record.Bounds().Max)
		sky = max(sky, top+characterHeight)
	}
	chosen := &place{home: home, indoor: by == indoors, arrival: middle(grid, home, sky)}
	finder := p.finder(world, home)
	if chosen.indoor {
		chosen.planIndoors(&finder)
	} else {
		chosen.planOutdoors(&finder, sky, p.config.farRadius())
	}
	if by == driving {
		chosen.planDrive(&finder, p.config.farRadius())
	}
	if len(chosen.path) == 0 {
		return nil, errUnsuitable
	}
	if chosen.spots = finder.find(spotsFor(p.config.Characters)); len(chosen.spots) < spotsFor(1) {
		return nil, errUnsuitable
	}
	p.taken = append(p.taken, home)
	return chosen, nil
}

func middle(grid landblock.Grid, id landblock.ID, height float64) geom.Vec3 {
	return grid.Origin(id).Add(grid.Point(grid.Side()/2, grid.Side()/2, height))
}

// planOutdoors flies the observer along three sides of a square, over three borders.
func (pl *place) planOutdoors(finder *spotFinder, sky float64, far int32) {
	grid, i, j := finder.world.Grid(), pl.home.I, pl.home.J
	corners := []landblock.ID{{I: i, J: j}, {I: i + 1, J: j}, {I: i + 1, J: j + 1}, {I: i, J: j + 1}}
	legs := len(corners) - 1
	for leg := range legs {
		from, to := middle(grid, corners[leg], sky), middle(grid, corners[leg+1], sky)
		for step := range travelFrames / legs {
			pl.path = append(pl.path, from.AddScaled(to.Sub(from), float64(step+1)/float64(travelFrames/legs)))
		}
	}
	pl.expected, pl.replaced = around(corners[legs], far), corners
	finder.within = around(pl.home, 1)
	for _, id := range corners {
		finder.addSurface(id)
		finder.addRooms(id, nil)
	}
}

// planIndoors takes the observer from one side of a dungeon to the other, by its deep cells.
func (pl *place) planIndoors(finder *spotFinder) {
	grid := finder.world.Grid()
	in := newInterior(grid, pl.home, finder.world.Record(pl.home).Content())
	depths := in.depths()
	deep := func(r *room) bool { return r != nil && depths[r.Key] > deepDepth }
	var centres []geom.Vec3
	for i := range in.rooms {
		if centre := in.rooms[i].bounds.Centre().Add(in.origin); deep(in.roomAt(centre)) {
			centres = append(centres, centre)
		}
	}
	if len(centres) == 0 {
		return
	}
	slices.SortStableFunc(centres, func(a, b geom.Vec3) int {
		p, q := grid.At(a), grid.At(b)
		return cmp.Or(p.Compare(q), cmp.Compare(a.X, b.X))
	})
	for step := range travelFrames {
		pl.path = append(pl.path, centres[step*len(centres)/travelFrames])
	}
	pl.expected, pl.replaced = in.needs(grid), []landblock.ID{pl.home}
	for id := range pl.expected.all {
		if id != pl.home && len(pl.replaced) < replacedCount {
			pl.replaced = append(pl.replaced, id)
		}
	}
	finder.within = pl.expected
	finder.addSurface(pl.home)
	finder.addRooms(pl.home, deep)
}

// end returns where the observer is when a stop at the place is over.
func (pl *place) end() geom.Vec3 {
	if len(pl.path) == 0 {
		return pl.arrival
	}
	return pl.path[len(pl.path)-1]
}
