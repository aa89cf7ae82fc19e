package budget

import (
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
)

// Memory counts the bytes of resident landblocks. A shape that several share is charged once.
type Memory struct {
	Bytes int64
	// Users is the number of landblocks that use each shape.
	Users map[*shape.Shape]int
	// Charges has what systems have derived from each landblock.
	Charges map[landblock.Square]int64
}

// Charge replaces a landblock's charge, and returns what that was.
func (m *Memory) Charge(id landblock.Square, bytes int64) (was int64) {
	if m.Charges == nil {
		m.Charges = map[landblock.Square]int64{}
	}
	was = m.Charges[id]
	if m.Bytes, m.Charges[id] = m.Bytes+bytes-was, bytes; bytes == 0 {
		delete(m.Charges, id)
	}
	return was
}

// DropCharges takes them all away.
func (m *Memory) DropCharges() {
	for _, bytes := range m.Charges {
		m.Bytes -= bytes
	}
	clear(m.Charges)
}

// Add counts a landblock's own bytes and its shapes, or with n = -1 takes them away.
func (m *Memory) Add(bytes int64, shapes []*shape.Shape, n int) {
	m.Bytes += int64(n) * bytes
	if m.Users == nil {
		m.Users = map[*shape.Shape]int{}
	}
	for _, s := range shapes {
		before := m.Users[s]
		if before == 0 || before+n == 0 {
			m.Bytes += int64(n * s.Bytes())
		}
		if m.Users[s] = before + n; before+n == 0 {
			delete(m.Users, s)
		}
	}
}

// Growth returns what Add would add.
func (m *Memory) Growth(bytes int64, shapes []*shape.Shape) int64 {
	for _, s := range shapes {
		if m.Users[s] == 0 {
			bytes += int64(s.Bytes())
		}
	}
	return bytes
}
