package draco

import "fmt"

// The schemes that predict a value from those before it.
const (
	predictNothing       = -2
	predictPrevious      = 0
	predictParallelogram = 1
	predictAverage       = 4 // the format's "constrained multi-parallelogram"
	predictTexCoords     = 5
	predictNormals       = 6
)

// The transforms that turn a prediction and a correction into a value.
const (
	transformWrap       = 1
	transformOctahedron = 3
)

const maxParallelograms = 4

// prediction is how the integers of an attribute are restored from their corrections.
type prediction struct {
	scheme, transform int8
	// low and high bound the values. A correction that leaves that range comes back in at its other end.
	low, high int32
	// creases say which parallelograms to leave out of an average. There is a run of them for the vertices with one
	// parallelogram, another for those with two, and so on.
	creases [maxParallelograms]struct {
		*flagReader
		remaining uint32
	}
}

// readScheme reads the part of a prediction that comes before the corrections.
func readScheme(in *stream) *prediction {
	p := &prediction{scheme: int8(in.byte())}
	if p.scheme != predictNothing {
		p.transform = int8(in.byte())
	}
	return p
}

// readParameters reads the part that comes after them.
func (p *prediction) readParameters(in *stream) {
	switch p.scheme {
	case predictNothing:
		return
	case predictPrevious, predictParallelogram, predictNormals:
	case predictAverage:
		for i := range p.creases {
			if p.creases[i].remaining = in.varint(); p.creases[i].remaining > 0 {
				p.creases[i].flagReader = readFlags(in)
			}
		}
	case predictTexCoords:
		in.fixed(4)
		readFlags(in)
	default:
		in.fail(fmt.Errorf("prediction scheme %d is not one of this version's", p.scheme))
	}
	if p.transform != transformWrap && p.transform != transformOctahedron {
		in.fail(fmt.Errorf("prediction transform %d is not one of this version's", p.transform))
	}
	p.low, p.high = int32(in.fixed(4)), int32(in.fixed(4))
	if p.scheme == predictNormals {
		readFlags(in)
	}
}

// restore turns corrections into values, which are tuples of a size. The order is nil in a sequential mesh.
func (p *prediction) restore(corrections []uint32, size int, order *ordering) ([]int32, error) {
	values := make([]int32, len(corrections))
	for i, c := range corrections {
		values[i] = int32(c>>1) ^ -int32(c&1)
	}
	switch {
	case p.scheme == predictNothing:
		return values, nil
	case p.scheme == predictTexCoords || p.scheme == predictNormals || p.transform != transformWrap:
		return nil, damaged("it is predicted as if it were normals or texture coordinates")
	case p.low > p.high || p.scheme != predictPrevious && order == nil:
		return nil, damaged("its prediction makes no sense")
	}
	guess := make([]int32, size)
	for n := range len(values) / size {
		var buffer [maxParallelograms]corner
		bases, ok := p.parallelograms(buffer[:0], order, int32(n))
		if !ok {
			return nil, damaged("its prediction has too few flags")
		}
		if len(bases) > 0 {
			average(guess, values, order, bases)
		}
		// With no parallelogram, the guess is still the value before.
		value := values[n*size:][:size]
		for k := range value {
			value[k] = p.wrap(guess[k], value[k])
		}
		copy(guess, value)
	}
	return values, nil
}

// parallelograms appends the faces that predict value n, each by its far corner. It is false if the flags run out.
func (p *prediction) parallelograms(found []corner, order *ordering, n int32) ([]corner, bool) {
	if p.scheme == predictPrevious {
		return found, true
	}
	for c := range order.fan(order.corners[n]) {
		far := order.opposite[c]
		if far != noCorner && max(order.valueAt(far), order.valueAt(far.next()), order.valueAt(far.previous())) < n {
			found = append(found, far)
		}
		if p.scheme == predictParallelogram || len(found) == maxParallelograms {
			break
		}
	}
	if p.scheme == predictParallelogram || len(found) == 0 {
		return found, true
	}
	creases := &p.creases[len(found)-1]
	if creases.remaining < uint32(len(found)) {
		return nil, false
	}
	creases.remaining -= uint32(len(found))
	smooth := found[:0]
	for _, far := range found {
		if !creases.next() {
			smooth = append(smooth, far)
		}
	}
	return smooth, true
}

// average sets guess to the mean of the points that would complete each face to a parallelogram.
func average(guess, values []int32, order *ordering, bases []corner) {
	clear(guess)
	at := func(c corner) []int32 { return values[int(order.valueAt(c))*len(guess):] }
	for _, far := range bases {
		a, b, across := at(far.next()), at(far.previous()), at(far)
		for k := range guess {
			guess[k] += a[k] + b[k] - across[k]
		}
	}
	for k := range guess {
		guess[k] /= int32(len(bases))
	}
}

func (p *prediction) wrap(guess, correction int32) int32 {
	value, span := min(max(guess, p.low), p.high)+correction, p.high-p.low+1
	switch {
	case value > p.high:
		return value - span
	case value < p.low:
		return value + span
	}
	return value
}
