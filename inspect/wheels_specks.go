package inspect

import (
	"github.com/terrane/terrane"
	"github.com/terrane/terrane/destruction"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
)

// Only the newest maxSpecks are drawn.
const maxSpecks = 2048

// appendWheels appends 32-bit floats for each wheel of the posed owners: its owner's index, its hub and its axle in the
// owner's axes, and its radius.
func appendWheels(to []byte, w *physics.BodyTable, poses []pose) []byte {
	var wheels []physics.WheelPose
	for i := 0; w.Stepper != nil && i < len(poses); i++ {
		if poses[i].kind != physics.DynamicBody {
			continue
		}
		index := poses[i].owner.Index
		wheels = w.Stepper.AppendWheels(wheels[:0], int32(index))
		for _, wheel := range wheels {
			hub, axle := w.Space.Out(wheel.Hub).Narrow(), w.Space.Out(wheel.Axle).Narrow()
			to = appendFloats(to, float32(index), hub.X, hub.Y, hub.Z, axle.X, axle.Y, axle.Z, float32(wheel.Radius))
		}
	}
	return to
}

// appendSpecks appends 32-bit floats for each speck: its position from origin, and its size, which dwindles.
func appendSpecks(to []byte, world *terrane.World, origin geom.Vec3) []byte {
	system := destruction.Of(world)
	if system == nil {
		return to
	}
	specks := system.Specks()
	for _, s := range specks[max(0, len(specks)-maxSpecks):] {
		at := s.Position.Sub(origin).Narrow()
		to = appendFloats(to, at.X, at.Y, at.Z, float32(s.Size*min(1, destruction.SpeckLife-s.Age)))
	}
	return to
}
