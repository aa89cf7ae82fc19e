package meshopt

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"slices"
)

const (
	attributesV0, attributesV1 = 0xa0, 0xa1

	maxStride    = 256
	channelBytes = 4 // an element is cut into channels, each with its own kind of delta
	groupSize    = 16
	// A block holds as many whole groups of elements as fit both of these.
	blockBytes, blockElements = 8192, 256
)

// The kinds of delta, in the low half of a channel's mode.
const (
	byteDeltas = iota
	shortDeltas
	rotatedXOR
)

// How a plane is stored. Version 1 chooses among the first four; version 0 has only the last.
const (
	narrowGroups = iota
	wideGroups
	allZero
	literal
	legacyGroups
)

// groupBits gives the bits per delta that a group's two header bits select.
var groupBits = [...][4]int{narrowGroups: {0, 1, 2, 4}, wideGroups: {1, 2, 4, 8}, legacyGroups: {0, 2, 4, 8}}

// plane holds one byte position of the deltas of a block.
type plane [blockElements]byte

func decodeAttributes(dst, src []byte, stride int) error {
	channels := stride / channelBytes
	tail, padded := stride, max(stride, 32)
	switch src[0] {
	case attributesV0:
	case attributesV1:
		tail, padded = stride+channels, max(stride+channels, 24)
	default:
		return headerError(src[0])
	}
	if len(src) < 1+padded {
		return errTruncated
	}
	previous := slices.Clone(src[len(src)-tail:][:stride])
	modes := make([]byte, channels)
	copy(modes, src[len(src)-tail+stride:])
	for _, mode := range modes {
		if mode > rotatedXOR && mode&15 != rotatedXOR {
			return fmt.Errorf("channel mode %#x is not valid", mode)
		}
	}

	in := stream{rest: src[1 : len(src)-padded]}
	controls := make([]byte, channels)
	var planes [channelBytes]plane
	for block := range slices.Chunk(dst, stride*min(blockBytes/stride&^(groupSize-1), blockElements)) {
		count := len(block) / stride
		if src[0] == attributesV1 {
			in.fill(controls)
		}
		for channel, mode := range modes {
			for i := range planes {
				storage := byte(legacyGroups)
				if src[0] == attributesV1 {
					storage = controls[channel] >> (2 * i) & 3
				}
				planes[i].read(&in, storage, count)
			}
			at := channel * channelBytes
			value := binary.LittleEndian.Uint32(previous[at:])
			for i := range count {
				value = applyDelta(value, [channelBytes]byte{planes[0][i], planes[1][i], planes[2][i], planes[3][i]}, mode)
				binary.LittleEndian.PutUint32(block[i*stride+at:], value)
			}
			binary.LittleEndian.PutUint32(previous[at:], value)
		}
	}
	return in.finish()
}

func (p *plane) read(in *stream, storage byte, count int) {
	switch storage {
	case allZero:
		clear(p[:count])
	case literal:
		in.fill(p[:count])
	default:
		groups := (count + groupSize - 1) / groupSize
		var header [blockElements / groupSize / 4]byte
		in.fill(header[:(groups+3)/4])
		for g := range groups {
			readGroup(p[g*groupSize:][:groupSize], in, groupBits[storage][header[g/4]>>(g%4*2)&3])
		}
	}
}

// readGroup unpacks deltas of the given width. One with every bit set stands for a whole byte that follows.
func readGroup(group []byte, in *stream, width int) {
	switch width {
	case 0:
		clear(group)
		return
	case 8:
		in.fill(group)
		return
	}
	var packed [groupSize / 2]byte
	in.fill(packed[:groupSize*width/8])
	escape := byte(1)<<width - 1
	for i := range group {
		shift := 8 - width - i*width%8
		if width == 1 {
			shift = i % 8
		}
		if group[i] = packed[i*width/8] >> shift & escape; group[i] == escape {
			group[i] = in.next()
		}
	}
}

func applyDelta(previous uint32, delta [channelBytes]byte, mode byte) uint32 {
	var value uint32
	switch mode {
	case byteDeltas:
		for i, d := range delta {
			value |= uint32(byte(previous>>(8*i))+unzigzag(d)) << (8 * i)
		}
	case shortDeltas:
		for i := range 2 {
			value |= uint32(uint16(previous>>(16*i))+unzigzag(binary.LittleEndian.Uint16(delta[2*i:]))) << (16 * i)
		}
	default:
		value = previous ^ bits.RotateLeft32(binary.LittleEndian.Uint32(delta[:]), -int(mode>>4))
	}
	return value
}
