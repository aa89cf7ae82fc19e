package shadow

import "slices"

// changeList lists the owners that have changed in some way, each once. Nothing is listed until somebody asks. It has
// room for every owner, so a commit can add to it.
type changeList struct {
	on     bool
	listed []bool
	list   []int32
}

func (c *changeList) grow(owners int) {
	c.listed, c.list = append(c.listed, make([]bool, owners-len(c.listed))...), slices.Grow(c.list, owners-len(c.list))
}

func (c *changeList) note(owner int32) {
	if c.on && !c.listed[owner] {
		c.listed[owner], c.list = true, append(c.list, owner)
	}
}

func (c *changeList) take() (owners []int32, complete bool) {
	owners, complete = c.list, c.on
	for _, owner := range owners {
		c.listed[owner] = false
	}
	c.list, c.on = owners[:0], true
	return owners, complete
}

// Touch notes that an owner's state has changed, here or in a simulation's own tables.
func (t *Owners) Touch(index int32) {
	t.touched.note(index)
	t.unsaved.note(index)
}

// TakeTouched returns the owners that were touched since it was last called, so that a hash need cover only those
// again. It reports false if any may have been: at first, and after a restore.
func (t *Owners) TakeTouched() (owners []int32, complete bool) { return t.touched.take() }

// TakeUnsaved is TakeTouched with a list of its own, so that a save need look at only those.
func (t *Owners) TakeUnsaved() (owners []int32, complete bool) { return t.unsaved.take() }

// TakeMoved is TakeTouched for the owners that were added, moved, flooded or removed.
func (t *Owners) TakeMoved() (owners []int32, complete bool) { return t.moved.take() }
