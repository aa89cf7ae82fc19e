package chaos

import (
	"errors"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/entity"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

const (
	maxKept = 24
	// keptTag marks the bodies of entities.
	keptTag = 0xe17
)

// keep adds an entity of one body, or a pair of crates that may be welded.
func (r *run) keep() {
	if len(r.kept) >= maxKept {
		return
	}
	at, surface := r.landing(r.destination()), landblock.Surface{Tag: keptTag}
	crate := func(at geom.Vec3) physics.Body {
		return get(r.solver.AddBody(rigid.BodyDef{Shape: shape.Box(geom.V(0.5, 0.5, 0.5)), Position: at, Surface: surface}))
	}
	var bodies []physics.Body
	switch kind := r.dice.Intn(4); kind {
	case 0:
		bodies = append(bodies, get(r.AddCharacter(physics.CharacterDef{Position: at, Surface: surface})).Body)
	case 1:
		bodies = append(bodies, get(r.solver.AddVehicle(rigid.VehicleDef{Chassis: rigid.BodyDef{Position: at, Surface: surface}})).Body)
	default:
		if bodies = append(bodies, crate(at), crate(at.Add(r.grid.Point(0, 0, 1)))); kind == 2 {
			get(r.solver.AddJoint(rigid.JointDef{Kind: rigid.Weld, A: bodies[0], B: bodies[1], Anchor: at}))
		}
	}
	for _, b := range bodies {
		r.kept = append(r.kept, get(r.entities.Keep(entity.Def{Bodies: []physics.Body{b}})))
	}
}

// changeKept does something to an entity, live or not.
func (r *run) changeKept() {
	if len(r.kept) == 0 {
		return
	}
	k := r.dice.Intn(len(r.kept))
	switch id := r.kept[k]; r.dice.Intn(4) {
	case 0:
		must(r.entities.Remove(id))
		if _, err := r.entities.Find(id); !errors.Is(err, entity.ErrNotFound) {
			failf("mismatch: entity %d outlives its removal: %v", id, err)
		}
		r.kept = append(r.kept[:k], r.kept[k+1:]...)
	case 1:
		must(r.entities.SetData(id, []byte{byte(k)}))
	case 2:
		must(get(r.entities.Fetch(id)).Bodies[0].SetVelocity(r.dice.Direction().Scale(20), geom.Vec3{}))
	default:
		if e := get(r.entities.Fetch(id)); !r.joined(e.Bodies[0]) {
			must(r.entities.Move(id, physics.Pose{Position: r.landing(r.destination())}))
		}
	}
}

func (r *run) joined(b physics.Body) bool {
	for range r.solver.JointsOf(b) {
		return true
	}
	return false
}

// judgeKept fails on an entity that is lost or doubled, or that sleeps deep under the terrain.
func (r *run) judgeKept() {
	for _, e := range r.entities.AppendEvents(nil) {
		must(e.Err)
		r.done["entity "+e.Kind.String()]++
	}
	if r.Physics().Tick()%8 != 0 {
		return
	}
	bodies := 0
	for b := range r.Physics().Bodies() {
		if r.Root().Owners().Find(b.Owner()).Tag == keptTag {
			bodies++
		}
	}
	buried := map[entity.ID]bool{}
	for _, id := range r.kept {
		e := get(r.entities.Find(id))
		if !e.Live {
			continue
		}
		bodies--
		if ground := r.GroundHeight(e.Position); e.State == physics.Asleep && ground.Status == collision.Hit && ground.Distance < -buriedDepth {
			if buried[id] = true; r.keptBuried[id] {
				failf("fell through: entity %d sleeps %.2f m under the terrain", id, -ground.Distance)
			}
		}
	}
	if r.keptBuried = buried; bodies != 0 {
		failf("mismatch: there are %d more kept bodies than live entities", bodies)
	}
}
