package scene

import (
	"bufio"
	"encoding/binary"
	"errors"
	"os"
)

// Write saves s for the drivers, which read it with drivers/scene.h: its fields in order, as little-endian 32-bit
// words, with a count before each list.
func (s *Scene) Write(path string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	w := bufio.NewWriter(file)
	put(w, s.Plan)
	put(w, uint32(len(s.Shapes)))
	for _, shape := range s.Shapes {
		put(w, shape.Kind)
		put(w, shape.Size)
		putList(w, shape.Vertices)
		putList(w, shape.Triangles)
		putList(w, shape.Parts)
	}
	put(w, uint32(len(s.Landblocks)))
	for _, l := range s.Landblocks {
		put(w, [3]int32{l.I, l.J, int32(l.Samples)})
		putList(w, l.Heights)
		putList(w, l.Statics)
	}
	putList(w, s.Queries)
	putList(w, s.Walkers)
	putList(w, s.Bodies)
	putList(w, s.Joints)
	return errors.Join(w.Flush(), file.Close())
}

func put[T any](w *bufio.Writer, value T) {
	_ = binary.Write(w, binary.LittleEndian, value) // w keeps the first error for Flush
}

func putList[T any](w *bufio.Writer, list []T) {
	put(w, uint32(len(list)))
	put(w, list)
}
