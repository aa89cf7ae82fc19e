package physics

import (
	"sync/atomic"

	"github.com/terrane/terrane/shadow"
)

// Transform is one body, for drawing.
type Transform struct {
	Owner shadow.Owner
	// Tag is that of its surface.
	Tag uint64
	// Previous is its pose a tick before Current. They are equal if it did not move, or was teleported.
	Previous, Current Pose
	State             State
	// Character and Sensor say what it is, and Grounded that it is a character on the ground.
	Character, Sensor, Grounded bool
}

// Picture is every body after one tick, in the order of their owners' indices.
type Picture struct {
	Tick       uint64
	Transforms []Transform
}

// Drawing hands pictures to one other goroutine, without locks or copies. There are three: one being written, one
// being read, and the newest finished one, which each side swaps its own for.
type Drawing struct {
	pictures         [3]Picture
	writing, reading uint32
	// waiting is the index of the third, with the bit fresh if the reader has not had it.
	waiting atomic.Uint32
}

const fresh = 4

// Drawing returns the world's pictures for a render thread. Call it where the world may be changed. From then on
// each Step or Advance that runs a tick also writes a picture, at a cost for each body.
func (w *World) Drawing() *Drawing {
	if w.drawing == nil {
		w.drawing = &Drawing{reading: 1}
		w.drawing.waiting.Store(2)
		w.drawing.write(w.Table())
	}
	return w.drawing
}

// Latest returns the newest picture, which stays as it is until Latest is called again. One goroutine may call it,
// at any time.
func (d *Drawing) Latest() *Picture {
	if d.waiting.Load()&fresh != 0 {
		d.reading = d.waiting.Swap(d.reading) &^ fresh
	}
	return &d.pictures[d.reading]
}

func (d *Drawing) write(s *BodyTable) {
	f, space := &d.pictures[d.writing], s.Space
	f.Tick, f.Transforms = s.Tick, f.Transforms[:0]
	for i := range int32(len(s.Bodies)) {
		b, o := &s.Bodies[i], s.Owners.At(i)
		if b.Kind == NoBody {
			continue
		}
		drawn := func(alpha float64) Pose {
			pos, rot := s.Drawn(i, alpha)
			return Pose{space.Out(pos), space.OutQuat(rot)}
		}
		t := Transform{s.Owners.Handle(i), o.Tag, drawn(0), drawn(1), b.State, b.Kind == CharacterBody, o.Kind == shadow.Sensor, false}
		t.Grounded = t.Character && s.Character(i).Grounded
		f.Transforms = append(f.Transforms, t)
	}
	d.writing = d.waiting.Swap(d.writing|fresh) &^ fresh
}
