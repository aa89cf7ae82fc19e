package dynamics

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/digest"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/joint"
	"github.com/terrane/terrane/physics/rigid/internal/wheel"
	"github.com/terrane/terrane/physics/rigid/internal/wide"
)

// Tuning returns the number of sub-steps.
func (e *Engine) Tuning() int { return e.subSteps }

// matter is what is hashed of a dynamic body beyond what every body has.
type matter struct {
	Traits
	inverseMass   float64
	inertia       geom.Tensor
	force, torque vec
	quietTicks    int32
	dozing        bool
}

// bond is what is hashed of a joint.
type bond struct {
	joint.Joint
	breakForce, breakTorque float64
	other                   int32
	collide                 bool
}

var (
	matterDigest  = digest.Of[matter]()
	contactDigest = digest.Of[wide.Contact]()
	bondDigest    = digest.Of[bond]()
	vehicleDigest = digest.Of[Vehicle]()
	wheelDigest   = digest.Of[wheel.Wheel]()
	treadDigest   = digest.Of[Tread]()
	frameDigest   = digest.Of[Frame]()
	riderDigest   = digest.Of[rider]()
)

// Digest takes a body into a tally, with the contacts and joints of which it is the last dynamic body. Whatever
// changes those wakes or moves it, and so has it hashed again.
func (e *Engine) Digest(t *digest.Tally, i int32) {
	if f := e.Frame(i); f != nil {
		frameDigest.Add(t, "frame", f)
	}
	if e.aboard.has(i) {
		riderDigest.Add(t, "rider", &e.riders[i])
	}
	if v := e.Vehicle(i); v != nil {
		vehicleDigest.Add(t, "vehicle", v)
		for k := v.wheels.first; k < v.wheels.end; k++ {
			wheelDigest.Add(t, "wheel", &e.wheels[k])
			treadDigest.Add(t, "tread", &e.treads[k])
		}
	}
	if e.World.Kind(i) != physics.DynamicBody {
		return
	}
	b := &e.bodies[i]
	matterDigest.Add(t, "body", &matter{b.Traits, b.light, b.inertia, b.force, b.torque, b.quiet, b.dozing})
	e.digestOptions(t, i)
	e.eachContact(i, func(at int32) {
		if e.links[at].b == i {
			contactDigest.Add(t, "contact", &e.contacts[at].Contact)
		}
	})
	for at := b.joints; at != none; at = e.joints[at].after(i) {
		if j := &e.joints[at]; j.other(i) < i || e.World.Kind(j.other(i)) != physics.DynamicBody {
			bondDigest.Add(t, "joint", &bond{j.Joint, j.BreakForce, j.BreakTorque, j.other(i), j.Collide})
		}
	}
}
