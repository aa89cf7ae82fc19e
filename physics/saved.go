package physics

import (
	"fmt"
	"math"
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics/internal/character"
	"github.com/terrane/terrane/shadow"
)

// SavedBuild and SavedState are what every kind of body has, out of any world and in the inner axes. They are for package
// rigid, whose assemblies a game uses instead. The build is what many bodies have alike.
type SavedBuild struct {
	Kind        BodyKind         `wire:"kind"`
	Sensor      bool             `wire:"sensor"`
	Layers      landblock.Layers `wire:"layers"`
	Mask        landblock.Layers `wire:"mask"`
	Friction    float32          `wire:"friction"`
	Restitution float32          `wire:"restitution"`
	Material    uint16           `wire:"material"`
	Centre      geom.Vec3        `wire:"centre"`
}

// SavedState goes with a [SavedBuild].
type SavedState struct {
	Pos   geom.Vec3 `wire:"position"`
	Rot   geom.Quat `wire:"rotation"`
	Vel   geom.Vec3 `wire:"velocity"`
	Spin  geom.Vec3 `wire:"spin"`
	Tag   uint64    `wire:"tag"`
	Group Group     `wire:"group"`
	Wet   bool      `wire:"wet"`
}

// SavedCharacter is what a character has besides. Its state names no other body.
type SavedCharacter struct {
	params character.Params `wire:"build"`
	state  CharacterState   `wire:"state"`
}

// SaveBody returns what a body has in common with those of other kinds. Its pieces are its owner's.
func (w *BodyTable) SaveBody(i int32) (SavedBuild, SavedState) {
	o, b := w.Owners.At(i), &w.Bodies[i]
	return SavedBuild{b.Kind, o.Kind == shadow.Sensor, o.Layers, b.Mask, o.Friction, b.Restitution, o.Material, b.Centre},
		SavedState{o.Pos, o.Rot, b.Vel, b.Spin, o.Tag, b.Group, b.Wet}
}

var errSaved = fmt.Errorf("%w: a saved body is not one that a world can have had", collision.ErrArgument)

// CheckSaved turns a saved body into what [BodyTable.Add] takes, and changes nothing.
func (w *BodyTable) CheckSaved(pieces []shadow.Piece, build *SavedBuild, s *SavedState) (o shadow.Placement, b BodyData, err error) {
	unfit := func(p shadow.Piece) bool {
		return p.Shape.Err() != nil || p.Shape.Kind() == shape.KindMesh && (build.Kind != KinematicBody || build.Sensor)
	}
	if len(pieces) == 0 || slices.ContainsFunc(pieces, unfit) || build.Kind == NoBody || build.Kind > CharacterBody ||
		!build.Centre.Within(4*shape.MaxSize) || !isUnit(s.Rot) || !(build.Friction >= 0 && build.Restitution >= 0) {
		return o, b, errSaved
	}
	o = shadow.Placement{
		Kind: shadow.Solid, Managed: true, Pieces: pieces, Pos: s.Pos, Rot: s.Rot, Bounds: shadow.BoundsOf(pieces, s.Pos, s.Rot),
		Surface: landblock.Surface{Tag: s.Tag, Layers: build.Layers, Friction: build.Friction, Material: build.Material},
	}
	if build.Sensor {
		o.Kind = shadow.Sensor
	}
	switch {
	case !w.Owners.Holds(o.Bounds):
		return o, b, errPose
	case !s.Vel.Within(MaxSetSpeed) || !s.Spin.Within(MaxSetSpeed):
		return o, b, errVelocity
	}
	return o, BodyData{
		Kind: build.Kind, Vel: s.Vel, Spin: s.Spin, Centre: build.Centre, PrevPos: s.Pos, PrevRot: s.Rot,
		Mask: build.Mask, Group: s.Group, Restitution: build.Restitution, Wet: s.Wet,
	}, nil
}

func isUnit(q geom.Quat) bool {
	return math.Abs(geom.V(q.X, q.Y, q.Z).LenSq()+float64(q.W*q.W)-1) < 1e-3
}

// SaveCharacter returns a character, and the owner that it stands on or holds, or -1.
func (w *BodyTable) SaveCharacter(i int32) (saved *SavedCharacter, platform int32) {
	c := w.Character(i)
	saved, platform = &SavedCharacter{c.Params, w.exportState(c, w.Owners.At(i).Pos, w.Bodies[i].Vel, 0)}, -1
	s := &saved.state
	if s.Platform != (shadow.Owner{}) {
		platform = int32(s.Platform.Index)
	}
	s.Platform, s.squeezers, s.squeezes = shadow.Owner{}, [squeezes]shadow.Owner{}, [squeezes]geom.Vec3{}
	return saved, platform
}

// Platform returns the owner that a character stands on, holds or has jumped from, or -1.
func (w *BodyTable) Platform(i int32) int32 { return w.platformOf(w.Character(i)) }

// CheckCharacter returns an error unless a saved character can be added.
func (w *BodyTable) CheckCharacter(saved *SavedCharacter) error {
	_, _, err := w.importState(&character.State{Params: saved.params, Owner: -1}, &saved.state, 0)
	return err
}

// AddSavedCharacter adds a checked character, on a platform unless that is -1, and returns its index. The ground may have
// risen while it was away, so its first step looks at that.
func (w *BodyTable) AddSavedCharacter(o shadow.Placement, b BodyData, saved *SavedCharacter, platform int32) int32 {
	i, state := w.addCharacter(o, b, saved.params), saved.state
	if platform >= 0 {
		state.Platform, state.onPlatform = w.Owners.Handle(platform), within(w.Owners.At(platform), o.Pos)
	}
	now := w.Character(i)
	if next, _, err := w.importState(now, &state, 0); err == nil {
		*now = next
	}
	w.Owners.Move(i, o.Pos, o.Rot, now.Bounds(o.Pos))
	if now.Buried = true; now.Grounded || now.Holding {
		w.controlNow(now).NameGround(now, o.Pos)
	}
	return i
}

// EachIgnored yields the bodies that the game has told one to pass through.
func (w *BodyTable) EachIgnored(i int32, yield func(other int32)) {
	for _, e := range w.exclusions.of(i) {
		if e.ignored {
			yield(e.other)
		}
	}
}

// Ignore makes two bodies that have just been added pass through each other.
func (w *BodyTable) Ignore(i, j int32) { w.exclusions.setIgnored(i, j, true) }
