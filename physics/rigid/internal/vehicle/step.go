package vehicle

import (
	"math"
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid/internal/index"
	"github.com/terrane/terrane/physics/rigid/internal/wide"
)

// Begin drops the vehicles that were parked from Active. It sets the entries in constrained of the rest, and of what
// they stand on.
func (s *Store) Begin(constrained []uint64) {
	s.Active = slices.DeleteFunc(s.Active, func(i int32) bool { return !s.bodies.Awake.Has(i) })
	for _, i := range s.Active {
		constrained[i] = 1
	}
	s.EachSupport(func(support, _ int32) { constrained[support] = 1 })
	s.solvers, s.tyres = index.Resize(s.solvers, len(s.Active)), index.Resize(s.tyres, len(s.wheels))
	s.stops = index.Resize(s.stops, maxObstacles*len(s.wheels))
}

// Select picks the active vehicles at one level of refinement, for Run. It returns their places in Active.
func (s *Store) Select(level uint8) []int32 {
	s.EachSupport(func(support, chassis int32) {
		if s.bodies.Pose(support).Kind != physics.KinematicBody {
			s.bodies.Marks[support], s.bodies.Marks[chassis] = true, true
		}
	})
	s.selected = s.selected[:0]
	for _, shared := range [2]bool{false, true} {
		s.independent = len(s.selected)
		for k, i := range s.Active {
			if s.bodies.Marks[i] == shared && s.bodies.At(i).Refinement == level {
				s.selected = append(s.selected, int32(k))
			}
		}
	}
	s.EachSupport(func(support, chassis int32) { s.bodies.Marks[support], s.bodies.Marks[chassis] = false, false })
	return s.selected
}

// ScaleImpulses multiplies the stored impulses of a body's wheels, if it has any.
func (s *Store) ScaleImpulses(i int32, by float32) {
	if v := s.Of(i); v != nil {
		wheels, _ := s.Wheels(v)
		for k := range wheels {
			w := &wheels[k]
			for _, impulse := range [...]*float64{&w.springImpulse, &w.bumpImpulse, &w.forwardImpulse, &w.sideImpulse} {
				*impulse = float64(*impulse * float64(by))
			}
		}
	}
}

// Prepare works out the rows of the kth active vehicle, for sub-steps of h seconds. A worker may call it.
func (s *Store) Prepare(k int, step *wide.Step, air vec, h float64) {
	i := s.Active[k]
	v := s.Of(i)
	wheels, hits := s.Wheels(v)
	tyres := s.tyres[v.wheels.First:v.wheels.End]
	stops := s.stops[maxObstacles*v.wheels.First:][:0]
	for n := range hits {
		t := &hits[n]
		tyres[n].Ground = Ground{Point: t.Point, Normal: t.direction, Compression: t.compression, Friction: v.grip(&wheels[n], t), Found: t.Kind != 0}
		tyres[n].Body, tyres[n].Wrap = s.otherBody(step, t.Ref, t.Generation, true), t.wrap
		for _, o := range t.obstacles[:] {
			if o.Kind == 0 {
				break
			}
			stops = append(stops, Stop{Patch: Patch{Ground: Ground{s.otherBody(step, o.Ref, o.Generation, false), o.Point, o.Normal, -o.Separation, o.Friction, true}}})
		}
	}
	chassis, axes := s.solverBody(step, i), &s.bodies.Pose(i).Axes
	s.solvers[k].Prepare(&v.Car, wheels, tyres, &chassis, axes, air, s.bodies.Seconds, h)
	s.solvers[k].PrepareStops(stops, &chassis, axes.Y)
}

// EachCharacterStop yields the obstacles of this step's wheels that are characters, each with the number of its stop.
func (s *Store) EachCharacterStop(yield func(chassis int32, o *Obstacle, stop int32)) {
	for _, i := range s.Active {
		v := s.Of(i)
		_, hits := s.Wheels(v)
		for n, stop := 0, maxObstacles*v.wheels.First; n < len(hits) && s.bodies.Awake.Has(i); n++ {
			for k := 0; k < maxObstacles && hits[n].obstacles[k].Kind != 0; k, stop = k+1, stop+1 {
				if o := &hits[n].obstacles[k]; s.isCharacter(o.Ref) && s.bodyOf(o.Ref, o.Generation) != none {
					yield(i, o, stop)
				}
			}
		}
	}
}

// StopImpulse returns the normal impulse that a stop gave in the step that has been solved.
func (s *Store) StopImpulse(stop int32) float64 { return s.stops[stop].total }

// otherBody returns what a wheel meets. The solver does not know the floor under a character, so one that a wheel bears down
// on counts as part of the static world.
func (s *Store) otherBody(step *wide.Step, ref collision.Ref, generation uint32, bearsDown bool) Body {
	if i := s.bodyOf(ref, generation); i != none && (!bearsDown || !s.isCharacter(ref)) {
		return s.solverBody(step, i)
	}
	return Body{}
}

func (s *Store) solverBody(step *wide.Step, i int32) Body {
	return Body{Motion: &step.Motions[s.bodies.Slots[i]], Frame: &step.Frames[s.bodies.Slots[i]], Centre: s.bodies.Pose(i).Centre}
}

// grip returns the coefficient of friction of a tyre on the ground. Like a contact's, it is a geometric mean.
func (v *Vehicle) grip(w *Wheel, t *Hit) float64 {
	grip := math.Sqrt(w.Friction * float64(t.Friction))
	for _, g := range v.Grips[:v.GripCount] {
		if g.Material == t.Material {
			return float64(grip * float64(g.Scale))
		}
	}
	return grip
}

// Run makes one pass over the vehicles.
func (s *Store) Run(pass func(*Solver)) {
	if len(s.selected) == 0 {
		return
	}
	s.pass = pass
	s.bodies.Pool.Run(s.jobs.pass, s.independent, 32)
	s.passJob(0, s.independent, len(s.selected))
}

func (s *Store) passJob(_, first, end int) {
	for _, k := range s.selected[first:end] {
		s.pass(&s.solvers[k])
	}
}

// Finish turns the wheels, reports what they met, and keeps a vehicle awake while its throttle is open.
func (s *Store) Finish() {
	for k, i := range s.Active {
		v := s.Of(i)
		s.solvers[k].Finish(s.bodies.Seconds)
		s.report(v, s.solvers[k].stops)
		s.liftOntoSteps(v)
		if v.Throttle != 0 {
			s.bodies.At(i).StillTicks = 0
		}
	}
}

// liftOntoSteps raises the wheels that have rolled into something static during the step, so that none is drawn inside it.
func (s *Store) liftOntoSteps(v *Vehicle) {
	_, hits := s.Wheels(v)
	for n := range hits {
		if hits[n].rough {
			s.castStill(v.body, true, func(w *Wheel, t *Hit) {
				if t.Kind != 0 {
					w.Compression = clamp(t.compression, w.Compression, w.Travel)
				}
			})
			return
		}
	}
}
