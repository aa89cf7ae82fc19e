package soak

import (
	"errors"
	"math"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/nav"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

// Lengths are in metres and speeds in m/s.
const (
	characterRadius, characterHeight = 0.4, 1.8
	walkSpeed, jumpSpeed             = 3, 3
	// A character sees this far, and feels for the floor a stride ahead.
	sight, stride = 30, 0.8
	// A character turns, and jumps, about once in this many frames.
	turnEvery, jumpEvery = 120, 600

	charactersPerProp    = 8
	propHalf             = 0.25
	chainLinks, linkHalf = 5, 0.14
)

// spotsFor returns the spots that a crowd needs: the crate's, the chain's, and one for each character and prop.
func spotsFor(characters int) int { return 2 + characters + characters/charactersPerProp }

// member is a character or a rigid body.
type member struct {
	body  physics.Body
	shape *shape.Shape
	// centre is the middle of form, from the body's position.
	centre geom.Vec3
	// deep is true if it started too far indoors to get out.
	deep bool
	// driven is true for the van and what it carries.
	driven bool
	fallDetector

	// These are set for a character.
	character *physics.Character
	heading   geom.Vec3
	errand
}

// crowd is everything that moves.
type crowd struct {
	world      *terrane.World
	solver     *rigid.Solver
	navigation *nav.System
	random     rng.Rand
	up         geom.Vec3
	// The first previousCount members are of the last stop.
	members       []*member
	previousCount int
	rays          int
}

func newCrowd(world *terrane.World, seed uint64) (*crowd, error) {
	solver, err := rigid.Attach(world.Physics(), rigid.Config{})
	if err != nil {
		return nil, err
	}
	navigation, err := nav.Attach(world, nav.Config{})
	return &crowd{world: world, solver: solver, navigation: navigation, random: rng.New(seed), up: world.Grid().Point(0, 0, 1)}, err
}

// arrive puts a new crowd on its spots, before their ground has loaded. The old one stays while its ground is
// retired, until removePrevious.
func (c *crowd) arrive(spots []spot) error {
	c.previousCount = len(c.members)
	capsule := shape.Capsule(characterRadius, characterHeight/2-characterRadius)
	props := [...]*shape.Shape{shape.Box(geom.V(propHalf, propHalf, propHalf)), shape.Sphere(propHalf)}
	err := c.hangChain(spots[0])
	for i, s := range spots[1:] {
		if (i+1)%(charactersPerProp+1) != 0 {
			err = errors.Join(err, c.addCharacter(s, capsule))
			continue
		}
		_, failure := c.addProp(s, rigid.BodyDef{Shape: props[i%len(props)], Position: s.feet.Add(c.up), Spin: c.random.Direction()})
		err = errors.Join(err, failure)
	}
	return err
}

func (c *crowd) addCharacter(s spot, capsule *shape.Shape) error {
	character, err := c.world.AddCharacter(physics.CharacterDef{Position: s.feet, Radius: characterRadius, Height: characterHeight})
	if err == nil {
		c.members = append(c.members, &member{
			body: character.Body, shape: capsule, centre: c.up.Scale(characterHeight / 2), deep: s.deep, character: &character, heading: c.anyHeading(),
		})
	}
	return err
}

func (c *crowd) addProp(s spot, def rigid.BodyDef) (physics.Body, error) {
	body, err := c.solver.AddBody(def)
	if err == nil {
		c.members = append(c.members, &member{body: body, shape: def.Shape, deep: s.deep})
	}
	return body, err
}

// hangChain hangs a swinging chain from head height.
func (c *crowd) hangChain(s spot) error {
	form, swing := shape.Sphere(linkHalf), c.anyHeading()
	var above physics.Body
	for i := range chainLinks {
		anchor := s.feet.AddScaled(c.up, characterHeight-2*linkHalf*float64(i))
		link, err := c.addProp(s, rigid.BodyDef{Shape: form, Position: anchor.AddScaled(c.up, -linkHalf), Velocity: swing.Scale(float64(i) / 2)})
		if err != nil {
			return err
		}
		if _, err := c.solver.AddJoint(rigid.JointDef{Kind: rigid.Spherical, A: link, B: above, Anchor: anchor}); err != nil {
			return err
		}
		above = link
	}
	return nil
}

// removePrevious removes the crowd of the last stop.
func (c *crowd) removePrevious() (err error) {
	for _, m := range c.members[:c.previousCount] {
		err = errors.Join(err, m.body.Remove())
	}
	c.members, c.previousCount = append([]*member(nil), c.members[c.previousCount:]...), 0
	return err
}

func (c *crowd) anyHeading() geom.Vec3 {
	angle := c.random.Range(-math.Pi, math.Pi)
	return c.world.Grid().Point(geom.Cos(angle), geom.Sin(angle), 0)
}

// steer has each character look about and, unless it has a goal, choose its way. If they are to be still, those only look.
func (c *crowd) steer(still bool) error {
	for _, m := range c.members[c.previousCount:] {
		if m.character == nil || m.driven {
			continue
		}
		feet, _ := m.body.Position()
		chest := feet.Add(m.centre)
		ahead := c.world.Raycast(chest.AddScaled(m.heading, characterRadius+0.01), m.heading, sight, collision.Filter{})
		floor := c.world.Raycast(chest.AddScaled(m.heading, stride), c.up.Neg(), 2*characterHeight, collision.Filter{Only: collision.Fixed})
		if c.rays += 2; m.walking {
			continue
		}

		// It walks on toward the unknown, since stopping there is the controller's job.
		wish := m.heading.Scale(walkSpeed)
		blocked := floor.Status == collision.Clear || ahead.Status == collision.Hit && ahead.Distance < 0.05
		if still || blocked || c.random.Intn(turnEvery) == 0 {
			m.heading, wish = c.anyHeading(), geom.Vec3{}
		}
		err := errors.Join(ahead.Err, floor.Err, m.character.Move(wish))
		if err == nil && !still && c.random.Intn(jumpEvery) == 0 {
			err = m.character.Jump(jumpSpeed)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// bounds returns the least box that holds the member, where it now is.
func (m *member) bounds(up geom.Vec3) (geom.Box, error) {
	motion, err := m.body.Motion()
	if m.shape.Radius() == 0 {
		return placedBounds(m.shape, motion.Position, motion.Rotation, geom.V(1, 1, 1)), err
	}
	return geom.BoxAround(motion.Position.Add(m.centre), up.Scale(m.shape.Half().Y)).Grow(m.shape.Radius()), err
}
