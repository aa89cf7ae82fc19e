package heightmap

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"
)

// enoughSamples is the fewest that show whether ground is smooth.
const enoughSamples = 256

func byteOrder(name string, usual binary.ByteOrder) binary.ByteOrder {
	switch name {
	case "little":
		return binary.LittleEndian
	case "big":
		return binary.BigEndian
	}
	return usual
}

// excerpt returns all of a small file, or runs of bytes from all over a large one. Each starts on a multiple of 4.
func excerpt(src source) ([]byte, error) {
	const runs, runBytes = 32, 4096
	data, stride := make([]byte, min(src.size, runs*runBytes)), max(runBytes, src.size/runs/4*4)
	var at int64
	for run := range slices.Chunk(data, runBytes) {
		if err := readRun(src, run, at); err != nil {
			return nil, err
		}
		at += stride
	}
	return data, nil
}

func readRun(src source, run []byte, at int64) error {
	if n, err := src.ReadAt(run, at); n < len(run) {
		return fmt.Errorf("byte %d: the file is truncated or unreadable: %v", at, err) //nolint:errorlint // io.EOF must not pass for the last row.
	}
	return nil
}

// relief describes 16-bit samples as one byte order reads them.
type relief struct {
	span
	// steps counts the neighbours that differ, and climb adds up their differences.
	steps, climb float64
	last         float64
}

func (r *relief) add(word uint16, signed bool) {
	x := float64(word)
	if signed {
		x = float64(int16(word))
	}
	if step := math.Abs(x - r.last); step > 0 {
		r.steps, r.climb = r.steps+1, r.climb+step
	}
	if r.last = x; !r.holds(x) {
		r.span = r.with(x)
	}
}

// reliefsOf reads a file until it has seen plenty of slopes, which may be to its end if it is mostly sea. If the samples are
// signed, it leaves out those that are SRTM's void in either order.
func reliefsOf(src source, signed bool) (little, big relief, err error) {
	const plenty = 1 << 16
	little = relief{span: emptySpan(), last: math.NaN()}
	big, buffer := little, make([]byte, min(src.size, 1<<16))
	for at := int64(0); at < src.size && little.steps < plenty; at += int64(len(buffer)) {
		data := buffer[:min(int64(len(buffer)), src.size-at)]
		if err := readRun(src, data, at); err != nil {
			return little, big, err
		}
		for i := 0; i+2 <= len(data); i += 2 {
			if word := binary.LittleEndian.Uint16(data[i:]); !signed || word != 0x8000 && word != 0x0080 {
				little.add(word, signed)
				big.add(bits.ReverseBytes16(word), signed)
			}
		}
	}
	return little, big, nil
}

// isNoiseBeside reports whether samples are noise in this order, and smooth ground in the other. Noise steps by 21,845
// on average, and swapping the bytes of a step of one makes it 256.
func (r *relief) isNoiseBeside(other relief, fewestSteps float64) bool {
	return r.steps >= fewestSteps && r.climb >= 256*r.steps && r.climb > 8*other.climb
}

func checkHGTOrder(src source) error {
	const isletSteps = 16 // these are metres, so a few cliffs of 256 are enough
	little, big, err := reliefsOf(src, true)
	if err == nil && (big.isNoiseBeside(little, isletSteps) || !isGround(big.low, big.high) && isGround(little.low, little.high)) {
		return fmt.Errorf("its bytes look swapped: no ground has its heights, of about %g to %g m, and as little-endian they are %g to %g m: "+
			"give --byte-order little, or big to insist", big.low, big.high, little.low, little.high)
	}
	return err
}

// checkRawOrder refuses samples that make no sense as little-endian.
func checkRawOrder(src source, sampleBytes int64) error {
	const choose = "give --byte-order big, or little to insist"
	if sampleBytes == 4 {
		switch data, err := excerpt(src); {
		case areHeights(data, binary.LittleEndian):
			return err
		case areHeights(data, binary.BigEndian):
			return errors.New("the samples look like big-endian floats: " + choose)
		}
		return errors.New("the samples are not heights as 32-bit floats in either byte order: they may be integers, or colours")
	}
	little, big, err := reliefsOf(src, false)
	shifted := big.high < 256 // with every low byte zero, this is 8-bit ground widened by a shift
	if err == nil && !shifted && little.isNoiseBeside(big, enoughSamples) {
		return fmt.Errorf("the samples look big-endian (neighbours differ by %.0f on average, against %.0f as little-endian): %s",
			big.climb/big.steps, little.climb/little.steps, choose)
	}
	return err
}

// areHeights reports whether nearly all of some floats are of a size that heights have, or repeat one huge value for no data.
// Under half of random bits are.
func areHeights(data []byte, order binary.ByteOrder) bool {
	odd, void := 0, 0.0
	for i := 0; i+4 <= len(data); i += 4 {
		x := math.Abs(float64(math.Float32frombits(order.Uint32(data[i:]))))
		if x > 0 && x < 1e-20 || x > 1e7 && x != void {
			odd++
		}
		if x > MaxHeight {
			void = x
		}
	}
	return 100*(odd-1) <= len(data)/4 && odd < len(data)/4
}

// looksLikeFloats tells floats from pairs of 16-bit samples. One half of a float is nearly that of the next float, and
// unlike its own other half, while a 16-bit sample is more like its neighbour than like the one after that.
func looksLikeFloats(data []byte) bool {
	for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		var within, between float64
		for i := 0; i+8 <= len(data); i += 4 {
			const magnitude = 0x7fff // so that crossing 0 is a small step
			word, next := order.Uint32(data[i:]), order.Uint32(data[i+4:])
			within += math.Abs(float64(word>>16&magnitude) - float64(word&magnitude))
			between += math.Abs(float64(word>>16&magnitude) - float64(next>>16&magnitude))
		}
		if within > 4*between && areHeights(data, order) {
			return true
		}
	}
	return false
}
