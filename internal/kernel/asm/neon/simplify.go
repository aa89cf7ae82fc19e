package neon

import (
	"maps"
	"slices"
)

// bypassCopies makes each instruction that reads a copy read its original, where that is unchanged on every path.
func bypassCopies(code []*instruction) []*instruction {
	// originals is nil where no path is known to lead.
	type originals = map[*variable]*variable
	atLabel, changed := map[string]originals{}, true
	reach := func(label string, known originals) {
		old, seen := atLabel[label]
		if !seen {
			atLabel[label], changed = maps.Clone(known), true
			return
		}
		before := len(old)
		maps.DeleteFunc(old, func(v, original *variable) bool { return known[v] != original })
		changed = changed || len(old) < before
	}
	sweep := func(visit func(*instruction, originals)) {
		known := originals{}
		for _, in := range code {
			if in.label != "" {
				if known != nil {
					reach(in.label, known)
				}
				known = maps.Clone(atLabel[in.label])
			}
			if known == nil {
				continue
			}
			visit(in, known)
			if in.target != "" {
				reach(in.target, known)
			}
			if in.isFinal {
				known = nil
			}
		}
	}
	for changed {
		changed = false
		sweep(noteCopies)
	}
	sweep(func(in *instruction, known originals) {
		before := maps.Clone(known)
		noteCopies(in, known)
		for _, o := range in.operands {
			if original := before[o.variable]; original != nil && !o.written {
				o.variable = original
			}
		}
	})
	return code
}

// noteCopies brings the original of each variable up to date, after an instruction. A temporary is no original, since it must
// not outlive its instruction of AVX2.
func noteCopies(in *instruction, known map[*variable]*variable) {
	for _, o := range in.operands {
		if o.written {
			maps.DeleteFunc(known, func(v, original *variable) bool { return v == o.variable || original == o.variable })
		}
	}
	if in.isCopy {
		if to, from := in.copied(); !from.temporary && !to.pinned {
			known[to] = from
		}
	}
}

// set is of variables.
type set = map[*variable]bool

// eachNeeded goes backward through the instructions that have an effect, or a result on which one depends. It gives each with
// the variables that are needed after it.
func eachNeeded(code []*instruction, visit func(in *instruction, live set)) {
	atLabel, changed := map[string]set{}, true
	sweep := func(visit func(*instruction, set)) {
		live := set{}
		for _, in := range slices.Backward(code) {
			if in.isFinal {
				clear(live)
			}
			maps.Copy(live, atLabel[in.target])
			if in.label != "" && len(live) > len(atLabel[in.label]) {
				atLabel[in.label], changed = maps.Clone(live), true
			}
			if in.isNeeded(live) {
				visit(in, live)
				in.stepBack(live)
			}
		}
	}
	for changed {
		changed = false
		sweep(func(*instruction, set) {})
	}
	sweep(visit)
}

// isNeeded takes an instruction with no result to have an effect.
func (in *instruction) isNeeded(live set) bool {
	return !slices.ContainsFunc(in.operands, func(o *operand) bool { return o.written }) ||
		slices.ContainsFunc(in.operands, func(o *operand) bool { return o.written && live[o.variable] })
}

// stepBack turns the variables that are needed after an instruction into those that are needed before it.
func (in *instruction) stepBack(live set) {
	for _, o := range in.operands {
		if o.written {
			delete(live, o.variable)
		}
	}
	for _, o := range in.operands {
		if o.read {
			live[o.variable] = true
		}
	}
}

func removeDead(code []*instruction) (kept []*instruction) {
	eachNeeded(code, func(in *instruction, _ set) { kept = append(kept, in) })
	slices.Reverse(kept)
	return kept
}
