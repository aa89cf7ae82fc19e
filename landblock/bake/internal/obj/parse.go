package obj

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock/bake/internal/model"
	"github.com/terrane/terrane/landblock/bake/internal/words"
)

// maxCorners is the limit on one polygon.
const maxCorners = 1_000_000

// face is a polygon whose corners end at an offset into parser.corners.
type face struct {
	end, line uint32
	// group and material index parser.groups and parser.materials.
	group, material uint32
}

// tally counts lines of one kind that were left out.
type tally struct{ count, firstLine int }

func (t *tally) add(line int) {
	if t.count++; t.count == 1 {
		t.firstLine = line
	}
}

type parser struct {
	in        *words.Scanner
	vertices  []geom.Vec3
	corners   []uint32
	faces     []face
	triangles int
	// group and material are what the next face belongs to, and renamed is set if the last face may differ.
	renamed   bool
	group     group
	material  string
	groups    numbering[group]
	materials numbering[string]
	// highest is the largest vertex number that a face names, and highestLine is where.
	highest, highestLine int
	// continued is set when the last word read ended in a backslash.
	continued                     bool
	unknown, shortFaces, surfaces tally
}

func (p *parser) parse(r io.Reader) error {
	p.in = words.NewScanner(r)
	for more := true; more; more = p.in.NextLine() {
		if err := p.statement(); err != nil && p.in.Err() == nil {
			return fmt.Errorf("line %d: %w", p.in.Line(), err)
		}
	}
	switch {
	case p.in.Err() != nil:
		return p.in.Err()
	case p.highest > len(p.vertices):
		return fmt.Errorf("line %d: a face names vertex %d, but the file has %d", p.highestLine, p.highest, len(p.vertices))
	case len(p.vertices) == 0:
		return errors.New("no vertices: the file is empty, or not Wavefront OBJ")
	case len(p.faces) == 0 && p.surfaces.count > 0:
		return fmt.Errorf("line %d: free-form surfaces are not read: export them as polygons", p.surfaces.firstLine)
	}
	return nil
}

func (p *parser) statement() error {
	wrapped := p.continued
	p.continued = false
	keyword := p.word()
	switch string(keyword) {
	case "":
		return nil
	case "v", "V":
		return p.vertex()
	case "f", "F", "fo":
		return p.face()
	case "vt", "vn":
	default:
		if p.name(strings.ToLower(string(keyword))) {
			return nil
		}
		if !wrapped {
			if err := p.other(string(keyword)); err != nil {
				return err
			}
		}
	}
	// A name may end in a backslash, as a Windows folder does, so the line after is still read as a
	// statement, and only forgiven if it is not one.
	for word := p.in.Word(); len(word) > 0; word = p.in.Word() {
		p.continued = word[len(word)-1] == '\\'
	}
	return nil
}

// name reads a statement that names the faces after it, and reports whether it was one.
func (p *parser) name(keyword string) bool {
	var to *string
	switch keyword {
	case "o":
		to, p.group.name = &p.group.object, ""
	case "g":
		to = &p.group.name
	case "usemtl":
		to = &p.material
	default:
		return false
	}
	*to = p.in.Name()
	p.continued, p.renamed = strings.HasSuffix(*to, `\`), true
	return true
}

// other accepts a statement that holds no polygons.
func (p *parser) other(keyword string) error {
	switch strings.ToLower(keyword) {
	case "vt", "vn", "vp", "vc", "vw", "l", "p", "s", "mg", "mtllib", "maplib", "usemap",
		"bevel", "c_interp", "d_interp", "lod", "shadow_obj", "trace_obj", "ctech", "stech",
		"cstype", "deg", "bmat", "step", "curv", "curv2", "parm", "trim", "hole", "scrv", "sp", "end", "con":
	case "surf":
		p.surfaces.add(p.in.Line())
	default:
		// Skipping a mangled vertex would renumber all those after it.
		if !isLetter(keyword[0]) || strings.ContainsAny(keyword[:1], "vVfF") && !isLetter(keyword[1]) {
			return fmt.Errorf("%.40q is not an OBJ statement: a line starts with a keyword and a space, as in \"v 1 2 3\"", keyword)
		}
		p.unknown.add(p.in.Line())
	}
	return nil
}

func isLetter(b byte) bool { return b|0x20 >= 'a' && b|0x20 <= 'z' }

// word returns the next word of the statement, which a backslash at the end of a line continues.
func (p *parser) word() []byte {
	for {
		word := p.in.Word()
		if len(word) == 0 {
			if !p.continued || !p.in.NextLine() {
				return nil
			}
			p.continued = false
			continue
		}
		if word, p.continued = bytes.CutSuffix(word, []byte{'\\'}); len(word) > 0 {
			return word
		}
	}
}

func (p *parser) vertex() error {
	if len(p.vertices) == model.MaxVertices {
		return fmt.Errorf("over the limit of %d vertices", model.MaxVertices)
	}
	var v [3]float64
	fields := 0
	for word := p.word(); len(word) > 0; word = p.word() {
		x, err := strconv.ParseFloat(string(word), 64)
		switch {
		case err != nil && bytes.ContainsRune(word, ','):
			return fmt.Errorf("%.40q has a comma: OBJ numbers take a decimal point, and spaces between them", word)
		case fields < len(v) && err != nil:
			return fmt.Errorf("%.40q is not a number", word)
		case fields < len(v):
			v[fields] = x
		case string(word) == "v" || string(word) == "f":
			// Weights and colours may follow the position; another statement may not.
			return fmt.Errorf("%q follows a vertex: a line break is missing", word)
		}
		fields++
	}
	if fields < len(v) {
		return fmt.Errorf("a vertex needs 3 coordinates and has %d%s", fields, p.truncationHint())
	}
	position := geom.V(v[0], v[1], v[2])
	if !position.Within(model.MaxCoordinate) {
		return fmt.Errorf("vertex %v is not finite, or is over the limit of %g", v, model.MaxCoordinate)
	}
	p.vertices = append(p.vertices, position)
	return nil
}

func (p *parser) truncationHint() string {
	if p.in.AtEnd() {
		return ": the file is truncated"
	}
	return ""
}

func (p *parser) face() error {
	start, line := len(p.corners), p.in.Line()
	for word := p.word(); len(word) > 0; word = p.word() {
		if len(p.corners)-start == maxCorners {
			return fmt.Errorf("a polygon is over the limit of %d corners", maxCorners)
		}
		index, err := p.corner(word)
		if err != nil {
			return err
		}
		p.corners = append(p.corners, index)
	}
	count := len(p.corners) - start
	switch {
	case count < 3 && p.in.AtEnd():
		return fmt.Errorf("a face needs 3 corners and has %d%s", count, p.truncationHint())
	case count < 3:
		// Some exporters write loose edges so.
		p.corners = p.corners[:start]
		p.shortFaces.add(line)
		return nil
	case p.triangles+count-2 > model.MaxTriangles:
		return fmt.Errorf("over the limit of %d triangles", model.MaxTriangles)
	}
	p.triangles += count - 2
	f := face{end: uint32(len(p.corners)), line: uint32(line)}
	if last := len(p.faces) - 1; last >= 0 && !p.renamed {
		f.group, f.material = p.faces[last].group, p.faces[last].material
	} else {
		f.group, f.material, p.renamed = p.groups.of(p.group), p.materials.of(p.material), false
	}
	p.faces = append(p.faces, f)
	return nil
}

// corner resolves the vertex of v, v/vt, v//vn or v/vt/vn.
func (p *parser) corner(word []byte) (uint32, error) {
	digits, _, _ := bytes.Cut(word, []byte{'/'})
	number, err := strconv.Atoi(string(digits))
	switch {
	case err != nil || number > model.MaxVertices:
		return 0, fmt.Errorf("%.40q is not a vertex number", word)
	case number == 0:
		return 0, errors.New("a face names vertex 0, but OBJ counts from 1")
	case number < -len(p.vertices):
		return 0, fmt.Errorf("a face names vertex %d, but only %d come before it", number, len(p.vertices))
	case number < 0:
		return uint32(len(p.vertices) + number), nil
	case number > p.highest:
		p.highest, p.highestLine = number, p.in.Line()
	}
	return uint32(number - 1), nil
}

func (p *parser) notes() []string {
	var notes []string
	report := func(t tally, what string) {
		if t.count > 0 {
			notes = append(notes, fmt.Sprintf("left out %s: %d, the first on line %d", what, t.count, t.firstLine))
		}
	}
	report(p.unknown, "unknown statements")
	report(p.shortFaces, "faces with fewer than 3 corners")
	report(p.surfaces, "free-form surfaces, which must be exported as polygons")
	return notes
}
