package sim

import (
	"github.com/terrane/terrane/internal/digest"
	"github.com/terrane/terrane/internal/invariants"
)

// audit checks the scene and the lists of bodies, and digests every owner, which finds any NaN.
func (w *World) audit() {
	w.Scene.Audit()
	var kinds [Character + 1]int
	var tally digest.Tally
	for i := range int32(len(w.Scene.Owners)) {
		w.hashOwner(&tally, i)
		if kinds[w.Kind(i)]++; w.Kind(i) == Character {
			invariants.Recount("the owner of a character's slot", w.Walker(i).Owner, i)
		}
	}
	invariants.Recount("kinematic bodies", len(w.Kinematics), kinds[Kinematic])
	invariants.Recount("characters", [2]int{len(w.Characters), len(w.Walkers)}, [2]int{kinds[Character], kinds[Character]})
}

// auditHash checks that the cached hash is a full one.
func (w *World) auditHash() {
	h, sum := &w.hashes, uint64(0)
	for i, cached := range h.each {
		if sum += cached; cached != w.hashOwner(&h.tally, int32(i)) {
			invariants.Broken("in tick %d, owner %d has changed since its hash was cached", w.Tick, i)
		}
	}
	invariants.Recount("the sum of the owners' hashes", h.sum, sum)
}
