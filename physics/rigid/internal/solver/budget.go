package solver

// An island may cost as much as so many constraints at level 0. Masonry, whose contacts are mostly between faces at rest,
// may buckle, and gets the most. In a heap nobody sees a few millimetres, and in one that is tumbling nobody sees sag at all.
// To save a light body from a heavy one, any island may cost more still.
const masonryBudget, heapBudget, threatBudget = 16384, 1024, 65536

// load is what an island asks for.
type load struct {
	// borne is from the forces that were measured, stacked from the weights that were added up, and threat from heavy
	// bodies that are about to press light ones.
	borne, stacked, threat strain
	// resting counts the constraints that are no contact between bodies in relative motion, and faces those of them
	// that are between faces.
	constraints, resting, faces int32
	// refined counts those of its bodies that are above level 0.
	bodies, refined int32
	level, wanted   uint8
	// coarse is true if any of its bodies is. It then keeps its level, and gains more only as a tumbling heap does.
	coarse bool
	// weighed is true if its stacks are worth weighing.
	weighed bool
	// These are the body's own: whether it has a contact with another, the list of its supports, and the weight that lies on it.
	touches                bool
	supports, firstSupport int32
	weight                 float64
}

// include adds the load of another body of the island.
func (l *load) include(own *load) {
	l.borne.include(own.borne)
	l.threat.include(own.threat)
	l.constraints, l.resting, l.faces = l.constraints+own.constraints, l.resting+own.resting, l.faces+own.faces
	l.bodies, l.refined = l.bodies+own.bodies, l.refined+own.refined
	l.level, l.wanted = max(l.level, own.level), max(l.wanted, own.wanted)
	l.coarse = l.coarse || own.coarse
}

// needs returns the level for a strain. With a margin above 1, every line is drawn in favour of a higher one.
func (l *load) needs(s strain, margin float32) uint8 {
	sag, crush := l.affords(margin)
	return max(min(levelFor(s.sag*margin), sag), min(levelFor(s.crush*margin), crush))
}

// foresees returns the level for the loads that are coming.
func (l *load) foresees(margin float32) uint8 {
	return max(l.needs(l.stacked, margin), min(levelFor(l.threat.sag*margin), l.within(heapBudget*margin)), l.againstThreat(margin))
}

func (l *load) againstThreat(margin float32) uint8 {
	return min(levelFor(l.threat.crush*margin), l.within(threatBudget*margin))
}

// affords returns the highest levels that may be spent against sag and against crushing.
func (l *load) affords(margin float32) (sag, crush uint8) {
	masonry, heap, most := l.within(masonryBudget*margin), l.within(heapBudget*margin), float32(0.75*float32(l.constraints))
	switch {
	case float32(l.faces)*margin >= most:
		sag, crush = masonry, masonry
	case float32(l.resting)*margin >= most:
		sag, crush = heap, masonry
	default:
		sag, crush = 0, heap
	}
	if l.coarse {
		return min(sag, l.level), min(crush, l.level)
	}
	return sag, crush
}

// within returns the highest level at which the island keeps to a budget.
func (l *load) within(budget float32) (level uint8) {
	for level < levels-1 && float32(int64(l.constraints)<<(level+1)) <= budget {
		level++
	}
	return level
}

// levelFor returns the least level at which a strain is within what is allowed.
func levelFor(strain float32) (level uint8) {
	for allowed := float32(1); strain > allowed && level < levels-1; allowed *= 4 {
		level++
	}
	return level
}

// decide sets the island's level, and at a review what its borne load wants.
func (l *load) decide(review bool) {
	worst := l.borne
	worst.include(l.stacked)
	worst.include(l.threat)
	if l.level == 0 && l.wanted == 0 && levelFor(worst.sag*spare) == 0 && levelFor(worst.crush*spare) == 0 {
		return // as nearly all do
	}
	// A stack that falls on a heap must not bring all of the heap up to its level. One that a stone falls on keeps it.
	most, _ := l.affords(1)
	if 2*l.refined > l.bodies {
		_, most = l.affords(spare)
	}
	l.level = max(min(l.level, max(most, l.againstThreat(spare))), l.foresees(1))
	if review {
		wanted := l.needs(l.borne, 1)
		l.level = min(max(l.level, min(wanted, l.wanted)), max(l.needs(l.borne, spare), l.foresees(spare), l.wanted))
		l.wanted = wanted
	}
}
