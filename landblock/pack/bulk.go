package pack

import (
	"cmp"
	"context"
	"io"
	"slices"
	"sync"
)

const (
	// A block is read as blockParts requests at once.
	blockSize  = 4 << 20
	blockParts = 4
	blocksKept = 8
	// A block that was dropped is read whole again once this many pieces in a row have been from it.
	piecesAlone = 8
)

// bulkReader is for one goroutine that reads all of a slow file, in small pieces and roughly in order. It reads each block whole
// when it is first touched. A stray piece of a block that has since been dropped is read alone.
type bulkReader struct {
	r    io.ReaderAt
	size int64
	kept []run // the least recently used first
	seen map[int64]bool
	// missed is the dropped block that the last pieces were from, and misses their number.
	missed int64
	misses int
}

func newBulkReader(r io.ReaderAt, size int64) *bulkReader {
	return &bulkReader{r: r, size: size, seen: map[int64]bool{}}
}

func (b *bulkReader) ReadAt(p []byte, offset int64) (int, error) {
	return b.ReadAtContext(context.Background(), p, offset)
}

func (b *bulkReader) ReadAtContext(ctx context.Context, p []byte, offset int64) (n int, _ error) {
	for n < len(p) {
		at := offset + int64(n)
		start := at - at%blockSize
		piece := p[n:][:min(int64(len(p)-n), start+blockSize-at)]
		block, err := b.block(ctx, start)
		if block != nil {
			copy(piece, block[at-start:])
		} else if err == nil {
			err = readAt(ctx, b.r, piece, at)
		}
		if err != nil {
			return n, err
		}
		n += len(piece)
	}
	return n, nil
}

// block returns the bytes of a block, or nil if it has been dropped.
func (b *bulkReader) block(ctx context.Context, start int64) ([]byte, error) {
	if i := slices.IndexFunc(b.kept, func(r run) bool { return r.offset == start }); i >= 0 {
		block := b.kept[i]
		b.kept = append(slices.Delete(b.kept, i, i+1), block)
		return block.bytes, nil
	}
	if b.missed != start {
		b.missed, b.misses = start, 0
	}
	if b.misses++; b.seen[start] && b.misses <= piecesAlone {
		return nil, nil
	}
	b.misses = 0
	const partSize = blockSize / blockParts
	data := make([]byte, min(blockSize, b.size-start))
	var reads sync.WaitGroup
	var errs [blockParts]error
	for i, part := range slices.Collect(slices.Chunk(data, partSize)) {
		reads.Go(func() { errs[i] = readAt(ctx, b.r, part, start+int64(i)*partSize) })
	}
	reads.Wait()
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, err
	}
	if len(b.kept) == blocksKept {
		b.kept = slices.Delete(b.kept, 0, 1)
	}
	b.kept, b.seen[start] = append(b.kept, run{start, data}), true
	return data, nil
}
