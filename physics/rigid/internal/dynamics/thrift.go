package dynamics

import (
	"time"

	"github.com/terrane/terrane/internal/digest"
	"github.com/terrane/terrane/physics"
)

// What work is taken to cost where there is no clock. These are about what it does cost on a slow CPU.
const (
	bodyCost      = 200 * time.Nanosecond
	collisionCost = 300 * time.Nanosecond
	contactCost   = 50 * time.Nanosecond // in each sub-step
)

// Options is how a body meets the air, and what it lets a governor do to it.
type Options struct {
	// Model is the key of its force model, or 0.
	Model uint64 `wire:"Model"`
	// DragArea is its area times its drag coefficient, in m².
	DragArea    float64 `wire:"DragArea"`
	Decimatable bool    `wire:"Decimatable"`
	Expendable  bool    `wire:"Expendable"`
}

// option is the state that goes with a body's Options. It is zero for a body that has none.
type option struct {
	// pull is the acceleration that the air and the model gave it in its last step.
	pull    vec `wire:"pull"`
	Options `wire:"Options"`
	// slow is true if it was slow enough to sleep when that was last looked at.
	slow bool `wire:"slow"`
	// vel and spin are those that a frozen body had.
	vel  vec `wire:"vel"`
	spin vec `wire:"spin"`
}

// thrift is the part of State for bodies that have Options.
type thrift struct {
	options []option `wire:"options"`
	// Bodies in reduced are cruising at the reduced rate. Those in frozen are asleep.
	decimatable bitset `wire:"decimatable"`
	expendable  bitset `wire:"expendable"`
	blown       bitset `wire:"blown"`
	reduced     bitset `wire:"reduced"`
	frozen      bitset `wire:"frozen"`
	// paced is the last tick that has had its long steps, and stride and shedding are as they were in it.
	paced    uint64 `wire:"paced"`
	stride   int32  `wire:"stride"`
	shedding bool   `wire:"shedding"`
	// owed is the ticks that the solver has sat out, and pace the most that the last step was allowed to take.
	owed int  `wire:"owed"`
	pace int  `wire:"pace"`
	wind Wind `wire:"wind"`
}

func (t *thrift) copyFrom(from *thrift) {
	t.options = append(t.options[:0], from.options...)
	t.decimatable.copyFrom(&from.decimatable)
	t.expendable.copyFrom(&from.expendable)
	t.blown.copyFrom(&from.blown)
	t.reduced.copyFrom(&from.reduced)
	t.frozen.copyFrom(&from.frozen)
	t.owed, t.pace = from.owed, from.pace
	t.paced, t.stride, t.shedding, t.wind = from.paced, from.stride, from.shedding, from.wind
}

// SetOptions gives a body that has just been added its options.
func (e *Engine) SetOptions(i int32, o Options) {
	if o == (Options{}) {
		return
	}
	for int(i) >= len(e.options) {
		e.options = append(e.options, option{})
	}
	e.options[i] = option{Options: o}
	if o.Decimatable {
		e.decimatable.add(i)
	}
	if o.Expendable {
		e.expendable.add(i)
	}
	if o.Model != 0 || o.DragArea > 0 {
		e.blown.add(i)
	}
}

// dropOptions forgets a body that is being removed, and has been roused.
func (e *Engine) dropOptions(i int32) {
	if int(i) < len(e.options) {
		e.options[i] = option{}
		e.decimatable.remove(i)
		e.expendable.remove(i)
		e.blown.remove(i)
	}
}

// plain reports whether a body is no vehicle, carries no frame and is in none. The governor leaves the rest alone.
func (e *Engine) plain(i int32) bool {
	return e.bodies[i].vehicle == 0 && e.bodies[i].frame == 0 && e.World.Bodies[i].Aboard == 0
}

// recall ends the cruise or the frost of a body that is being roused.
func (e *Engine) recall(i int32) {
	switch {
	case e.cruising.has(i):
		e.endCruise(i)
	case e.frozen.has(i):
		e.thaw(i)
	}
}

// CatchUp is the simulation's CatchUp.
func (e *Engine) CatchUp(i int32) {
	if e.cruising.has(i) || e.frozen.has(i) {
		e.rouse(i)
	}
}

// debt is what is hashed of a body at the reduced rate.
type debt struct{ stepped uint64 }

var (
	debtDigest   = digest.Of[debt]()
	optionDigest = digest.Of[option]()
	windDigest   = digest.Of[Wind]()
)

func (e *Engine) digestOptions(t *digest.Tally, i int32) {
	if int(i) < len(e.options) && e.options[i].Options != (Options{}) {
		optionDigest.Add(t, "body", &e.options[i])
		if e.reduced.has(i) {
			debtDigest.Add(t, "body", &debt{e.cruises[i].stepped})
		}
		if e.blown.has(i) {
			windDigest.Add(t, "wind", &e.wind)
		}
	}
}

// Reduced returns the number of bodies at the reduced rate, and Frozen the number that are frozen.
func (e *Engine) Reduced() int { return e.reduced.count() }

// Frozen is described at Reduced.
func (e *Engine) Frozen() int { return e.frozen.count() }

// IsReduced reports whether a body is at the reduced rate.
func (e *Engine) IsReduced(i int32) bool { return e.reduced.has(i) }

// lap charges the time since the last lap to a phase, or without a clock some items of work.
func (e *Engine) lap(phase physics.Phase, items int, each time.Duration) {
	e.World.Spent[phase] += e.World.Lap(time.Duration(items) * each)
}

// lapAiming charges aiming and the broad phase. For a body that touches nothing they are part of integrating it.
func (e *Engine) lapAiming(spent time.Duration) {
	free := spent
	if n := len(e.moving); n > 0 {
		free = spent * time.Duration(max(0, n-len(e.held))) / time.Duration(n)
	}
	e.World.Spent[physics.Integrating] += free
	e.World.Spent[physics.Colliding] += spent - free
}

// collisions returns how many tests the workers have made in this step.
func (e *Engine) collisions() (n int) {
	for i := range e.workers {
		n += e.workers[i].collided
	}
	return n
}
