package physics

import (
	"cmp"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics/internal/character"
	"github.com/terrane/terrane/shadow"
)

// This file is the other bodies as a character sees them: in the tick that is running, or in one that has run.

// tickLog is what characters go by in one tick, beyond where the owners are. Each list is in the order of the bodies.
type tickLog struct {
	moves []kinematicMove
	blows []logged[character.Blow]
	// ahead is how far each character's ground was expected to take it, and shoved how far others pushed it before its step.
	ahead, shoved []logged[geom.Vec3]
}

type logged[T any] struct {
	body  int32
	value T
}

func lookUp[T any](list []logged[T], body int32) (value T) {
	if at, found := slices.BinarySearchFunc(list, body, func(l logged[T], body int32) int { return cmp.Compare(l.body, body) }); found {
		return list[at].value
	}
	return value
}

func (w *BodyTable) logOf(tick uint64) *tickLog { return &w.recent[tick%uint64(len(w.recent))] }

// beginLog returns this tick's log, empty.
func (w *BodyTable) beginLog() *tickLog {
	l := w.logOf(w.Tick)
	l.moves, l.blows, l.ahead, l.shoved = l.moves[:0], l.blows[:0], l.ahead[:0], l.shoved[:0]
	return l
}

func (l *tickLog) motion(body int32) (character.Motion, bool) {
	for low, high := 0, len(l.moves); low < high; {
		switch middle := (low + high) >> 1; {
		case l.moves[middle].body == body:
			return l.moves[middle].Motion, true
		case l.moves[middle].body < body:
			low = middle + 1
		default:
			high = middle
		}
	}
	return character.Motion{}, false
}

// characterView is one of the two.
type characterView interface {
	character.Bodies
	// ticksAgo returns how many ticks have run since, and false for the present.
	ticksAgo() (uint64, bool)
	// underway reports whether a carrier is moving.
	underway(body int32) bool
}

// stepBodies is the view of the tick that is running.
type stepBodies struct{ *BodyTable }

func (v *stepBodies) ticksAgo() (uint64, bool) { return 0, false }
func (v *stepBodies) underway(i int32) bool    { return v.Kind(i) != NoBody && v.InMotion(i) }
func (v *stepBodies) IsKinematic(i int32) bool { return v.Kind(i) == KinematicBody }
func (v *stepBodies) IsDynamic(i int32) bool   { return v.Kind(i) == DynamicBody }
func (v *stepBodies) IsCharacter(i int32) bool { return v.Kind(i) == CharacterBody }

func (v *stepBodies) Blocks(i, character int32) bool {
	return v.Kind(i) == NoBody || v.MayCollide(character, i)
}

func (v *stepBodies) Motion(i int32) (character.Motion, bool) {
	switch kind := v.Kind(i); {
	case kind == KinematicBody:
		return v.logOf(v.Tick).motion(i)
	case kind == NoBody || v.Bodies[i].Moved != v.Tick:
		return character.Motion{}, false
	}
	b, o := &v.Bodies[i], v.Owners.At(i)
	return character.Motion{FromPos: b.PrevPos, FromRot: b.PrevRot, ToPos: o.Pos, ToRot: o.Rot}, true
}

func (v *stepBodies) Velocity(i int32, p geom.Vec3) geom.Vec3 { return v.PointVelocity(i, p) }

func (v *stepBodies) Ahead(i int32) geom.Vec3 {
	if v.Kind(i) != CharacterBody {
		return geom.Vec3{}
	}
	p := &v.pending[v.Bodies[i].Slot]
	return p.carried.Add(p.shoved)
}

func (v *stepBodies) Push(i int32, p character.Push) float64 {
	return v.Stepper.Push(i, p.Point, p.Direction, p.Speed, p.Most, p.Mass)
}

func (v *stepBodies) Other(i int32) (*character.State, landblock.Layers) {
	if c := v.Character(i); !c.Parked {
		v.Owners.Touch(i)
		return c, v.Bodies[i].Mask
	}
	return nil, 0
}

func (v *stepBodies) Waits(i int32) bool { return i > v.stepping }

func (v *stepBodies) Place(i int32, by geom.Vec3) {
	if p := &v.pending[v.Bodies[i].Slot]; v.Waits(i) {
		if p.shoved == (geom.Vec3{}) {
			v.shoved = append(v.shoved, i)
		}
		p.shoved = p.shoved.Add(by)
	} else {
		v.placeCharacter(v.Character(i), v.Owners.At(i).Pos.Add(by))
	}
}

// pastBodies is the view that one character had of a tick that has run. Nothing in it can be changed.
type pastBodies struct {
	stepBodies
	character int32
	ago       uint64
}

func (v *pastBodies) ticksAgo() (uint64, bool) { return v.ago, true }
func (v *pastBodies) log() *tickLog            { return v.logOf(v.Tick - v.ago) }

func (v *pastBodies) underway(i int32) bool {
	_, moves := v.Motion(i)
	return moves
}

func (v *pastBodies) Motion(i int32) (character.Motion, bool) {
	if kind := v.Kind(i); kind == KinematicBody || kind == NoBody {
		return v.log().motion(i)
	}
	from, to := v.Owners.Past(i, v.ago+1), v.Owners.Past(i, v.ago)
	moves := from != to && from.Kind != shadow.Free && from.Generation == to.Generation
	return character.Motion{FromPos: from.Pos, FromRot: from.Rot, ToPos: to.Pos, ToRot: to.Rot}, moves
}

// Ahead takes a character that stepped later back to where it was seen.
func (v *pastBodies) Ahead(i int32) geom.Vec3 {
	if v.Kind(i) != CharacterBody || i < v.character {
		return geom.Vec3{}
	}
	ahead := lookUp(v.log().ahead, i)
	if m, moved := v.Motion(i); moved {
		return ahead.Add(m.FromPos.Sub(m.ToPos))
	}
	return ahead
}

func (v *pastBodies) Velocity(i int32, p geom.Vec3) geom.Vec3 {
	if m, moves := v.Motion(i); moves {
		return m.Carry(p).Scale(TickRate)
	}
	return geom.Vec3{}
}

func (v *pastBodies) Push(int32, character.Push) float64               { return 0 }
func (v *pastBodies) Other(int32) (*character.State, landblock.Layers) { return nil, 0 }
