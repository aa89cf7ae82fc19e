package soak

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"

	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/streamer"
)

// plain is an endless flat world with no manifests. It has a town and, in another landblock, a long row of rooms
// underground.
type plain struct {
	grid landblock.Grid
	// alter may change or refuse each load.
	alter func(id landblock.ID, c *landblock.Content) error
}

var (
	townID  = landblock.ID{I: 20, J: -20}
	cryptID = landblock.ID{I: -30, J: 7}
	unitBox = shape.Box(geom.V(1, 1, 1))
)

const cryptRooms, cryptRoomSide = 30, 8

func (p *plain) Layout() landblock.Layout  { return landblock.Layout{Grid: p.grid} }
func (p *plain) Landmarks() []landblock.ID { return []landblock.ID{townID, cryptID} }

func (p *plain) Load(_ context.Context, id landblock.ID, _ landblock.Detail) (c landblock.Content, err error) {
	c.Terrain = &landblock.Terrain{Heights: make([]float32, 5*5)}
	side, boxes := p.grid.Side(), 1+int(uint32(id.I+id.J)%3)
	if id == townID {
		boxes = 2 * cryptRooms
	}
	for i := range boxes {
		c.Statics = append(c.Statics, landblock.Static{Shape: unitBox, Position: p.grid.Point(side*float64(i+4)/68, side/3, 0)})
	}
	if id == cryptID {
		p.digCrypt(&c)
	}
	// Where the crypt reaches under its neighbours, they must say so, or they could be ready without it.
	if along := float64(id.I-cryptID.I) * side; id.J == cryptID.J && along > 0 && along < cryptRooms*cryptRoomSide+1 {
		c.Visitors = []landblock.Visitor{{Home: cryptID, Bounds: geom.Box{Min: p.grid.Point(0, 5, -23), Max: p.grid.Point(side, 15, -15)}}}
	}
	if p.alter != nil {
		err = p.alter(id, &c)
	}
	return c, err
}

func (p *plain) digCrypt(c *landblock.Content) {
	const half, middle, floor = cryptRoomSide / 2, 10, -20
	at := p.grid.Point
	// Each room has a wall along both sides, and the last one across its end, to keep in what the crowd pushes about.
	var corners []geom.Vec3f
	for _, c := range [][2]float64{{-1, -1}, {1, -1}, {1, 1}, {-1, 1}} {
		corners = append(corners, at(c[0], c[1], -1).Narrow(), at(c[0], c[1], 1).Narrow())
	}
	sides := [][3]uint32{{0, 1, 2}, {1, 3, 2}, {4, 5, 6}, {5, 7, 6}}
	walls := shape.Mesh(corners, sides)
	for i := range cryptRooms {
		if i == cryptRooms-1 {
			walls = shape.Mesh(corners, append(sides, [3]uint32{2, 3, 4}, [3]uint32{3, 5, 4}))
		}
		key, a := landblock.Key(100+i), float64(half+1+i*cryptRoomSide)
		c.Cells = append(c.Cells, landblock.Cell{Key: key, Volume: unitBox, Walls: walls, Position: at(a, middle, floor+2), Scale: at(half, half, 2)})
		c.Statics = append(c.Statics, landblock.Static{Shape: unitBox, Position: at(a, middle, floor-1), Scale: at(half, half, 1)})
		before := key - 1
		if i == 0 {
			before = landblock.Outside
		}
		c.Portals = append(c.Portals, landblock.Portal{A: key, B: before, Bounds: geom.BoxAround(at(a-half, middle, floor+2), at(0, half, 2))})
	}
}

// quick is a soak with small rings and a small crowd, in which nothing depends on time.
func quick() Config {
	return Config{
		Streaming: streamer.Config{Synchronous: true}, Near: 1, Far: 2, Characters: 8,
		clock: func() time.Duration { return 0 },
	}
}

// upTo is a quick soak that goes no farther than one stop.
func upTo(stop int) Config {
	config := quick()
	config.stops = stop
	return config
}

var sharedReport *Report

// plainReport is that of a whole quick soak, for the tests that only read one.
func plainReport(t *testing.T) *Report {
	if sharedReport == nil {
		sharedReport = mustRun(t, &plain{}, quick())
	}
	return sharedReport
}

func mustRun(t *testing.T, source landblock.Source, config Config) *Report {
	t.Helper()
	if testing.Short() && config.Streaming.Synchronous && config.Record == nil {
		t.Skip("short runs are for the race detector, and this soak has one goroutine")
	}
	report, err := Run(t.Context(), source, config)
	require.NoError(t, err)
	return report
}

// during makes a tamper that runs before each frame of one stop, counting from 1.
// The one after the last is the reopening.
func during(stop int, do func(s *session, frame int)) func(*session, int) {
	current := 0
	return func(s *session, frame int) {
		if frame == 0 {
			current++
		}
		if current == stop {
			do(s, frame)
		}
	}
}

func failedGates(c Checkpoint) (names []string) {
	for _, g := range c.Gates {
		if !g.Passed {
			names = append(names, g.Name)
		}
	}
	return names
}
