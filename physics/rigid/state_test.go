package rigid

import (
	"reflect"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/physics"
)

// fill gives every number in a value something other than zero, and every slice one item. It fails on anything
// that a copy would share: a pointer, a map, or a slice within a slice.
func fill(t *testing.T, v reflect.Value, inSlice bool) {
	v = reflect.NewAt(v.Type(), unsafe.Pointer(v.UnsafeAddr())).Elem()
	switch kind := v.Kind(); {
	case kind == reflect.Struct:
		for i := range v.NumField() {
			fill(t, v.Field(i), inSlice)
		}
	case kind == reflect.Array:
		fill(t, v.Index(0), inSlice)
	case kind == reflect.Slice && !inSlice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(t, v.Index(0), true)
	case kind == reflect.Bool:
		v.SetBool(true)
	default:
		require.True(t, v.CanInt() || v.CanUint() || v.CanFloat(), "the state holds a %v", v.Type())
		v.Set(reflect.ValueOf(1).Convert(v.Type()))
	}
}

func TestStateIsFlatAndCopiedWhole(t *testing.T) {
	var from, to state
	fill(t, reflect.ValueOf(&from).Elem(), false)
	s := newStepper(&physics.BodyTable{}, 1, 4)
	s.load(&from)
	s.save(&to)
	assert.Equal(t, from, to)
	assert.Zero(t, testing.AllocsPerRun(1, func() {
		s.load(&from)
		s.save(&to)
	}))
}
