package streamer

import (
	"fmt"
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/streamer/internal/interest"

	"github.com/terrane/terrane/landblock"
)

// maxPinned is the most landblocks in one pin.
const maxPinned = 1 << 16

// Pin keeps a region resident, whatever the observers do and whatever MaxBytes is.
type Pin struct {
	streamer *Streamer // nil once released
	pinState
}

// pinState is the part of a pin that a snapshot copies.
type pinState struct {
	kinds  collision.Kind  `wire:"kinds"`
	window interest.Window `wire:"window"`
}

// Pin holds every landblock under a box, at Near or Far. Loading starts in the next Update.
func (s *Streamer) Pin(box geom.Box, detail landblock.Detail) (*Pin, error) {
	if err := s.enterWatch(); err != nil {
		return nil, err
	}
	defer s.leaveWatch()
	space := s.space
	box = space.InBox(box)
	rect := space.Under(box)
	if box.Empty() || !space.Holds(box.Min) || !space.Holds(box.Max) || rect.Count() > maxPinned ||
		detail != landblock.Near && detail != landblock.Far {
		return nil, fmt.Errorf("%w: a pin needs a finite region of at most %d landblocks, and Near or Far", collision.ErrArgument, maxPinned)
	}
	p, near := &Pin{s, pinState{collision.Fixed, interest.Window{Rects: interest.NoRects()}}}, rect
	if detail == landblock.Far {
		p.kinds, near = collision.Terrain, landblock.NoRect()
	}
	rects := interest.RectsFor(near, rect, near, 0, s.world.Overhang())
	rects[interest.Essential] = rects[interest.KeepFar]
	s.watch.move(&p.window, rects, false)
	s.watch.pinning++
	s.watch.pins = append(s.watch.pins, p)
	return p, nil
}

// Ready reports whether every query of the pin's detail within its landblocks would get an answer.
func (p *Pin) Ready() bool {
	return p.streamer != nil && p.streamer.world.Residency.Ready(p.window.Rects[interest.FarRing], p.kinds)
}

// Release gives the region up. It may be called again.
func (p *Pin) Release() error {
	s := p.streamer
	if s == nil {
		return nil
	}
	if err := s.enterWatch(); err != nil {
		return err
	}
	defer s.leaveWatch()
	if len(p.window.Pending) > 0 {
		s.watch.pinning--
	}
	s.watch.remove(&p.window)
	p.streamer, s.watch.pins = nil, slices.DeleteFunc(s.watch.pins, func(other *Pin) bool { return other == p })
	return nil
}
