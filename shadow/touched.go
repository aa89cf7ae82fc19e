package shadow

// touched lists the owners whose state has changed, so that a hash need cover only those again. Nothing is listed
// until somebody asks.
type touched struct {
	on     bool
	listed []bool
	list   []int32
}

// Touch notes that an owner's state has changed, here or in a simulation's own tables.
func (t *Owners) Touch(index int32) {
	if t.touched.on {
		t.touched.add(index)
	}
}

func (t *touched) add(owner int32) {
	for int(owner) >= len(t.listed) {
		t.listed = append(t.listed, false)
	}
	if !t.listed[owner] {
		t.listed[owner], t.list = true, append(t.list, owner)
	}
}

// TakeTouched returns the owners that were touched since it was last called. It reports false if any may have been: at
// first, and after a restore.
func (t *Owners) TakeTouched() (owners []int32, complete bool) {
	owners, complete = t.touched.list, t.touched.on
	for _, owner := range owners {
		t.touched.listed[owner] = false
	}
	t.touched.list, t.touched.on = owners[:0], true
	return owners, complete
}
