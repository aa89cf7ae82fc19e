package draco

import "slices"

// ans is the state of a decoder for asymmetric numeral systems.
//
// Each symbol owns a range of the slots from 0 to 2^precision, as wide as the symbol is likely. The low bits of the
// state are a slot, which names the next symbol, and taking the symbol out shrinks the state by its likelihood. When the
// state falls under its floor it takes another byte. The encoder ran the other way, so the bytes are read from the end.
type ans struct {
	data         []byte
	state, floor uint32
}

// readANS reads a length and that many bytes. They end in the first state, whose top two bits give its size.
func readANS(in *stream, floor uint32) ans {
	data := in.bytes(in.length())
	if len(data) == 0 || int(data[len(data)-1]>>6) >= len(data) {
		in.fail(damaged("an entropy coder has no state"))
		return ans{}
	}
	size := int(data[len(data)-1]>>6) + 1
	start := len(data) - size
	return ans{data[:start], floor + littleEndian(data[start:])&(1<<(8*size-2)-1), floor}
}

func (a *ans) slot(precision uint32) uint32 {
	for a.state < a.floor && len(a.data) > 0 {
		last := len(a.data) - 1
		a.state, a.data = a.state<<8|uint32(a.data[last]), a.data[:last]
	}
	return a.state & (1<<precision - 1)
}

// take removes the symbol that owns the current slot, and the others from start to end.
func (a *ans) take(precision, start, end uint32) {
	a.state = (a.state>>precision)*(end-start) + a.state&(1<<precision-1) - start
}

// flagReader decodes a run of booleans.
type flagReader struct {
	ans
	// trueSlots is the chance of true, in 256ths.
	trueSlots uint32
}

func readFlags(in *stream) *flagReader {
	falseSlots := uint32(in.byte())
	return &flagReader{readANS(in, 4096), 256 - falseSlots}
}

func (r *flagReader) next() bool {
	const precision = 8
	if r.slot(precision) < r.trueSlots {
		r.take(precision, 0, r.trueSlots)
		return true
	}
	r.take(precision, r.trueSlots, 1<<precision)
	return false
}

// symbolReader decodes a run of small integers.
type symbolReader struct {
	ans
	precision uint32
	// symbols are those that occur, and the slots of each run up to its entry in ends.
	symbols, ends []uint32
}

// readSymbols reads a table of likelihoods, and the data. It returns nil if the stream fails.
func readSymbols(in *stream, precision uint32) *symbolReader {
	r := &symbolReader{precision: precision}
	total, alphabet := uint32(0), uint32(in.count(1<<30, "symbols in an alphabet"))
	for symbol := uint32(0); symbol < alphabet && total <= 1<<precision && in.err == nil; symbol++ {
		// The low two bits count the further bytes of the likelihood, or mark a run of symbols that never occur.
		const absent = 3
		first := uint32(in.byte())
		if first&3 == absent {
			symbol += first >> 2
			continue
		}
		if slots := first>>2 | in.fixed(int(first&3))<<6; slots > 0 {
			total += slots
			r.symbols, r.ends = append(r.symbols, symbol), append(r.ends, total)
		}
	}
	if total != 1<<precision {
		in.fail(damaged("the likelihoods of an alphabet do not add up to 1"))
	}
	if r.ans = readANS(in, 4<<precision); in.err != nil {
		return nil
	}
	return r
}

func (r *symbolReader) next() uint32 {
	i, _ := slices.BinarySearch(r.ends, r.slot(r.precision)+1)
	start := uint32(0)
	if i > 0 {
		start = r.ends[i-1]
	}
	r.take(r.precision, start, r.ends[i])
	return r.symbols[i]
}

// The ways to code a list of integers.
const (
	codingTagged = 0 // a symbol gives the width of each tuple's integers, which are plain bits
	codingRaw    = 1 // each integer is a symbol
)

// readIntegers reads count tuples of a size, or returns nil if the stream fails.
func readIntegers(in *stream, count, size int) []uint32 {
	if count == 0 || !in.afford(count, 4*size) {
		return nil
	}
	values := make([]uint32, count*size)
	switch coding := in.byte(); coding {
	case codingTagged:
		readTagged(in, values, size)
	case codingRaw:
		precision := min(max(3*uint32(in.byte())/2, 12), 20)
		if symbols := readSymbols(in, precision); symbols != nil {
			for i := range values {
				values[i] = symbols.next()
			}
		}
	default:
		in.fail(damaged("integer coding %d is unknown", coding))
	}
	if in.err != nil {
		return nil
	}
	return values
}

func readTagged(in *stream, values []uint32, size int) {
	widths := readSymbols(in, 12)
	if widths == nil {
		return
	}
	plain := bitReader{data: in.rest}
	for tuple := range slices.Chunk(values, size) {
		width := widths.next()
		if width > 32 {
			in.fail(damaged("an integer has %d bits", width))
			return
		}
		for i := range tuple {
			tuple[i] = plain.bits(width)
		}
	}
	in.skipBits(&plain)
}
