package digest

import (
	"math"
	"reflect"
	"unsafe"

	"github.com/terrane/terrane/internal/invariants"
)

// audit checks that no field is NaN, whose bits differ between CPUs.
func (d *Digest[T]) audit(name string, value *T) {
	for i := range d.scalars {
		s := &d.scalars[i]
		at, kind := unsafe.Add(unsafe.Pointer(value), s.start), s.kind.Kind()
		if kind == reflect.Float32 && math.IsNaN(float64(*(*float32)(at))) || kind == reflect.Float64 && math.IsNaN(*(*float64)(at)) {
			invariants.Broken("%s is NaN", name+s.name)
		}
	}
}
