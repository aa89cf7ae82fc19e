package protocol_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/entity"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/inspect/protocol"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/store"
)

// savedGame is a running world on a store, in which nothing is resident.
type savedGame struct {
	*protocol.Session
	t *testing.T
}

func openSavedGame(t *testing.T, disk store.Store) savedGame {
	world := fixture.Must(terrane.Open(nil, disk, terrane.Config{}))
	t.Cleanup(func() { assert.NoError(t, world.Close()) })
	solver := fixture.Must(rigid.Attach(world.Physics(), rigid.Config{}))
	fixture.Must(destruction.Attach(world, solver, destruction.Config{}))
	fixture.Must(entity.Attach(world, solver, entity.Config{}))
	g := savedGame{protocol.Attach(world, solver), t}
	require.NoError(t, g.KeepObjects())
	require.NoError(t, world.Step())
	return g
}

// ask runs frames until a line has its reply.
func (g savedGame) ask(line string) string {
	request := fixture.Must(protocol.Parse([]byte(line)))
	err := request.Answer(g.Session)
	for frames := 0; errors.Is(err, protocol.ErrLater) && frames < 10000; frames++ {
		require.NoError(g.t, g.World().Step())
		time.Sleep(100 * time.Microsecond)
		err = request.Answer(g.Session)
	}
	require.NoError(g.t, err, line)
	return string(fixture.Must(request.Reply()))
}

// builtOn returns a store with an edit, a crater, a damaged wall and a kept body.
func builtOn(t *testing.T) store.Store {
	disk := new(store.Memory)
	g := openSavedGame(t, disk)
	for _, line := range []string{
		`{"op":"static","at":[0,0],"put":{"shape":{"sphere":1},"pos":[9,9,9]}}`,
		`{"op":"crater","pos":[900,0,50],"radius":5,"depth":2}`,
		`{"op":"destructible","id":"wall","box":[2,1,0.2],"pos":[50,1,50]}`,
		`{"op":"blast","pos":[50,2,50],"radius":0.5}`,
		`{"op":"body","id":"crate","shape":{"sphere":1},"pos":[70,1,70],"keep":true}`,
		`{"op":"save"}`,
	} {
		g.ask(line)
	}
	return disk
}

func TestWhatIsBuiltAsideWaitsForTheStoreToo(t *testing.T) {
	g := openSavedGame(t, builtOn(t))
	g.ask(`{"op":"static","at":[0,0],"put":{"shape":{"sphere":1},"pos":[20,9,9]}}`)
	g.ask(`{"op":"put","at":[0,0],"heights":[[0,0],[0,0]]}`)
	assert.Contains(t, g.ask(`{"op":"ray","from":[9,20,9],"dir":[0,-1,0],"max":30}`), `"distance":10,`)
	assert.Contains(t, g.ask(`{"op":"ray","from":[20,20,9],"dir":[0,-1,0],"max":30}`), `"distance":10,`)

	g = openSavedGame(t, builtOn(t))
	g.ask(`{"op":"put","at":[0,0],"heights":[[0,0],[0,0]]}`)
	g.ask(`{"op":"body","id":"rock","pos":[30,1,30],"shape":{"hull":[` + strings.Repeat("[0,0,0],", 17) + `[1,0,0],[0,1,0],[0,0,1]]}}`)
	g.ask(`{"op":"get","id":"rock"}`)
}

func TestACommandThatHasMadeItsChangeIsNotRunAgainForTheStore(t *testing.T) {
	g := openSavedGame(t, builtOn(t))
	require.NoError(t, destruction.Of(g.World()).Dig(destruction.Crater{Position: geom.V(900, 0, 50), Radius: 5, Depth: 1}))
	g.ask(`{"op":"remove","id":"wall"}`)
	assert.Zero(t, destruction.Of(g.World()).Stats().Objects)
	g.ask(`{"op":"destructible","id":"wall","box":[2,1,0.2],"pos":[50,1,50]}`)
}

func TestATraceOfAStoredBodyMissesNoFrame(t *testing.T) {
	reply := openSavedGame(t, builtOn(t)).ask(`{"op":"step","ticks":200,"trace":["crate"]}`)
	assert.Equal(t, 200, strings.Count(reply, `"stored"`))
}

func TestNamingABodyDoesNotNeedTheStore(t *testing.T) {
	g := openSavedGame(t, new(store.Memory))
	require.NoError(t, g.Name("hero", fixture.Must(g.World().AddCharacter(physics.CharacterDef{})).Body))
	g.ask(`{"op":"get","id":"hero"}`)
}

func TestDoWaitsForTheStoreAndCallDoesNot(t *testing.T) {
	g := openSavedGame(t, builtOn(t))
	_, err := protocol.Call(g.Session, protocol.Get{ID: "crate"})
	require.ErrorIs(t, err, store.ErrPending)
	assert.Contains(t, string(fixture.Must(g.Do([]byte(`{"op":"get","id":"crate"}`)))), `"stored"`)
}
