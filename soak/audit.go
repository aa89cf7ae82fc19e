package soak

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/shadow"
)

// faults counts things that went wrong, and describes the first.
type faults struct {
	count int
	first string
}

func (f *faults) add(format string, args ...any) {
	f.count++
	f.first = cmp.Or(f.first, fmt.Sprintf(format, args...))
}

// auditor checks every member of the crowd after every frame of one stop, outside the measured time. A member
// counts once toward each kind of fault.
type auditor struct {
	model                    floodModel
	cells                    []shadow.Cell
	fallen, mismatched       map[*member]bool
	falls, mismatches, stuck faults
	// overdue counts the frames for which each member has been parked with all about it resident.
	overdue map[*member]int
}

// audit is told whether the frame committed anything.
func (a *auditor) audit(root *collision.Root, c *crowd, frame int, changed bool) error {
	if a.fallen == nil {
		a.fallen, a.mismatched, changed = map[*member]bool{}, map[*member]bool{}, true
		a.overdue = map[*member]int{}
	}
	if changed {
		a.model.refresh(root)
	}
	for _, m := range c.members {
		bounds, err := m.bounds(c.up)
		if err != nil {
			return err
		}
		flood, err := root.Shadows(m.body.Owner(), a.cells)
		if err != nil {
			return err
		}
		a.cells = flood.Cells
		if fault := a.checkShadows(flood, bounds); fault != "" && !a.mismatched[m] {
			a.mismatched[m] = true
			a.mismatches.add("in frame %d, the %s at %.2f %s", frame, m.kind(), bounds.Centre(), fault)
		}
		a.noteFall(a.checkFall(root, m, bounds, changed), m, bounds, frame)
		a.checkResume(root, m, bounds, frame)
	}
	return nil
}

// auditFalls is the audit of a tick of overtime, in which nothing is committed.
func (a *auditor) auditFalls(root *collision.Root, c *crowd, frame int) error {
	for _, m := range c.members {
		bounds, err := m.bounds(c.up)
		if err != nil {
			return err
		}
		a.noteFall(a.checkFall(root, m, bounds, false), m, bounds, frame)
	}
	return nil
}

func (a *auditor) noteFall(fault string, m *member, bounds geom.Box, frame int) {
	if fault != "" && !a.fallen[m] {
		a.fallen[m] = true
		a.falls.add("in frame %d, the %s at %.2f %s", frame, m.kind(), bounds.Centre(), fault)
	}
}

const (
	// A parked owner has resumeFrames to go on, since the waking of many may be spread over frames.
	resumeFrames = 30
	// parkedReach is how far off the absent ground that keeps an owner parked can be, in metres: by its own step, or by
	// that of a body which it touches, hangs from or rides in.
	parkedReach = 16
)

// checkResume asks the root whether a parked member's ground has come. It asks nothing of what should wake it.
func (a *auditor) checkResume(root *collision.Root, m *member, bounds geom.Box, frame int) {
	if a.overdue[m] > resumeFrames {
		return
	}
	// What it waits for may be at any height.
	grid := root.Grid()
	i, j, _ := grid.Split(bounds.Centre())
	needed := geom.BoxAround(grid.Point(i, j, 0), grid.Point(parkedReach, parkedReach, landblock.MaxHeight))
	if motion, _ := m.body.Motion(); motion.State != physics.Parked || !root.Ready(needed) {
		delete(a.overdue, m)
		return
	}
	if a.overdue[m]++; a.overdue[m] > resumeFrames {
		a.stuck.add("in frame %d, the %s at %.2f is still parked, though its ground came in frame %d", frame, m.kind(), bounds.Centre(), frame-resumeFrames)
	}
}

func (m *member) kind() string {
	if m.character != nil {
		return "character"
	}
	return "body"
}

func (a *auditor) checkShadows(got shadow.Flood, bounds geom.Box) (fault string) {
	const rounding = 1e-4
	if !got.Bounds.Grow(rounding).Contains(bounds.Include(got.Centre)) {
		return fmt.Sprintf("is not within its flood, of %.2f from %.2f", got.Bounds, got.Centre)
	}
	want := a.model.flood(got.Centre, got.Bounds)
	if len(want) != len(got.Cells) || slices.ContainsFunc(want, func(c shadow.Cell) bool { return !slices.Contains(got.Cells, c) }) {
		return fmt.Sprintf("has the shadows %v, and should have %v", got.Cells, want)
	}
	return ""
}

func (a *auditor) checkFall(root *collision.Root, m *member, bounds geom.Box, changed bool) (fault string) {
	if fault := m.follow(&root.Querier, bounds.Centre(), changed); fault != "" {
		return fault
	}
	if m.deep && root.Ready(bounds) && !a.model.touchesRoom(bounds.Grow(shadow.Margin)) {
		return "was deep in a dungeon and is outside every cell"
	}
	return ""
}
