package protocol

import (
	"cmp"
	"errors"
	"fmt"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/destruction/ladder"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/store"
)

// usualSpeed is what a blast gives a body at its centre, in m/s, unless the command says.
const usualSpeed = 5

// destruction returns the world's. A session's own world always has one.
func (s *Session) destruction() (*destruction.System, error) {
	if system := destruction.Of(s.world); system != nil {
		return system, nil
	}
	return nil, errors.New("this world has no destruction attached")
}

// objectID follows from the name alone, so that saved damage finds the object again in another run.
func objectID(name string) destruction.ID { return destruction.ID(xxh3.HashString(name) | 1) }

// objectName returns the id of the destructible that a thing is part of, or "".
func (s *Session) objectName(thing collision.Thing) string {
	if system := destruction.Of(s.world); system != nil {
		if id, ok := system.ObjectOf(thing); ok {
			return s.objects[id]
		}
	}
	return ""
}

// SolidPart is a part of a [Destructible], in that one's own axes. It has either Box or Shape.
type SolidPart struct {
	Box   *Vec   `json:"box"`
	Shape *Shape `json:"shape"`
	// Material is the destructible's by default.
	Material string `json:"material"`
	Pos      Vec    `json:"pos"`
	Rot      *Quat  `json:"rot"`
}

// Destructible adds something that can break. It has one of Box, Shape, Parts and Office.
type Destructible struct {
	ID string `json:"id" need:""`
	// Box is half extents, and Shape a box, a hull or a closed mesh.
	Box   *Vec        `json:"box"`
	Shape *Shape      `json:"shape"`
	Parts []SolidPart `json:"parts"`
	// Office is the one that `terrane ladder` brings down. Pos is then the middle of its base.
	Office bool  `json:"office"`
	Pos    Vec   `json:"pos" need:""`
	Rot    *Quat `json:"rot"`
	// Material is the name of one of the destruction.System's, and by default its first.
	Material string `json:"material"`
	// Voxel is the most that a voxel's side may be, as in a destruction.ModelDef.
	Voxel *float64 `json:"voxel"`

	// These are as in a [Surface].
	Tag      uint64           `json:"tag"`
	Layers   landblock.Layers `json:"layers"`
	Friction *float64         `json:"friction"`
}

func (c Destructible) run(s *Session) (none, error) {
	system, err := s.destruction()
	if err = cmp.Or(err, s.names.free(c.ID)); err != nil {
		return none{}, err
	}
	model, err := c.model(system)
	if err != nil {
		return none{}, err
	}
	return none{}, c.add(s, system, model)
}

// watch cuts the model aside, which reads only the system's table of materials.
func (c Destructible) watch(s *Session) (func() (none, error), error) {
	system, err := s.destruction()
	if err != nil {
		return nil, err
	}
	return inBackground(s,
		func() (*destruction.Model, error) { return c.model(system) },
		func(model *destruction.Model) (none, error) { return none{}, c.add(s, system, model) },
	), nil
}

func (c *Destructible) add(s *Session, system *destruction.System, model *destruction.Model) (err error) {
	object := destruction.Object{ID: objectID(c.ID), Model: model, Position: c.Pos.get(), Rotation: c.Rot.get()}
	if c.Office && s.world.Grid().Up == landblock.ZUp {
		object.Rotation = object.Rotation.Mul(geom.Quat{X: 1, W: 1})
	}
	object.Surface, err = (&Surface{Tag: c.Tag, Layers: c.Layers, Friction: c.Friction}).build()
	if err = cmp.Or(s.names.free(c.ID), err); err != nil {
		return err
	}
	if err = system.Add(object); err == nil {
		s.objects[object.ID], s.names.byID[c.ID] = c.ID, &named{kind: "a destructible", remove: func() error {
			if err := system.Remove(object.ID); err != nil {
				return err
			}
			_, err := flush(system)
			return errors.Join(err, s.keepObject(object.ID, nil))
		}}
		err = s.keepObject(object.ID, c)
	}
	return err
}

func (c *Destructible) model(system *destruction.System) (_ *destruction.Model, err error) {
	parts, single := c.Parts, c.Box != nil || c.Shape != nil
	switch {
	case c.Office && !single && parts == nil && c.Material == "" && c.Voxel == nil:
		return office(), nil
	case c.Office || single == (parts != nil):
		return nil, errors.New(`give one of "box", "shape", "parts" and "office"; an office has its own materials and voxels`)
	case single:
		parts = []SolidPart{{Box: c.Box, Shape: c.Shape}}
	}
	def := destruction.ModelDef{Parts: make([]destruction.Part, len(parts))}
	for i, p := range parts {
		part := &def.Parts[i]
		part.Position, part.Rotation = p.Pos.get(), p.Rot.get()
		if part.Shape, err = p.build(); err == nil {
			part.Material, err = system.Material(cmp.Or(p.Material, c.Material))
		}
		if err != nil && !single {
			err = fmt.Errorf("part %d: %w", i, err)
		}
		if err != nil {
			return nil, err
		}
	}
	if def.Voxel, err = amount("voxel", c.Voxel, 0); err != nil {
		return nil, err
	}
	return destruction.NewModel(def)
}

var office = sync.OnceValue(ladder.Office)

func (p *SolidPart) build() (*shape.Shape, error) {
	if (p.Box == nil) == (p.Shape == nil) {
		return nil, errors.New(`give either "box" or "shape"`)
	}
	return cmp.Or(p.Shape, &Shape{Box: p.Box}).build()
}

// Blast sets one off, commits what it does, and replies with the number of new pieces.
type Blast struct {
	Pos    Vec     `json:"pos"    need:""`
	Radius float64 `json:"radius" need:""`
	// Speed is what it gives a body at its centre: 5 m/s by default.
	Speed *float64 `json:"speed"`
}

func (c Blast) ask(system *destruction.System) error {
	return system.Blast(destruction.Blast{Position: c.Pos.get(), Radius: c.Radius, Speed: *cmp.Or(c.Speed, new(float64(usualSpeed)))})
}

func (c Blast) run(s *Session) (int, error)                   { return s.destroy(c.ask) }
func (c Blast) watch(s *Session) (func() (int, error), error) { return s.awaitDamage(c.ask) }

// awaitDamage makes a change and leaves it to the game's ticks. Pieces that land may keep the system busy, so it
// replies when nothing is pending or a second after its work is done, with all the pieces that were made meanwhile.
func (s *Session) awaitDamage(change func(*destruction.System) error) (func() (int, error), error) {
	system, err := s.destruction()
	if err != nil {
		return nil, err
	}
	before, until := system.Stats().Made, s.world.Physics().Tick()+physics.TickRate
	return func() (int, error) {
		now := system.Stats()
		if now.Working && now.Made == before {
			until = s.world.Physics().Tick() + physics.TickRate
		}
		if now.Pending && s.world.Physics().Tick() < until {
			return 0, ErrLater
		}
		return int(now.Made - before), nil
	}, change(system)
}

// destroy makes a change and publishes all that follows from it.
func (s *Session) destroy(change func(*destruction.System) error) (pieces int, err error) {
	system, err := s.destruction()
	if err == nil {
		err = change(system)
	}
	if err != nil {
		return 0, err
	}
	before := system.Stats().Unbreakable
	pieces, err = flush(system)
	if why := system.Stats().Unbreakable; why != nil && (before == nil || why.Error() != before.Error()) && s.config.Warn != nil {
		s.config.Warn(why)
	}
	return pieces, err
}

// flush leaves to a game's ticks what must wait for the store. The command has made its change, and must not be run again.
func flush(system *destruction.System) (pieces int, err error) {
	if pieces, err = system.Flush(); errors.Is(err, store.ErrPending) {
		return pieces, nil
	}
	return pieces, err
}

// Crater lowers the terrain, or with a negative depth raises it, and replies as [Blast] does.
type Crater struct {
	Pos    Vec     `json:"pos"    need:""`
	Radius float64 `json:"radius" need:""`
	Depth  float64 `json:"depth"  need:""`
}

func (c Crater) ask(system *destruction.System) error {
	return system.Dig(destruction.Crater{Position: c.Pos.get(), Radius: c.Radius, Depth: c.Depth})
}

func (c Crater) run(s *Session) (int, error)                   { return s.destroy(c.ask) }
func (c Crater) watch(s *Session) (func() (int, error), error) { return s.awaitDamage(c.ask) }
