package destruction

import (
	"cmp"
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/destruction/internal/voxel"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
)

const (
	// A structure is weighed again roundTicks after the batch in which it broke, and rubbleTicks after rubble froze on it.
	roundTicks, rubbleTicks = 15, 30
	// chunksPerTick is how many a batch weighs for each tick that it is given. That is about half of what a slow core does.
	chunksPerTick = 500
	// mostCost keeps the wait for one structure, which other blasts share, within two seconds.
	mostCost = 120 * chunksPerTick
)

// strain is an object whose structure waits to be weighed. Only a batch changes the list of them.
type strain struct {
	Object ID `wire:"Object"`
	// Shaken is false if only rubble has come, so that the object may be one that was placed in the air.
	Shaken bool `wire:"Shaken"`
	// Added is false for a marked static. It waits until Box, which meets the object, is resident.
	Added bool     `wire:"Added"`
	Box   geom.Box `wire:"Box"`
	// Due is the first tick at which that may begin, and Cost is in chunks.
	Due  uint64 `wire:"Due"`
	Cost int32  `wire:"Cost"`
	// Removed is where something has gone that may have held the structure up.
	Removed []geom.Box `wire:"Removed"`
}

// costOf returns what it counts as to weigh some chunks.
func costOf(chunks int) int32 {
	return int32(min(chunks, mostCost))
}

func costOfAll(strains []strain) (cost int) {
	for i := range strains {
		cost += int(max(0, min(mostCost, strains[i].Cost)))
	}
	return cost
}

func hashStrains(sum uint64, strains []strain) uint64 {
	for i := range strains {
		each := &strains[i]
		sum = hashBoxes(rng.Hash(sum, uint64(each.Object), hashBox(each.Box), each.Due, uint64(each.Cost)), each.Removed)
	}
	return sum
}

func hashBoxes(sum uint64, boxes []geom.Box) uint64 {
	for _, box := range boxes {
		sum = rng.Hash(sum, hashPose(box.Min, geom.Quat{}), hashPose(box.Max, geom.Quat{}))
	}
	return sum
}

// withStrain adds one to a list, which has one for each object and is in the order in which they are due.
func withStrain(all []strain, more strain) []strain {
	if i := slices.IndexFunc(all, func(other strain) bool { return other.Object == more.Object }); i >= 0 {
		more.Due, more.Cost, more.Removed = min(more.Due, all[i].Due), max(more.Cost, all[i].Cost), withBoxes(all[i].Removed, more.Removed...)
		more.Shaken, all = more.Shaken || all[i].Shaken, slices.Delete(all, i, i+1)
	}
	at, _ := slices.BinarySearchFunc(all, more.Due+1, func(other strain, due uint64) int { return cmp.Compare(other.Due, due) })
	return slices.Insert(all, at, more)
}

// withBoxes returns some boxes and those of some more that they lack. It leaves its arguments as they are.
func withBoxes(all []geom.Box, more ...geom.Box) []geom.Box {
	for _, box := range more {
		if !slices.Contains(all, box) {
			all = append(slices.Clip(all), box)
		}
	}
	return all
}

// boxesOf returns all that some strains name.
func boxesOf(strains []strain) (boxes []geom.Box) {
	for _, each := range strains {
		boxes = append(append(boxes, each.Box), each.Removed...)
	}
	return boxes
}

// resumeStrains takes up some that were saved. There must be no batch.
func (s *System) resumeStrains(saved []strain) {
	for _, each := range saved {
		each.Due = 0 // which was a tick of another run
		s.held.Strains = withStrain(s.held.Strains, each)
	}
}

// takeStrains gives the next batch the strains that are due and resident: as many as need no more ticks, or else one.
func (s *System) takeStrains(tick uint64) {
	s.work.Strains = s.work.Strains[:0]
	for i := 0; i < len(s.held.Strains) && s.held.Strains[i].Due <= tick; i++ {
		each := s.held.Strains[i]
		if len(s.work.Strains) > 0 && costOfAll(s.work.Strains)+int(each.Cost) > leastDelay*chunksPerTick {
			return
		}
		if s.canWeigh(each) {
			s.work.Strains = append(s.work.Strains, each)
		}
	}
}

// canWeigh is false until a strain's land has arrived and, after a load, until the game has added its object.
func (s *System) canWeigh(each strain) bool {
	return (!each.Added || s.shown.Load().objects.Get(each.Object) != nil) && s.resident(each.Box)
}

// straining reports whether a strain waits for nothing but its turn.
func (s *System) straining() bool {
	return slices.ContainsFunc(s.held.Strains, s.canWeigh)
}

// collapse lets fall what has lost its support, and breaks what is overloaded. It weighs the structures that are due,
// and those that the game has just damaged while there is time. The rest are left as strains.
func (j *job) collapse() {
	j.spare = int(j.work.delay(j.system.grid))*chunksPerTick - costOfAll(j.work.Strains)
	j.anchors = map[fragment]anchor{}
	var due []*target
	for _, each := range j.work.Strains {
		found := j.within(each.Box)
		if i := slices.IndexFunc(found, func(t *target) bool { return t.ID == each.Object }); i >= 0 {
			due = append(due, found[i])
		} else {
			j.strains = slices.DeleteFunc(j.strains, func(other strain) bool { return other.Object == each.Object })
		}
	}
	for _, t := range due {
		if !t.grouped {
			j.collapseGroup(j.group(t), true)
		}
	}
	for i := 0; i < len(j.opened); i++ {
		if t := j.opened[i]; t.shaken && !t.grouped {
			j.collapseGroup(j.group(t), false)
		}
	}
}

func (j *job) collapseGroup(g *group, due bool) {
	k := j.skeleton(g, false)
	// What was placed in the air stays there until it is damaged.
	if loose := k.keepHeld(); slices.ContainsFunc(g.targets, func(t *target) bool { return t.shaken }) {
		j.letFall(loose)
	}
	next := j.takeStrain(g)
	if next.Cost = costOf(len(k.fragments)); next.Cost == 0 {
		return
	}
	if !due && int(next.Cost) <= j.spare && slices.ContainsFunc(g.targets, func(t *target) bool { return t.urgent }) {
		due, j.spare = true, j.spare-int(next.Cost)
	}
	if due {
		if next.Due = j.due + roundTicks; !j.breakOverloaded(g, k, next.Removed) {
			// What is absent has been taken to be firm. When it has come, what was removed must still count as harm.
			if all := g.bounds(); next.Removed != nil && !j.known(all) {
				j.addStrain(next, g.targets[0], all)
			}
			return
		}
		j.letFall(j.skeleton(g, false).keepHeld())
	}
	f := &k.fragments[max(0, slices.IndexFunc(k.fragments, func(f fragment) bool { return j.known(f.bounds()) }))]
	j.addStrain(next, f.of, f.bounds())
}

func (j *job) known(box geom.Box) bool {
	return j.view.Searcher().Known(j.system.space.InBox(box), collision.Fixed)
}

func (j *job) addStrain(each strain, of *target, at geom.Box) {
	each.Object, each.Added, each.Box = of.ID, j.objects.Get(of.ID) != nil, at
	j.strains = withStrain(j.strains, each)
}

// takeStrain takes those of a group's objects out of the list, and returns when the first was due and all that has been removed.
func (j *job) takeStrain(g *group) strain {
	all := strain{Shaken: true, Due: j.due + roundTicks}
	j.strains = slices.DeleteFunc(j.strains, func(each strain) bool {
		t := j.targets[each.Object]
		ours := t != nil && slices.Contains(g.targets, t)
		if ours {
			all.Due, all.Removed = min(all.Due, each.Due), withBoxes(all.Removed, each.Removed...)
		}
		return ours
	})
	for _, box := range j.work.Removed {
		if slices.ContainsFunc(g.targets, func(t *target) bool { return t.bounds.Grow(voxel.Gap).Overlaps(box) }) {
			all.Removed = withBoxes(all.Removed, box)
		}
	}
	return all
}

// noteRubble makes a strain of each object that new rubble weighs on.
func (j *job) noteRubble() {
	note := func(l *lump) {
		if at, ok := j.bearing(l); ok {
			box := geom.Box{Min: at, Max: at}.Grow(voxel.Gap)
			for _, t := range j.within(box) {
				j.addStrain(strain{Due: j.due + rubbleTicks, Cost: costOf(len(t.left))}, t, box)
			}
		}
	}
	for _, l := range j.settled {
		note(l)
	}
	for i := range j.out.StandIns {
		note(j.out.StandIns[i].Lump)
	}
}
