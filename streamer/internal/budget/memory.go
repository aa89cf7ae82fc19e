package budget

import "github.com/terrane/terrane/geom/shape"

// Memory counts the bytes of resident landblocks. A shape that several share is charged once.
type Memory struct {
	Bytes int64
	// Users is the number of landblocks that use each shape.
	Users map[*shape.Shape]int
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
