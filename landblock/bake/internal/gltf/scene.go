package gltf

import (
	"errors"
	"fmt"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock/bake/internal/model"
	"github.com/terrane/terrane/landblock/bake/internal/naming"
)

const maxDepth = 4096

var (
	errTransformRange = fmt.Errorf("its transform is not finite, or is over the limit of %g", model.MaxCoordinate)
	errTooDeep        = fmt.Errorf("nesting is over the limit of %d deep", maxDepth)
)

// sceneNode is a node of the scene, with what it inherits.
type sceneNode struct {
	*node
	index integer
	// parent is a place in the list of the scene's nodes, or -1, and order counts the nodes that were visited before.
	parent, order int
	world         model.Affine
	// parts are the node's mesh, or those of the children that carry it.
	parts []part
	// isMarker is set if the caller claimed the node, and inMarkerTree at and under a marker whose children do not collide.
	isMarker, inMarkerTree bool
	// excluded is set at and under a -noimp name.
	excluded bool
	bodyState
}

// part is a node with a mesh that belongs to a node of the scene: to itself, to its parent, or to a collider.
type part struct {
	*node
	order int
	// local is its transform in the axes of the node that it belongs to.
	local model.Affine
}

// label names the node in a note.
func (n *sceneNode) label() string {
	if n.Name == "" {
		return fmt.Sprint("node ", n.index)
	}
	return naming.Quote(n.Name)
}

func (n *sceneNode) wrap(err error) error {
	if n.Name == "" {
		return fmt.Errorf("node %d: %w", n.index, err)
	}
	return fmt.Errorf("node %d %.60q: %w", n.index, n.Name, err)
}

// walkScene lists the nodes of the default scene, parents first.
func (r *reader) walkScene() ([]sceneNode, error) {
	roots, err := r.sceneRoots()
	if err != nil {
		return nil, err
	}
	w := walker{reader: r, visited: make([]bool, len(r.doc.Nodes)), triggerMeshes: r.doc.triggerMeshes()}
	for _, root := range roots {
		if err := w.visit(root, -1, 1, false); err != nil {
			return nil, err
		}
	}
	return w.nodes, nil
}

func (r *reader) sceneRoots() ([]integer, error) {
	doc := r.doc
	parentless, err := doc.checkHierarchy()
	if err != nil {
		return nil, err
	}
	if len(doc.Scenes) > 0 || doc.Scene != nil {
		index := or(doc.Scene, 0)
		scene, err := lookup(doc.Scenes, index, "scene")
		if err != nil {
			return nil, err
		}
		if len(doc.Scenes) > 1 {
			r.note(fmt.Sprintf("read scene %d, the default of %d scenes", index, len(doc.Scenes)))
		}
		return scene.Nodes, nil
	}
	if len(doc.Nodes) > 0 {
		r.note("the file has no scene, so every node was read")
		return parentless, nil
	}
	for i := range integer(len(doc.Meshes)) {
		r.note("the file has no nodes, so every mesh was placed at the origin")
		doc.Nodes, parentless = append(doc.Nodes, node{Name: doc.Meshes[i].Name, Mesh: &i}), append(parentless, i)
	}
	return parentless, nil
}

// checkHierarchy makes sure that the nodes form trees, records their parents, and returns the roots.
// Shared children would let a small file place exponentially many meshes.
func (d *document) checkHierarchy() ([]integer, error) {
	const none = -1
	parent := slices.Repeat([]integer{none}, len(d.Nodes))
	d.parents = parent
	for i := range d.Nodes {
		for _, child := range d.Nodes[i].Children {
			if _, err := lookup(d.Nodes, child, "node"); err != nil {
				return nil, fmt.Errorf("node %d: children: %w", i, err)
			}
			if parent[child] != none {
				return nil, fmt.Errorf("node %d is a child of both node %d and node %d: nodes must form a tree, with no cycle or sharing",
					child, parent[child], i)
			}
			parent[child] = integer(i)
		}
	}
	var roots []integer
	climbedFrom := make([]int, len(d.Nodes))
	for i := range d.Nodes {
		if parent[i] == none {
			roots = append(roots, integer(i))
		}
		n := integer(i)
		for ; n != none && climbedFrom[n] == 0; n = parent[n] {
			climbedFrom[n] = i + 1
		}
		if n != none && climbedFrom[n] == i+1 {
			return nil, fmt.Errorf("node %d is its own ancestor: the nodes form a cycle", n)
		}
	}
	return roots, nil
}

type walker struct {
	*reader
	visited       []bool
	visits        int
	triggerMeshes map[integer]bool
	nodes         []sceneNode
}

// visit adds a node and those under it. One that only carries its parent's mesh becomes a part of the parent.
func (w *walker) visit(index integer, parent, depth int, carrier bool) error {
	source, err := lookup(w.doc.Nodes, index, "node")
	if err != nil {
		return fmt.Errorf("scene: %w", err)
	}
	n := sceneNode{world: model.Identity()}
	if parent >= 0 {
		n = w.nodes[parent]
	}
	n.node, n.index, n.parent, n.order, n.parts = source, index, parent, w.visits, nil
	switch {
	case w.visited[index]:
		return n.wrap(errors.New("it is in the scene twice"))
	case depth > maxDepth:
		return n.wrap(errTooDeep)
	}
	w.visited[index], w.visits = true, w.visits+1
	local, err := w.enter(&n)
	if err != nil {
		return n.wrap(err)
	}
	if carrier {
		w.nodes[parent].parts = append(w.nodes[parent].parts, part{n.node, n.order, local})
		return nil
	}
	self, hasCarriers := len(w.nodes), w.hasCarriers(n.node)
	w.nodes = append(w.nodes, n)
	for _, child := range n.Children {
		if err := w.visit(child, self, depth+1, hasCarriers && w.isBareMesh(child)); err != nil {
			return err
		}
	}
	return nil
}

// enter turns what n inherited from its parent into its own, and returns its local transform.
func (w *walker) enter(n *sceneNode) (model.Affine, error) {
	local, err := n.localTransform()
	if err != nil {
		return local, err
	}
	if n.world = n.world.Mul(local); !n.world.InRange() {
		return local, errTransformRange
	}
	if n.Mesh != nil {
		if _, err := lookup(w.doc.Meshes, *n.Mesh, "mesh"); err != nil {
			return local, err
		}
		n.parts = []part{{n.node, n.order, model.Identity()}}
	}
	n.excluded = n.excluded || readHint(n.Name) == hintNoImport
	n.enterBody(n.node, w.triggerMeshes[n.index])
	startsTree := w.opts.IsMarkerTree != nil && w.opts.IsMarkerTree(n.Name)
	n.inMarkerTree = n.inMarkerTree || startsTree
	n.isMarker = startsTree || w.opts.IsMarker != nil && n.Name != "" && w.opts.IsMarker(n.Name)
	return local, nil
}

// hasCarriers reports whether the bare meshes among a node's children are the node's own. A tool that quantizes a mesh,
// such as gltfpack, moves it to a child, whose transform undoes the quantizing.
func (w *walker) hasCarriers(n *node) bool {
	speaksForItself := func(child integer) bool {
		return w.isBareMesh(child) && w.meshNames[*w.doc.Nodes[child].Mesh].meansSomething
	}
	return n.Mesh == nil && (n.Name != "" || n.hasPhysics()) && !slices.ContainsFunc(n.Children, speaksForItself)
}

// isBareMesh reports whether a node has a mesh, and no name, children or physics.
func (w *walker) isBareMesh(index integer) bool {
	n := &w.doc.Nodes[index]
	_, err := lookup(w.doc.Meshes, or(n.Mesh, -1), "mesh")
	return err == nil && n.Name == "" && len(n.Children) == 0 && !n.hasPhysics() && !w.triggerMeshes[index]
}

func (n *node) localTransform() (model.Affine, error) {
	if m := n.Matrix; m != nil {
		if len(m) != 16 {
			return model.Affine{}, fmt.Errorf("matrix has %d numbers, not 16", len(m))
		}
		if offset := geom.V(m[3], m[7], m[11]); offset.Len() > 1e-4 || m[15] < 0.9999 || m[15] > 1.0001 {
			return model.Affine{}, errors.New("matrix is not affine: glTF lists it by columns, with the translation last")
		}
		a := model.Affine{X: vec3(m), Y: vec3(m[4:]), Z: vec3(m[8:]), Origin: vec3(m[12:])}
		// Some exporters write an identity matrix beside the real translation, rotation and scale.
		if a != model.Identity() {
			return a, nil
		}
	}
	translation, rotation, scale := [3]float64{}, [4]float64{0, 0, 0, 1}, [3]float64{1, 1, 1}
	for _, part := range [...]struct {
		name      string
		to, given []float64
	}{{"translation", translation[:], n.Translation}, {"rotation", rotation[:], n.Rotation}, {"scale", scale[:], n.Scale}} {
		if part.given != nil && len(part.given) != len(part.to) {
			return model.Affine{}, fmt.Errorf("%s has %d numbers, not %d", part.name, len(part.given), len(part.to))
		}
		copy(part.to, part.given)
	}
	return model.Compose(vec3(translation[:]), rotation, vec3(scale[:])), nil
}

func vec3(list []float64) geom.Vec3 { return geom.V(list[0], list[1], list[2]) }
