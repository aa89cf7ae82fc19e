package physics_test

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
)

// loggedSystems is a world whose systems log each Step and Close, and return the error that is set for their name.
type loggedSystems struct {
	*physics.World
	calls  []string
	errors map[string]error
}

var stepOrder = []string{"d2", "d1", "a2", "a1", "c2", "c1"}

func newLoggedSystems() *loggedSystems {
	w := &loggedSystems{World: newStage(landblock.Grid{}).World}
	must(errors.Join(w.add("c2", physics.Cosmetic), w.add("a2", physics.Authoritative), w.add("d2", physics.Deterministic),
		w.add("a1", physics.Authoritative), w.add("c1", physics.Cosmetic), w.add("d1", physics.Deterministic)))
	return w
}

func (w *loggedSystems) add(name string, class physics.Class) error {
	call := func() error {
		w.calls = append(w.calls, name)
		return w.errors[name]
	}
	return physics.AddSystem(w.World, physics.SystemDef[int]{Name: name, Class: class, Step: call, Close: call})
}

func TestSystemsStepByClassAndThenInTheOrderOfAdding(t *testing.T) {
	w := newLoggedSystems()
	require.ErrorIs(t, w.add("d1", physics.Cosmetic), collision.ErrArgument)
	require.NoError(t, w.Step())
	assert.Equal(t, stepOrder, w.calls)
	assert.Equal(t, []string{"a2", "a1"}, w.Systems(physics.Authoritative))
}

func TestASystemAddedDuringATickFirstStepsInTheNext(t *testing.T) {
	w := &loggedSystems{World: newStage(landblock.Grid{}).World}
	must(physics.AddSystem(w.World, physics.SystemDef[int]{Name: "adder", Class: physics.Authoritative, Step: func() error {
		if w.Tick() > 1 {
			return nil
		}
		return w.add("early", physics.Deterministic)
	}}))
	must(w.add("late", physics.Cosmetic))
	require.NoError(t, errors.Join(w.Step(), w.Step()))
	assert.Equal(t, []string{"late", "early", "late"}, w.calls)
}

func TestAFailedSystemLetsItsTickFinishAndStopsTheNext(t *testing.T) {
	w := newLoggedSystems()
	w.errors = map[string]error{"d2": errors.New("first"), "a1": errors.New("second"), "c2": errors.New("third")}
	ticks, err := w.Advance(time.Second / 20)
	require.EqualError(t, err, "first\nsecond\nthird")
	assert.ErrorIs(t, err, w.errors["a1"])
	assert.Equal(t, 1, ticks)
	assert.Equal(t, stepOrder, w.calls)

	w.errors = nil
	assert.Equal(t, 2, fixture.Must(w.Advance(0)), "the other ticks stay due")
}

func TestSystemsCloseOnceInReverseEvenIfOneFails(t *testing.T) {
	w := newLoggedSystems()
	w.errors = map[string]error{"c1": errors.New("first"), "d1": errors.New("second")}
	require.EqualError(t, w.Close(), "first\nsecond")
	require.NoError(t, w.Close())
	assert.Equal(t, []string{"c1", "c2", "a1", "a2", "d1", "d2"}, w.calls)
	assert.ErrorIs(t, w.add("new", physics.Cosmetic), collision.ErrClosed)
}
