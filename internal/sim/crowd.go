package sim

import (
	"github.com/terrane/terrane/internal/scene"
	"github.com/terrane/terrane/internal/walker"
)

// crowd is the characters.
type crowd struct {
	// Characters lists them in order, and Walkers is indexed by their Slot.
	Characters []int32
	Walkers    []walker.Walker
}

// Walker returns the state of a character.
func (w *World) Walker(i int32) *walker.Walker { return &w.Walkers[w.Bodies[i].Slot] }

// AddCharacter adds a checked body of kind Character.
func (w *World) AddCharacter(o scene.Owner, b Body, build walker.Build) int32 {
	b.Slot = int32(len(w.Walkers))
	i := w.Add(o, b)
	w.Walkers = append(w.Walkers, walker.Walker{Build: build, Owner: i, Placed: true})
	w.Characters = insert(w.Characters, i)
	return i
}

func (w *World) removeWalker(i int32) {
	slot, last := w.Bodies[i].Slot, len(w.Walkers)-1
	w.Walkers[slot] = w.Walkers[last]
	w.Bodies[w.Walkers[slot].Owner].Slot = slot
	w.Walkers, w.Characters = w.Walkers[:last], remove(w.Characters, i)
}

func (w *World) moveCharacters() {}
