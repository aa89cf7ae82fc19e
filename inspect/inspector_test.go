package inspect_test

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/inspect"
	"github.com/terrane/terrane/inspect/metrics"
	"github.com/terrane/terrane/inspect/protocol"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/shadow"
)

func floats(packed []byte) (values []float32) {
	for word := range slices.Chunk(packed, 4) {
		values = append(values, math.Float32frombits(binary.LittleEndian.Uint32(word)))
	}
	return values
}

func TestThePageMetricsAndProfilesAreServed(t *testing.T) {
	g := newGame(t, inspect.Config{}).play()
	for path, want := range map[string]string{
		"": "inspector.js", "inspector.js": "SPDX-License-Identifier: MIT", "three-license.txt": "three.js authors",
		"metrics": "terrane_loaded_landblocks 25", "debug/pprof/": "heap", "debug/pprof/goroutine?debug=1": "goroutine profile",
		"api/region.obj?at=0,0": "o terrain_0_0",
	} {
		status, reply := g.send(path, "")
		assert.Equal(t, http.StatusOK, status, path)
		assert.True(t, strings.Contains(reply, want), path)
	}
	var stats protocol.Counters
	var figures metrics.Stats
	g.get("api/stats", &stats)
	g.get("api/figures", &figures)
	assert.Equal(t, []int{25, 25}, []int{stats.Loaded, figures.Landblocks.Loaded})
}

func TestAScriptIsAnsweredLineByLine(t *testing.T) {
	g := newGame(t, inspect.Config{Writable: true}).play()
	_, reply := g.send("api/command", "\ufeff"+change+"\r\n\r\n{\n"+change+"\n"+`{"op":"step","ticks":30}`+"\n"+`{"op":"get","id":"c"}`)
	lines := strings.Split(strings.TrimSpace(reply), "\n")
	require.Len(t, lines, 5)
	for i, want := range []string{"{}", "unexpected end", "already that of", `"tick"`, `"grounded":true`} {
		assert.Contains(t, lines[i], want)
	}
}

func TestAScriptMayBeUTF16(t *testing.T) {
	g := newGame(t, inspect.Config{Writable: true}).play()
	script := fixture.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(change + "\r\n"))
	_, reply := g.send("api/command", script)
	assert.Equal(t, "{}\n", reply)
}

func TestTheMapAndALandblockSayHowItStands(t *testing.T) {
	g := newGame(t, inspect.Config{Writable: true}).play()
	var tiles []struct{ State string }
	g.get("api/map?at=0,0", &tiles)
	states := map[string]int{}
	for _, tile := range tiles {
		states[tile.State]++
	}
	assert.Equal(t, map[string]int{"near": 9, "far": 16}, states)

	g.run(change, `{"op":"static","at":[0,0],"put":{"shape":{"sphere":1},"pos":[5,1,5]}}`)
	var one struct {
		Put    bool
		Last   protocol.Delta
		Owners []string
		Ledger []struct{ Kind string }
	}
	g.get("api/landblock?at=0,0", &one)
	assert.Equal(t, []any{false, 1, 1, []string{"c"}, 7, "terrain"}, []any{one.Put, one.Last.Installed, one.Last.Reflooded, one.Owners, len(one.Ledger), one.Ledger[6].Kind})
	g.get("api/landblock?at=-1,0", &one)
	assert.Empty(t, one.Owners)
}

func TestAHeldObserverSaysWhatItWaitsFor(t *testing.T) {
	g := newGame(t, inspect.Config{Writable: true}).play()
	g.run(`{"op":"observer","id":"observer#0","pos":[9700,0,96]}`, `{"op":"step","ticks":5}`)
	var world struct {
		Observers []struct {
			HeldMs   float64
			WaitsFor struct {
				At    protocol.Address
				Error string
			}
		}
	}
	g.get("api/world", &world)
	held := world.Observers[0]
	assert.Positive(t, held.HeldMs)
	assert.Equal(t, protocol.Address{50, 0}, held.WaitsFor.At)
	assert.Contains(t, held.WaitsFor.Error, "unreadable")
}

func TestFramesNameTheirStageAndLandblockAndKeepTheGovernorsMoves(t *testing.T) {
	g := newGame(t, inspect.Config{Writable: true})
	fixture.Must(g.world.Streamer().Pin(geom.BoxAround(g.world.Grid().Origin(heavy).Add(geom.V(9, 0, 9)), geom.V(1, 1, 1)), landblock.Near))
	for i := range 200 {
		fixture.Must(g.world.AddCharacter(physics.CharacterDef{Position: geom.V(float64(i), 0, 150)}))
	}
	g.inspector.Watch(protocol.Attach(g.world, nil))
	require.NoError(t, g.world.Update(0))
	g.inspector.Update(0)
	g.play().run(`{"op":"configure","stepMs":0.01}`, `{"op":"step","ticks":91}`)
	var history struct {
		Frames []struct {
			Frame     int
			Stage     string
			Landblock json.RawMessage
		}
		Moves []struct{ Level int }
	}
	g.get("api/frames?since=5", &history)
	assert.Equal(t, []any{6, "[20,7]"}, []any{history.Frames[0].Frame, string(history.Frames[0].Landblock)})
	assert.Equal(t, []any{"characters", ""}, []any{history.Frames[9].Stage, string(history.Frames[9].Landblock)})
	assert.Equal(t, 1, history.Moves[0].Level)
}

func TestWhatMovesIsSentAsPosesOfSharedShapes(t *testing.T) {
	g := newGame(t, inspect.Config{})
	var owners []shadow.Owner
	for i, form := range []*shape.Shape{shape.Box(geom.V(1, 2, 3)), shape.Box(geom.V(1, 2, 3)), shape.Sphere(1)} {
		last := fixture.Must(g.world.Physics().AddKinematic(physics.KinematicDef{Shape: form, Position: geom.V(100, 20, float64(10*i)), Rotation: geom.Quat{Y: 1}}))
		owners = append(owners, last.Owner())
	}
	var moving struct {
		Owners, Poses []byte
		Lines         struct{ Lines []byte }
	}
	g.play().get("api/moving?pos=90,0,0&shadow", &moving)
	assert.Equal(t, []float32{10, 20, 10, 0, 1, 0, 0}, floats(moving.Poses)[7:14])
	hash := func(i int) []byte { return moving.Owners[28*i+20:][:8] }
	assert.Equal(t, hash(0), hash(1))
	assert.NotEqual(t, hash(0), hash(2))
	assert.NotEmpty(t, moving.Lines.Lines)

	var shapes []struct{ Vertices []byte }
	g.get(fmt.Sprintf("api/shapes?owner=1.%d&owner=99.1", owners[1].Generation), &shapes)
	assert.Equal(t, []float32{-1, -2, -3}, floats(shapes[0].Vertices)[:3])
	assert.Empty(t, shapes[1].Vertices)
}

func TestWheelsAndSpecksAreSent(t *testing.T) {
	g := newGame(t, inspect.Config{})
	fixture.Must(destruction.Attach(g.world, g.solver, destruction.Config{Specks: 9, Synchronous: true}))
	fixture.Must(g.solver.AddVehicle(rigid.VehicleDef{Chassis: rigid.BodyDef{Position: geom.V(96, 900, 96)}}))
	session := protocol.Attach(g.world, g.solver)
	fixture.Must(session.Do([]byte(`{"op":"destructible","id":"post","box":[0.5,2,0.5],"pos":[90,50,90]}`)))
	fixture.Must(session.Do([]byte(`{"op":"blast","pos":[90,50,90],"radius":1.5}`)))

	var moving struct{ Wheels, Specks []byte }
	g.repeat(func() { g.inspector.Update(0) }).get("api/moving?pos=90,50,90", &moving)
	wheels, specks := floats(moving.Wheels), floats(moving.Specks)
	require.Equal(t, []int{4 * 8, 9 * 4}, []int{len(wheels), len(specks)})
	assert.InDeltaSlice(t, []float32{0, 0.8, -0.32, 1.4, 1, 0, 0, 0.33}, wheels[:8], 0.02)
	assert.InDeltaSlice(t, []float32{0, 0, 0, 0}, specks[:4], 3)
}

func TestAPrefixMayBeStrippedWithItsSlash(t *testing.T) {
	handler := http.StripPrefix("/terrane/", inspect.New(nil, inspect.Config{}))
	for _, path := range []string{"/terrane/", "/terrane/inspector.js", "/terrane/metrics"} {
		w := httptest.NewRecorder()
		handler.ServeHTTP(w, httptest.NewRequest(http.MethodGet, path, nil))
		assert.Equal(t, http.StatusOK, w.Code, path)
	}
}

func TestOfACrowdTheNearestAreSent(t *testing.T) {
	g, ball := newGame(t, inspect.Config{}), shape.Sphere(0.1)
	for i := range 5000 {
		fixture.Must(g.world.Physics().AddKinematic(physics.KinematicDef{Shape: ball, Position: geom.V(float64(5000-i)/8, 0, 0)}))
	}
	var moving struct{ Poses []byte }
	g.play().get("api/moving?pos=0,0,0", &moving)
	poses := floats(moving.Poses)
	assert.Equal(t, []float32{480, 0.125}, []float32{poses[0], poses[len(poses)-7]})
}

func TestALandblockIsDrawnWholeOrAsTerrain(t *testing.T) {
	g := newGame(t, inspect.Config{}).play()
	var drawn []struct {
		Origin protocol.Vec
		Items  []byte
	}
	for query, items := range map[string]int{"": 6, "&terrainOnly": 1} {
		g.get("api/geometry?at=9,9&at=1,0"+query, &drawn)
		require.Len(t, drawn, 1)
		assert.Equal(t, []any{protocol.Vec{192, 0, 0}, items}, []any{drawn[0].Origin, len(drawn[0].Items) / 24})
	}
}

func TestAFrameWithNoRequestDoesNotAllocate(t *testing.T) {
	g := newGame(t, inspect.Config{})
	assert.Zero(t, testing.AllocsPerRun(100, g.frame))
}

func BenchmarkUpdate(b *testing.B) {
	g := newGame(b, inspect.Config{})
	for b.Loop() {
		g.inspector.Update(tick)
	}
}

func TestARegionThatIsNotResidentIsNotExportedAsAnEmptyFile(t *testing.T) {
	g := newGame(t, inspect.Config{}).play()
	status, reply := g.send("api/region.obj?at=5,0&radius=2", "")
	assert.Equal(t, http.StatusNotFound, status, reply)
	status, reply = g.send("api/region.obj?at=4,0&radius=2", "")
	assert.Equal(t, http.StatusOK, status)
	assert.Contains(t, reply, "o terrain_2_0")
}
