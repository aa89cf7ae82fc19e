package gltf

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock/bake/internal/model"
)

// khr has a collider at x = 10, a drawn mesh, and outside the scene a node whose child's mesh is 3 further along z.
func khr(geometry, shape string) *fixture {
	return square().set("extensions", `{"KHR_implicit_shapes":{"shapes":[`+shape+`]}}`).
		set("extensionsRequired", `["KHR_physics_rigid_bodies","KHR_implicit_shapes"]`).set("scenes", `[{"nodes":[0,1]}]`).
		set("nodes", fmt.Sprintf(`[
		{"name":"floor","mesh":0,"translation":[10,0,0],"extensions":{"KHR_physics_rigid_bodies":{"collider":{"geometry":%s}}}},
		{"mesh":0,"translation":[0,0,50]},
		{"mesh":0,"translation":[0,70,0],"children":[3]},{"mesh":0,"translation":[0,0,3]}]`, geometry))
}

func TestKHRCollidersReplaceTheDrawnMeshes(t *testing.T) {
	const first = `{"shape":0}`
	for _, c := range []struct {
		geometry, shape string
		kind            model.Kind
		instances       int
		max             geom.Vec3
	}{
		{first, `{"type":"box","box":{"size":[2,4,6]}}`, model.KindBox, 1, geom.V(11, 2, 3)},
		{first, `{"type":"sphere"}`, model.KindSphere, 1, geom.V(10.5, 0.5, 0.5)},
		{first, `{"type":"capsule"}`, model.KindCapsule, 1, geom.V(10.25, 0.5, 0.25)},
		{first, `{"type":"cylinder"}`, model.KindCylinder, 1, geom.V(10.25, 0.25, 0.25)},
		{first, `{"type":"cylinder","cylinder":{"radiusTop":0,"radiusBottom":2,"height":2}}`, model.KindHull, 1, geom.V(12, 1, 2)},
		{first, `{"type":"plane","plane":{"sizeX":4,"sizeZ":6}}`, model.KindMesh, 1, geom.V(12, 0, 3)},
		{`{"mesh":0}`, "", model.KindMesh, 1, geom.V(11, 1, 0)},
		{`{"mesh":0,"convexHull":true}`, "", model.KindHull, 1, geom.V(11, 1, 0)},
		{`{"node":0}`, "", model.KindMesh, 1, geom.V(11, 1, 0)},
		{`{"node":2}`, "", model.KindMesh, 2, geom.V(11, 1, 3)},
		{`{"node":2,"convexHull":true}`, "", model.KindHull, 1, geom.V(11, 1, 3)},
	} {
		m := khr(c.geometry, c.shape).read(t, Options{})
		assert.Len(t, m.Instances, c.instances, c)
		assert.Equal(t, map[string]model.Kind{"floor": c.kind}, kinds(m), c)
		assert.Equal(t, c.max, m.Summary().Bounds.Max, c)
	}
	draft := khr(first, `{"type":"box"}`).replace("nodes", `{"geometry":{"shape":0}}`, first).replace("extensions", "implicit", "collision")
	assert.Equal(t, model.KindBox, draft.read(t, Options{}).Instances[0].Kind)
}

func TestAPlaneWithNoSizeReachesPastTheOtherColliders(t *testing.T) {
	m := khr(`{"shape":0}`, `{"type":"plane","plane":{"sizeX":4}}`).
		replace("nodes", `"translation":[0,0,50]`, `"translation":[10,0,-900],"name":"a-col"`).read(t, Options{})
	reach := m.Summary().Bounds.Max
	assert.Equal(t, 12.0, reach.X)
	assert.InDelta(t, 900+planeMargin, reach.Z, 1)
}

func TestCollidersHaveTheirPhysicsMaterials(t *testing.T) {
	for material, want := range map[string]model.Instance{
		`{"name":"ice","staticFriction":0.5,"dynamicFriction":0}`: {Material: "ice", HasFriction: true},
		`{}`: {Material: "oak", Friction: 0.6, HasFriction: true},
	} {
		in := khr(`{"shape":0}`, `{"type":"box"}`).replace("nodes", `"geometry"`, `"physicsMaterial":0,"geometry"`).
			replace("extensions", "{", `{"KHR_physics_rigid_bodies":{"physicsMaterials":[`+material+`]},`).
			set("materials", `[{"name":"oak"}]`).primitive(0, `,"indices":1,"material":0`).read(t, Options{}).Instances[0]
		assert.Equal(t, want, model.Instance{Material: in.Material, Friction: in.Friction, HasFriction: in.HasFriction})
	}
	assert.False(t, khr(`{"mesh":0}`, "").read(t, Options{}).Instances[0].HasFriction)
}

func compoundTrigger() *fixture {
	return withShape(`{"type":"box"},{"type":"sphere"},{"type":"trimesh","trimesh":{"mesh":0}}`).set("scenes", "[]").set("nodes", `[
		{"name":"floor","mesh":0},
		{"name":"pond","children":[2,3,4],"extensions":{"OMI_physics_body":{"trigger":{"nodes":[2,3]}}}},
		{"name":"deep","translation":[1,2,3],"extensions":{"OMI_physics_body":{"trigger":{"shape":0}}}},
		{"name":"shallow","extensions":{"OMI_physics_body":{"trigger":{"shape":1}}}},
		{"name":"water","mesh":0},
		{"name":"pond","mesh":0,"extensions":{"OMI_physics_body":{"trigger":{"shape":1}}}},
		{"name":"sheet","extensions":{"OMI_physics_body":{"trigger":{"shape":2}}}}]`)
}

func TestTriggersAreMarkersAndTheirMeshesAreNotSolid(t *testing.T) {
	m := compoundTrigger().read(t, Options{})
	assert.Equal(t, map[string]model.Kind{"floor": model.KindMesh}, kinds(m))
	require.Len(t, m.Markers, 2)
	assert.Equal(t, []string{"pond", "pond.001"}, []string{m.Markers[0].Name, m.Markers[1].Name})
	require.Len(t, m.Markers[0].Triggers, 2)
	assert.Equal(t, geom.V(1, 2, 3), m.Markers[0].Triggers[0].Transform.Origin)
	assert.Equal(t, model.KindSphere, m.Markers[0].Triggers[1].Kind)
	assert.Contains(t, notes(m), `no volume: "sheet"`)
	assert.Contains(t, notes(m), `belong to triggers (--all-meshes takes them): "water", "pond"`)

	all := compoundTrigger().read(t, Options{AllMeshes: true})
	assert.Len(t, all.Instances, 3)
	assert.Empty(t, all.Markers)
}

func TestANodeThatShapesATriggerIsNotSolid(t *testing.T) {
	m := khr(`{"node":2}`, "").replace("nodes", "collider", "trigger").set("scenes", "[]").read(t, Options{})
	assert.Len(t, m.Instances, 1)
	require.Len(t, m.Markers, 1)
	m.Instances = m.Markers[0].Triggers
	assert.Equal(t, geom.Box{Min: geom.V(10, 0, 0), Max: geom.V(11, 1, 3)}, m.Summary().Bounds)
}
