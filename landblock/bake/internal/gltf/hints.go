package gltf

import (
	"regexp"
	"strings"

	"github.com/terrane/terrane/landblock/bake/internal/naming"
)

// hint is what Godot's import hints say of a name.
type hint uint8

const (
	noHint hint = iota
	// hintDoubtful is a name that Godot takes for -col, but that may well be a plain word, as in Stone_Col_01.
	hintDoubtful
	hintMesh
	hintHull
	hintNotSolid
	hintNoImport
)

// hintWords is in the order in which hints win. A word comes before any that it starts with.
var hintWords = []struct {
	word string
	hint hint
}{
	{"noimp", hintNoImport}, {"navmesh", hintNotSolid}, {"occonly", hintNotSolid},
	{"convcolonly", hintHull}, {"convcol", hintHull}, {"colonly", hintMesh}, {"col", hintMesh},
}

// doubtfulCol matches an ending of _Col, an ending of _col with a number that is not Blender's for a copy, and $col as
// the start of a longer word.
var doubtfulCol = regexp.MustCompile(`_Col[0-9._ ]*$|(?i:_col[_ ]*\d[0-9._ ]*$)|\$(?i:col)[a-z]`)

// readHint finds a word after a $, or at the end after a - or a _ and before any number. Case does not matter.
func readHint(name string) hint {
	lower := strings.TrimRight(strings.ToLower(name), "0123456789._ ")
	for _, h := range hintWords {
		stem, ends := strings.CutSuffix(lower, h.word)
		if ends && strings.HasSuffix(stem, "-") {
			return h.hint
		}
		if ends && strings.HasSuffix(stem, "_") || strings.Contains(lower, "$"+h.word) {
			if h.word == "col" && doubtfulCol.MatchString(name) {
				return hintDoubtful
			}
			return h.hint
		}
	}
	return noHint
}

// colliderHint matches the hints that make a collider.
var colliderHint = regexp.MustCompile(`(?i)\$(?:conv)?col(?:only)?|[-_](?:conv)?col(?:only)?([0-9._ ]*)$`)

// withoutHint returns the name that a collider would have if it were only drawn.
func withoutHint(name string) string { return colliderHint.ReplaceAllString(name, "$1") }

// meshName is what the name of a mesh says. Many nodes may share it, so it is read once.
type meshName struct {
	hint           hint
	meansSomething bool
}

func readMeshNames(d *document) []meshName {
	names := make([]meshName, len(d.Meshes))
	for i, m := range d.Meshes {
		h := readHint(m.Name)
		if h > hintHull {
			h = noHint // Only a node's name leaves it out.
		}
		names[i] = meshName{h, h != noHint || naming.Speaks(m.Name)}
	}
	return names
}

// hintOf reads the name of a node, or else of its mesh.
func (r *reader) hintOf(n *sceneNode) hint {
	h := readHint(n.Name)
	if h <= hintDoubtful && n.Mesh != nil {
		return max(h, r.meshNames[*n.Mesh].hint)
	}
	return h
}
