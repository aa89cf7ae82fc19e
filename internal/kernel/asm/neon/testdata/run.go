// Command run calls each function of cases.go on seeded memory, and prints a line with the hash of what it leaves there.
package main

import (
	"hash/fnv"
	"math"
	"math/rand/v2"
	"unsafe"
)

type memory [2048]uint32

type example struct {
	name string
	run  func(*memory)
	// tame is for arithmetic, whose results must not be NaNs.
	tame bool
}

func main() {
	// As the upper word of a float64, each of these is a number of the same kind.
	special := []uint32{0, 0, 1 << 31, 1, 0x7f800000, 0xff800000, 0x7ff00000, 0x7ff80000, 0xfff80001, 0x3f800000, 0x3f800000, math.MaxUint32}
	var starts [2][24]memory
	r := rand.New(rand.NewPCG(1, 0))
	for round := range starts[0] {
		for i := range starts[0][round] {
			starts[0][round][i] = [2]uint32{r.Uint32(), special[r.IntN(len(special))]}[min(1, r.IntN(1+round%4*4))]
			starts[1][round][i] = math.Float32bits(float32(r.IntN(1<<24)-1<<23|1) * [4]float32{0x1p-16, 0x1p-20, 0x1p-24, 0x1p-149}[r.IntN(4)])
		}
	}
	for _, e := range examples {
		sum := fnv.New64()
		for _, m := range starts[map[bool]int{true: 1}[e.tame]] {
			e.run(&m)
			sum.Write(unsafe.Slice((*byte)(unsafe.Pointer(&m)), 256))
		}
		println(e.name, sum.Sum64())
	}
}
