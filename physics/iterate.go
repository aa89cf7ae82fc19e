package physics

import "iter"

// Bodies yields every kinematic body, dynamic body and character, in the order of their owners' indexes. The loop may
// remove bodies. One that it adds may be yielded or not, the same on every run.
func (w *World) Bodies() iter.Seq[Body] {
	return func(yield func(Body) bool) {
		t := &w.table
		for i := int32(0); int(i) < len(t.Bodies); i++ {
			if t.Bodies[i].Kind != NoBody && !yield(Body{w, t.Owners.Handle(i)}) {
				return
			}
		}
	}
}

// Kind returns what moves the body, or NoBody once it has been removed. One that is a CharacterBody can be used as
// Character{Body: body}.
func (b Body) Kind() BodyKind {
	t, i, err := b.find()
	if err != nil {
		return NoBody
	}
	return t.Kind(i)
}
