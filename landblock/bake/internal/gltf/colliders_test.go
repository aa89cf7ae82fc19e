package gltf

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock/bake/internal/model"
)

func named(names ...string) *fixture {
	var nodes []string
	for _, name := range names {
		nodes = append(nodes, fmt.Sprintf(`{"name":%q,"mesh":0}`, name))
	}
	return square().roots(nodes...)
}

func kinds(m *model.Model) map[string]model.Kind {
	found := map[string]model.Kind{}
	for _, in := range m.Instances {
		found[in.Name] = in.Kind
	}
	return found
}

func notes(m *model.Model) string { return strings.Join(m.Notes, "\n") }

func TestNameHintsChooseTheColliders(t *testing.T) {
	f := named("a-col", "b-ColOnly.001", "c-convcol", "d_convcolonly2", "protocol", "e-column", "f-noimp")
	m := f.read(t, Options{})
	assert.Equal(t, map[string]model.Kind{
		"a-col": model.KindMesh, "b-ColOnly.001": model.KindMesh, "c-convcol": model.KindHull, "d_convcolonly2": model.KindHull,
	}, kinds(m))
	assert.Contains(t, notes(m), `every drawn mesh instead): "protocol", "e-column"`)

	all := f.read(t, Options{AllMeshes: true})
	assert.Equal(t, int64(14), all.Summary().Triangles)
	assert.Equal(t, model.KindMesh, kinds(all)["c-convcol"])
	assert.Empty(t, all.Notes)

	byMesh := named("a").replace("meshes", "{", `{"name":"rock-convcol",`).read(t, Options{})
	assert.Equal(t, model.KindHull, kinds(byMesh)["a"])
}

func TestAWordThatOnlyLooksLikeAHintLeavesTheFloor(t *testing.T) {
	for _, name := range []string{"Stone_Col_01", "Stone_Col", "Stone_Col.001", "stone_col_3", "STONE_COL02", "Wall$color"} {
		m := named("Floor", name).read(t, Options{})
		assert.Len(t, m.Instances, 2, name)
		assert.Contains(t, notes(m), name)
		assert.Len(t, named("Floor-col", name, "Bush").read(t, Options{}).Instances, 2, name)
	}
	for name, kind := range map[string]model.Kind{
		"a_col": model.KindMesh, "a_COL.001": model.KindMesh, "a-Col_01": model.KindMesh, "a_ColOnly_01": model.KindMesh,
		"a$col north": model.KindMesh, "$ColOnly" + strings.Repeat(" a", 99): model.KindMesh, "a$convcol b": model.KindHull,
	} {
		assert.Equal(t, map[string]model.Kind{name: kind}, kinds(named("Bush", name).read(t, Options{})))
	}
	assert.Len(t, named("Floor", "a$noimp b", "a$navmesh b").read(t, Options{}).Instances, 1)
}

// carried gives each name a node whose mesh is in two unnamed children, at z = 1 and z = 2.
func carried(names ...string) *fixture {
	var nodes []string
	for i, name := range names {
		nodes = append(nodes, fmt.Sprintf(`{"name":%q,"translation":[10,0,0],"children":[%d,%d]}`, name, 3*i+1, 3*i+2),
			`{"mesh":0,"translation":[0,0,1]}`, `{"mesh":0,"translation":[0,0,2]}`)
	}
	return square().set("scenes", "[]").set("nodes", "["+strings.Join(nodes, ",")+"]")
}

func TestANameSpeaksForTheChildrenThatCarryItsMesh(t *testing.T) {
	cube := geom.Box{Min: geom.V(10, 0, 1), Max: geom.V(11, 1, 2)}
	for _, c := range []struct {
		names     []string
		kind      model.Kind
		instances int
	}{
		{[]string{"a-colonly", "bush"}, model.KindMesh, 2},
		{[]string{"a-convcol", "bush"}, model.KindHull, 1},
		{[]string{"a", "b-navmesh", "cell"}, model.KindMesh, 2},
		{[]string{"a_LOD0", "a_LOD1"}, model.KindMesh, 2},
		{[]string{"UCX_a", "a"}, model.KindHull, 2},
	} {
		m := carried(c.names...).read(t, Options{IsMarker: func(name string) bool { return name == "cell" }})
		assert.Equal(t, map[string]model.Kind{c.names[0]: c.kind}, kinds(m))
		assert.Len(t, m.Instances, c.instances, c.names)
		assert.Equal(t, cube, m.Summary().Bounds, c.names)
	}

	m := carried("cell").read(t, Options{IsMarker: func(string) bool { return true }})
	require.Len(t, m.Markers, 1)
	m.Instances = []model.Instance{{Transform: m.Markers[0].Transform, Mesh: m.Markers[0].Mesh}}
	assert.Equal(t, cube, m.Summary().Bounds)
	assert.Equal(t, geom.V(10, 0, 0), m.Markers[0].Transform.Origin)
}

func TestUnnamedChildrenKeepTheHintsOfTheirMeshes(t *testing.T) {
	m := carried("level").replace("nodes", `"mesh":0`, `"mesh":1`).replace("meshes", "[", `[{},`).
		replace("meshes", `{"prim`, `{"name":"a-convcol","prim`).read(t, Options{})
	assert.Equal(t, map[string]model.Kind{"": model.KindHull}, kinds(m))
}

func TestCollidersKeepTheOrderOfTheTree(t *testing.T) {
	m := square().set("nodes", `[{"name":"a","children":[1,2]},{"name":"b","mesh":0},{"mesh":0}]`).read(t, Options{})
	assert.Equal(t, []string{"b", "a"}, []string{m.Instances[0].Name, m.Instances[1].Name})
}

func TestProxiesAndLevelsReplaceOnlyTheirOwnMeshes(t *testing.T) {
	f := named("Floor", "Tree", "UCX_Tree_00", "Rock_LOD0", "Rock_LOD1")
	m := f.read(t, Options{})
	assert.Equal(t, map[string]model.Kind{"Floor": model.KindMesh, "UCX_Tree_00": model.KindHull, "Rock_LOD0": model.KindMesh}, kinds(m))
	assert.Contains(t, notes(m), `for their proxies (--all-meshes takes them): "Tree"`)
	assert.Contains(t, notes(m), `level of detail (--all-meshes takes them): "Rock_LOD1"`)
	assert.Len(t, f.read(t, Options{AllMeshes: true}).Instances, 5)

	assert.Len(t, named("Floor-col", "Bush", "Tree", "UCX_Tree").read(t, Options{}).Instances, 2)
	assert.Len(t, named("Rock_LOD0-noimp", "Rock_LOD1").read(t, Options{}).Instances, 1)
}

func TestAColliderGivesWayOnlyToAFinerLevelThatCollides(t *testing.T) {
	for names, want := range map[string]string{
		"Rock_LOD0-col Rock_LOD1-col Rock_LOD2-convcolonly": "Rock_LOD0-col",
		"Rock-col Rock_LOD1-col Rock_LOD1-col.001":          "Rock-col Rock_LOD1-col.001",
		"Rock$col_LOD0 Rock$col_LOD1":                       "Rock$col_LOD0",
		"Rock_LOD0 Rock_LOD1-colonly Rock_LOD2-col":         "Rock_LOD1-colonly",
		"Floor-col Rock_LOD0 Rock_LOD1_Col":                 "Floor-col Rock_LOD1_Col",
	} {
		m := named(strings.Fields(names)...).read(t, Options{})
		assert.ElementsMatch(t, strings.Fields(want), slices.Collect(maps.Keys(kinds(m))), names)
	}
	assert.Contains(t, notes(named("a_LOD0-col", "a_LOD1-col").read(t, Options{})), `level of detail (--all-meshes takes them): "a_LOD1-col"`)

	furnished := square().set("scenes", "[]").set("nodes", `[
		{"name":"a_LOD0","mesh":0,"children":[1]},{"name":"Door-col","mesh":0},
		{"name":"a_LOD1","mesh":0,"children":[3]},{"name":"Lamp-col","mesh":0}]`)
	assert.Len(t, furnished.read(t, Options{}).Instances, 2)
}

func TestAHintWithNoMeshLeavesTheDrawnMeshes(t *testing.T) {
	m := square().roots(`{"name":"empty-colonly"}`, `{"mesh":0}`).read(t, Options{})
	requireSquare(t, m, "")
	assert.Len(t, m.Notes, 1)
}

func withShape(text string) *fixture {
	return square().set("extensions", `{"OMI_physics_shape":{"shapes":[`+text+`]}}`).roots(
		`{"mesh":0,"translation":[0,0,50]}`,
		`{"translation":[0,0,60],"extensions":{"OMI_physics_body":{"trigger":{"shape":0}}}}`,
		`{"extensions":{"OMI_physics_body":{"collider":{}}}}`,
		`{"extensions":{"OMI_physics_body":{"collider":{"shape":0}}}}`)
}

func TestPhysicsShapesReplaceTheDrawnMeshes(t *testing.T) {
	for _, c := range []struct {
		shape string
		kind  model.Kind
		max   geom.Vec3
	}{
		{`"box"`, model.KindBox, geom.V(0.5, 0.5, 0.5)},
		{`"box","box":{"size":[2,4,6]}`, model.KindBox, geom.V(1, 2, 3)},
		{`"sphere","sphere":{"radius":3}`, model.KindSphere, geom.V(3, 3, 3)},
		{`"capsule"`, model.KindCapsule, geom.V(0.5, 1, 0.5)},
		{`"capsule","capsule":{"radius":1,"height":6}`, model.KindCapsule, geom.V(1, 3, 1)},
		{`"capsule","capsule":{"radiusTop":1,"radiusBottom":1,"height":6}`, model.KindCapsule, geom.V(1, 4, 1)},
		{`"capsule","capsule":{"radiusTop":1,"radiusBottom":2,"height":6}`, model.KindHull, geom.V(2, 4, 2)},
		{`"cylinder","cylinder":{"radius":2,"height":6}`, model.KindCylinder, geom.V(2, 3, 2)},
		{`"cylinder"`, model.KindCylinder, geom.V(0.5, 1, 0.5)},
		{`"cylinder","cylinder":{"radiusTop":1,"radiusBottom":2,"height":6}`, model.KindHull, geom.V(2, 3, 2)},
		{`"convex","convex":{"mesh":0}`, model.KindHull, geom.V(1, 1, 0)},
		{`"trimesh","trimesh":{"mesh":0}`, model.KindMesh, geom.V(1, 1, 0)},
	} {
		m := withShape(`{"type":`+c.shape+`}`).read(t, Options{})
		require.Len(t, m.Instances, 1, c.shape)
		assert.Equal(t, c.kind, m.Instances[0].Kind, c.shape)
		assert.Equal(t, c.max, m.Summary().Bounds.Max, c.shape)
		assert.Contains(t, notes(m), "names such as -col: node 3")
	}
	assert.Equal(t, 50.0, withShape(`{"type":"unheard of"}`).read(t, Options{AllMeshes: true}).Summary().Bounds.Max.Z)
}

func TestAHullMayBeBarePoints(t *testing.T) {
	m := withShape(`{"type":"convex","convex":{"mesh":0}}`).primitive(0, `,"mode":0`).read(t, Options{})
	assert.Len(t, m.Meshes[m.Instances[0].Mesh].Vertices, 4)
}

func TestEarlyPhysicsExtensionsSkipTriggers(t *testing.T) {
	m := withShape(`{"type":"box"}`).set("scenes", "[]").set("nodes", `[
		{"children":[1],"extensions":{"OMI_physics_body":{"type":"trigger"}}},
		{"name":"zone","extensions":{"OMI_physics_shape":{"shape":0}}},
		{"name":"wall","extensions":{"OMI_physics_shape":{"shape":0}}}]`).read(t, Options{})
	assert.Equal(t, map[string]model.Kind{"wall": model.KindBox}, kinds(m))
}

func TestMarkersDoNotCollideButTheirChildrenDo(t *testing.T) {
	m := square().set("nodes", `[
		{"name":"cell hall","mesh":0,"children":[1],"extras":{"id":7}},
		{"name":"floor","mesh":0,"children":[2]},
		{"name":"cell door"}]`).read(t, Options{IsMarker: func(name string) bool { return strings.HasPrefix(name, "cell") }})
	assert.Equal(t, map[string]model.Kind{"floor": model.KindMesh}, kinds(m))
	assert.Equal(t, []model.Marker{
		{Name: "cell hall", Transform: model.Identity(), Parent: -1, Extras: []byte(`{"id":7}`)},
		{Name: "cell door", Transform: model.Identity(), Mesh: model.NoMesh},
	}, m.Markers)
}
