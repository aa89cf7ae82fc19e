package shadow

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
)

func TestABoxFindsThePiecesThatItOverlapsInOrderAlsoAfterARestore(t *testing.T) {
	r, owners, room := rng.New(1), newOwners(), geom.Box{}.Grow(10)
	o := Placement{Kind: Solid, Rot: geom.Identity()}
	for range 200 {
		o.Pieces = append(o.Pieces, fixture.Must(NewPiece(owners.space, shape.Capsule(r.Range(0.1, 1), 1), r.In(room), r.Rotation())))
	}
	o.Bounds = BoundsOf(o.Pieces, o.Pos, o.Rot)
	i := owners.Add(o, 0)
	var saved Snapshot
	owners.Save(&saved)
	saved.placements[i].tree = nil // as when it is read from a file
	for range 2 {
		for range 100 {
			asked, want := geom.Box{}.Grow(r.Range(0, 4)).Shift(r.In(room)), []int32{-1}
			for k, piece := range o.Pieces {
				if piece.Shape.BoundsIn(&piece.Frame).Overlaps(asked) {
					want = append(want, int32(k))
				}
			}
			require.Equal(t, want, owners.At(i).PiecesIn(asked, []int32{-1}))
		}
		owners.Restore(&saved)
	}
}
