package replay_test

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/streamer"
)

// calls is a journal that notes only the names of what it is told.
type calls []string

func (c *calls) Applied(command collision.Command)         { *c = append(*c, command.Name()) }
func (c *calls) Committed(landblock.ID, *landblock.Record) { *c = append(*c, "commit") }
func (c *calls) AddedSystem(string)                        { *c = append(*c, "system") }
func (c *calls) Stepped()                                  { *c = append(*c, "step") }
func (c *calls) EndedTick()                                {}
func (c *calls) Restored()                                 { *c = append(*c, "restore") }

// furnished returns a world with one of everything, the values whose methods can change it, and arguments for them.
func furnished(t *testing.T) (w *terrane.World, receivers, arguments []any) {
	w = fixture.Must(terrane.New(nil, terrane.Config{Streaming: streamer.Config{Synchronous: true}}))
	t.Cleanup(func() { _ = w.Close() })
	fixture.Must(w.Streamer().Put(fixture.Must(landblock.Prepare(w.Grid(), landblock.ID{}, landblock.Content{}))))
	solver := fixture.Must(rigid.Attach(w.Physics(), rigid.Config{}))
	at, ball := geom.V(9, 8, 7), shape.Sphere(0.5)
	ownerDef, bodyDef := collision.OwnerDef{Shape: ball}, rigid.BodyDef{Shape: ball, Position: at}
	body, character := fixture.Must(solver.AddBody(bodyDef)), fixture.Must(w.AddCharacter(physics.CharacterDef{Position: geom.V(50, 0, 50)}))
	require.NoError(t, solver.SetFrame(body, geom.Box{Max: at}))
	hinge := rigid.JointDef{Kind: rigid.Revolute, A: body, Anchor: at, Axis: at}
	receivers = []any{
		w.Root(), w.Physics(), body, character, w.Physics().Random("loot", physics.Deterministic), solver,
		fixture.Must(solver.AddJoint(hinge)), fixture.Must(solver.AddJoint(rigid.JointDef{Kind: rigid.Rope, A: body, Anchor: at})),
		fixture.Must(solver.AddJoint(rigid.JointDef{Kind: rigid.SixAxis, A: body, Anchor: at, Axes: &[6]rigid.JointAxis{}})),
		fixture.Must(solver.AddVehicle(rigid.VehicleDef{})),
	}
	state := fixture.Must(character.State())
	state.Position = at
	assembly, _, err := solver.Capture([]physics.Body{body})
	require.NoError(t, err)
	arguments = []any{
		assembly, []physics.Body{body}, w.Root().Promises(),
		0.9, true, physics.Group(3), physics.Flying, physics.CharacterInput{Move: at}, []physics.CharacterInput{}, []physics.CharacterState{}, state,
		geom.V(1, 2, 3), []geom.Vec3{at}, geom.Quat{X: 1}, geom.Box{Max: at.Scale(2)}, time.Second,
		fixture.Must(w.Root().AddOwner(ownerDef)), ownerDef, collision.Probe{}, collision.EditBounds{Sunk: 1},
		fixture.Must(solver.AddBody(bodyDef)), physics.Pose{Position: at.Neg()}, physics.KinematicDef{Shape: ball}, physics.Savings{Calm: true},
		bodyDef, hinge, rigid.Wind{Turbulence: 1}, rigid.Motor{Max: 1}, &rigid.Limits{High: 1}, rigid.Controls{Brake: 1},
		func() error { return nil }, func(string, uint64) bool { return true }, new(collision.Snapshot), new(physics.Snapshot),
	}
	w.Root().Save(arguments[len(arguments)-2].(*collision.Snapshot))
	return w, receivers, arguments
}

// Every method is called, whatever its name, with the argument of each type that furnished gives, or else a zero one.
func TestAMethodThatChangesAWorldIsRecorded(t *testing.T) {
	fixture.SkipUnderRace(t)
	first, receivers, _ := furnished(t)
	var seen calls
	for k, receiver := range receivers {
		for method := range reflect.TypeOf(receiver).Methods() {
			w, receivers, arguments := furnished(t)
			in := []reflect.Value{reflect.ValueOf(receivers[k])}
			for i := 1; i < method.Type.NumIn(); i++ {
				in = append(in, reflect.Zero(method.Type.In(i)))
				if at := slices.IndexFunc(arguments, func(a any) bool { return reflect.TypeOf(a) == method.Type.In(i) }); at >= 0 {
					in[i] = reflect.ValueOf(arguments[at])
				}
			}
			var before, after terrane.Snapshot
			var told calls
			require.NoError(t, w.Save(&before))
			w.Root().SetJournal(&told)
			method.Func.Call(in)
			require.NoError(t, w.Save(&after))
			if !reflect.DeepEqual(before.Physics(), after.Physics()) {
				assert.NotEmpty(t, told, "%T.%s changed the world, and no recording would know", receiver, method.Name)
			}
			seen = append(seen, told...)
		}
	}
	known := calls{"step"}
	for _, command := range first.Physics().Commands() {
		if command.Name() != "physics.World.SetSystemHash" { // no call makes it
			known = append(known, command.Name())
		}
	}
	assert.Subset(t, seen, known, "a command was not exercised: give furnished an argument for it")
	assert.Subset(t, known, seen, "a player would not know a command")
}
