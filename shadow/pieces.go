package shadow

import (
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/bvh"
)

// pieceTree finds the pieces of a compound by where they are in its own axes. It never changes, so copies of a
// placement share it. It is not stored.
type pieceTree struct {
	boxes []geom.Box
	nodes []bvh.Node
}

// buildTree gives a compound its tree, if it has none.
func (o *Placement) buildTree() {
	if len(o.Pieces) < 2 || o.tree != nil {
		return
	}
	boxes := make([]geom.Box, len(o.Pieces))
	for k := range boxes {
		boxes[k] = o.PieceBounds(int32(k))
	}
	o.tree = &pieceTree{boxes, bvh.Build(boxes)}
}

// PieceBounds returns a box that holds a piece, in the owner's own axes.
func (o *Placement) PieceBounds(k int32) geom.Box {
	if o.tree != nil {
		return o.tree.boxes[k]
	}
	return o.Pieces[k].Shape.BoundsIn(&o.Pieces[k].Frame)
}

// PiecesIn appends, in order, the pieces whose bounds overlap a box in the owner's own axes. The only piece of an owner
// is always appended.
func (o *Placement) PiecesIn(box geom.Box, pieces []int32) []int32 {
	if o.tree == nil {
		return append(pieces, 0)
	}
	start := len(pieces)
	var walk bvh.Walk
	walk.AimBox(box)
	for k := walk.Next(o.tree.nodes); k >= 0; k = walk.Next(o.tree.nodes) {
		if o.tree.boxes[k].Overlaps(box) {
			pieces = append(pieces, int32(k))
		}
	}
	slices.Sort(pieces[start:])
	return pieces
}

// InAxes returns a box, in the given axes, that holds one in the world's. Both are about the same origin.
func InAxes(axes *geom.Mat3, box geom.Box) geom.Box {
	half := box.Half()
	return geom.BoxAround(axes.ApplyTransposed(box.Centre()), geom.V(axes.X.Abs().Dot(half), axes.Y.Abs().Dot(half), axes.Z.Abs().Dot(half)))
}
