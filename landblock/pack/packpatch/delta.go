package packpatch

import (
	"bytes"
	"encoding/binary"
	"io"
	"math/bits"
)

// A delta gives a blob's data from that of a similar one, its base. It is how much longer the data is, and then turns of
// literal bytes and of a copy from the base. An unchanged blob has the same delta whatever its size, which compresses away.

// minMatch is the shortest copy, and the step at which the base is indexed.
const minMatch = 16

// appendDelta finds copies greedily, through a table of hashes of the base.
func appendDelta(to, base, data []byte) []byte {
	to = binary.AppendVarint(to, int64(len(data)-len(base)))
	table := newMatchTable(base)
	// The data is covered up to done, and the last copy ended at from in the base.
	done, from := 0, 0
	for at := 0; at+minMatch <= len(data); {
		// The same place as before is tried first, since most changes replace a few bytes.
		source := from + at - done
		if !matches(base, source, data[at:]) {
			if source = table.find(data[at:]); !matches(base, source, data[at:]) {
				at++
				continue
			}
		}
		for at > done && source > 0 && base[source-1] == data[at-1] {
			at, source = at-1, source-1
		}
		size := commonPrefix(base[source:], data[at:])
		to = append(binary.AppendUvarint(to, uint64(at-done)), data[done:at]...)
		to = binary.AppendUvarint(binary.AppendVarint(to, int64(source-from)), uint64(len(data)-at-size))
		at, done, from = at+size, at+size, source+size
	}
	if done < len(data) {
		to = append(binary.AppendUvarint(to, uint64(len(data)-done)), data[done:]...)
	}
	return to
}

func matches(base []byte, source int, data []byte) bool {
	return source+minMatch <= len(base) && bytes.Equal(base[source:source+minMatch], data[:minMatch])
}

func commonPrefix(a, b []byte) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

// matchTable has, for a hash of minMatch bytes, a place in the base that may have them. Its length is a power of two.
type matchTable []int32

func newMatchTable(base []byte) matchTable {
	table := make(matchTable, 2<<bits.Len(uint(len(base)/minMatch)))
	for at := len(base)/minMatch*minMatch - minMatch; at >= 0; at -= minMatch {
		table[table.slot(base[at:])] = int32(at)
	}
	return table
}

func (t matchTable) slot(data []byte) uint64 {
	const odd = 0x9e3779b97f4a7c15
	hash := (bits.RotateLeft64(binary.LittleEndian.Uint64(data)*odd, 31) + binary.LittleEndian.Uint64(data[8:])) * odd
	return hash >> (65 - bits.Len(uint(len(t))))
}

func (t matchTable) find(data []byte) int { return int(t[t.slot(data)]) }

// delta undoes appendDelta.
func (in *instructions) delta(base []byte) []byte {
	size := len(base) + int(in.signed(-int64(len(base)), maxRebuilt-int64(len(base))))
	data, from := make([]byte, size), 0
	for rest := data; len(rest) > 0 && in.err == nil; {
		literal := in.number(0, int64(len(rest)))
		_, err := io.ReadFull(in, rest[:literal])
		if rest = rest[literal:]; in.fail(err) || len(rest) == 0 {
			break
		}
		from += int(in.signed(-int64(from), int64(len(base)-from)))
		// A copy is told by what is left after it.
		left := in.number(int64(max(0, len(rest)-(len(base)-from))), int64(len(rest)-1))
		n := copy(rest[:len(rest)-int(left)], base[from:])
		rest, from = rest[n:], from+n
	}
	return data
}
