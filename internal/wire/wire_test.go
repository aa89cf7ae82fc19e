package wire

import (
	"errors"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type secret struct{ name string }

type point struct {
	x float64 `wire:"x"`
}

type sample struct {
	flag   bool          `wire:"flag"`
	small  int8          `wire:"small"`
	big    uint64        `wire:"big"`
	grid   [2][2]float32 `wire:"grid"`
	inner  []point       `wire:"inner"`
	maybe  *string       `wire:"maybe"`
	shared *secret       `wire:"shared"`
	hook   func()        `wire:"-"`
}

func withSecrets() *Codec {
	c := new(Codec)
	StandIn(c, func(s *secret) string { return s.name }, func(name string) (*secret, error) {
		if name == "" {
			return nil, errors.New("no name")
		}
		return &secret{name}, nil
	})
	return c
}

func example() sample {
	text := "héllo"
	return sample{true, -128, math.MaxUint64, [2][2]float32{{1, 2}, {3, -0.1}}, []point{{math.Pi}, {-1e300}}, &text, &secret{"s"}, nil}
}

func TestValuesComeBackTheSame(t *testing.T) {
	c := withSecrets()
	r := c.Reader(c.Append(c.Append(c.Append(nil, example()), "skipped"), -7))
	var got sample
	var last int
	r.Read(&got)
	r.Read(nil)
	r.Read(&last)
	require.NoError(t, r.Err())
	assert.Equal(t, example(), got)
	assert.Equal(t, -7, last)
	assert.False(t, r.More())
}

// readAs writes a value and reads it back as a T.
func readAs[T any](value any) (got T, err error) {
	c := withSecrets()
	r := c.Reader(c.Append(nil, value))
	r.Read(&got)
	return got, errors.Join(c.Err(), r.Err())
}

func TestFieldsMayBeRenamedAndAdded(t *testing.T) {
	type later struct {
		added   []int   `wire:"added"`
		renamed float64 `wire:"x"`
	}
	got, err := readAs[later](point{7})
	require.NoError(t, err)
	assert.Equal(t, later{nil, 7}, got)
}

func TestWhatTheReaderHasNoRoomForIsAnError(t *testing.T) {
	_, err := readAs[point](example())
	assert.ErrorIs(t, err, ErrCorrupt)
	assert.ErrorContains(t, err, `the field "flag"`)
	_, err = readAs[[2]int]([]int{1, 2, 3})
	assert.ErrorIs(t, err, ErrCorrupt)
	_, err = readAs[int8](300)
	assert.ErrorIs(t, err, ErrCorrupt)
	_, err = readAs[uint8](uint(300))
	assert.ErrorIs(t, err, ErrCorrupt)
	_, err = readAs[string](point{})
	assert.ErrorIs(t, err, ErrCorrupt)
	_, err = readAs[*secret](&secret{})
	assert.EqualError(t, err, "no name")
}

func TestATypeThatCannotBeStoredWholeIsRefused(t *testing.T) {
	type Private struct{ Name string }
	type loop struct {
		next *loop `wire:"next"`
	}
	type twice struct {
		a, b int `wire:"n"`
	}
	for want, value := range map[string]any{
		"needs a stored name": secret{}, `as in wire:"Name"`: Private{}, "loop cannot be stored": loop{next: nil},
		`the stored name "n"`: twice{a: 1, b: 2}, "map[int]int cannot be stored": map[int]int{},
	} {
		var c Codec
		assert.Empty(t, c.Append(nil, value))
		assert.ErrorContains(t, c.Err(), want)
	}
}

func FuzzRead(f *testing.F) {
	whole := withSecrets().Append(nil, example())
	for n := range len(whole) {
		r := withSecrets().Reader(whole[:n])
		r.Read(new(sample))
		require.Error(f, r.Err(), "cut at %d", n)
	}
	f.Add(whole)
	f.Fuzz(func(_ *testing.T, data []byte) { withSecrets().Reader(data).Read(new(sample)) })
}
