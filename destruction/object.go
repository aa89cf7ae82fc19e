package destruction

import (
	"math"
	"slices"

	"github.com/terrane/terrane/internal/persist"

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

// maxSpan is the most landblocks in a row that the objects of one may lie over.
const maxSpan = 250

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
	objects persist.Map[ID, *object]
	// homes has the objects of each landblock, with their bounds.
	homes persist.Map[place, persist.Map[ID, *object]]
	// reach has the local bounds of each landblock's objects and rubble, in the inner axes. visits has those of other
	// landblocks that reach into each. They follow from the rest, by spread.
	reach  persist.Map[place, geom.Box]
	visits persist.Map[place, *landblock.Edits]
	// placed is a hash of the objects.
	placed uint64
	damage
}

func (s *System) place(in *scenery, def Object) (*object, error) {
	switch {
	case def.ID == 0 || def.Model == nil || def.Model.links == nil:
		return nil, badArgument("an object needs an id other than 0, and a model")
	case in.objects.Get(def.ID) != nil:
		return nil, badArgument("there is already an object with the id %d", def.ID)
	}
	o := newObject(def)
	if !def.Rotation.Finite() || !s.holds(o.bounds) {
		return nil, badArgument("the object's pose is not finite, or it is outside the world or covers over %d landblocks", maxCovered)
	}
	o.home = s.grid.At(o.bounds.Centre())
	reach := s.space.Under(s.space.InBox(in.homes.Get(placeOf(o.home)).Bounds().Union(o.bounds)))
	if max(reach.Max.X-reach.Min.X, reach.Max.Z-reach.Min.Z) >= maxSpan {
		return nil, badArgument("with it, the objects of landblock %v would span over %d landblocks", o.home, maxSpan)
	}
	in.placed += o.hash
	in.setObject(o.ID, o.home, o, o.bounds)
	return o, checkSurface(def.Surface)
}

// setObject adds an object, or with nil removes it.
func (in *scenery) setObject(id ID, home landblock.ID, o *object, bounds geom.Box) {
	objects := in.homes.Get(placeOf(home))
	objects.Place(id, o, bounds)
	in.homes.Set(placeOf(home), objects)
	in.objects.Set(id, o)
}

// Add places objects, all or none, and commits them at once. They stay, whatever is put, loaded or unloaded, and
// collide whenever the landblock under their middle is resident. One whose id already has damage arrives with it.
// If that was done to other voxels, the object is whole, and the old pieces and rubble go in the next tick. Nothing falls until
// something near it breaks or goes.
func (s *System) Add(objects ...Object) error {
	// The work in hand knows nothing of these, and so need not be published first.
	return s.guarded(func() error {
		next := *s.shown.Load()
		var homes []landblock.ID
		for _, def := range objects {
			o, err := s.place(&next, def)
			if err != nil {
				return err
			}
			homes = append(homes, o.home)
		}
		if err := s.show(&next, homes, nil); err != nil {
			return err
		}
		for _, def := range objects {
			o := next.objects.Get(def.ID)
			s.noteOutdated(o)
			// It never stood on what it takes the place of.
			s.work.Removed = slices.DeleteFunc(s.work.Removed, o.bounds.Grow(voxel.Gap).Overlaps)
		}
		return nil
	})
}

// Remove takes away an object that was added, with its damage, pieces and rubble. What it held up then falls.
func (s *System) Remove(id ID) error {
	return s.change(func() error {
		next := *s.shown.Load()
		o := next.objects.Get(id)
		if o == nil {
			return badArgument("no object with the id %d has been added", id)
		}
		s.noteHome(id, o.home)
		next.placed -= o.hash
		next.setObject(id, o.home, nil, geom.Box{})
		err := s.heal(&next, id, o.home)
		if err == nil {
			s.work.Rechecks, s.work.Removed = append(s.work.Rechecks, o.bounds), append(s.work.Removed, o.bounds)
			s.deferVoid(o.bounds)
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
	if o := s.shown.Load().objects.Get(id); o != nil {
		return o
	}
	for record := range s.world.Root().Records() {
		if mark := record.Base().Destructible(landblock.Key(id)); mark != nil {
			o, _ := s.marked(record, mark) // one that cannot break is not an object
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
	for _, o := range s.shown.Load().homes.Get(placeOf(thing.Landblock)).All {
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
	record := in.Record(thing.Landblock)
	return record != nil && madeHere(record, thing.Key)
}

// madeHere reports whether a record has the static with a key from this package.
func madeHere(record *landblock.Record, key landblock.Key) bool {
	_, _, ok := record.Edits(systemName).Static(record.Space(), key)
	return ok
}

// breakable reports whether a thing is a standing part of an object.
func breakable(in *collision.Querier, thing collision.Thing) bool {
	base := in.Record(thing.Landblock).Base()
	return added(in, thing, standingKeys) || thing.Kind == collision.Static && base != nil && base.Destructible(thing.Key) != nil
}
