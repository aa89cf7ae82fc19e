package collision

import (
	"fmt"
	"math"

	"github.com/terrane/terrane/landblock"
)

// Heights returns the range of heights that the source may have content at in a landblock's column. It is
// inside out if there is none.
func (s *Residency) Heights(id landblock.Square) (low, high float64) {
	low, high, err := s.heights(id)
	if err != nil {
		s.panicked.CompareAndSwap(nil, &manifestPanic{id, err})
	}
	return low, high
}

// heights also returns the panic of the landblock's manifest, in which case any height is possible.
func (s *Residency) heights(id landblock.Square) (low, high float64, err error) {
	square := s.square(id)
	if !square.Overlaps(s.bounds) {
		return endless, -endless, nil
	}
	low, high = s.bounds.Min.Y, s.bounds.Max.Y
	if s.manifests == nil {
		return low, high, nil
	}
	m, err := s.manifest(s.space.OutID(id))
	if m.Empty {
		return endless, -endless, nil
	}
	if err == nil && m.Low <= m.High {
		low, high = max(low, m.Low), min(high, m.High)
	}
	// Content is stored in single precision, so it may have been rounded past what the source said.
	pad := 0x1p-10 + float64(0x1p-23*(math.Abs(low)+math.Abs(high)))
	return low - pad, high + pad, err
}

func (s *Residency) manifest(id landblock.ID) (m landblock.Manifest, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("landblock %v: the source's Manifest panicked: %v", id, p)
		}
	}()
	return s.manifests.Manifest(id), nil
}

type manifestPanic struct {
	id  landblock.Square
	err error
}

// TakeManifestPanic returns the first panic of a manifest in a query since it was last called, and its landblock. The
// error is nil if there was none.
func (s *Residency) TakeManifestPanic() (landblock.Square, error) {
	if s.panicked.Load() == nil {
		return landblock.Square{}, nil
	}
	p := s.panicked.Swap(nil)
	return p.id, p.err
}
