package ragdoll

import (
	"cmp"
	"math"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics/rigid"
)

const (
	earthGravity = 9.81
	maxTorque    = 1e18
	// A muscle pulls with all its strength at about fullError from its target, in radians. The root's does at the distance that
	// this angle makes at the ragdoll's reach.
	fullError = 0.1
	// lag is how far a muscle is behind a target that moves steadily, in seconds.
	lag = 1.0 / 30
	// By default a joint has levelLoads times the torque that holds its limb out level. The root is held with rootLoads
	// times the ragdoll's weight.
	levelLoads, rootLoads = 4, 10
	// maxFrequency is, in Hz, far above where a spring becomes rigid.
	maxFrequency = 5000
)

// muscle is a spring at a strength of 1. A rigid.Spring is given by how its two bodies alone would swing, but a joint
// bears all that hangs from it: an ankle, between a foot and a shin, holds up a whole person. So the stiffness k is chosen
// from the load, and with the two bodies' reduced inertia I,
//
//	ω = √(k/I)
//
// The damping c = 2ζωI makes it trail its target by c/k = 2ζ/ω seconds, which gives ζ.
type muscle struct {
	// most is its greatest torque or force, and omega its angular frequency.
	most, omega float64
}

func newMuscle(most, fullAt, inertia float64) muscle {
	return muscle{most, math.Sqrt(most / float64(fullAt*inertia))}
}

// spring returns the muscle with its stiffness, its damping and its greatest torque multiplied by a strength.
func (m muscle) spring(strength float64) rigid.Spring {
	most := float64(m.most * strength)
	if most == 0 {
		return rigid.Spring{}
	}
	frequency := min(maxFrequency, float64(m.omega*math.Sqrt(strength)/(2*math.Pi)))
	return rigid.Spring{Frequency: frequency, Damping: float64(math.Pi * lag * frequency), Max: most}
}

// weigh reads the mass of each body, and sizes the muscles for it.
func (r *Ragdoll) weigh() (err error) {
	for k := range r.limbs {
		if r.limbs[k].mass, err = r.solver.Mass(r.limbs[k].body); err != nil {
			return err
		}
	}
	// carried is the mass of a limb with its descendants, and moment the most that it can have about the limb's origin.
	carried, moment := make([]float64, len(r.limbs)), make([]float64, len(r.limbs))
	for k := len(r.limbs) - 1; k >= 0; k-- {
		l := &r.limbs[k]
		carried[k] += l.mass.Mass
		moment[k] += float64(l.mass.Mass * max(l.mass.Centre.Len(), math.Sqrt(l.inertia()/l.mass.Mass)))
		if k > 0 {
			carried[l.parent] += carried[k]
			moment[l.parent] += moment[k] + float64(carried[k]*l.anchor.Len())
			torque := cmp.Or(r.skeleton[l.bone].Torque, float64(levelLoads*earthGravity*moment[k]))
			l.muscle = newMuscle(torque, fullError, 1/(1/l.inertia()+1/r.limbs[l.parent].inertia()))
		}
	}
	root, reach := &r.limbs[0], moment[0]/carried[0]
	r.hold.linear = newMuscle(float64(rootLoads*earthGravity*carried[0]), float64(fullError*reach), root.mass.Mass)
	r.hold.angular = newMuscle(float64(levelLoads*earthGravity*moment[0]), fullError, root.inertia())
	return nil
}

// inertia returns the harmonic mean of a limb's principal moments. A spring is softest about the least, which this favours.
func (l *limb) inertia() float64 {
	m := &l.mass.Inertia
	tensor := geom.Tensor{XX: m.X.X, YY: m.Y.Y, ZZ: m.Z.Z, XY: m.X.Y, XZ: m.X.Z, YZ: m.Y.Z}
	inverse := tensor.Inverse()
	return 3 / (inverse.XX + inverse.YY + inverse.ZZ)
}
