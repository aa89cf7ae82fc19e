package neon

import (
	"errors"
	"slices"
)

// usable is the registers of each class. Of the general ones, macOS and Windows keep R18, Go's assembler R27, its runtime R28,
// and calls R29 and R30. The linker may change R16 and R17 in a call, and a kernel makes none.
var usable = map[class][]int{
	general: {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 19, 20, 21, 22, 23, 24, 25, 26, 16, 17},
	vector:  {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31},
	flags:   {0},
}

// allocate gives each variable a register that none has while it is needed. If it can, that is the register of a variable that it
// is copied to or from, so that the copy is left out. Temporaries come last, and take what the others have left.
func allocate(code []*instruction) error {
	conflicts, partners, placed := findConflicts(code), map[*variable][]*variable{}, set{}
	var lasting, temporaries []*variable
	for _, in := range code {
		if in.isCopy {
			to, from := in.copied()
			partners[to], partners[from] = append(partners[to], from), append(partners[from], to)
		}
		for _, o := range in.operands {
			switch {
			case o.pinned:
				placed[o.variable] = true
			case o.temporary:
				temporaries = append(temporaries, o.variable)
			default:
				lasting = append(lasting, o.variable)
			}
		}
	}
	for _, v := range slices.Concat(lasting, temporaries) {
		if placed[v] {
			continue
		}
		var taken uint32
		for other := range conflicts[v] {
			if placed[other] {
				taken |= 1 << other.register
			}
		}
		var choices []int
		for _, other := range partners[v] {
			if placed[other] {
				choices = append(choices, other.register)
			}
		}
		choices = append(choices, usable[v.class]...)
		i := slices.IndexFunc(choices, func(r int) bool { return taken>>r&1 == 0 })
		if i < 0 {
			return errors.New("it needs more registers than arm64 has")
		}
		v.register, placed[v] = choices[i], true
	}
	return nil
}

// findConflicts returns, for each variable, those that cannot share its register.
func findConflicts(code []*instruction) map[*variable]set {
	conflicts := map[*variable]set{}
	separate := func(a, b *variable) {
		if a == b || a.class != b.class {
			return
		}
		for _, pair := range [][2]*variable{{a, b}, {b, a}} {
			if conflicts[pair[0]] == nil {
				conflicts[pair[0]] = set{}
			}
			conflicts[pair[0]][pair[1]] = true
		}
	}
	eachNeeded(code, func(in *instruction, live set) {
		var original *variable
		if in.isCopy {
			_, original = in.copied()
		}
		for _, o := range in.operands {
			if !o.written {
				continue
			}
			for other := range live {
				if other != original {
					separate(o.variable, other)
				}
			}
		}
	})
	return conflicts
}
