package tiff

// A predictor stores differences from the pixel to the left, which compress better.
const (
	noPredictor = 1
	// horizontalPredictor takes them between samples, as integers.
	horizontalPredictor = 2
	// floatPredictor first sorts a line's bytes, so that the highest of every sample come first, and takes them between bytes.
	floatPredictor = 3
)

// sumBytes undoes the differences of floatPredictor.
func sumBytes(line []byte, stride int) {
	for i := stride; i < len(line); i++ {
		line[i] += line[i-stride]
	}
}

// unpack fills words with one band of the first pixels of a block's line, which has been through sumBytes if need be.
func (m *Image) unpack(words []uint64, line []byte, band int) {
	bits, size := m.Sample.Bits, m.Sample.Bits/8
	switch {
	case m.predictor == floatPredictor:
		clear(words)
		for place := range size {
			sorted := line[place*len(line)/size+band:]
			for i := range words {
				words[i] = words[i]<<8 | uint64(sorted[i*m.stride])
			}
		}
	case bits%8 == 0:
		for i := range words {
			words[i] = m.file.word(line[(i*m.stride+band)*size:], size)
		}
	default:
		for i := range words {
			words[i] = bitsAt(line, int64(i*m.stride+band)*int64(bits), bits)
		}
	}
	if m.predictor == horizontalPredictor {
		for i := 1; i < len(words); i++ {
			words[i] += words[i-1]
		}
	}
}

// bitsAt returns a word that ends with count bits of line. They are packed highest first, in either byte order.
func bitsAt(line []byte, first int64, count int) (w uint64) {
	end := first + int64(count)
	for _, b := range line[first/8 : (end+7)/8] {
		w = w<<8 | uint64(b)
	}
	return w >> (-end & 7)
}
