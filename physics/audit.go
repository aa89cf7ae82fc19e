package physics

import (
	"github.com/terrane/terrane/internal/digest"
	"github.com/terrane/terrane/internal/invariants"
)

// audit checks the root and the lists of bodies, and digests every owner, which finds any NaN.
func (w *World) audit() {
	w.root.Audit()
	var kinds [CharacterBody + 1]int
	var tally digest.Tally
	t := &w.table
	for i := range t.Owners.Len() {
		t.hashOwner(&tally, i)
		kinds[t.Kind(i)]++
		if t.Kind(i) == CharacterBody {
			invariants.Recount("the owner of a character's slot", t.Character(i).Owner, i)
		}
	}
	invariants.Recount("kinematic bodies", len(t.Kinematics), kinds[KinematicBody])
	invariants.Recount("characters", [2]int{len(t.Characters), len(t.states)}, [2]int{kinds[CharacterBody], kinds[CharacterBody]})
}

// audit checks that the cached hash is a full one.
func (h *ownerHashes) audit(t *BodyTable) {
	sum := uint64(0)
	for i, cached := range h.each {
		sum += cached
		if cached != t.hashOwner(&h.tally, int32(i)) {
			invariants.Broken("in tick %d, owner %d has changed since its hash was cached", t.Tick, i)
		}
	}
	invariants.Recount("the sum of the owners' hashes", h.sum, sum)
}
