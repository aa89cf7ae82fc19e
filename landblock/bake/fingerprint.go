package bake

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/bake/internal/place"
)

// A store knows its world by the name or, with none, by the fingerprint. Neither follows from the names of files, which a
// patch may change and two worlds may share.

const maxNameBytes = 256

func checkName(name string) error {
	switch {
	case len(name) > maxNameBytes:
		return fmt.Errorf("the world's name has %d bytes, and the limit is %d", len(name), maxNameBytes)
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		return errors.New("the world's name must be one line of UTF-8")
	}
	return nil
}

// sampleTerrain adds a landblock's terrain to the fingerprint. Any goroutine may call it.
func (b *baker) sampleTerrain(id landblock.ID, t *landblock.Terrain) {
	side := int(math.Sqrt(float64(len(t.Heights))))
	x, z, _ := b.grid.Split(b.grid.Origin(id))
	step := b.grid.Side() / float64(side-1)
	for row := range side {
		for col, height := range t.Heights[row*side:][:side] {
			b.sampler.AddGround(x+float64(float64(col)*step), z+float64(float64(row)*step), height)
		}
	}
}

// sampleThing adds a collider or a cell to the fingerprint, and its triangles if no other has its mesh. Any goroutine may
// call it.
func (b *baker) sampleThing(id landblock.Key, parts []place.Part, unique bool) {
	space, bounds, triangles := b.grid.Space(), geom.EmptyBox(), 0
	for i := range parts {
		bounds, triangles = bounds.Union(parts[i].Bounds()), triangles+parts[i].Form.Triangles()
		if unique {
			parts[i].EachTriangle(func(p, q, r geom.Vec3) { b.sampler.AddTriangle(space.In(p), space.In(q), space.In(r)) })
		}
	}
	b.sampler.AddThing(uint64(id), uint64(triangles), space.InBox(bounds))
}

func (b *baker) sampleMarker(id uint64, position geom.Vec3) {
	b.sampler.AddThing(id, id, b.grid.Space().InBox(geom.Box{Min: position, Max: position}))
}
