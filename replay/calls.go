package replay

import (
	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/internal/scene"
	"github.com/terrane/terrane/internal/sim"
	"github.com/terrane/terrane/internal/wire"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

// call reads the arguments of one logged call, and makes it again.
type call func(*wire.Reader) error

// calls has every method that changes a simulation, by the name that it logs itself under. The names are part of
// the format.
var calls = map[string]call{
	"collision.Root.AddOwner":    making((*collision.Root).AddOwner),
	"collision.Root.MoveOwner":   with3((*collision.Root).MoveOwner),
	"collision.Root.RemoveOwner": with1((*collision.Root).RemoveOwner),

	"physics.World.AddCharacter":  making((*physics.World).AddCharacter),
	"physics.World.AddKinematic":  making((*physics.World).AddKinematic),
	"physics.World.SetSavings":    with1((*physics.World).SetSavings),
	"physics.World.SetObservers":  with1((*physics.World).SetObservers),
	"physics.Body.SetPose":        with1(physics.Body.SetPose),
	"physics.Body.SetVelocity":    with2(physics.Body.SetVelocity),
	"physics.Body.Remove":         with0(physics.Body.Remove),
	"physics.Character.Move":      with1(physics.Character.Move),
	"physics.Character.Jump":      with1(physics.Character.Jump),
	"physics.Character.SetHeight": making(physics.Character.SetHeight),
	"physics.Random.Uint64":       with0(func(r physics.Random) error { r.Uint64(); return nil }),

	"sim.World.SetExtensionHash": with1(func(w *physics.World, hash uint64) error { sim.Of(w).SetExtensionHash(w, hash); return nil }),
	"sim.World.SetSurplus":       with1(func(w *physics.World, u scene.Surplus) error { sim.Of(w).SetSurplus(w, u); return nil }),

	"rigid.Solver.AddBody":           making((*rigid.Solver).AddBody),
	"rigid.Solver.AddJoint":          making((*rigid.Solver).AddJoint),
	"rigid.Solver.AddForce":          with2((*rigid.Solver).AddForce),
	"rigid.Solver.AddForceAt":        with3((*rigid.Solver).AddForceAt),
	"rigid.Solver.AddTorque":         with2((*rigid.Solver).AddTorque),
	"rigid.Solver.AddImpulse":        with2((*rigid.Solver).AddImpulse),
	"rigid.Solver.AddImpulseAt":      with3((*rigid.Solver).AddImpulseAt),
	"rigid.Solver.AddAngularImpulse": with2((*rigid.Solver).AddAngularImpulse),
	"rigid.Solver.SetDamping":        with3((*rigid.Solver).SetDamping),
	"rigid.Solver.SetGravityScale":   with2((*rigid.Solver).SetGravityScale),
	"rigid.Solver.SetWind":           with1((*rigid.Solver).SetWind),
	"rigid.Solver.Wake":              with1((*rigid.Solver).Wake),
	"rigid.Solver.AddVehicle":        making((*rigid.Solver).AddVehicle),
	"rigid.Solver.SetFrame":          with2((*rigid.Solver).SetFrame),
	"rigid.Solver.RemoveFrame":       with1((*rigid.Solver).RemoveFrame),
	"rigid.Vehicle.Drive":            with1(rigid.Vehicle.Drive),
	"rigid.Joint.SetMotor":           with1(rigid.Joint.SetMotor),
	"rigid.Joint.SetLimits":          with1(rigid.Joint.SetLimits),
	"rigid.Joint.SetLength":          with1(rigid.Joint.SetLength),
	"rigid.Joint.Remove":             with0(rigid.Joint.Remove),
}

func next[T any](r *wire.Reader) (value T) {
	r.Read(&value)
	return value
}

func with0[R any](method func(R) error) call {
	return func(r *wire.Reader) error {
		receiver := next[R](r)
		if err := readError(r); err != nil {
			return err
		}
		return method(receiver)
	}
}

func with1[R, A any](method func(R, A) error) call {
	return func(r *wire.Reader) error {
		receiver := next[R](r)
		return with0(func(a A) error { return method(receiver, a) })(r)
	}
}

func with2[R, A, B any](method func(R, A, B) error) call {
	return func(r *wire.Reader) error {
		receiver := next[R](r)
		return with1(func(a A, b B) error { return method(receiver, a, b) })(r)
	}
}

func with3[R, A, B, C any](method func(R, A, B, C) error) call {
	return func(r *wire.Reader) error {
		receiver := next[R](r)
		return with2(func(a A, b B, c C) error { return method(receiver, a, b, c) })(r)
	}
}

// making is with1 for a method with a result. Handles come out the same each time, so later calls find them.
func making[R, A, Result any](method func(R, A) (Result, error)) call {
	return with1(func(receiver R, a A) error {
		_, err := method(receiver, a)
		return err
	})
}
