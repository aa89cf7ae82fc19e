package obj

import (
	"fmt"
	"slices"
	"strings"

	"github.com/terrane/terrane/landblock/bake/internal/naming"
)

// group is the names that the statements o and g give to faces.
type group struct{ object, name string }

// numbering numbers values in the order in which they first come.
type numbering[T comparable] struct {
	values  []T
	numbers map[T]uint32
}

func (n *numbering[T]) of(value T) uint32 {
	number, known := n.numbers[value]
	if !known {
		if n.numbers == nil {
			n.numbers = map[T]uint32{}
		}
		number = uint32(len(n.values))
		n.numbers[value], n.values = number, append(n.values, value)
	}
	return number
}

// nodes returns the things that the file names, and the node of each group. An object is one thing, unless its groups
// are named as proxies or levels of detail.
func nodes(groups []group) (found []naming.Node, nodeOf []uint32) {
	divided := map[string]bool{"": true}
	for _, g := range groups {
		if !naming.Speaks(g.object) && naming.Speaks(g.node().Name) {
			divided[g.object] = true
		}
	}
	var things numbering[group]
	for _, g := range groups {
		if !divided[g.object] {
			g.name = ""
		}
		nodeOf = append(nodeOf, things.of(g))
	}
	for _, g := range things.values {
		found = append(found, g.node())
	}
	return found, nodeOf
}

// node names a group. A g statement may be one name with spaces, as 3ds Max writes it, or a list of names, as Maya does.
func (g group) node() naming.Node {
	n := naming.Node{Name: g.object, Parent: -1, HasMesh: true}
	words := strings.Fields(g.name)
	if len(words) == 0 {
		return n
	}
	n.Name, n.Alias = g.name, words[0]
	switch i := slices.IndexFunc(words, naming.Speaks); {
	case i < 0:
	case strings.HasPrefix(strings.ToLower(words[i]), "lod"):
		// A bare level belongs to the words before it, and to its object.
		n.Name = strings.TrimSpace(fmt.Sprintf("%.100s %s", g.object, g.name))
	case i > 0 || endsInDigit(words[0]):
		n.Name = words[i]
	}
	return n
}

func endsInDigit(word string) bool { return strings.TrimRight(word, "0123456789") != word }
