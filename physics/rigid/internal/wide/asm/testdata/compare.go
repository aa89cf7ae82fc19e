// Command compare fails unless every kernel gives the same bits with the assembly as without.
package main

import (
	"log"
	"reflect"
	"slices"

	"github.com/terrane/terrane/internal/kernel"
	"github.com/terrane/terrane/wide"
)

func main() {
	compared := 0
	for method := range reflect.TypeFor[*wide.Bundle]().Methods() {
		run, ok := method.Func.Interface().(func(*wide.Bundle, *wide.Step))
		if !ok {
			continue
		}
		for seed := range uint64(200) {
			kernel.AVX2 = false
			want := wide.Run(seed, run)
			kernel.AVX2 = true
			if !slices.Equal(want, wide.Run(seed, run)) {
				log.Fatalf("%s differs with seed %d", method.Name, seed)
			}
		}
		compared++
	}
	print(compared)
}
