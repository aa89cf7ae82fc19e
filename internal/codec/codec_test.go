package codec

import (
	"errors"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type secret struct{ name string }

type sample struct {
	flag   bool
	small  int8
	Big    uint64
	grid   [2][2]float32
	inner  []struct{ x float64 }
	maybe  *string
	shared *secret
	hook   func()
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
	return sample{true, -128, math.MaxUint64, [2][2]float32{{1, 2}, {3, -0.1}}, []struct{ x float64 }{{math.Pi}, {-1e300}}, &text, &secret{"s"}, nil}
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

func TestFieldsAreMatchedByNameAsAStructGrows(t *testing.T) {
	var later struct {
		added []int
		Big   uint64
		small int64
	}
	c := withSecrets()
	r := c.Reader(c.Append(nil, example()))
	r.Read(&later)
	require.NoError(t, r.Err())
	assert.Equal(t, []any{[]int(nil), uint64(math.MaxUint64), int64(-128)}, []any{later.added, later.Big, later.small})

	r = c.Reader(c.Append(nil, example()))
	r.Read(new(struct{ Big string }))
	assert.ErrorIs(t, r.Err(), ErrCorrupt)
	r = c.Reader(c.Append(nil, &secret{}))
	r.Read(new(*secret))
	assert.EqualError(t, r.Err(), "no name")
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
