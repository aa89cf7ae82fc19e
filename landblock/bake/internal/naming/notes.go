package naming

import (
	"fmt"
	"strings"
)

// maxListed is how many nodes one note names.
const maxListed = 20

// List gathers the nodes that a note is about.
type List struct {
	labels []string
	count  int
}

// Quote makes the label of a node from its name.
func Quote(name string) string { return fmt.Sprintf("%.60q", name) }

// Add takes a node's label.
func (l *List) Add(label string) {
	if l.count++; l.count <= maxListed {
		l.labels = append(l.labels, label)
	}
}

// AppendNote appends "what: the nodes" to notes, unless the list is empty.
func (l *List) AppendNote(notes []string, what string) []string {
	if l.count == 0 {
		return notes
	}
	note := what + ": " + strings.Join(l.labels, ", ")
	if l.count > maxListed {
		note += fmt.Sprintf(" and %d more", l.count-maxListed)
	}
	return append(notes, note)
}

// Report gathers the meshes that have a role.
type Report struct{ replaced, coarse, proxies List }

// Add takes the role and the label of a node that has a mesh.
func (r *Report) Add(role Role, label string) {
	switch role {
	case Drawn:
	case Replaced:
		r.replaced.Add(label)
	case Coarse:
		r.coarse.Add(label)
	case Convex, Sphere, Capsule:
		r.proxies.Add(label)
	}
}

// AppendNotes appends a note for each role that some mesh has.
func (r *Report) AppendNotes(notes []string) []string {
	notes = r.proxies.AppendNote(notes, "collision proxies, which collide as convex shapes")
	notes = r.replaced.AppendNote(notes, "meshes left out for their proxies (--all-meshes takes them)")
	return r.coarse.AppendNote(notes, "meshes left out for a finer level of detail (--all-meshes takes them)")
}
