package physics_test

import (
	"encoding/json"
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/physics"
)

// fairground has steps, water, a turning deck, and a wall and a press that go to and fro. The player is the last body.
type fairground struct {
	*stage
	wall, press physics.Body
	player      actor
}

func newFairground(start geom.Vec3) *fairground {
	f := &fairground{stage: beach(&sea{current: v(-0.5, 0, 0)}, cuboid(v(33, 1, 46), v(35, 1.3, 54)), cuboid(v(29, 0, 44), v(30, 9, 56)))}
	fixture.Must(f.AddKinematic(physics.KinematicDef{Shape: shape.Cylinder(2.5, 0.1), Position: v(38, 1.1, 50), Spin: v(0, 1, 0)}))
	f.wall, f.press = f.kinematic(shape.Box(v(0.02, 1, 2)), v(33, 2, 48), geom.Vec3{}), f.kinematic(shape.Box(v(1.5, 0.1, 1.5)), v(35, 4.5, 53), geom.Vec3{})
	f.player = actor{fixture.Must(f.AddCharacter(physics.CharacterDef{Position: start})), f.stage}
	return f
}

func (f *fairground) tick(in physics.CharacterInput) physics.CharacterState {
	way := 1 - 2*float64(f.Tick()/30%2)
	must(f.wall.SetVelocity(v(-5.5*way, 0, 0), geom.Vec3{}))
	must(f.press.SetVelocity(v(0, -5*way, 0), geom.Vec3{}))
	must(f.player.Control(in))
	f.run(1)
	return fixture.Must(f.player.State())
}

// play changes an input now and then, and keeps the player about the fairground.
func play(r *rng.Rand, in physics.CharacterInput, at geom.Vec3) physics.CharacterInput {
	in.Jump, in.Throw = 0, geom.Vec3{}
	switch r.Intn(120) {
	case 0, 1, 2, 3:
		in.Move = r.In(geom.Box{Min: v(29, -1, 46), Max: v(48, 3, 54)}).Sub(at).Unit().Scale(r.Range(0, 8))
	case 4, 5:
		in.Jump = r.Range(1, 6)
	case 6:
		in.Height = r.Range(0.9, 1.8)
	case 7:
		in.Mode = []physics.Mode{physics.OnFoot, physics.OnFoot, physics.OnFoot, physics.Climbing, physics.Flying}[r.Intn(5)]
	case 8:
		in.Throw = r.Direction().Scale(3)
	}
	return in
}

func TestAStateThatWasSentGoesOnBitForBit(t *testing.T) {
	r, server, client := rng.New(1), newFairground(v(38, 1.3, 51)), newFairground(v(20, 1, 20))
	var in physics.CharacterInput
	seen := map[string]int{}
	for tick := range 12_000 {
		in = play(&r, in, server.player.at())
		want, got := server.tick(in), client.tick(in)
		if tick%7 != 0 {
			require.Equal(t, want, got, "tick %d", tick)
			require.Equal(t, server.player.footing(), client.player.footing(), "tick %d", tick)
			continue
		}
		data := fixture.Must(want.MarshalBinary())
		require.Less(t, len(data), 360)
		var sent physics.CharacterState
		require.NoError(t, json.Unmarshal(fixture.Must(json.Marshal(want)), &sent))
		must(client.player.SetPose(physics.Pose{Position: v(20, 5, 20)}))
		require.NoError(t, client.player.SetState(sent))
		require.Equal(t, want, fixture.Must(client.player.State()), "tick %d", tick)
		f := server.player.footing()
		for name, is := range map[string]bool{"swimming": f.Swimming, "crushed": f.Crushed, "riding": f.Ground.Kind == collision.Owner, "crouched": f.Height < 1.5, "climbing": f.Mode == physics.Climbing} {
			if is {
				seen[name]++
			}
		}
	}
	assert.Len(t, seen, 5, "%v", seen)
}

func TestResimulatingGivesWhatTheTicksGave(t *testing.T) {
	const behind = 12
	r, f := rng.New(2), newFairground(v(38, 1.3, 51))
	var in physics.CharacterInput
	var inputs []physics.CharacterInput
	states, again := []physics.CharacterState{fixture.Must(f.player.State())}, make([]physics.CharacterState, behind)
	for tick := 1; tick <= 12_000; tick++ {
		in = play(&r, in, f.player.at())
		inputs, states = append(inputs, in), append(states, f.tick(in))
		if tick%behind == 0 {
			must(f.player.SetPose(physics.Pose{Position: v(20, 5, 20)}))
			require.NoError(t, f.player.Resimulate(states[tick-behind], inputs[tick-behind:], again))
			for k := range again {
				require.Equal(t, states[tick-behind+1+k], again[k], "tick %d", tick-behind+1+k)
			}
			require.Equal(t, states[tick], fixture.Must(f.player.State()))
		}
	}
}

// throng is walkers on a moving deck, or on the ground, with the player in the middle of the list.
func throng(count int, room float64, deckSpeed float64) (s *stage, steer func() physics.CharacterInput, player actor) {
	s, r := shaped(func(x, z float64) float64 { return fixture.Hills(x, z) - 10 }), rng.New(3)
	height := -5.0
	if deckSpeed > 0 {
		s.kinematic(shape.Box(v(20, 0.1, 20)), v(50, 0, 96), v(deckSpeed, 0, 0))
		height = 0.12
	}
	all := make([]actor, count)
	for k := range all {
		side := int(math.Sqrt(float64(count))) + 1
		all[k] = actor{fixture.Must(s.AddCharacter(physics.CharacterDef{Position: v(48+room*float64(k%side), height, 94+room*float64(k/side))})), s}
	}
	s.run(90)
	var in physics.CharacterInput
	return s, func() physics.CharacterInput {
		for _, a := range all {
			if r.Intn(30) == 0 {
				wish := r.Direction().Scale(4)
				if must(a.Move(wish)); a == all[count/2] {
					in.Move = wish
				}
			}
		}
		return in
	}, all[count/2]
}

func TestResimulatingInACrowdMeetsTheOthersWhereTheyWereAndMovesNone(t *testing.T) {
	for _, deckSpeed := range []float64{0, 20} {
		s, steer, player := throng(24, 0.9, deckSpeed)
		for range 25 {
			from, inputs := fixture.Must(player.State()), make([]physics.CharacterInput, 8)
			for k := range inputs {
				inputs[k] = steer()
				s.run(1)
			}
			want, others := player.at(), func() (places []geom.Vec3) {
				for b := range s.Bodies() {
					if b != player.Body {
						places = append(places, placeOf(b))
					}
				}
				return places
			}
			before := others()
			require.NoError(t, player.Resimulate(from, inputs, nil))
			require.InDelta(t, 0, player.at().Sub(want).Len(), 1e-5)
			require.Equal(t, before, others())
		}
		assert.Positive(t, len(s.told(physics.HitWall)))
	}
}

func TestAStateIsSetRelativeToItsPlatform(t *testing.T) {
	server, client := level(), level()
	server.kinematic(shape.Box(v(3, 0.1, 3)), v(50, 5, 50), v(8, 0, 0))
	truth, guess := server.spawn(v(51, 5.12, 50)), client.spawn(v(20, 0, 20))
	ferry := client.kinematic(shape.Box(v(3, 0.1, 3)), v(90, 7, 50), v(8, 0, 0))
	state := fixture.Must(truth.State())
	state.Platform = ferry.Owner()
	require.NoError(t, guess.SetState(state))
	client.run(30)
	assert.InDelta(t, 0, guess.at().Sub(placeOf(ferry)).Sub(v(1, 0.12, 0)).Len(), 1e-6)

	must(ferry.Remove())
	require.NoError(t, guess.SetState(state))
	assert.Equal(t, truth.at(), guess.at(), "with no such platform, it goes by the world")
	assert.InDelta(t, skin, guess.walk(geom.Vec3{}, 90).end.Y, 0.011)
}

func TestBadStatesAndInputsAreErrorsThatChangeNothing(t *testing.T) {
	r, f := rng.New(4), newFairground(v(38, 1.3, 51))
	f.run(20)
	good := fixture.Must(f.player.State())
	data := fixture.Must(good.MarshalBinary())
	for range 5000 {
		bad := append([]byte(nil), data...)
		for range 1 + r.Intn(3) {
			bad[r.Intn(len(bad))] = byte(r.Intn(256))
		}
		var state physics.CharacterState
		err := state.UnmarshalBinary(bad[:len(bad)-r.Intn(30)/29])
		if err == nil {
			err = f.player.Resimulate(state, make([]physics.CharacterInput, 2), nil)
		}
		if err != nil {
			require.ErrorIs(t, err, collision.ErrArgument)
			require.Equal(t, good, fixture.Must(f.player.State()))
		}
		require.True(t, f.player.at().Finite())
		must(f.player.SetState(good))
	}
	assert.ErrorIs(t, f.player.SetState(physics.CharacterState{}), collision.ErrArgument)
	assert.ErrorContains(t, f.player.Resimulate(good, make([]physics.CharacterInput, 17), nil), "History has 16")
	assert.ErrorContains(t, f.player.Resimulate(good, []physics.CharacterInput{{}, {Height: 0.1}}, nil), "input 1")
	assert.ErrorIs(t, f.player.Control(physics.CharacterInput{Move: v(1, 0, 0), Jump: -1}), collision.ErrArgument)
	assert.Equal(t, good, fixture.Must(f.player.State()))
	assert.ErrorIs(t, physics.Character{}.Resimulate(good, nil, nil), collision.ErrStale)
}

// predicted returns a call that corrects one of some walkers by eight ticks.
func predicted(count int) (correct func(), s *stage) {
	s, steer, player := throng(count, 3, 0)
	from, inputs := fixture.Must(player.State()), make([]physics.CharacterInput, 8)
	for k := range 60 {
		if k == 60-len(inputs) {
			from = fixture.Must(player.State())
		}
		inputs = append(inputs[1:], steer())
		s.run(1)
	}
	return func() { must(player.Resimulate(from, inputs, nil)) }, s
}

func TestResimulatingDoesNotAllocate(t *testing.T) {
	correct, _ := predicted(30)
	assert.Zero(t, testing.AllocsPerRun(20, correct))
}

func BenchmarkResimulateEightTicks(b *testing.B) {
	for _, others := range []int{0, 500} {
		correct, s := predicted(others + 1)
		b.Run(fmt.Sprint(others, " others"), func(b *testing.B) {
			for b.Loop() {
				correct()
			}
		})
		b.Run(fmt.Sprint(others, " others, one tick of the world"), func(b *testing.B) {
			for b.Loop() {
				must(s.Step())
			}
		})
	}
}

func TestAClimbersStateHasTheVelocityThatItLetsGoWith(t *testing.T) {
	s := level()
	deck := s.kinematic(shape.Box(v(3, 0.1, 3)), v(20, 5, 50), v(8, 0, 0))
	a := s.spawn(v(20, 5.12, 50))
	must(a.SetMode(physics.Climbing))
	a.walk(v(0, 2, 0), 60)
	must(a.SetState(fixture.Must(a.State())))
	must(a.SetMode(physics.OnFoot))
	assert.InDelta(t, 0, a.walk(geom.Vec3{}, 60).end.Sub(placeOf(deck)).Sub(v(0, 0.12, 0)).Len(), 0.011)

	must(a.SetMode(physics.Flying))
	a.walk(v(0, 1, 5), 120)
	assert.Zero(t, fixture.Must(a.State()).Platform, "it has left")
}
