// Package play is the rules of the game: a player who walks or drives, and a camera. It needs no window.
package play

import (
	"errors"
	"math"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/streamer"
)

// The radii of the rings of landblocks around the player: whole, and as terrain alone.
const (
	nearRing = 3
	FarRing  = 8
)

const (
	walkSpeed, runSpeed, jumpSpeed = 3.5, 8, 4.5
	// doorReach is how near the car's middle the player must be to get in.
	doorReach = 4.5
)

var (
	up = geom.V(0, 1, 0)
	// standing is the room that a character takes, about its middle.
	standing = shape.Capsule(0.4, 0.5)
)

// Input is what the player asks for in one frame.
type Input struct {
	// Forward and Left are from -1 to 1.
	Forward, Left float64
	// Run and Jump are held. In the car, Jump is the handbrake.
	Run, Jump bool
	// Door gets in or out. Recover puts the car on its wheels: where it is, or in front of a player on foot.
	Door, Recover bool
}

// State is what the player is doing.
type State int

// The states. While Arriving there is neither a character nor a car.
const (
	Arriving State = iota
	Walking
	Driving
)

// Player has a character while it walks, and a car once it has arrived. Its observer follows whichever it is in.
type Player struct {
	State     State
	Character physics.Character
	Car       rigid.Vehicle

	world    *terrane.World
	solver   *rigid.Solver
	observer *streamer.Observer
}

// NewPlayer returns a player who is arriving at a place, whose height does not matter.
func NewPlayer(world *terrane.World, at geom.Vec3) (p *Player, err error) {
	p = &Player{world: world}
	if p.solver, err = rigid.Attach(world.Physics(), rigid.Config{}); err != nil {
		return nil, err
	}
	at.Y = p.ceiling()
	p.observer, err = world.AddObserver(streamer.ObserverDef{Position: at, Near: nearRing, Far: FarRing, KeepOutdoors: true})
	return p, err
}

func (p *Player) ceiling() float64 { return p.world.Source().Layout().Bounds.Max.Y + 10 }

// Travel leaves for another place, whose height does not matter.
func (p *Player) Travel(to geom.Vec3) (err error) {
	if p.State == Walking {
		err = p.Character.Remove()
	}
	if p.State != Arriving {
		err = errors.Join(err, p.Car.Remove())
	}
	p.State, to.Y = Arriving, p.ceiling()
	return errors.Join(err, p.observer.Follow(nil), p.observer.MoveTo(to))
}

// Act carries out a frame's input. Forward is the way that the camera faces, at yaw radians from +Z toward +X.
func (p *Player) Act(in Input, yaw float64) error {
	facing := geom.AxisAngle(up, yaw)
	switch p.State {
	case Arriving:
		return p.arrive(facing)
	case Walking:
		return p.walk(in, facing)
	case Driving:
		return p.drive(in)
	}
	return nil
}

// arrive waits until a ray from the sky can say what there is to stand on.
func (p *Player) arrive(facing geom.Quat) (err error) {
	from := p.observer.Def().Position
	ground := p.world.Raycast(from, up.Neg(), math.Inf(1), collision.Filter{})
	switch ground.Status {
	case collision.Unknown:
		return nil
	case collision.Clear:
		return errors.New("there is no ground there: choose another place with -at")
	case collision.Refused:
		return ground.Err
	case collision.Hit:
	}
	parking := p.parking(ground.Point, facing)
	p.Car, err = p.solver.AddVehicle(rigid.VehicleDef{Chassis: rigid.BodyDef{Position: parking.Position, Rotation: facing}})
	return errors.Join(err, p.stand(ground.Point))
}

// parking is a pose for the car ahead of some feet, and a little above whatever is there.
func (p *Player) parking(feet geom.Vec3, facing geom.Quat) physics.Pose {
	at := feet.Add(facing.Rotate(geom.V(-2.6, 4, 3)))
	if ground := p.world.Raycast(at, up.Neg(), 20, collision.Filter{Only: collision.Fixed}); ground.Status == collision.Hit {
		at = ground.Point.Add(up)
	}
	return physics.Pose{Position: at, Rotation: facing}
}

// stand puts the player on foot, and leaves the car braked.
func (p *Player) stand(feet geom.Vec3) (err error) {
	if p.Character, err = p.world.AddCharacter(physics.CharacterDef{Position: feet}); err != nil {
		return err
	}
	p.State = Walking
	return errors.Join(p.observer.Follow(p.Character), p.Car.Drive(rigid.Controls{Brake: 1}))
}

func (p *Player) walk(in Input, facing geom.Quat) error {
	if in.Door && p.BesideCar() {
		p.State = Driving
		return errors.Join(p.Character.Remove(), p.observer.Follow(p.Car))
	}
	speed := walkSpeed
	if in.Run {
		speed = runSpeed
	}
	err := p.Character.Move(facing.Rotate(geom.V(in.Left, 0, in.Forward).Unit().Scale(speed)))
	if in.Jump {
		err = errors.Join(err, p.Character.Jump(jumpSpeed))
	}
	if feet, _ := p.Character.Position(); in.Recover {
		err = errors.Join(err, p.placeCar(p.parking(feet, facing)))
	}
	return err
}

// BesideCar reports whether the player can get in.
func (p *Player) BesideCar() bool {
	feet, _ := p.Character.Position()
	car, _ := p.Car.Position()
	return p.State == Walking && feet.Sub(car).Len() < doorReach
}

func (p *Player) drive(in Input) error {
	car, err := p.Car.Motion()
	if err != nil {
		return err
	}
	ahead := car.Rotation.Rotate(geom.V(0, 0, 1))
	if in.Door {
		return p.stand(p.exit(car.Pose))
	}
	if in.Recover {
		return p.placeCar(physics.Pose{Position: car.Position.AddScaled(up, 1.5), Rotation: geom.AxisAngle(up, math.Atan2(ahead.X, ahead.Z))})
	}
	controls := rigid.Controls{Throttle: in.Forward, Steer: in.Left}
	if in.Forward*car.Velocity.Dot(ahead) < -0.5 {
		controls.Throttle, controls.Brake = 0, 1
	}
	if in.Jump {
		controls.Handbrake = 1
	}
	return p.Car.Drive(controls)
}

// exit returns where to stand on leaving the car: at a side that the driver can get to, or else on top.
func (p *Player) exit(car physics.Pose) geom.Vec3 {
	driver := collision.Probe{Shape: standing, Position: car.Position.AddScaled(up, 0.9)}
	notCar := collision.Filter{Ignore: []collision.Thing{p.Car.Thing()}}
	for _, side := range []float64{1, -1} {
		if way := car.Rotation.Rotate(geom.V(side, 0, 0)); p.world.Sweep(driver, way, 1.6, notCar).Status == collision.Clear {
			return car.Position.AddScaled(way, 1.6)
		}
	}
	return car.Position.Add(up)
}

func (p *Player) placeCar(pose physics.Pose) error {
	return errors.Join(p.Car.SetPose(pose), p.Car.SetVelocity(geom.Vec3{}, geom.Vec3{}))
}

// Body returns what the player moves as, unless it is Arriving.
func (p *Player) Body() physics.Body {
	if p.State == Driving {
		return p.Car.Body
	}
	return p.Character.Body
}

// Waiting reports whether the ground under the player has yet to load.
func (p *Player) Waiting() bool {
	held, _ := p.observer.Held()
	return held || p.State == Arriving
}
