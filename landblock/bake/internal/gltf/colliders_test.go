package gltf

import (
	"fmt"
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

func TestNameHintsChooseTheColliders(t *testing.T) {
	f := named("a-col", "b-ColOnly.001", "c-convcol", "d_convcolonly2", "protocol", "e-column", "f-noimp")
	m := f.read(t, Options{})
	assert.Equal(t, map[string]model.Kind{
		"a-col": model.KindMesh, "b-ColOnly.001": model.KindMesh, "c-convcol": model.KindHull, "d_convcolonly2": model.KindHull,
	}, kinds(m))
	assert.Contains(t, strings.Join(m.Notes, "\n"), "authored colliders used: 0 from OMI_physics_shape and 4 from names such as -col; 2 other")

	all := f.read(t, Options{AllMeshes: true})
	assert.Equal(t, int64(14), all.Summary().Triangles)
	assert.Equal(t, model.KindMesh, kinds(all)["c-convcol"])
	assert.Empty(t, all.Notes)

	byMesh := named("a").replace("meshes", "{", `{"name":"rock-convcol",`).read(t, Options{})
	assert.Equal(t, model.KindHull, kinds(byMesh)["a"])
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
		assert.Contains(t, m.Notes[0], "authored colliders used: 1 from OMI_physics_shape")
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
