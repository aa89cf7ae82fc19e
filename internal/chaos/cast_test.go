package chaos

import (
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
)

// maxCast keeps a long run as quick as a short one.
const maxCast = 40

// member is a character or a dynamic body, and what the judge of falls remembers of it.
type member struct {
	physics.Body
	role string
	// was is its position after the last tick, if seen. buried counts the ticks that it has been under the terrain.
	was    geom.Vec3
	seen   bool
	buried int
}

const (
	walker = "character"
	loose  = "body"
	joined = "joined body"
)

func (r *run) populate() {
	r.Saver().SetPatient(true) // each move must be made when it is drawn
	at := r.grid.Point(16, 16, 5)
	r.car = get(r.solver.AddVehicle(rigid.VehicleDef{Chassis: rigid.BodyDef{Position: at}, TopSpeed: 25}))
	must(r.solver.SetFrame(r.car.Body, geom.Box{Min: r.grid.Point(-2, -2, 0), Max: r.grid.Point(2, 2, 3)}))
	r.cast = []member{{Body: r.car.Body, role: "car"}}
	r.addCharacter(r.seat(at))
	r.addCharacter(r.grid.Point(10, 10, 0))
	r.cast[theRider].role = "rider"

	hinge := r.grid.Point(20, 28, 12)
	r.door = get(r.solver.AddJoint(rigid.JointDef{
		Kind: rigid.Revolute, A: get(r.solver.AddBody(rigid.BodyDef{Shape: r.source.rocks[2], Position: hinge, Mass: 30})),
		Anchor: hinge, Axis: r.grid.Point(0, 0, 1), Motor: rigid.Motor{Speed: 1, Max: 500},
	}))
	get(r.Physics().AddKinematic(physics.KinematicDef{Shape: shape.Sphere(12), Position: at, Sensor: true}))
	for range 12 {
		r.spawn()
	}
}

// seat is where the rider stands on a car that is upright.
func (r *run) seat(car geom.Vec3) geom.Vec3 { return car.Add(r.grid.Point(0, 0, 0.6)) }

func (r *run) addCharacter(at geom.Vec3) {
	r.cast = append(r.cast, member{Body: get(r.AddCharacter(physics.CharacterDef{Position: at})).Body, role: walker})
}

func (r *run) addBody(at geom.Vec3, role string) physics.Body {
	d := &r.dice
	body := get(r.solver.AddBody(rigid.BodyDef{
		Shape: r.source.rocks[d.Intn(4)], Position: at, Rotation: d.Rotation(), Mass: d.Range(5, 200),
		Restitution: d.Range(0, 0.5), Expendable: d.Intn(2) == 0, TerrainOnly: d.Intn(8) == 0,
	}))
	r.cast = append(r.cast, member{Body: body, role: role})
	return body
}

// spawn adds a character, a body or a short chain.
func (r *run) spawn() {
	switch kind := r.dice.Intn(5); {
	case len(r.cast) >= maxCast:
		r.despawn()
	case kind < 2:
		r.addCharacter(r.landing(r.nearby(30)))
	case kind < 4:
		r.addBody(r.landing(r.nearby(30)), loose)
	default:
		a, b, _ := r.grid.Split(r.nearby(20))
		var last physics.Body
		for i := range 3 {
			at := r.grid.Point(a+3*float64(i), b, 25)
			link := r.addBody(at, joined)
			if kinds := [...]rigid.JointKind{rigid.Spherical, rigid.Revolute, rigid.Weld}; i > 0 {
				get(r.solver.AddJoint(rigid.JointDef{Kind: kinds[r.dice.Intn(3)], A: link, B: last, Anchor: at.Add(r.grid.Point(-1.5, 0, 0)), Axis: r.dice.Direction()}))
			}
			last = link
		}
	}
}

func (r *run) despawn() {
	if len(r.cast) > principals {
		i := principals + r.dice.Intn(len(r.cast)-principals)
		must(r.cast[i].Remove())
		r.cast = append(r.cast[:i], r.cast[i+1:]...)
	}
}

func (r *run) anyone() *member { return &r.cast[r.dice.Intn(len(r.cast))] }

// nearby returns a place within some distance of the car, the hero or someone else.
func (r *run) nearby(within float64) geom.Vec3 {
	centre := [...]*member{&r.cast[theCar], &r.cast[theHero], r.anyone()}[r.dice.Intn(3)]
	return get(centre.Motion()).Position.Add(r.grid.Point(r.dice.Range(-within, within), r.dice.Range(-within, within), 0))
}

// landing returns a place over or under another, from which something must end up on the ground.
func (r *run) landing(p geom.Vec3) geom.Vec3 {
	a, b, _ := r.grid.Split(p)
	heights := [...]float64{r.dice.Range(-8, 8), r.dice.Range(-8, 8), floor - 20, ceiling + 5}
	return r.grid.Point(a, b, heights[r.dice.Intn(len(heights))])
}

func (m *member) put(at geom.Vec3) {
	must(m.SetPose(physics.Pose{Position: at}))
	m.seen, m.buried = false, 0
}
