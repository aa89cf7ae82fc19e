package play

import (
	"errors"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/entity"
	"github.com/terrane/terrane/examples/village/level"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/marker"
	"github.com/terrane/terrane/physics"
)

const liftSpeed = 2.5

// spawnLift makes a kinematic body: it goes where it is driven, and carries what stands on it.
func (g *Game) spawnLift(m marker.Marker) (entity.Def, error) {
	return single(g.World.Physics().AddKinematic(physics.KinematicDef{
		Shape: shape.Box(geom.V(1.2, 0.08, 1.2)), Position: m.Position, Surface: landblock.Surface{Material: level.Plank},
	}))
}

func (g *Game) sendLift(lift *Thing, toTop bool) error {
	lift.On = toTop
	return g.remember(lift)
}

// driveLifts sets velocities. Setting a pose would teleport the lift, and leave its rider behind.
func (g *Game) driveLifts() (err error) {
	for _, lift := range g.Things {
		if !lift.is("lift") {
			continue
		}
		stop := level.Lift.Y
		if lift.On {
			stop += level.TowerHeight
		}
		speed := max(-liftSpeed, min(liftSpeed, 4*(stop-lift.Body.At().Y)))
		err = errors.Join(err, lift.Body.SetVelocity(up.Scale(speed), geom.Vec3{}))
	}
	return err
}

// backOff sends a lift up again when it has come down on something. Nothing else stops a kinematic body.
func (g *Game) backOff(press collision.Thing) error {
	if lift := g.thingOf(press); lift.is("lift") {
		return g.sendLift(lift, true)
	}
	return nil
}
