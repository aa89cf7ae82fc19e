package meshopt

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func pack(values any) []byte {
	data, err := binary.Append(nil, binary.LittleEndian, values)
	if err != nil {
		panic(err)
	}
	return data
}

// deltas returns what an encoder stores for data: each element against the one before.
func deltas(data []byte, stride int, modes []byte) []byte {
	out := make([]byte, stride)
	for at := stride; at < len(data); at += 4 {
		now, before := data[at:], data[at-stride:]
		switch mode := modes[at%stride/4]; mode {
		case 0:
			for i := range 4 {
				d := int8(now[i] - before[i])
				out = append(out, byte(d<<1^d>>7))
			}
		case 1:
			for i := 0; i < 4; i += 2 {
				d := int16(binary.LittleEndian.Uint16(now[i:]) - binary.LittleEndian.Uint16(before[i:]))
				out = binary.LittleEndian.AppendUint16(out, uint16(d<<1^d>>15))
			}
		default:
			d := binary.LittleEndian.Uint32(now) ^ binary.LittleEndian.Uint32(before)
			out = binary.LittleEndian.AppendUint32(out, bits.RotateLeft32(d, int(mode>>4)))
		}
	}
	return out
}

func isZero(data []byte) bool { return slices.Max(data) == 0 }

// encodeGroups picks each group's width at random, so that every way to store one is used.
func encodeGroups(rng *rand.Rand, values []byte, widths []int) []byte {
	values = append(values, make([]byte, -len(values)&15)...)
	out := make([]byte, (len(values)+63)/64)
	for g, group := range slices.Collect(slices.Chunk(values, 16)) {
		choice := rng.IntN(4)
		if widths[choice] == 0 && !isZero(group) {
			choice++
		}
		out[g/4] |= byte(choice) << (g % 4 * 2)
		width := widths[choice]
		if width == 8 {
			out = append(out, group...)
		} else if width > 0 {
			packed, top := make([]byte, 2*width), byte(1<<width-1)
			for i, v := range group {
				packed[i*width/8] = packed[i*width/8]<<width | min(v, top)
				if v >= top {
					packed = append(packed, v)
				}
			}
			if width == 1 {
				packed[0], packed[1] = bits.Reverse8(packed[0]), bits.Reverse8(packed[1])
			}
			out = append(out, packed...)
		}
	}
	return out
}

func encodeAttributes(rng *rand.Rand, data []byte, stride, version int) []byte {
	modes := make([]byte, stride/4)
	for i := range len(modes) * version {
		modes[i] = []byte{0, 1, 2 | byte(rng.IntN(16))<<4}[rng.IntN(3)]
	}
	out := []byte{0xa0 + byte(version)}
	for block := range slices.Chunk(deltas(data, stride, modes), stride*min(8192/stride/16*16, 256)) {
		controls := len(out)
		out = append(out, make([]byte, len(modes)*version)...)
		for k := range stride {
			var values []byte
			for at := k; at < len(block); at += stride {
				values = append(values, block[at])
			}
			if version == 0 {
				out = append(out, encodeGroups(rng, values, []int{0, 2, 4, 8})...)
				continue
			}
			control := rng.IntN(4)
			switch {
			case control < 2:
				out = append(out, encodeGroups(rng, values, []int{0, 1, 2, 4, 8}[control:])...)
			case control == 3 || !isZero(values):
				control, out = 3, append(out, values...)
			}
			out[controls+k/4] |= byte(control) << (k % 4 * 2)
		}
	}
	tail := slices.Concat(data[:stride], modes[:len(modes)*version])
	return slices.Concat(out, make([]byte, max(0, 32-8*version-len(tail))), tail)
}

func TestAttributesRoundTripInBothVersions(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	trials := 200
	if testing.Short() {
		trials = 30
	}
	for trial := range trials {
		layout := Layout{Mode: "ATTRIBUTES", Count: 1 + rng.IntN(600), Stride: []int{4, 8, 12, 36, 256}[trial%5]}
		data := make([]byte, layout.Count*layout.Stride)
		for i := range data {
			if data[i] = byte(rng.IntN(1 << (i % layout.Stride % 9))); i >= layout.Stride {
				data[i] += data[i-layout.Stride]
			}
		}
		src := encodeAttributes(rng, data, layout.Stride, trial%2)
		got, err := Decode(src, layout)
		require.NoError(t, err)
		require.True(t, bytes.Equal(data, got), "trial %d", trial)
		_, err = Decode(slices.Insert(src, len(src)-max(32-8*(trial%2), layout.Stride+trial%2*layout.Stride/4), 0), layout)
		require.ErrorIs(t, err, errLeftOver)
	}
}

// triangleStream uses every kind of code once.
var triangleStream = slices.Concat(
	[]byte{0xe1, 0xf0, 0x10, 0x02, 0x0f, 0x0e, 0x0d, 0xf1, 0xff, 0xfe},
	[]byte{0xd8, 0x04, 0x1f, 0x03, 0x14, 0x00},
	[]byte{0x00, 0x20}, make([]byte, 14),
)

func TestTrianglesDecodeEveryKindOfCode(t *testing.T) {
	want := []uint32{
		0, 1, 2, // all new
		2, 1, 3, // an edge and a new vertex
		2, 3, 1, // an edge and a recent vertex
		2, 1, 300, // an edge and an explicit vertex
		2, 300, 301, // the one after it
		2, 301, 300, // the one before that
		4, 301, 5, // by the table
		298, 5, 308, // explicit, recent, explicit
		0, 1, 2, // a restart
	}
	got, err := Decode(triangleStream, Layout{Mode: "TRIANGLES", Count: len(want), Stride: 4})
	require.NoError(t, err)
	assert.Equal(t, pack(want), got)
}

var indexStream = []byte{0xd1, 5 << 2, 0x81, 0x04, 2, 1<<2 | 1, 0, 0, 0, 0}

func TestIndicesFollowTwoBaselines(t *testing.T) {
	got, err := Decode(indexStream, Layout{Mode: "INDICES", Count: 4, Stride: 2})
	require.NoError(t, err)
	assert.Equal(t, pack([]uint16{5, 128, 4, 129}), got)
}

func TestFilters(t *testing.T) {
	for _, c := range []struct {
		filter     string
		from, want any
	}{
		{"OCTAHEDRAL", []int8{3, -4, 7, 9}, []int8{76, -102, 0, 9}},
		{"OCTAHEDRAL", []int16{511, -511, 511, -1}, []int16{0, 0, -32767, -1}},
		{"QUATERNION", []int16{0, 2047, 0, 2044 | 1}, []int16{0, 23170, 0, 23170}},
		{"EXPONENTIAL", []uint32{0xff000003, 0x02ffffff}, []float32{1.5, -4}},
		{"COLOR", []uint8{8, 3, 0xfe, 0xf}, []uint8{13 * 17, 6 * 17, 7 * 17, 255}},
		{"COLOR", []uint16{1000, 10, 20, 0x8001}, []uint16{990, 1020, 970, 3}},
	} {
		data := pack(c.from)
		src := encodeAttributes(rand.New(rand.NewPCG(3, 4)), data, len(data), 1)
		got, err := Decode(src, Layout{Mode: "ATTRIBUTES", Filter: c.filter, Count: 1, Stride: len(data)})
		require.NoError(t, err)
		assert.Equal(t, pack(c.want), got, c.filter)
	}
}

func TestBadStreamsAreRefused(t *testing.T) {
	for _, c := range []struct {
		src    []byte
		layout Layout
		want   string
	}{
		{indexStream, Layout{Mode: "INDICES", Count: 5, Stride: 2}, "ends early"},
		{indexStream, Layout{Mode: "INDICES", Count: 3, Stride: 2}, "left over"},
		{indexStream, Layout{Mode: "INDICES", Count: 1 << 30, Stride: 4}, "cannot hold"},
		{indexStream, Layout{Mode: "ATTRIBUTES", Count: 1, Stride: 4}, "header byte is 0xd1"},
		{indexStream, Layout{Mode: "ATTRIBUTES", Count: 1, Stride: 6}, "is not valid"},
		{indexStream, Layout{Mode: "INDICES", Filter: "COLOR", Count: 4, Stride: 4}, `filter "COLOR"`},
		{triangleStream, Layout{Mode: "TRIANGLES", Count: 4, Stride: 2}, "is not valid"},
		{append([]byte{0xe1}, make([]byte, 17)...), Layout{Mode: "TRIANGLES", Count: 3, Stride: 2}, "before the first"},
	} {
		_, err := Decode(c.src, c.layout)
		assert.ErrorContains(t, err, c.want)
	}
}

func FuzzDecode(f *testing.F) {
	modes := []string{"ATTRIBUTES", "TRIANGLES", "INDICES"}
	filters := []string{"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"}
	for filter := range byte(len(filters)) {
		src := encodeAttributes(rand.New(rand.NewPCG(5, 6)), triangleStream, 8, int(filter%2))
		f.Add(src, byte(0), filter, int16(4), int16(8))
	}
	f.Add(triangleStream, byte(1), byte(0), int16(27), int16(4))
	f.Add(indexStream, byte(2), byte(0), int16(4), int16(2))
	f.Fuzz(func(t *testing.T, src []byte, mode, filter byte, count, stride int16) {
		layout := Layout{modes[int(mode)%len(modes)], filters[int(filter)%len(filters)], int(count), int(stride)}
		if got, err := Decode(src, layout); err == nil {
			require.Len(t, got, layout.Count*layout.Stride)
		}
	})
}
