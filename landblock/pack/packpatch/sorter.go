package packpatch

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"slices"

	"github.com/terrane/terrane/landblock/internal/packfile"
)

const (
	// runLength is how many pairings are sorted in memory.
	runLength = 1 << 16
	// pairingSize is what one takes in a file.
	pairingSize = 7 * 8
)

// sorter is a merge sort that keeps its runs in a temporary file.
type sorter struct {
	compare func(a, b pairing) int
	// batch is the last run, which stays in memory.
	batch []pairing
	file  *os.File
	runs  int64
	err   error
}

func (s *sorter) add(p pairing) {
	if len(s.batch) == runLength {
		s.err = cmp.Or(s.err, s.spill())
		s.batch = s.batch[:0]
	}
	s.batch = append(s.batch, p)
}

func (s *sorter) spill() (err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "terrane-diff-*"); err != nil {
			return err
		}
		_ = os.Remove(s.file.Name()) // where an open file can lose its name, a kill leaves nothing behind
	}
	slices.SortFunc(s.batch, s.compare)
	out := bufio.NewWriter(s.file)
	for _, p := range s.batch {
		for _, n := range [...]int64{p.Ref.Offset, int64(p.Ref.Size), int64(p.Ref.Sum), p.Base.Offset, int64(p.Base.Size), int64(p.Base.Sum), int64(p.Kind)} {
			_, _ = out.Write(binary.LittleEndian.AppendUint64(out.AvailableBuffer(), uint64(n))) // Flush has the error
		}
	}
	s.runs++
	return out.Flush()
}

// run is the rest of a sorted run. next returns io.EOF after its last.
type run struct {
	head pairing
	next func() (pairing, error)
}

func (s *sorter) spilled(index int64) *run {
	in := bufio.NewReaderSize(io.NewSectionReader(s.file, index*runLength*pairingSize, runLength*pairingSize), 64*pairingSize)
	data := make([]byte, pairingSize)
	word := func(i int) uint64 { return binary.LittleEndian.Uint64(data[8*i:]) }
	ref := func(i int) packfile.Ref {
		return packfile.Ref{Offset: int64(word(i)), Size: int(word(i + 1)), Sum: word(i + 2)}
	}
	return &run{next: func() (pairing, error) {
		_, err := io.ReadFull(in, data)
		return pairing{ref(0), ref(3), op(word(6))}, err
	}}
}

func (s *sorter) nextOfBatch() (p pairing, _ error) {
	if len(s.batch) == 0 {
		s.batch = nil
		return p, io.EOF
	}
	p, s.batch = s.batch[0], s.batch[1:]
	return p, nil
}

// each yields all that was added, in order. It may be called once.
func (s *sorter) each(yield func(pairing) error) error {
	var runs []*run // the one with the least head is last
	advance := func(r *run) (err error) {
		if r.head, err = r.next(); err == nil {
			at, _ := slices.BinarySearchFunc(runs, r, func(a, b *run) int { return s.compare(b.head, a.head) })
			runs = slices.Insert(runs, at, r)
		} else if errors.Is(err, io.EOF) {
			return nil
		}
		return err
	}
	slices.SortFunc(s.batch, s.compare)
	err := cmp.Or(s.err, advance(&run{next: s.nextOfBatch}))
	for i := range s.runs {
		err = cmp.Or(err, advance(s.spilled(i)))
	}
	for err == nil && len(runs) > 0 {
		least := runs[len(runs)-1]
		runs = runs[:len(runs)-1]
		err = cmp.Or(yield(least.head), advance(least))
	}
	return err
}

func (s *sorter) close() error {
	if s.file == nil {
		return nil
	}
	defer os.Remove(s.file.Name())
	return s.file.Close()
}
