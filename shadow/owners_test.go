package shadow

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/column"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
)

func newOwners() *Owners {
	t := new(Owners)
	t.Init(landblock.Grid{}.Space(), new(column.Table), new(geom.Box))
	return t
}

func (t *Owners) addBox(box geom.Box) int32 {
	return t.Add(Placement{Kind: Solid, Pos: box.Centre(), Bounds: box}, 0)
}

// install puts content in the landblock at the origin, as a commit does.
func (t *Owners) install(content landblock.Content) {
	record := fixture.Must(landblock.Prepare(landblock.Grid{}, landblock.ID{}, content))
	t.Expect(record)
	t.table.Hold(record.Square()).Install(record)
	t.Disturb(record.Square(), geom.Box{}.Grow(1000), ContentChanged)
	t.Reflood()
}

func drawBox(t *rapid.T, within float64) geom.Box {
	across, half := rapid.Float64Range(-within, within), rapid.Float64Range(0.1, within/5).Draw(t, "half")
	at := geom.V(across.Draw(t, "x"), 0, across.Draw(t, "z"))
	return geom.Box{Min: at, Max: at}.Grow(half)
}

func TestABoxFindsEachOwnerThatItOverlapsOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		owners, model := newOwners(), map[int32]geom.Box{}
		for range rapid.IntRange(1, 200).Draw(t, "steps") {
			box, i := drawBox(t, 300), rapid.Int32Range(0, 2*owners.Len()).Draw(t, "owner")
			switch _, live := model[i]; {
			case !live:
				model[owners.addBox(box)] = box
			case i%3 == 0:
				owners.Remove(i)
				delete(model, i)
			default:
				owners.Move(i, box.Centre(), geom.Quat{}, box)
				model[i] = box
			}
		}
		var found, want []int32
		asked := drawBox(t, 400)
		owners.Each(asked, func(i int32) { found = append(found, i) })
		for i, box := range model {
			if box.Overlaps(asked) {
				want = append(want, i)
			}
		}
		require.ElementsMatch(t, want, found)
		require.Equal(t, len(model), owners.Count())
		owners.Audit(column.Census{})
	})
}

func TestTheFloodPassesThroughPortalsAndNotWalls(t *testing.T) {
	room := func(key landblock.Key, x, z float64) landblock.Cell {
		box := fixture.Box(geom.V(x, 0, z), geom.V(x+10, 4, z+10))
		return landblock.Cell{Key: key, Volume: box.Shape, Position: box.Position}
	}
	opening := func(a, b landblock.Key, x float64) landblock.Portal {
		return landblock.Portal{A: a, B: b, Bounds: geom.Box{Min: geom.V(x, 0, 14), Max: geom.V(x, 3, 16)}}
	}
	owners, want := newOwners(), map[int32][]landblock.Key{}
	for at, keys := range map[geom.Vec3][]landblock.Key{
		geom.V(15, 1, 15):   {1},
		geom.V(19.8, 1, 15): {1, 2},
		geom.V(19.8, 1, 11): {1},
		geom.V(15, 1, 19.8): {1},
		geom.V(9.8, 1, 15):  {landblock.Outside, 1},
		geom.V(9.8, 1, 11):  {landblock.Outside},
	} {
		want[owners.addBox(geom.Box{Min: at, Max: at}.Grow(0.3))] = keys
	}
	owners.install(landblock.Content{
		Cells:   []landblock.Cell{room(1, 10, 10), room(2, 20, 10), room(3, 10, 20)},
		Portals: []landblock.Portal{opening(1, 2, 20), opening(landblock.Outside, 1, 10)},
	})
	for i, keys := range want {
		var found []landblock.Key
		for _, cell := range owners.Flood(i, nil).Cells {
			found = append(found, cell.Key)
		}
		slices.Sort(found)
		assert.Equal(t, keys, found, owners.At(i).Pos)
	}
}

// tenInARow returns owners 10 m apart along x, from 5 m.
func tenInARow() *Owners {
	owners := newOwners()
	for x := range 10 {
		at := geom.V(float64(10*x+5), 0, 5)
		owners.addBox(geom.Box{Min: at, Max: at}.Grow(1))
	}
	return owners
}

func TestACommitDisturbsOnlyTheOwnersBesideIt(t *testing.T) {
	owners := tenInARow()
	owners.Disturb(landblock.Square{}, geom.Box{Min: geom.V(20, 0, 0), Max: geom.V(40, 1, 10)}, TerrainChanged)
	assert.Equal(t, 2, owners.Reflood())
	causes := map[int32]Cause{}
	owners.TakeDisturbed(func(int32) bool { return false }, func(i int32, cause Cause) { causes[i] = cause })
	assert.Equal(t, map[int32]Cause{2: TerrainChanged, 3: TerrainChanged}, causes)
	owners.TakeDisturbed(func(int32) bool { return false }, func(i int32, _ Cause) { t.Errorf("owner %d was reported twice", i) })
}

func TestACommitThatDisturbsMostOwnersKeepsThoseOfAnEarlierOne(t *testing.T) {
	owners := tenInARow()
	owners.Disturb(landblock.Square{}, geom.Box{Min: geom.V(90, 0, 0), Max: geom.V(100, 1, 10)}, TerrainChanged)
	assert.Equal(t, 1, owners.Reflood())
	owners.Disturb(landblock.Square{}, geom.Box{Max: geom.V(60, 1, 10)}, ContentChanged)
	assert.Equal(t, 6, owners.Reflood())
	var disturbed []int32
	owners.TakeDisturbed(func(int32) bool { return false }, func(i int32, _ Cause) { disturbed = append(disturbed, i) })
	assert.Equal(t, []int32{0, 1, 2, 3, 4, 5, 9}, disturbed)
}

func TestARestoreBringsBackOwnersAndTheirHandles(t *testing.T) {
	owners, box := newOwners(), geom.Box{}.Grow(1)
	kept := owners.Handle(owners.addBox(box))
	var saved Snapshot
	owners.Save(&saved)
	owners.Remove(int32(kept.Index))
	owners.addBox(box.Shift(geom.V(500, 0, 0)))
	require.Nil(t, owners.Find(kept))

	owners.Restore(&saved)
	require.NotNil(t, owners.Find(kept))
	assert.Equal(t, box, owners.Find(kept).Bounds)
	owners.Each(box.Shift(geom.V(500, 0, 0)), func(i int32) { t.Errorf("owner %d is still where it was added later", i) })
}
