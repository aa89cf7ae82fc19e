package neon

import (
	"slices"

	. "github.com/mmcloughlin/avo/operand"
)

// pick is one of the four words of a variable.
type pick struct {
	from *variable
	word int
}

// shuffle translates an instruction that moves numbers between lanes, and reports whether it is one.
func (t *translator) shuffle(opcode string, ops []Op) bool {
	switch opcode {
	case "VPERMD", "VPERMPS":
		t.permuteRow(ops)
	case "VINSERTF128", "VINSERTI128":
		picks := [2]func(int) *variable{t.source(ops[2]), t.source(ops[2])}
		inserted := t.source(ops[1])
		picks[immediate(ops[0])&1] = func(int) *variable { return inserted(lower) }
		t.setRow(ops[3], picks[lower](lower), picks[upper](upper))
	case "VPERM2F128", "VPERM2I128":
		k, sources := immediate(ops[0]), [2]func(int) *variable{t.source(ops[2]), t.source(ops[1])}
		if k&0x88 != 0 {
			panic(refusal("it is not translated where it clears a half"))
		}
		t.setRow(ops[3], sources[k>>1&1](k&1), sources[k>>5&1](k>>4&1))
	case "VINSERTPS":
		k, a := immediate(ops[0]), t.variable(ops[2])
		if k&0xf != 0 {
			panic(refusal("it is not translated where it clears a lane"))
		}
		picks := [4]pick{{a, 0}, {a, 1}, {a, 2}, {a, 3}}
		if picks[k>>4&3] = (pick{t.number(words4, ops[1]), 0}); !IsMem(ops[1]) {
			picks[k>>4&3].word = k >> 6
		}
		t.arrange(t.variable(ops[3]), picks)
	case "VADDSUBPS":
		a, b := t.source(ops[1]), t.source(ops[0])
		t.eachHalf(ops, func(to *variable, half int) {
			flipped := t.constant(words(1<<31, 0, 1<<31, 0))
			t.binary("eor", bytes16, flipped, flipped, b(half))
			t.binary("fadd", words4, to, a(half), flipped)
		})
	default:
		if opcode == "VPERMILPS" && !IsIMM8(ops[0]) {
			t.permuteHalves(ops)
			return true
		}
		return t.fixedShuffle(opcode, ops)
	}
	return true
}

// setRow makes two copies as if at once.
func (t *translator) setRow(to Op, low, high *variable) {
	row := t.halves(to)
	if high == row[lower] && low == row[upper] {
		saved := temporary(vector)
		t.copy(saved, low)
		low = saved
	}
	if low == row[upper] {
		t.copy(row[lower], low)
		t.copy(row[upper], high)
	} else {
		t.copy(row[upper], high)
		t.copy(row[lower], low)
	}
}

// orders gives, for each shuffle within a half, the word that goes to place i of it. Those of a count from 0, and those of b from 4.
// k is the instruction's constant.
var orders = map[string]func(k, half, i int) int{
	"VSHUFPS":   func(k, _, i int) int { return i/2*4 + k>>(2*i)&3 },
	"VSHUFPD":   func(k, half, i int) int { return i/2*4 + k>>(2*half+i/2)&1*2 + i%2 },
	"VPSHUFD":   func(k, _, i int) int { return k >> (2 * i) & 3 },
	"VPERMILPS": func(k, _, i int) int { return k >> (2 * i) & 3 },
	"VPERMILPD": func(k, half, i int) int { return k>>(2*half+i/2)&1*2 + i%2 },
	"VBLENDPS":  func(k, half, i int) int { return k>>(4*half+i)&1*4 + i },
	"VPBLENDD":  func(k, half, i int) int { return k>>(4*half+i)&1*4 + i },
	"VUNPCKLPS": func(_, _, i int) int { return i%2*4 + i/2 },
	"VUNPCKHPS": func(_, _, i int) int { return i%2*4 + i/2 + 2 },
	"VUNPCKLPD": func(_, _, i int) int { return i/2*4 + i%2 },
	"VUNPCKHPD": func(_, _, i int) int { return i/2*4 + i%2 + 2 },
}

func (t *translator) fixedShuffle(opcode string, ops []Op) bool {
	order, k := orders[opcode], 0
	if order == nil || opcode == "VPERMILPD" && !IsIMM8(ops[0]) {
		return false
	}
	if IsIMM8(ops[0]) {
		k, ops = immediate(ops[0]), ops[1:]
	}
	sources := [2]func(int) *variable{t.source(ops[len(ops)-2]), t.source(ops[0])}
	t.eachHalf(ops, func(to *variable, half int) {
		var picks [4]pick
		for i := range picks {
			word := order(k, half, i)
			picks[i] = pick{sources[word/4](half), word % 4}
		}
		t.arrange(to, picks)
	})
	return true
}

// pattern is an instruction of NEON that shuffles words, and their order as in [orders].
type pattern struct {
	order [4]int
	write func(t *translator, to, a, b *variable)
}

func interleaving(name string, s shape, order ...int) pattern {
	return pattern{[4]int(order), func(t *translator, to, a, b *variable) { t.binary(name, s, to, a, b) }}
}

func duplication(word int) pattern {
	return pattern{[4]int{word, word, word, word}, func(t *translator, to, a, _ *variable) { t.duplicate(words4, to, a, word) }}
}

var patterns = []pattern{
	{[4]int{0, 1, 2, 3}, func(t *translator, to, a, _ *variable) { t.copy(to, a) }},
	{[4]int{1, 0, 3, 2}, func(t *translator, to, a, _ *variable) { t.unary("rev64", words4, to, a) }},
	{[4]int{2, 3, 4, 5}, (*translator).extract},
	interleaving("zip1", doubles2, 0, 1, 4, 5), interleaving("zip2", doubles2, 2, 3, 6, 7),
	interleaving("zip1", words4, 0, 4, 1, 5), interleaving("zip2", words4, 2, 6, 3, 7),
	interleaving("uzp1", words4, 0, 2, 4, 6), interleaving("uzp2", words4, 1, 3, 5, 7),
	interleaving("trn1", words4, 0, 4, 2, 6), interleaving("trn2", words4, 1, 5, 3, 7),
	duplication(0), duplication(1), duplication(2), duplication(3),
}

// arrange fills a variable with four words of one or two others. It tries each pattern, followed by insertions for the words
// that it gets wrong, and keeps the shortest.
func (t *translator) arrange(to *variable, picks [4]pick) {
	var sources []*variable
	for _, p := range picks {
		if !slices.Contains(sources, p.from) {
			sources = append(sources, p.from)
		}
	}
	start := len(t.code)
	var best []*instruction
	for _, p := range patterns {
		for _, a := range sources {
			for _, b := range sources {
				t.arrangeFrom(to, picks, p, a, b)
				if tried := t.code[start:]; best == nil || len(tried) < len(best) {
					best = append([]*instruction{}, tried...)
				}
				t.code = t.code[:start]
			}
		}
	}
	if len(best) > 2 && len(sources) == 1 {
		index := func(i int) uint32 { return firstWord + uint32(picks[i].word)*nextWord }
		t.lookUp(to, sources, t.constant(words(index(0), index(1), index(2), index(3))))
		return
	}
	t.code = append(t.code, best...)
}

func (t *translator) arrangeFrom(to *variable, picks [4]pick, p pattern, a, b *variable) {
	var wrong []int
	result := to
	for i, word := range p.order {
		if picks[i] != (pick{[2]*variable{a, b}[word/4], word % 4}) {
			wrong = append(wrong, i)
			if picks[i].from == to {
				result = temporary(vector)
			}
		}
	}
	p.write(t, result, a, b)
	for len(wrong) > 0 {
		i, first := wrong[0], picks[wrong[0]]
		if i%2 == 0 && first.word%2 == 0 && slices.Contains(wrong, i+1) && picks[i+1] == (pick{first.from, first.word + 1}) {
			t.insert(doubles2, result, i/2, first.from, first.word/2)
			wrong = wrong[2:]
		} else {
			t.insert(words4, result, i, first.from, first.word)
			wrong = wrong[1:]
		}
	}
	t.copy(to, result)
}

// NEON's tables are of bytes. These are the indexes of the first word's, and what is added to them for each word after it.
const firstWord, nextWord = 0x03020100, 0x04040404

// byteIndexes turns the indexes of words in a table of so many into those of their bytes.
func (t *translator) byteIndexes(from Op, count uint32, like Op) (indexes [2]*variable) {
	source := t.source(from)
	for i, step := range []struct {
		equivalent
		constant uint32
	}{{equivalent{"and", bytes16}, count - 1}, {equivalent{"mul", words4}, nextWord}, {equivalent{"add", words4}, firstWord}} {
		constant := t.constant(repeated(step.constant))
		for _, half := range halvesOf(like) {
			before := indexes[half]
			if i == 0 {
				before, indexes[half] = source(half), temporary(vector)
			}
			t.binary(step.name, step.shape, indexes[half], before, constant)
		}
	}
	return indexes
}

func (t *translator) permuteHalves(ops []Op) {
	indexes := t.byteIndexes(ops[0], 4, ops[2])
	t.eachHalf(ops, func(to *variable, half int) { t.lookUp(to, []*variable{t.halves(ops[1])[half]}, indexes[half]) })
}

func (t *translator) permuteRow(ops []Op) {
	indexes := t.byteIndexes(ops[1], 8, ops[2])
	var table [2]*variable
	for half := range table {
		table[half] = &variable{class: vector, temporary: true, pinned: true, register: 2*MaxRows + half}
	}
	t.loadRow(table, ops[0])
	t.eachHalf(ops, func(to *variable, half int) { t.lookUp(to, table[:], indexes[half]) })
}
