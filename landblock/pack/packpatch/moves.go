package packpatch

import (
	"encoding/binary"

	"github.com/benbjohnson/immutable"

	"github.com/terrane/terrane/landblock/internal/packfile"
)

// When one blob grows, all after it move, and so every blob that refers to them changes. A patch does not carry those changes.
// Both ends note where the instructions so far have put the old blobs, and bring a blob's references up to date before they
// compare it. A wrong guess only makes the patch larger, but both must guess alike: all of this file is part of the format.

const (
	// maxMoves bounds the memory. Later moves are not noted.
	maxMoves = 1 << 17
	// maxOverlaps is how many earlier moves a copy is noted around.
	maxOverlaps = 16
)

// move says where a stretch of the old pack has gone.
type move struct {
	start, end int64
	// shift is how far it was copied. If it was one blob and has been rebuilt, that is now rebuilt.
	shift   int64
	rebuilt packfile.Ref
}

// moves has stretches that do not overlap, by their ends.
type moves struct {
	byEnd *immutable.SortedMap[int64, move]
	// last is what next last returned. Most references follow the one before.
	last move
}

func newMoves() *moves { return &moves{byEnd: immutable.NewSortedMap[int64, move](nil)} }

// next returns the first move that ends after an offset.
func (m *moves) next(offset int64) (found move, ok bool) {
	if m.last.start <= offset && offset < m.last.end {
		return m.last, true
	}
	all := m.byEnd.Iterator()
	all.Seek(offset + 1)
	_, m.last, ok = all.Next()
	return m.last, ok
}

func (m *moves) add(next move) {
	if m.byEnd.Len() < maxMoves && next.start < next.end {
		m.byEnd = m.byEnd.Set(next.end, next)
	}
}

// copied notes the parts of a stretch that have not gone somewhere already.
func (m *moves) copied(start, size, to int64) {
	end, shift := start+size, to-start
	for range maxOverlaps {
		earlier, ok := m.next(start)
		if !ok || earlier.start >= end {
			m.add(move{start: start, end: end, shift: shift})
			return
		}
		m.add(move{start: start, end: earlier.start, shift: shift})
		start = earlier.end
	}
}

// rebuilt notes a blob, unless it has gone somewhere already.
func (m *moves) rebuilt(was, now packfile.Ref) {
	if earlier, ok := m.next(was.Offset); !ok || earlier.start >= was.End() {
		m.add(move{start: was.Offset, end: was.End(), rebuilt: now})
	}
}

// follow returns what a reference of the old pack has probably become.
func (m *moves) follow(ref packfile.Ref) packfile.Ref {
	found, ok := m.next(ref.Offset)
	switch {
	case !ok || found.start > ref.Offset:
	case found.rebuilt.Size > 0:
		return found.rebuilt
	default:
		ref.Offset += found.shift
	}
	return ref
}

// relocate returns the data of an old blob with its references followed.
func (m *moves) relocate(kind op, data []byte) []byte {
	var out []byte
	follow := func(r refReader) []byte {
		var ends [2]int64
		for ref, list, ok := r.next(); ok; ref, list, ok = r.next() {
			if ref.Size > 0 {
				ref = m.follow(ref)
			}
			out = appendRef(out, ref, &ends[list])
		}
		return append(out, r.data...)
	}
	switch kind {
	case opNear:
		r := shapeRefs(data)
		out = append(out, data[:len(data)-len(r.data)]...)
		return follow(r)
	case opIndex:
		return follow(refReader{data: data, left: len(data), lists: 2})
	case opDirectory:
		if directory, err := packfile.DecodeDirectory(data); err == nil {
			for i := range directory.Pages {
				directory.Pages[i].Index = m.follow(directory.Pages[i].Index)
			}
			return directory.Encode()
		}
	case opLiteral, opCopy, opLeaf:
	}
	return data
}

// refReader reads references, which belong to one list or to two by turns. It stops at anything else.
type refReader struct {
	data        []byte
	left, lists int
	list        int
	ends        [2]int64
}

// shapeRefs returns a reader of the list that a near part starts with.
func shapeRefs(near []byte) refReader {
	count, n := binary.Uvarint(near)
	if n <= 0 || count > uint64(len(near)) {
		return refReader{data: near}
	}
	return refReader{data: near[n:], left: int(count), lists: 1}
}

func (r *refReader) next() (ref packfile.Ref, list int, ok bool) {
	size, n := binary.Uvarint(r.data)
	if r.left == 0 || n <= 0 || size > packfile.MaxBlob+1 {
		return ref, 0, false
	}
	if list = r.list; size > 0 {
		step, more := binary.Varint(r.data[n:])
		if n += more + 8; more <= 0 || n > len(r.data) {
			return ref, 0, false
		}
		ref = packfile.Ref{Offset: r.ends[list] + step, Size: int(size), Sum: binary.LittleEndian.Uint64(r.data[n-8:])}
		r.ends[list] = ref.End()
	}
	r.data, r.left, r.list = r.data[n:], r.left-1, (list+1)%r.lists
	return ref, list, true
}

func appendRef(to []byte, ref packfile.Ref, end *int64) []byte {
	if to = binary.AppendUvarint(to, uint64(ref.Size)); ref.Size > 0 {
		to, *end = binary.LittleEndian.AppendUint64(binary.AppendVarint(to, ref.Offset-*end), ref.Sum), ref.End()
	}
	return to
}
