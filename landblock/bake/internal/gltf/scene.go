package gltf

import (
	"errors"
	"fmt"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock/bake/internal/model"
)

const maxDepth = 4096

var errTransformRange = fmt.Errorf("its transform is not finite, or is over the limit of %g", model.MaxCoordinate)

// sceneNode is a node of the scene, with what it inherits.
type sceneNode struct {
	*node
	index integer
	world model.Affine
	// marker is the nearest marker at or above the node, or -1.
	marker   int
	isMarker bool
	// inMarkerTree is set at and under a marker whose children do not collide.
	inMarkerTree bool
	// excluded is set under a -noimp name, and motion is that of the nearest physics body.
	excluded bool
	motion   string
}

func (n *sceneNode) wrap(err error) error {
	if n.Name == "" {
		return fmt.Errorf("node %d: %w", n.index, err)
	}
	return fmt.Errorf("node %d %.60q: %w", n.index, n.Name, err)
}

// walkScene lists the nodes of the default scene, parents first, and records the markers among them.
func (r *reader) walkScene() ([]sceneNode, error) {
	roots, err := r.sceneRoots()
	if err != nil {
		return nil, err
	}
	w := walker{reader: r, visited: make([]bool, len(r.doc.Nodes))}
	for _, root := range roots {
		if err := w.visit(root, &sceneNode{world: model.Identity(), marker: -1}, 1); err != nil {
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

// checkHierarchy makes sure that the nodes form trees, and returns their roots.
// Shared children would let a small file place exponentially many meshes.
func (d *document) checkHierarchy() ([]integer, error) {
	const none = -1
	parent := make([]integer, len(d.Nodes))
	for i := range parent {
		parent[i] = none
	}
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
	visited []bool
	nodes   []sceneNode
}

func (w *walker) visit(index integer, parent *sceneNode, depth int) error {
	source, err := lookup(w.doc.Nodes, index, "node")
	if err != nil {
		return fmt.Errorf("scene: %w", err)
	}
	n := *parent
	n.node, n.index = source, index
	switch {
	case w.visited[index]:
		return n.wrap(errors.New("it is in the scene twice"))
	case depth > maxDepth:
		return n.wrap(fmt.Errorf("nesting is over the limit of %d deep", maxDepth))
	}
	w.visited[index] = true
	if err := w.enter(&n); err != nil {
		return n.wrap(err)
	}
	w.nodes = append(w.nodes, n)
	for _, child := range n.Children {
		if err := w.visit(child, &n, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// enter turns what n inherited from its parent into its own.
func (w *walker) enter(n *sceneNode) error {
	local, err := n.localTransform()
	if err != nil {
		return err
	}
	if n.world = n.world.Mul(local); !n.world.InRange() {
		return errTransformRange
	}
	if n.Mesh != nil {
		if _, err := lookup(w.doc.Meshes, *n.Mesh, "mesh"); err != nil {
			return err
		}
	}
	n.excluded = n.excluded || hasHint(n.Name, "noimp")
	if motion := n.Extensions.Body.motion(); motion != "" {
		n.motion = motion
	}
	startsTree := w.opts.IsMarkerTree != nil && w.opts.IsMarkerTree(n.Name)
	n.inMarkerTree = n.inMarkerTree || startsTree
	if n.isMarker = startsTree || w.opts.IsMarker != nil && n.Name != "" && w.opts.IsMarker(n.Name); !n.isMarker {
		return nil
	}
	marker := model.Marker{Name: n.Name, Transform: n.world, Mesh: model.NoMesh, Parent: n.marker, Extras: n.Extras}
	if n.Mesh != nil {
		var ref meshRef
		ref, err = w.mesh(*n.Mesh, model.KindHull)
		marker.Mesh = ref.at
	}
	n.marker = len(w.out.Markers)
	w.out.Markers = append(w.out.Markers, marker)
	return err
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
