// Command compare fails unless every kernel gives the same bits with the assembly as without, and as flat code as it is written.
package main

import (
	"log"
	"reflect"
	"slices"

	"github.com/terrane/terrane/internal/kernel"
	"github.com/terrane/terrane/wide"
)

func main() {
	for name := range wide.Written {
		method, _ := reflect.TypeFor[*wide.Bundle]().MethodByName(name)
		for seed := range uint64(200) {
			if !slices.Equal(wide.Run(seed, wide.AsWritten(name)), wide.Run(seed, method.Func.Interface().(func(*wide.Bundle, *wide.Step)))) {
				log.Fatalf("the flat code of %s differs with seed %d", name, seed)
			}
		}
	}
	print(compare(wide.Run) + compare(wide.RunDoubles))
}

// compare returns how many kernels a bundle has.
func compare[Bundle any, Bits comparable](run func(uint64, func(*Bundle, *wide.Step)) []Bits) (compared int) {
	for method := range reflect.TypeFor[*Bundle]().Methods() {
		pass, ok := method.Func.Interface().(func(*Bundle, *wide.Step))
		if !ok {
			continue
		}
		for seed := range uint64(200) {
			kernel.SIMD = false
			want := run(seed, pass)
			kernel.SIMD = true
			if !slices.Equal(want, run(seed, pass)) {
				log.Fatalf("%s of %T differs with seed %d", method.Name, new(Bundle), seed)
			}
		}
		compared++
	}
	return compared
}
