package destruction

import (
	"math"
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/destruction/internal/voxel"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
)

// ID names an object, and its damage, in the whole world and from one run to the next. That of a static which the
// source marks as destructible is its key.
type ID uint64

// Object is a placed model.
type Object struct {
	// ID must not be 0, nor that of any other object, marked statics included.
	ID       ID
	Model    *Model
	Position geom.Vec3
	Rotation geom.Quat
	// Surface is also that of its pieces and its rubble.
	landblock.Surface
}

// maxCovered is the most landblocks that an object, a blast or a crater may cover.
const maxCovered = 1 << 12

// object is an Object that has been checked.
type object struct {
	Object
	frame  voxel.Frame
	bounds geom.Box
	// home is the landblock that holds its statics.
	home landblock.ID
	hash uint64
}

func newObject(def Object) *object {
	o := &object{Object: def, frame: voxel.FrameOf(def.Position, def.Rotation)}
	o.bounds = o.frame.Box(def.Model.bounds)
	o.hash = rng.Hash(uint64(def.ID), def.Model.hash, hashPose(def.Position, def.Rotation), hashSurface(def.Surface))
	return o
}

func hashSurface(s landblock.Surface) uint64 {
	return rng.Hash(s.Tag, uint64(s.Material)<<32|uint64(s.Layers), uint64(math.Float32bits(s.Friction)))
}

func checkSurface(s landblock.Surface) error {
	if _, err := s.Resolved(); err != nil {
		return badArgument("%w", err)
	}
	return nil
}

// holds reports whether statics can be anywhere in a box, and it covers few enough landblocks.
func (s *System) holds(box geom.Box) bool {
	box = s.space.InBox(box)
	return !box.Empty() && s.space.Holds(box.Min) && s.space.Holds(box.Max) &&
		max(-box.Min.Y, box.Max.Y) <= landblock.MaxHeight/2 && s.space.Under(box).Count() <= maxCovered
}

// scenery is the objects that the game has added, and the damage to all. Like damage, it is copied to be changed.
type scenery struct {
	objects table[ID, *object]
	// over lists the objects that reach into each landblock.
	over table[place, []*object]
	// heaps lists the rubble that reaches into each. It follows from the damage, by spread.
	heaps table[place, []heap]
	// placed is a hash of the objects.
	placed uint64
	damage
}

func (s *System) place(in *scenery, def Object) (*object, error) {
	switch {
	case def.ID == 0 || def.Model == nil || def.Model.links == nil:
		return nil, badArgument("an object needs an id other than 0, and a model")
	case in.objects.get(def.ID) != nil:
		return nil, badArgument("there is already an object with the id %d", def.ID)
	}
	o := newObject(def)
	if !def.Rotation.Finite() || !s.holds(o.bounds) {
		return nil, badArgument("the object's pose is not finite, or it is outside the world or covers over %d landblocks", maxCovered)
	}
	o.home = s.grid.At(o.bounds.Centre())
	in.objects.set(o.ID, o, true)
	in.placed += o.hash
	for id := range under(s.grid, o.bounds) {
		in.over.set(placeOf(id), append(slices.Clip(in.over.get(placeOf(id))), o), true)
	}
	return o, checkSurface(def.Surface)
}

// Add places objects, all or none, and commits them at once. They stay, whatever is put, loaded or unloaded, and
// collide whenever the landblock under their middle is resident. One whose id already has damage arrives with it.
// Nothing falls until something near it breaks.
func (s *System) Add(objects ...Object) error {
	return s.change(func() error {
		next := *s.shown.Load()
		var covered []landblock.ID
		for _, def := range objects {
			o, err := s.place(&next, def)
			if err != nil {
				return err
			}
			covered = slices.AppendSeq(covered, under(s.grid, o.bounds))
		}
		return s.show(&next, covered, nil)
	})
}

// Remove takes away an object that was added, with its damage, pieces and rubble. What it held up then falls.
func (s *System) Remove(id ID) error {
	return s.change(func() error {
		next := *s.shown.Load()
		o := next.objects.get(id)
		if o == nil {
			return badArgument("no object with the id %d has been added", id)
		}
		next.objects.set(id, nil, false)
		next.placed -= o.hash
		for at := range under(s.grid, o.bounds) {
			rest := slices.DeleteFunc(slices.Clone(next.over.get(placeOf(at))), func(other *object) bool { return other == o })
			next.over.set(placeOf(at), rest, len(rest) > 0)
		}
		err := s.heal(&next, id, slices.Collect(under(s.grid, o.bounds))...)
		if err == nil {
			s.work.Rechecks = append(s.work.Rechecks, o.bounds)
		}
		return err
	})
}

// Object returns one that was added, or that a resident landblock marks as destructible. For the second sort it looks
// through the resident landblocks, and cuts the static into voxels if nothing has yet.
func (s *System) Object(id ID) (Object, bool) {
	if o := s.find(id); o != nil {
		return o.Object, true
	}
	return Object{}, false
}

func (s *System) find(id ID) *object {
	if o := s.shown.Load().objects.get(id); o != nil {
		return o
	}
	for record := range s.world.Root().Records() {
		if base := record.Base(); base.Destructible(landblock.Key(id)) != nil {
			o, _ := s.marked(base, base.Destructible(landblock.Key(id))) // one that cannot break is not an object
			return o
		}
	}
	return nil
}

// ObjectOf returns the object that something a query hit is a standing part of. Pieces and rubble are not.
func (s *System) ObjectOf(thing collision.Thing) (ID, bool) {
	base := s.world.Record(thing.Landblock).Base()
	if thing.Kind != collision.Static || base == nil {
		return 0, false
	}
	owns := func(id ID) bool { return chunkKey(id, 0)>>chunkBits == thing.Key>>chunkBits }
	for _, o := range s.shown.Load().over.get(placeOf(thing.Landblock)) {
		if owns(o.ID) {
			return o.ID, true
		}
	}
	for _, mark := range base.Destructibles() {
		if id := ID(mark.Key); mark.Key == thing.Key || owns(id) {
			return id, true
		}
	}
	return 0, false
}

// The statics that this package adds have keys that begin with one of two hex digits.
const (
	standingKeys, rubbleKeys = 0xd, 0xe
	keyShift, chunkBits      = 60, 16
	// intactChunk stands for the whole of an object.
	intactChunk = 1<<chunkBits - 1
)

func chunkKey(id ID, chunk int32) landblock.Key {
	return landblock.Key(standingKeys<<keyShift | rng.Hash(uint64(id))>>(4+chunkBits)<<chunkBits | uint64(chunk))
}

func rubbleKey(id uint64) landblock.Key { return landblock.Key(rubbleKeys<<keyShift | id>>4) }

// added reports whether a thing is one of this package's statics, of one kind.
func added(in *collision.Querier, thing collision.Thing, keys landblock.Key) bool {
	if thing.Kind != collision.Static || thing.Key>>keyShift != keys {
		return false
	}
	base := in.Record(thing.Landblock).Base()
	return base != nil && base.FindPart(thing.Key) == nil
}

// breakable reports whether a thing is a standing part of an object.
func breakable(in *collision.Querier, thing collision.Thing) bool {
	base := in.Record(thing.Landblock).Base()
	return added(in, thing, standingKeys) || thing.Kind == collision.Static && base != nil && base.Destructible(thing.Key) != nil
}
