package nav_test

import (
	"context"
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/edit"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/nav"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/streamer"
)

var must = fixture.Must[physics.Character]

// lab is a world with navigation and one map.
type lab struct {
	*terrane.World
	t      testing.TB
	system *nav.System
	def    nav.MapDef
	people nav.Map
	query  nav.Query
	events []nav.Event
}

// small is the grid of most tests.
var small = landblock.Grid{Size: 64}

func open(t testing.TB, source landblock.Source, config terrane.Config, def nav.MapDef) *lab {
	world := fixture.Must(terrane.New(source, config))
	t.Cleanup(func() { require.NoError(t, world.Close()) })
	system := fixture.Must(nav.Attach(world, nav.Config{}))
	return &lab{World: world, t: t, system: system, def: def, people: fixture.Must(system.AddMap(def))}
}

func synchronous(grid landblock.Grid) terrane.Config {
	return terrane.Config{Grid: grid, Streaming: streamer.Config{Synchronous: true}}
}

// yard is a world with one landblock of level ground, which has some statics.
func yard(t testing.TB, def nav.MapDef, statics ...landblock.Static) *lab {
	l := open(t, nil, synchronous(small), def)
	l.put(0, 0, landblock.Content{Terrain: fixture.Flat(0), Statics: statics})
	return l
}

func (l *lab) put(i, j int32, content landblock.Content) {
	_, err := l.Streamer().Put(fixture.Must(landblock.Prepare(l.Grid(), landblock.ID{I: i, J: j}, content)))
	require.NoError(l.t, err)
}

func (l *lab) build(key landblock.Key, s landblock.Static) {
	s.Key = key
	require.NoError(l.t, l.Edit(func(b *edit.Batch) { b.PutIn(landblock.ID{}, s) }))
}

func (l *lab) settle() { require.NoError(l.t, l.Settle(context.Background())) }

func (l *lab) step(ticks int) {
	for range ticks {
		require.NoError(l.t, l.Step())
		l.events = l.system.AppendEvents(l.events)
	}
}

func box(x0, y0, z0, x1, y1, z1 float64) landblock.Static {
	return fixture.Box(geom.V(x0, y0, z0), geom.V(x1, y1, z1))
}

// pen is four walls around (20, 0, 32), with a gateway to the east from z = 30 to 34.
func pen() []landblock.Static {
	return []landblock.Static{box(10, 0, 22, 30, 3, 23), box(10, 0, 41, 30, 3, 42), box(10, 0, 22, 11, 3, 42), box(29, 0, 22, 30, 3, 30), box(29, 0, 34, 30, 3, 42)}
}

var inPen, outOfPen = geom.V(20, 0, 32), geom.V(40, 0, 32)

// path settles, and searches.
func (l *lab) path(from, to geom.Vec3) *nav.Path {
	l.settle()
	return l.pathNow(from, to)
}

func (l *lab) pathNow(from, to geom.Vec3) *nav.Path {
	path := new(nav.Path)
	l.query.Path(l.people.Mesh(), from, to, path)
	require.NoError(l.t, path.Err)
	return path
}

// walked finds a path, has a character walk it, and returns its length.
func (l *lab) walked(from, to geom.Vec3) float64 {
	l.t.Helper()
	path := l.path(from, to)
	require.Equal(l.t, nav.Found, path.Status)
	require.NoError(l.t, l.walk(path.Points, 3))
	return path.Length()
}

func (l *lab) add(at geom.Vec3) physics.Character {
	def := l.def.Character
	def.Position = at
	return must(l.AddCharacter(def))
}

func position(c physics.Character) geom.Vec3 { return fixture.Must(c.Position()) }

// walk has a character head straight for each of some points in turn. It fails if that gets stuck, falls, or ends on another floor.
func (l *lab) walk(points []geom.Vec3, speed float64) error {
	grid, build := l.Grid(), fixture.Must(l.def.Character.Build())
	up := grid.Point(0, 0, 1)
	// A point may be a little below where the capsule rests, as on stairs.
	start := points[0]
	for range 12 {
		probe := collision.Probe{Shape: shape.Capsule(build.Radius, build.Height/2-build.Radius), Position: start.AddScaled(up, build.Height/2)}
		if l.OverlapAny(probe, collision.Filter{}).Status != collision.Hit {
			break
		}
		start = start.AddScaled(up, 0.02)
	}
	c := l.add(start)
	defer func() { require.NoError(l.t, c.Remove()) }()
	for i := 0; i < 40 && !fixture.Must(c.Footing()).Grounded; i++ {
		require.NoError(l.t, l.Physics().Step())
	}
	footing := position(c)
	for i, point := range points[1:] {
		across := func() geom.Vec3 { way := point.Sub(position(c)); return way.AddScaled(up, -way.Dot(up)) }
		for ticks := int(90*across().Len()/speed) + 30; across().Len() > 0.05; ticks-- {
			if ticks == 0 {
				return fmt.Errorf("stuck at %.3f on the way from %.3f to %.3f at %.1f m/s", position(c), points[i], point, speed)
			}
			_ = c.Move(across().Scale(min(speed/across().Len(), physics.TickRate)))
			_ = l.Physics().Step()
			if f := fixture.Must(c.Footing()); f.Grounded || f.Swimming {
				footing = position(c)
			} else if footing.Sub(position(c)).Dot(up) > build.StepUp+0.2 {
				return fmt.Errorf("fell from %.3f on the way from %.3f to %.3f at %.1f m/s", footing, points[i], point, speed)
			}
		}
	}
	if last := points[len(points)-1]; math.Abs(position(c).Sub(last).Dot(up)) > 0.3*build.Height {
		return fmt.Errorf("ended at %.3f, and not at %.3f", position(c), last)
	}
	return nil
}
