package bake

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/bake/internal/model"
	"github.com/terrane/terrane/landblock/bake/internal/paint"
	"github.com/terrane/terrane/landblock/bake/internal/place"
)

// Material says where one of the game's materials is in the inputs, and what friction it has.
type Material struct {
	// ID is what hits and footing report. It must not be 0.
	ID uint16
	// Names are those of materials in mesh files, in any case. A * stands for any text, and a number such as .001 may
	// follow. The first Material that fits a name has it.
	Names []string
	// Colour is where it is in the terrain's MaterialMap, as "#rrggbb". It may be empty.
	Colour string
	// Friction is as in a landblock.Surface. An instance, a cell or a terrain that gives its own has that instead.
	Friction float32

	line int
}

type materialTable struct {
	ID       uint16   `toml:"id"`
	Names    []string `toml:"names"`
	Colour   string   `toml:"colour"`
	Color    string   `toml:"color"`
	Friction *float64 `toml:"friction"`
}

func (c *converter) material(t *materialTable, line int) Material {
	m := Material{ID: t.ID, Names: t.Names, Colour: cmp.Or(t.Colour, t.Color), Friction: c.surface(&surfaceKeys{Friction: t.Friction}).Friction, line: line}
	if t.Colour != "" && t.Color != "" {
		c.fail("give colour or color, not both")
	}
	return m
}

// palette is a scene's materials, checked and ready to be looked up.
type palette struct {
	names     []namePattern
	colours   map[paint.Colour]uint16
	surfaces  map[uint16]float32 // the friction of each, as a surface has it
	frictions []shape.Friction
}

type namePattern struct {
	*regexp.Regexp
	id uint16
}

// maxColours bounds the search for the colour that is nearest to a pixel's.
const maxColours = 256

func (s *Scene) palette() (*palette, error) {
	p := &palette{colours: map[paint.Colour]uint16{}, surfaces: map[uint16]float32{}}
	for i := range s.Materials {
		if err := p.add(&s.Materials[i]); err != nil {
			return nil, s.locate("material", i, s.Materials[i].line, err)
		}
	}
	var err error
	p.frictions, err = shape.SortFrictions(p.frictions)
	return p, err
}

func (p *palette) add(m *Material) error {
	_, taken := p.surfaces[m.ID]
	switch {
	case m.ID == 0:
		return errors.New("it needs an id, from 1 to 65535")
	case taken:
		return fmt.Errorf("another material has the id %d", m.ID)
	}
	surface, err := landblock.Surface{Friction: m.Friction}.Resolved()
	if err != nil {
		return checkSurface(landblock.Surface{Friction: m.Friction})
	}
	p.surfaces[m.ID], p.frictions = m.Friction, append(p.frictions, shape.Friction{Material: m.ID, Coefficient: surface.Friction})
	for _, name := range m.Names {
		pattern, err := regexp.Compile(`(?is)^` + strings.ReplaceAll(regexp.QuoteMeta(name), `\*`, `.*`) + `(\.\d{3,})?$`)
		if err != nil || name == "" {
			return fmt.Errorf("%.40q cannot be the name of a material", name)
		}
		p.names = append(p.names, namePattern{pattern, m.ID})
	}
	if m.Colour == "" {
		return nil
	}
	colour, err := paint.ParseColour(m.Colour)
	switch {
	case err != nil:
		return err
	case p.colours[colour] != 0:
		return fmt.Errorf("another material has the colour %v", colour)
	case len(p.colours) == maxColours:
		return fmt.Errorf("over %d materials have colours: use a grey image, whose values are ids", maxColours)
	}
	p.colours[colour] = m.ID
	return nil
}

// resolve gives a surface that has no friction of its own that of its material.
func (p *palette) resolve(s landblock.Surface) landblock.Surface {
	s.Friction = cmp.Or(s.Friction, p.surfaces[s.Material])
	return s
}

// frictionsFor returns those that the triangles or the quads of something take, given its surface as the scene has it.
func (p *palette) frictionsFor(s landblock.Surface) []shape.Friction {
	if s.Friction != 0 {
		return nil
	}
	return p.frictions
}

// fileMaterials is what the names of one file's materials stand for.
type fileMaterials struct {
	*palette
	// full gives a triangle the friction of its material, stated does so only if the scene states one, and bare never does.
	full, stated, bare place.Palette
}

// lookUp finds the names that a model uses. The notes list those that no material has.
func (p *palette) lookUp(m *model.Model) (_ *fileMaterials, notes []string) {
	ids := map[string]uint16{}
	stated := slices.DeleteFunc(slices.Clone(p.frictions), func(f shape.Friction) bool { return p.surfaces[f.Material] == 0 })
	f := &fileMaterials{p, place.Palette{IDs: ids, Frictions: p.frictions}, place.Palette{IDs: ids, Frictions: stated}, place.Palette{IDs: ids}}
	if len(p.names) == 0 {
		return f, nil
	}
	for i := range m.Instances {
		ids[m.Instances[i].Material] = 0
	}
	for i := range m.Meshes {
		for _, name := range m.Meshes[i].MaterialNames {
			ids[name] = 0
		}
	}
	delete(ids, "")
	var unlisted []string
	for _, name := range slices.Sorted(maps.Keys(ids)) {
		if i := slices.IndexFunc(p.names, func(n namePattern) bool { return n.MatchString(name) }); i >= 0 {
			ids[name] = p.names[i].id
		} else {
			unlisted = append(unlisted, name)
		}
	}
	if n := len(unlisted); n > 0 {
		notes = append(notes, fmt.Sprintf("materials that no [[material]] names take the instance's: %d, such as %.60q", n, unlisted[:min(n, 8)]))
	}
	return f, notes
}

// apply gives a collider the materials of its triangles, and returns the surface of its statics. s is the instance's.
func (f *fileMaterials) apply(c *place.Collider, s landblock.Surface) landblock.Surface {
	switch {
	case c.Material != "" || len(f.names) == 0:
	case s.Friction != 0:
		c.Palette = &f.bare
	case c.HasFriction:
		c.Palette = &f.stated
	default:
		c.Palette = &f.full
	}
	s.Material = cmp.Or(f.full.IDs[c.Material], s.Material)
	if s = f.resolve(s); c.HasFriction {
		s.Friction = cmp.Or(s.Friction, c.Friction, landblock.None)
	}
	return s
}
