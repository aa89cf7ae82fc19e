package joint

// Saved is a joint out of any world.
type Saved struct {
	Joint       `wire:"joint"`
	BreakForce  float64 `wire:"breakForce"`
	BreakTorque float64 `wire:"breakTorque"`
	Collide     bool    `wire:"collide"`
	// Axes is a six-axis joint's.
	Axes *Axes `wire:"axes"`
}

// Save returns a copy of a joint.
func (s *Store) Save(j *Entry) Saved {
	saved := Saved{Joint: j.Joint, BreakForce: j.BreakForce, BreakTorque: j.BreakTorque, Collide: j.Collide}
	if j.Kind == SixAxis {
		saved.Axes = new(*s.AxesOf(j))
	}
	return saved
}

// Valid reports whether the joint is of a known kind, and has axes if it needs them.
func (j *Saved) Valid() bool {
	return TraitsOf(j.Kind).Name != "" && (j.Axes != nil) == (j.Kind == SixAxis)
}

// AddSaved is Add for a joint that was saved.
func (s *Store) AddSaved(saved *Saved, a, b int32) uint64 {
	id := s.Add(Entry{Joint: saved.Joint, BreakForce: saved.BreakForce, BreakTorque: saved.BreakTorque, Collide: saved.Collide, last: saved.Position}, a, b)
	if j, _ := s.Find(id); saved.Axes != nil {
		*s.AxesOf(j) = *saved.Axes
	}
	return id
}
