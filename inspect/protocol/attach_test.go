package protocol_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/inspect/protocol"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock/demo"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/streamer"
)

// game is a world with a character and an observer that no command made.
func game(t *testing.T) (*protocol.Session, physics.Character) {
	world, err := terrane.New(demo.New(1), terrane.Config{Streaming: streamer.Config{Synchronous: true}})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, world.Close()) })
	hero, err := world.AddCharacter(physics.CharacterDef{Position: geom.V(300, 500, 300)})
	require.NoError(t, err)
	_, err = world.AddObserver(streamer.ObserverDef{Follow: hero, Near: 1, Far: 2})
	require.NoError(t, err)
	return protocol.Attach(world, nil), hero
}

func TestAGamesOwnThingsHaveIDs(t *testing.T) {
	s, hero := game(t)
	list, err := protocol.Call(s, protocol.Entities{})
	require.NoError(t, err)
	require.Len(t, list.Entities, 2)
	assert.Equal(t, []string{"observer#0", "body#0.1"}, []string{list.Entities[0].ID, list.Entities[1].ID})

	_, err = protocol.Call(s, protocol.Observer{ID: "observer#0", Pos: protocol.Vec{1, 2, 3}})
	require.NoError(t, err)
	assert.Equal(t, streamer.ObserverDef{Position: geom.V(1, 2, 3), Near: 1, Far: 2}, s.World().Streamer().Observers()[0].Def())

	_, err = protocol.Call(s, protocol.Move{ID: "body#0.1", Vel: protocol.Vec{1, 0, 0}})
	require.NoError(t, err)
	require.NoError(t, s.Name("hero", hero.Body))
	motion, err := protocol.Call(s, protocol.Get{ID: "hero"})
	require.NoError(t, err)
	assert.Equal(t, protocol.Vec{300, 500, 300}, motion.Pos)

	require.NoError(t, hero.Remove())
	_, err = protocol.Call(s, protocol.Get{ID: "hero"})
	require.Error(t, err)
	_, err = protocol.Call(s, protocol.Remove{ID: "hero"})
	require.NoError(t, err)
	require.NoError(t, s.Close())
	assert.NoError(t, s.World().Update(0), "the world is the game's to close")
}

func TestTheIDOfABodyThatTheGameRemovedIsFree(t *testing.T) {
	s, first := game(t)
	require.NoError(t, s.Name("player", first.Body))
	second := fixture.Must(s.World().AddCharacter(physics.CharacterDef{Position: geom.V(1, 2, 3)}))
	require.ErrorContains(t, s.Name("player", second.Body), "already that of a character")

	require.NoError(t, first.Remove())
	require.NoError(t, s.Name("player", second.Body))
	assert.Equal(t, protocol.Vec{1, 2, 3}, fixture.Must(protocol.Call(s, protocol.Get{ID: "player"})).Pos)
	require.NoError(t, second.Remove())
	_, err := protocol.Call(s, protocol.Character{ID: "player"})
	assert.NoError(t, err)
}

func TestWhatNeedsASolverIsRefusedWithoutOne(t *testing.T) {
	s, _ := game(t)
	for _, line := range []string{
		`{"op":"body","id":"b","shape":{"sphere":1},"pos":[0,0,0]}`,
		`{"op":"body","id":"b","kind":"kinematic","shape":{"sphere":1},"pos":[0,0,0],"frame":{"min":[0,0,0],"max":[1,1,1]}}`,
		`{"op":"vehicle","id":"v","pos":[0,0,0]}`,
		`{"op":"joint","id":"j","kind":"weld","a":"body#0.1","anchor":[0,0,0]}`,
		`{"op":"impulse","id":"body#0.1","impulse":[1,0,0]}`,
		`{"op":"wind","vel":[1,0,0]}`,
	} {
		_, err := s.Do([]byte(line))
		assert.ErrorContains(t, err, "no rigid-body solver", line)
	}
}

func TestStepAndSettleWaitForAGamesFrames(t *testing.T) {
	s, _ := game(t)
	reply, frames := await(t, s, `{"op":"step","ticks":3}`)
	assert.JSONEq(t, `{"tick":3}`, reply)
	assert.Equal(t, 3, frames)
	await(t, s, `{"op":"settle"}`)
	assert.Equal(t, 25, s.World().Streamer().Stats().Loaded)

	_, err := protocol.Call(s, protocol.Step{Ticks: 1})
	assert.ErrorContains(t, err, "runs its own frames")
}

// await runs frames until a request has its reply.
func await(t *testing.T, s *protocol.Session, line string) (reply string, frames int) {
	request, err := protocol.Parse([]byte(line))
	require.NoError(t, err)
	for err = request.Answer(s); err != nil; err = request.Answer(s) {
		require.ErrorIs(t, err, protocol.ErrLater)
		require.NoError(t, s.World().Update(time.Second/60+1))
		frames++
		runtime.Gosched()
	}
	text, err := request.Reply()
	require.NoError(t, err)
	return string(text), frames
}

func TestWhatTakesLongIsKeptOutOfAGamesFrame(t *testing.T) {
	world := fixture.Must(terrane.New(nil, terrane.Config{}))
	solver := fixture.Must(rigid.Attach(world.Physics(), rigid.Config{}))
	defer fixture.Must(destruction.Attach(world, solver, destruction.Config{FullDetail: true})).Close()
	s := protocol.Attach(world, solver)
	reply, _ := await(t, s, `{"op":"put","at":[0,0],"heights":[[0,0],[0,0]]}`)
	assert.Contains(t, reply, `"installed":1`)
	await(t, s, `{"op":"destructible","id":"post","box":[0.5,4,0.5],"pos":[50,4,50]}`)
	reply, frames := await(t, s, `{"op":"blast","pos":[50,1,50],"radius":1.5}`)
	assert.Positive(t, frames)
	assert.Regexp(t, `^{"pieces":[1-9]`, reply)

	r, corners := rng.New(1), make([]protocol.Vec, 17)
	for i := range corners {
		to := r.Direction()
		corners[i] = protocol.Vec{to.X, to.Y, to.Z}
	}
	hull := fmt.Sprintf(`{"shape":{"hull":%s},"pos":[9,9,9]}`, fixture.Must(json.Marshal(corners)))
	for line, builtAside := range map[string]bool{
		`{"op":"body","id":"ball","shape":{"sphere":1},"pos":[9,9,9]}`:                         false,
		`{"op":"body","id":"rock",` + hull[1:]:                                                 true,
		`{"op":"body","id":"both","shape":{"sphere":1},"pos":[30,9,9],"parts":[` + hull + `]}`: true,
		`{"op":"static","at":[0,0],"put":` + hull + `}`:                                        true,
		`{"op":"admit","at":[1,0],"statics":[` + hull + `]}`:                                   true,
	} {
		_, frames := await(t, s, line)
		assert.Equal(t, builtAside, frames > 0, line)
	}
	fixture.Must(protocol.Call(s, protocol.Get{ID: "rock"}))
	assert.True(t, fixture.Must(protocol.Call(s, protocol.Seal{At: protocol.Address{1, 0}})).Sealed)

	_, err := protocol.Call(s, protocol.Overlap{Shape: protocol.Shape{Sphere: new(3000.0)}})
	assert.ErrorContains(t, err, "at most 64 m")
}

func TestASearchBesideTheFrameFindsWhatOneInItDoes(t *testing.T) {
	s, _ := game(t)
	await(t, s, `{"op":"settle"}`)
	ground := *fixture.Must(protocol.Call(s, protocol.Ground{Pos: protocol.Vec{300, 0, 300}})).Point
	r := rng.New(1)
	near := func() protocol.Vec {
		return protocol.Vec{300 + r.Range(-9, 9), ground[1] + r.Range(0, 12), 300 + r.Range(-9, 9)}
	}
	for i := range 20 {
		fixture.Must(protocol.Call(s, protocol.Body{ID: fmt.Sprint(i), Kind: "kinematic", Shape: protocol.Shape{Sphere: new(1.0)}, Pos: near()}))
	}
	bodies := 0
	for i := range 90 {
		at, to := fixture.Must(json.Marshal(near())), r.Direction()
		line := [...]string{
			fmt.Sprintf(`{"op":"overlap","shape":{"sphere":2},"pos":%s}`, at),
			fmt.Sprintf(`{"op":"closest","pos":%s,"max":3,"ignore":["0","1"]}`, at),
			fmt.Sprintf(`{"op":"sweep","shape":{"sphere":0.5},"from":%s,"dir":[%g,%g,%g],"max":900}`, at, to.X, to.Y, to.Z),
		}[i%3]
		reply, frames := await(t, s, line)
		assert.Positive(t, frames, line)
		assert.Equal(t, string(fixture.Must(s.Do([]byte(line)))), reply, line)
		bodies += strings.Count(reply, `"id"`)
	}
	assert.Greater(t, bodies, 10)
}

func TestASearchOfACrowdIsRefusedInARunningWorld(t *testing.T) {
	s, _ := game(t)
	for i := range 1025 {
		fixture.Must(protocol.Call(s, protocol.Body{ID: fmt.Sprint(i), Kind: "kinematic", Shape: protocol.Shape{Sphere: new(0.1)}, Pos: protocol.Vec{float64(i % 33), 900, float64(i / 33)}}))
	}
	request := fixture.Must(protocol.Parse([]byte(`{"op":"overlap","shape":{"box":[17,1,17]},"pos":[16,900,16]}`)))
	err := protocol.ErrLater
	for ; errors.Is(err, protocol.ErrLater); runtime.Gosched() {
		err = request.Answer(s)
	}
	assert.ErrorContains(t, err, "at most 1024 bodies")
}
