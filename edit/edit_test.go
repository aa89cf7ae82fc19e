package edit_test

import (
	"encoding/binary"
	"hash/crc32"
	"math"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/terrane/terrane/collision"
	"github.com/terrane/terrane/edit"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/rng"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/staging"
)

var cube = shape.Box(geom.V(1, 1, 1))

// village has landblock [0,0] resident, with huts that have the keys 1 to 4.
func village(grid landblock.Grid) *collision.Root {
	root := fixture.Must(collision.NewRoot(landblock.Layout{Grid: grid}, nil))
	fixture.Must(staging.Publish(root, fixture.Must(landblock.Prepare(grid, landblock.ID{}, fixture.Hamlet(4)))))
	return root
}

func edited(root *collision.Root, from edit.Set, change func(*edit.Batch)) (edit.Set, error) {
	b := from.Begin(root)
	change(&b)
	return b.End()
}

func TestAnEditThatIsUndoneLeavesNothing(t *testing.T) {
	root, hut := village(landblock.Grid{}), edit.Ref{Key: 1}
	border := edit.Circle(geom.V(190, 0, 3), 7).Feathered(4)
	for name, change := range map[string]func(*edit.Batch){
		"put and remove": func(b *edit.Batch) {
			b.Remove(b.Put(landblock.Static{Key: 9, Shape: cube, Position: geom.V(191.5, 0, 0)}))
		},
		"the same, where absent": func(b *edit.Batch) { b.Remove(b.Put(landblock.Static{Shape: cube, Position: geom.V(9000, 0, 0)})) },
		"remove and restore":     func(b *edit.Batch) { b.Remove(hut); b.Restore(hut) },
		"remove and put":         func(b *edit.Batch) { was, _ := b.Static(hut); b.Remove(hut); b.Put(was) },
		"move and move back": func(b *edit.Batch) {
			was, _ := b.Static(hut)
			b.Move(hut, geom.V(209, 9, 9), geom.Quat{})
			b.Move(hut, was.Position, was.Rotation)
		},
		"raise and lower": func(b *edit.Batch) { b.Raise(border, 1.7); b.Lower(border, 1.7) },
		"cut and fill": func(b *edit.Batch) {
			b.Cut(edit.Circle(geom.V(50, 0, 50), 5))
			b.Fill(edit.Circle(geom.V(50, 0, 50), 6))
		},
		"flatten and revert": func(b *edit.Batch) { b.Flatten(border, 3); b.RevertTerrain(edit.Circle(geom.V(190, 0, 3), 12)) },
		"revert a landblock": func(b *edit.Batch) {
			b.Remove(hut)
			b.Raise(edit.Rect(geom.Box{Max: geom.V(192, 0, 9)}), 1)
			b.Revert(landblock.ID{})
		},
	} {
		set := fixture.Must(edited(root, edit.Set{}, change))
		assert.Empty(t, slices.Collect(set.Landblocks()), name)
		assert.Zero(t, set.Hash(), name)
	}
}

func TestABadCallSpoilsItsBatchAndSaysWhy(t *testing.T) {
	root, here := village(landblock.Grid{}), edit.Circle(geom.Vec3{}, 3)
	for want, change := range map[string]func(*edit.Batch){
		"no static has the key 9": func(b *edit.Batch) { b.Remove(edit.Ref{Key: 9}) },
		"[5,0] is not resident":   func(b *edit.Batch) { b.Move(edit.Ref{Landblock: landblock.ID{I: 5}, Key: 1}, geom.Vec3{}, geom.Quat{}) },
		"not finite":              func(b *edit.Batch) { b.Put(landblock.Static{Shape: cube, Position: geom.V(math.NaN(), 0, 0)}) },
		"static: ":                func(b *edit.Batch) { b.Put(landblock.Static{}) },
		"not a static's":          func(b *edit.Batch) { b.Put(landblock.Static{Key: landblock.TerrainKey, Shape: cube}) },
		"would cover over":        func(b *edit.Batch) { b.Put(landblock.Static{Shape: cube, Scale: geom.V(1e5, 1, 1e5)}) },
		"indices go up to":        func(b *edit.Batch) { b.PutIn(landblock.ID{I: math.MaxInt32}, landblock.Static{Shape: cube}) },
		"a height must be":        func(b *edit.Batch) { b.SetHeights(here, func(geom.Vec3) float64 { return math.NaN() }) },
		"is nil":                  func(b *edit.Batch) { b.SetHeights(here, nil) },
		"the region is empty":     func(b *edit.Batch) { b.Raise(edit.Circle(geom.Vec3{}, -1), 1) },
		"too small":               func(b *edit.Batch) { b.Raise(edit.Circle(geom.V(0.5, 0, 0.5), 0.4), 1) },
		"lattice points":          func(b *edit.Batch) { b.Cut(edit.Circle(geom.Vec3{}, 1e9)) },
	} {
		_, err := edited(root, edit.Set{}, func(b *edit.Batch) { b.Raise(here, 1); change(b); b.Raise(here, 1) })
		assert.ErrorContains(t, err, want)
	}
}

func TestAStaticKeepsItsRefOverABorder(t *testing.T) {
	set := fixture.Must(edited(village(landblock.Grid{}), edit.Set{}, func(b *edit.Batch) {
		b.Move(edit.Ref{Key: 1}, geom.V(200, 1, 100), geom.Quat{})
		static, _ := b.Static(edit.Ref{Key: 1})
		assert.Equal(t, geom.V(200, 1, 100), static.Position)
	}))
	assert.Equal(t, []landblock.ID{{}, {I: 1}}, slices.Collect(set.Landblocks()))
}

func TestAnEditWithinALandblockLeavesThoseThatOthersReachIntoAlone(t *testing.T) {
	root := village(landblock.Grid{})
	sea := fixture.Must(edited(root, edit.Set{}, func(b *edit.Batch) { b.Put(landblock.Static{Shape: cube, Scale: geom.V(900, 1, 900)}) }))
	mast := fixture.Must(edited(root, sea, func(b *edit.Batch) { b.Put(landblock.Static{Shape: cube, Position: geom.V(9, 99, 9)}) }))
	assert.Equal(t, []landblock.ID{{}}, mast.AppendChanged(nil, sea))
}

func TestEditsAtTheEdgeOfTheWorldCanBeSaved(t *testing.T) {
	corner := landblock.Grid{}.Origin(landblock.ID{I: -landblock.MaxIndex, J: -landblock.MaxIndex})
	set := fixture.Must(edited(village(landblock.Grid{}), edit.Set{}, func(b *edit.Batch) {
		b.Raise(edit.Rect(geom.Box{Min: corner, Max: corner.Add(geom.V(3, 0, 3))}), 1)
	}))
	assert.NoError(t, new(edit.Set).UnmarshalBinary(fixture.Must(set.MarshalBinary())))
}

func TestDeltasLeadFromAnySetToAnyOther(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		dice, grid := rng.New(rapid.Uint64().Draw(t, "seed")), landblock.Grid{Size: 200, Up: rapid.SampledFrom([]landblock.Axis{landblock.YUp, landblock.ZUp}).Draw(t, "up")}
		root, shapes, sets := village(grid), fixture.Shapes(&dice), []edit.Set{{}}
		for range 6 {
			at := grid.Point(dice.Range(190, 210), dice.Range(-10, 10), dice.Range(0, 9))
			sets = append(sets, fixture.Must(edited(root, sets[len(sets)-1], func(b *edit.Batch) {
				ref := b.Put(landblock.Static{Key: landblock.Key(dice.Intn(3)), Shape: shapes[dice.Intn(len(shapes))], Position: at, Rotation: dice.Rotation(), Surface: landblock.Surface{Friction: landblock.None}})
				[]func(){func() { b.Remove(ref) }, func() { b.Flatten(edit.Circle(at, 3).Feathered(2), 4) }, func() { b.Cut(edit.Circle(at, 2)) }, func() { b.Revert(ref.Landblock) }}[dice.Intn(4)]()
			})))
		}
		from, to := rapid.SampledFrom(sets).Draw(t, "from"), rapid.SampledFrom(sets).Draw(t, "to")
		var replica edit.Set
		require.NoError(t, replica.UnmarshalBinary(fixture.Must(from.MarshalBinary())))
		replica = fixture.Must(edited(root, replica, func(b *edit.Batch) { b.Apply(to.Since(from)) }))
		require.Equal(t, to.Hash(), replica.Hash())
		require.Equal(t, slices.Collect(to.Landblocks()), slices.Collect(replica.Landblocks()))
	})
}

func TestTheDeltaOfOneStaticOfAKnownShapeIsSmall(t *testing.T) {
	dice, root := rng.New(1), village(landblock.Grid{})
	for _, form := range fixture.Shapes(&dice) {
		put := func(b *edit.Batch) { b.Put(landblock.Static{Shape: form, Position: geom.V(191.9, 1, 50)}) }
		first := fixture.Must(edited(root, edit.Set{}, put))
		assert.Less(t, len(fixture.Must(edited(root, first, put)).Since(first)), 150, form.Kind())
	}
}

func TestBytesThatDoNotFitAreRefused(t *testing.T) {
	root, put := village(landblock.Grid{}), func(b *edit.Batch) { b.Put(landblock.Static{Shape: cube}); b.Raise(edit.Circle(geom.Vec3{}, 1), 1) }
	first := fixture.Must(edited(root, edit.Set{}, put))
	file, path := fixture.Must(first.MarshalBinary()), filepath.Join(t.TempDir(), "save.edits")
	require.NoError(t, first.WriteFile(path))
	assert.Equal(t, first.Hash(), fixture.Must(edit.ReadFile(path)).Hash())

	_, err := edited(root, first, func(b *edit.Batch) { b.Apply(file) })
	assert.ErrorIs(t, err, edit.ErrOutOfStep)
	_, err = edited(village(landblock.Grid{Size: 200}), edit.Set{}, func(b *edit.Batch) { b.Apply(file) })
	assert.ErrorIs(t, err, edit.ErrOutOfStep)
	const header = 19
	var set edit.Set
	for i := range file {
		assert.Error(t, set.UnmarshalBinary(file[:i]))
		changed := slices.Clone(file)
		changed[i] ^= 0x55
		assert.Error(t, set.UnmarshalBinary(changed))
		// With the checksum made good, it is refused or means the same.
		binary.LittleEndian.PutUint32(changed[header-4:], crc32.ChecksumIEEE(changed[header:]))
		if set.UnmarshalBinary(changed) == nil {
			assert.Equal(t, first.Hash(), set.Hash(), i)
		}
	}
}
