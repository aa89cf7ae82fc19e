package scene

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/terrane/terrane/geom"
)

// ReadOBJ returns the faces of a Wavefront OBJ file as one mesh, with each polygon as a fan.
func ReadOBJ(path string) (Shape, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return Shape{}, err
	}
	if text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text); err != nil {
		return Shape{}, fmt.Errorf("%s: %w", path, err)
	}
	s := Shape{Kind: Mesh}
	for i, line := range strings.Split(string(text), "\n") {
		line, _, _ = strings.Cut(line, "#")
		if err := s.addStatement(strings.Fields(line)); err != nil {
			return Shape{}, fmt.Errorf("%s:%d: %w", path, i+1, err)
		}
	}
	if len(s.Triangles) == 0 {
		return Shape{}, fmt.Errorf("%s: it has no faces", path)
	}
	if err := s.Build().Err(); err != nil {
		return Shape{}, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

func (s *Shape) addStatement(words []string) error {
	switch {
	case len(words) == 0:
	case words[0] == "v":
		var v geom.Vec3f
		if _, err := fmt.Sscan(strings.Join(words[1:], " "), &v.X, &v.Y, &v.Z); err != nil {
			return errors.New("a vertex needs three numbers")
		}
		s.Vertices = append(s.Vertices, v)
	case words[0] == "f":
		var corners []uint32
		for _, word := range words[1:] {
			word, _, _ = strings.Cut(word, "/")
			n, err := strconv.Atoi(word)
			if n < 0 {
				n += len(s.Vertices) + 1
			}
			if err != nil || n < 1 || n > len(s.Vertices) {
				return fmt.Errorf("there is no vertex %q", word)
			}
			corners = append(corners, uint32(n-1))
		}
		for i := 2; i < len(corners); i++ {
			s.Triangles = append(s.Triangles, [3]uint32{corners[0], corners[i-1], corners[i]})
		}
	}
	return nil
}
