package draco

// symbol says how the encoder's walk went on from a face. The letters are Edgebreaker's own.
type symbol uint32

const (
	symbolC symbol = iota // the tip was a new vertex, and the walk went right
	symbolS               // the walk split, and went both ways
	symbolL               // the face on the left was done, and the walk went right
	symbolR               // the face on the right was done, and the walk went left
	symbolE               // both were done, and the branch ended
	noSymbol
)

// The ways to store the symbols.
const (
	symbolsStandard = 0
	symbolsValence  = 2
)

// symbolSource gives the symbols in the order of decoding, which is the reverse of the encoder's walk.
type symbolSource interface {
	// next takes the number of edges so far at the vertex where the active edge starts, or 0 before the first face.
	// It returns noSymbol or more if the data is damaged.
	next(valence int32) symbol
}

// standardSymbols are plain bits: a 0 for C, or a 1 and two more bits for the others.
type standardSymbols struct{ bitReader }

func readStandardSymbols(in *stream) *standardSymbols {
	return &standardSymbols{bitReader{data: in.bytes(in.length())}}
}

func (s *standardSymbols) next(int32) symbol {
	switch {
	case s.used >= 8*int64(len(s.data)):
		return noSymbol
	case s.bits(1) == 0:
		return symbolC
	}
	return symbolS + symbol(s.bits(2))
}

const minValence, maxValence = 2, 7

// valenceSymbols are a stack of symbols for each valence, which predicts them well: a vertex that has most of its
// edges is likely to be closed by a C.
type valenceSymbols [maxValence - minValence + 1][]uint32

func readValenceSymbols(in *stream, count int) *valenceSymbols {
	var stacks valenceSymbols
	for i := range stacks {
		stacks[i] = readIntegers(in, in.count(count, "symbols"), 1)
		count -= len(stacks[i])
	}
	return &stacks
}

func (s *valenceSymbols) next(valence int32) symbol {
	if valence == 0 {
		return symbolE
	}
	stack := &s[min(max(valence, minValence), maxValence)-minValence]
	if len(*stack) == 0 {
		return noSymbol
	}
	return symbol(pop(stack))
}

func pop[T any](stack *[]T) T {
	last := len(*stack) - 1
	top := (*stack)[last]
	*stack = (*stack)[:last]
	return top
}

// splitEvent records that the walk came back to an edge which an S had left for later, as it does around a handle.
// The faces are numbered in the order of decoding.
type splitEvent struct {
	// source is the face that has the edge on its right or left, and split is the face of the S.
	source, split int64
	right         bool
}

// readSplitEvents returns the events as a stack, with the first to be decoded on top.
func readSplitEvents(in *stream, symbols int) []splitEvent {
	events := make([]splitEvent, in.length())
	source := int64(symbols) - 1
	for i := range events {
		source -= int64(in.varint())
		events[i] = splitEvent{source: source, split: source + int64(in.varint())}
	}
	sides := bitReader{data: in.rest}
	for i := range events {
		events[i].right = sides.bits(1) == 1
	}
	in.skipBits(&sides)
	return events
}
