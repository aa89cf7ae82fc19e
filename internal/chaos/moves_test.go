package chaos

import (
	"errors"
	"math"
	"slices"

	"github.com/terrane/terrane/edit"
	"github.com/terrane/terrane/nav"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

// moves are what the game does before a tick. Each follows from its dice and the world alone, so that it is the same
// after a rollback.
var moves = [...]struct {
	name string
	// oneIn is the ticks between two, on average.
	oneIn int
	do    func(*run)
}{
	{"walk", 3, (*run).walk},
	{"drive", 15, (*run).drive},
	{"kick", 10, (*run).kick},
	{"spawn", 15, (*run).spawn},
	{"despawn", 40, (*run).despawn},
	{"teleport", 20, (*run).teleport},
	{"teleport the car", 90, (*run).teleportCar},
	{"edit a static", 15, (*run).editStatic},
	{"sculpt", 10, (*run).sculpt},
	{"flood", 12, (*run).flood},
	{"edit terrain", 40, (*run).editTerrain},
	{"give back", 30, (*run).giveBack},
	{"blast", 25, (*run).blast},
	{"dig", 50, (*run).dig},
	{"heal", 80, (*run).heal},
	{"keep", 15, (*run).keep},
	{"change what is kept", 12, (*run).changeKept},
	{"send", 6, (*run).send},
	{"link", 20, (*run).link},
	{"fence", 20, (*run).fence},
	{"bad call", 40, (*run).badCall},
}

func (r *run) move() {
	for _, m := range moves {
		if r.dice.Intn(m.oneIn) == 0 {
			r.note(m.name)
			m.do(r)
		}
	}
}

func (r *run) walk() {
	if m, d := r.anyone(), &r.dice; m.role == walker {
		c := physics.Character{Body: m.Body}
		must(c.Move(d.Direction().Scale(d.Range(0, 20))))
		must(c.Jump(d.Range(0, 8)))
		get(c.SetHeight(d.Range(1, 2)))
		must(c.SetMode(physics.Mode(d.Intn(3) * d.Intn(2))))
		if d.Intn(4) == 0 {
			must(c.SetState(get(c.State())))
		}
	}
}

func (r *run) drive() {
	must(r.car.Drive(rigid.Controls{Throttle: r.dice.Range(-0.3, 1), Steer: r.dice.Range(-0.5, 0.5)}))
	must(r.door.SetMotor(rigid.Motor{Speed: r.dice.Range(-2, 2), Max: 500}))
}

func (r *run) kick() {
	if m, d := r.anyone(), &r.dice; m.role != "car" && m.role != "rider" {
		must(m.SetVelocity(d.Direction().Scale(d.Range(0, 40)), d.Direction().Scale(d.Range(0, 10))))
	}
}

// destination is near at hand, a few landblocks off, back at the start, or far away.
func (r *run) destination() geom.Vec3 {
	switch d := &r.dice; d.Intn(6) {
	case 0:
		return r.grid.Point(d.Range(-3e5, 3e5), d.Range(-3e5, 3e5), 0)
	case 1, 2:
		return r.grid.Point(d.Range(-60, 60), d.Range(-60, 60), 0)
	case 3:
		return r.nearby(5 * side)
	}
	return r.nearby(20)
}

func (r *run) teleport() {
	m := r.anyone()
	if r.dice.Intn(4) == 0 {
		m = &r.cast[theHero]
	}
	if m.role == walker || m.role == loose {
		m.put(r.landing(r.destination()))
	}
}

func (r *run) teleportCar() {
	at := r.landing(r.destination()).Add(r.grid.Point(0, 0, 1))
	r.cast[theCar].put(at)
	r.cast[theRider].put(r.seat(at))
	must(r.car.SetVelocity(geom.Vec3{}, geom.Vec3{}))
}

func (r *run) editStatic() {
	at, key := r.nearby(6), landblock.Key(1+r.dice.Intn(4))
	id := r.grid.At(at)
	var err error
	if _, there := r.static(id, key); there && r.dice.Intn(2) == 0 {
		err = r.Streamer().RemoveStatic(id, key)
	} else {
		a, b, height := r.grid.Split(at.Sub(r.grid.Origin(id)))
		_, err = r.Streamer().PutStatic(id, landblock.Static{
			Key: key, Shape: r.source.rocks[r.dice.Intn(4)], Position: r.grid.Point(a, b, min(max(height, -10), 10)), Rotation: r.dice.Rotation(),
		})
	}
	must(err)
}

// sculpt keeps the terrain between floor and ceiling, by undoing more often than it raises.
func (r *run) sculpt() {
	at := r.nearby(10)
	region := edit.Circle(at, r.dice.Range(1, 6)).Feathered(r.dice.Range(2, 6))
	must(r.Edit(func(b *edit.Batch) {
		switch r.dice.Intn(8) {
		case 0, 1, 2:
			b.Raise(region, r.dice.Range(-1, 1))
		case 3, 4:
			b.Flatten(region, r.dice.Range(-2, 2))
		case 5, 6:
			b.Revert(r.grid.At(at))
		default:
			b.Load(edit.Set{})
		}
	}))
}

func (r *run) static(id landblock.ID, key landblock.Key) (landblock.Static, bool) {
	if record := r.Record(id); record != nil {
		return record.Static(key)
	}
	return landblock.Static{}, false
}

func (r *run) editTerrain() {
	id := r.grid.At(r.nearby(10))
	get(r.Streamer().Put(get(landblock.Prepare(r.grid, id, r.source.content(id, r.dice.Range(-5, 5))))))
	r.edited = append(r.edited, id)
}

// giveBack retires or reloads the oldest edits, and a landblock that someone is near.
func (r *run) giveBack() {
	old := max(0, len(r.edited)-4)
	for _, id := range append(slices.Clone(r.edited[:old]), r.grid.At(r.nearby(10))) {
		if r.dice.Intn(2) == 0 {
			must(r.Streamer().Reload(id))
		} else {
			get(r.Streamer().Retire(id))
		}
	}
	r.edited = r.edited[old:]
}

func (r *run) blast() {
	at, d := r.nearby(3), &r.dice
	if id := r.grid.At(at); d.Intn(4) > 0 {
		at = r.grid.Origin(id).Add(r.source.wallAt(id)).Add(r.grid.Point(d.Range(-1, 1), 0, d.Range(-2, 1)))
	}
	must(r.damage.Blast(destruction.Blast{Position: at, Radius: d.Range(0.5, 3), Speed: d.Range(0, 20)}))
	if d.Intn(8) == 0 {
		get(r.damage.Flush())
	}
}

func (r *run) dig() {
	must(r.damage.Dig(destruction.Crater{Position: r.nearby(4), Radius: r.dice.Range(3, 9), Depth: r.dice.Range(-2, 2)}))
}

func (r *run) heal() { must(r.damage.Reset(destruction.ID(wallKey(r.grid.At(r.nearby(10)))))) }

// badCall makes calls that must be refused, and change nothing.
func (r *run) badCall() {
	nan, before := geom.V(0, math.NaN(), 0), get(r.Hash())
	_, add := r.solver.AddBody(rigid.BodyDef{Shape: r.source.wall, Position: nan})
	for i, err := range []error{
		add, r.anyone().SetPose(physics.Pose{Position: nan}), r.anyone().SetVelocity(nan, nan),
		r.damage.Blast(destruction.Blast{Position: nan, Radius: 1}), r.Streamer().Observers()[0].MoveTo(nan),
		r.ground().Send(physics.Character{Body: r.cast[theHero].Body}, nav.Goal{Position: nan}), r.ground().PutLink(nav.Link{ID: 1, To: nan}),
	} {
		if !errors.Is(err, collision.ErrArgument) {
			failf("bad call %d returned %v", i, err)
		}
	}
	if get(r.Hash()) != before {
		failf("mismatch: a call that was refused changed the world")
	}
}
