package shadow

import (
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/bvh"
)

// pieceTree finds the pieces of a compound by where they are in its own axes. It never changes, so copies of a
// placement share it. It is not stored.
type pieceTree struct {
	boxes []geom.Box
	nodes []bvh.Node
	// numbers holds the sum of the Numbers of the pieces before each.
	numbers []int32
}

// buildTree gives a compound its tree, if it has none.
func (o *Placement) buildTree() {
	if len(o.Pieces) < 2 || o.tree != nil {
		return
	}
	boxes, numbers, number := make([]geom.Box, len(o.Pieces)), make([]int32, len(o.Pieces)), int32(0)
	for k := range boxes {
		boxes[k], numbers[k] = o.PieceBounds(int32(k)), number
		number += o.Pieces[k].Numbers()
	}
	o.tree = &pieceTree{boxes, bvh.Build(boxes), numbers}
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

// EachPieceAlong yields, in no useful order, the pieces that a box may touch as its centre goes from origin to origin +
// length·dir, and the first number of each. The box is square to the world's axes, and origin is from the owner's
// position. axes are the owner's.
func (o *Placement) EachPieceAlong(axes *geom.Mat3, origin, dir, half geom.Vec3, length float64, yield func(p *Piece, number int32)) {
	if o.tree == nil {
		yield(&o.Pieces[0], 0)
		return
	}
	var walk bvh.Walk
	half = InAxes(axes, geom.Box{Min: half.Neg(), Max: half}.Grow(2*shape.Slack)).Max
	walk.Aim(axes.ApplyTransposed(origin), axes.ApplyTransposed(dir), half, length)
	for k := walk.Next(o.tree.nodes); k >= 0; k = walk.Next(o.tree.nodes) {
		yield(&o.Pieces[k], o.tree.numbers[k])
	}
}

// InAxes returns a box, in the given axes, that holds one in the world's. Both are about the same origin.
func InAxes(axes *geom.Mat3, box geom.Box) geom.Box {
	half := box.Half()
	return geom.BoxAround(axes.ApplyTransposed(box.Centre()), geom.V(axes.X.Abs().Dot(half), axes.Y.Abs().Dot(half), axes.Z.Abs().Dot(half)))
}
