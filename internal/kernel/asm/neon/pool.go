package neon

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"strconv"

	"github.com/mmcloughlin/avo/ir"
	. "github.com/mmcloughlin/avo/operand"
)

const poolName = "constants<>"

// pool is all the constants of a file in one piece, so that one register reaches them.
type pool struct {
	globals map[string][]byte
	data    []byte
}

func newPool(file *ir.File) *pool {
	p := &pool{globals: map[string][]byte{}}
	for _, section := range file.Sections {
		if g, ok := section.(*ir.Global); ok {
			data := make([]byte, g.Size)
			for _, d := range g.Data {
				copy(data[d.Offset:], binary.LittleEndian.AppendUint64(nil, bitsOf(d.Value))[:d.Value.Bytes()])
			}
			p.globals[g.Symbol.Name] = data
		}
	}
	return p
}

func bitsOf(c Constant) uint64 {
	switch c := c.(type) {
	case F32:
		return uint64(math.Float32bits(float32(c)))
	case F64:
		return math.Float64bits(float64(c))
	case U64:
		return uint64(c)
	}
	k, err := strconv.ParseInt(c.Asm()[1:], 0, 64)
	if err != nil {
		panic(err)
	}
	return uint64(k)
}

func immediate(op Op) int { return int(bitsOf(op.(Constant))) }

// place returns the offset of some bytes, which it adds if they are new.
func (p *pool) place(data []byte) int {
	for offset := 0; offset < len(p.data); offset += halfSize {
		if bytes.HasPrefix(p.data[offset:], data) {
			return offset
		}
	}
	offset := len(p.data)
	p.data = append(p.data, data...)
	p.data = append(p.data, make([]byte, -len(p.data)&(halfSize-1))...)
	return offset
}

func (p *pool) write(text *bytes.Buffer) {
	if len(p.data) == 0 {
		return
	}
	text.WriteString("\n")
	for offset := 0; offset < len(p.data); offset += 8 {
		fmt.Fprintf(text, "DATA %s+%d(SB)/8, $0x%016x\n", poolName, offset, binary.LittleEndian.Uint64(p.data[offset:]))
	}
	fmt.Fprintf(text, "GLOBL %s(SB), RODATA|NOPTR, $%d\n", poolName, len(p.data))
}

// words returns half a row with four of them.
func words(a, b, c, d uint32) (data [halfSize]byte) {
	for i, word := range []uint32{a, b, c, d} {
		binary.LittleEndian.PutUint32(data[4*i:], word)
	}
	return data
}

func repeated(word uint32) [halfSize]byte { return words(word, word, word, word) }
