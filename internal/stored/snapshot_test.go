package stored

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/internal/wire"
	"github.com/terrane/terrane/landblock"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/physics"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/streamer"
)

// kept returns what a snapshot must still hold when it has been read and written again.
func kept(file []byte) fields {
	f := flatten(file)
	delete(f, "lock.Simulation") // it is the writer's
	boxesByBody(f)
	if damaged(f) {
		// Those landblocks are now stored as their edits. TestDamagedLandblocksComeBackAsVersion1StoredThem has them.
		maps.DeleteFunc(f, func(path string, _ []scalar) bool {
			return strings.HasPrefix(path, "assets.") || strings.HasPrefix(path, "content.") || slices.Contains(ofDamage, path)
		})
	}
	return f
}

// boxesByBody turns version 1's tree of padded boxes into the list of them that is now stored.
func boxesByBody(f fields) {
	for path, nodes := range maps.Clone(f) {
		if side, ok := strings.CutPrefix(path, "solver.tree.nodes[].box."); ok {
			var boxes []scalar
			for _, leaf := range f["solver.bodies[].leaf"] {
				box := scalar{leaf.at, "0"}
				if !leaf.zero() {
					box.text = nodes[fixture.Must(strconv.Atoi(leaf.text))].text
				}
				boxes = append(boxes, box)
			}
			f["solver.padded[]."+side] = boxes
		}
		if strings.HasPrefix(path, "solver.tree.") {
			delete(f, path)
		}
	}
}

// ofDamage is what else changes when damage is put into landblocks again: their names, and that the owners there will be
// looked at in the next tick.
var ofDamage = []string{"moment.Scene.Blocks[].Hash", "moment.Scene.Blocks[].Stamp", "moment.Scene.Blocks[].Streamed", "moment.Scene.shades[].cause"}

// damaged reports whether a version 1 file has landblocks with damage in them.
func damaged(f fields) bool {
	return slices.ContainsFunc(f["moment.Scene.Blocks[].Stamp"], func(s scalar) bool { return !s.zero() })
}

// keptByRestoring is kept, less what a world does not take from another world's snapshot.
func keptByRestoring(file []byte, streaming streamer.Config) fields {
	f := kept(file)
	delete(f, "snapshot.streaming.serial")   // it counts commits, for a rollback within one world
	delete(f, "snapshot.streaming.sealed[]") // an idle lane still has the count of its last publication
	for _, list := range []string{"retries[].X", "retries[].Z", "starved[].X", "starved[].Z"} {
		delete(f, "snapshot.streaming."+list) // each entry says whether it waits, and for what
	}
	if !streaming.Synchronous {
		delete(f, "snapshot.streaming.now") // it is the wall clock
	}
	// The slot of a removed owner still has the bounds of that owner.
	kinds := f["moment.Scene.Owners[].Kind"]
	for path, values := range f {
		if strings.HasPrefix(path, "moment.Scene.shades[].") {
			f[path] = slices.DeleteFunc(values, func(s scalar) bool { return slices.Contains(kinds, scalar{s.at, "0"}) })
		}
	}
	return f
}

func TestASnapshotKeepsEveryValue(t *testing.T) {
	for _, name := range frozenNames(t, "*.snapshot") {
		t.Run(name, func(t *testing.T) {
			g, file := newGame(t, name), frozen(name)
			snapshot := g.read(t, file)
			assertKept(t, kept(file), kept(g.write(t, snapshot)))

			require.NoError(t, g.Restore(snapshot))
			streaming := setups[g.name].streaming
			assertKept(t, keptByRestoring(file, streaming), keptByRestoring(g.save(t), streaming))
		})
	}
}

// unwound identifies a mesh, whichever way each triangle is wound.
func unwound(vertices []geom.Vec3f, triangles [][3]uint32) uint64 {
	triangles = slices.Clone(triangles)
	for i := range triangles {
		slices.Sort(triangles[i][:])
	}
	return shape.Mesh(vertices, triangles).Hash()
}

// sheetsOf returns the hashes of a file's meshes, by what unwound makes of them.
func sheetsOf(f fields) map[uint64]uint64 {
	sheets := map[uint64]uint64{}
	for _, hash := range f["assets.Shapes[].Hash"] {
		numbers := func(path string) (all []float32) {
			for _, s := range f["assets.Shapes[]."+path] {
				if strings.HasPrefix(s.at, hash.at) {
					all = append(all, float32(fixture.Must(strconv.ParseFloat(s.text, 32))))
				}
			}
			return all
		}
		var vertices []geom.Vec3f
		var triangles [][3]uint32
		y, z := numbers("Vertices[].Y"), numbers("Vertices[].Z")
		for i, x := range numbers("Vertices[].X") {
			vertices = append(vertices, geom.Vec3f{X: x, Y: y[i], Z: z[i]})
		}
		for t := range slices.Chunk(numbers("Triangles[][]"), 3) {
			triangles = append(triangles, [3]uint32{uint32(t[0]), uint32(t[1]), uint32(t[2])})
		}
		sheets[unwound(vertices, triangles)] = fixture.Must(strconv.ParseUint(hash.text, 10, 64))
	}
	return sheets
}

func TestDamagedLandblocksComeBackAsVersion1StoredThem(t *testing.T) {
	var codec wire.Codec
	var sheets map[uint64]uint64
	wire.StandIn(&codec, func(s *shape.Shape) (hash uint64) {
		if s != nil && s.IsSolidMesh() { // version 1 had the same triangles as a sheet, and a mirrored part's inside out
			return sheets[unwound(s.Triangles())]
		}
		if s != nil {
			hash = s.Hash()
		}
		return hash
	}, nil)
	checked := 0
	for _, name := range frozenNames(t, "*.snapshot") {
		was, now := flatten(frozen(name)), fields{}
		if !damaged(was) {
			continue
		}
		sheets = sheetsOf(was)
		for record := range restored(t, name).Root().Records() {
			for _, r := range []*landblock.Record{record, record.Base()} {
				now.add("content", "", decode(codec.Append(nil, r.Content()))[0])
			}
		}
		for path, values := range was {
			// What reaches over a border is now listed once for each home.
			if !strings.HasPrefix(path, "content.") || strings.HasPrefix(path, "content.Visitors") {
				continue
			}
			left := map[string]int{}
			for _, s := range now[path] {
				left[s.text]++
			}
			for _, s := range values {
				left[s.text]--
				require.GreaterOrEqual(t, left[s.text], 0, "%s: %s has lost %v", name, path, s)
				checked++
			}
		}
	}
	assert.Greater(t, checked, 1000)
}

// The tests below ask the world, since two fields that had swapped names would be written back unchanged.

func TestBodiesTheWindAndTheLevelOfDetailAreRestored(t *testing.T) {
	g := restored(t, "bodies-121.snapshot")
	assert.Equal(t, uint64(121), g.Physics().Tick())
	assert.Equal(t, rigid.Wind{Velocity: geom.V(7, 0.5, -2), Turbulence: 1.5}, g.solver.Wind())
	assert.Equal(t, rigid.Stats{Bodies: 28, Awake: 16, Parked: 1, Joints: 5, Frozen: 4}, g.solver.Stats())
	assert.Equal(t, physics.Savings{
		Near: 3, Mid: 9, Far: 24, Stride: 3, Leave: 36, Return: 30, Altitude: 10, Shed: true, MaxAwake: 3000, StepTicks: 1,
	}, g.Physics().Savings())
}

func TestObserversAndTheGovernorAreRestored(t *testing.T) {
	g := restored(t, "capped-60.snapshot")
	var observers []streamer.ObserverDef
	for _, observer := range g.Streamer().Observers() {
		observers = append(observers, observer.Def())
	}
	assert.Equal(t, []streamer.ObserverDef{
		{Position: geom.V(43, 2, 104), Near: 1, Far: 2, KeepOutdoors: true},
		{Position: geom.V(-112, -20, -144), Near: streamer.None, Far: 1},
		{Position: geom.V(132, 2, 224), Near: streamer.None, Far: streamer.None},
	}, observers)
	assert.Equal(t, 36, g.Root().Resident())

	report, savings := g.Governor().Report(), g.Physics().Savings()
	assert.Equal(t, 2, report.Level)
	assert.True(t, report.IntegrateBound)
	assert.True(t, savings.Calm)
	assert.Equal(t, 2, savings.StepTicks)
}

func TestALandblockThatTheGamePutIsRestored(t *testing.T) {
	record := restored(t, "lockstep-124.snapshot").Root().Record(landblock.ID{I: 2, J: 3})
	require.NotNil(t, record)
	c, surface := record.Content(), landblock.Surface{Tag: 51, Material: 52, Layers: 5, Friction: 0.6}
	assert.Equal(t, &landblock.Terrain{
		Heights: []float32{1, 1, 1, 1, 2, 1, 1, 1, 1},
		Quads:   []landblock.Quad{{Hole: true, Material: 52}, {Flip: true, Material: 52}, {Material: 7}, {Material: 52}},
		Surface: surface,
	}, c.Terrain)
	require.Len(t, c.Statics, 1)
	assert.Equal(t, geom.V(5, 6, 3), c.Statics[0].Position)
	assert.Equal(t, geom.V(1.5, 1.25, -0.75), c.Statics[0].Scale)
	assert.Equal(t, surface, c.Statics[0].Surface)
	assert.Equal(t, []landblock.Destructible{{Key: 61, Material: "stone", Voxel: 0.5}}, c.Destructibles)
	require.Len(t, c.Buildings, 1)
	assert.Equal(t, geom.V(20, 21, 4), c.Buildings[0].Position)
	require.Len(t, c.Cells, 2)
	assert.Equal(t, landblock.Key(62), c.Cells[0].Building)
	assert.Equal(t, []landblock.Portal{{A: 63, B: 64, Bounds: box(20.5, 20.75, 4.25, 20.75, 21.25, 4.75)}}, c.Portals)
	assert.Equal(t, []landblock.Visitor{{Home: yard, Bounds: box(-3, -2, 1, 1, 2, 3)}}, c.Visitors)
}

func TestRubbleAndWorkInFlightAreRestored(t *testing.T) {
	stats := restored(t, "lockstep-124.snapshot").ruin.Stats()
	assert.Equal(t, []int{5, 5, 15, 3}, []int{stats.Objects, stats.Damaged, stats.Pieces, stats.Rubble})
	assert.True(t, stats.Pending)
}

func box(minX, minY, minZ, maxX, maxY, maxZ float64) geom.Box {
	return geom.Box{Min: geom.V(minX, minY, minZ), Max: geom.V(maxX, maxY, maxZ)}
}
