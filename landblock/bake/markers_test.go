package bake

import (
	"context"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/marker"
)

const camp = `{"name":"SPAWN_crate.001","mesh":0,"translation":[1,2,3],"children":[1],"extras":{"gold":3}},{"mesh":0},
{"name":"TRIGGER_gate","scale":[1,2,3],"extras":{"marker_id":9}},{"name":"TRIGGER_pit","mesh":0,"scale":[-2,2,2],"extras":7}`

func campFolder(t *testing.T, scene string) string {
	return folder(t, "s.toml", scene, "a.asc", asc(17, 9, 2, slope), "camp.gltf", tetraGLTF("0,2,3", camp, ""))
}

// bakeMarkers returns those of a scene by their names, and checks that nothing in it is solid.
func bakeMarkers(t *testing.T, scene string) map[string]marker.Marker {
	w, found := bakeFile(t, campFolder(t, scene)), map[string]marker.Marker{}
	grid := w.Layout().Grid
	for id, content := range w.blocks {
		assert.Empty(t, content.Statics)
		for _, m := range fixture.Must(marker.Of(fixture.Must(landblock.Prepare(grid, id, landblock.Content{DataLayers: content.DataLayers})))) {
			assert.Equal(t, id, grid.At(m.Position))
			found[m.Name] = m
		}
	}
	return found
}

func TestASceneListsMarkersAndTriggers(t *testing.T) {
	found := bakeMarkers(t, `
[terrain]
file = "a.asc"
[[marker]]
name = "chest"
kind = "crate"
position = [4, 1, 2]
on_ground = true
yaw_degrees = 90
[marker.properties]
gold = 3
loot = ["rope", {key = true}]
[[trigger]]
name = "far"
id = 4
position = [-900, 0, 5000]
radius = 2`)
	require.Len(t, found, 2)
	chest := found["chest"]
	assert.Equal(t, marker.IDOf("chest"), chest.ID)
	assert.Equal(t, "crate", chest.Kind)
	assert.Equal(t, geom.V(4, 1+slope(2, 1), 2), chest.Position)
	assert.InDelta(t, -1, chest.Rotation.Rotate(geom.V(1, 0, 0)).Z, 1e-9)
	assert.JSONEq(t, `{"gold":3,"loot":["rope",{"key":true}]}`, chest.Properties)
	assert.Equal(t, uint64(4), found["far"].ID)
	assert.Equal(t, shape.Sphere(2).Hash(), found["far"].Shape.Hash())
}

func TestNamedNodesAreUprightMarkersAndNeverSolid(t *testing.T) {
	for up, want := range map[string]struct{ crate, gate, inPit geom.Vec3 }{
		"y": {geom.V(1, 2, 3), geom.V(1, 2, 3), geom.V(-0.3, 0.3, 0.3)},
		"z": {geom.V(1, -3, 2), geom.V(1, 3, 2), geom.V(-0.3, -0.3, 0.3)},
	} {
		for _, all := range []string{"true", "false"} {
			found := bakeMarkers(t, "up = '"+up+"'\n[[instance]]\nfile = 'camp.gltf'\nall_meshes = "+all)
			require.Len(t, found, 3)
			assert.Equal(t, marker.Marker{
				ID: marker.IDOf("SPAWN_crate.001"), Name: "SPAWN_crate.001", Kind: "crate", Position: want.crate, Rotation: geom.Identity(), Properties: `{"gold":3}`,
			}, found["SPAWN_crate.001"])
			gate, pit := found["TRIGGER_gate"], found["TRIGGER_pit"]
			assert.Equal(t, uint64(9), gate.ID)
			assert.Equal(t, want.gate, gate.Shape.Half())
			assert.True(t, pit.Shape.Contains(pit.Rotation.Inverse().Rotate(want.inPit)))
			assert.JSONEq(t, `{"extras":7}`, pit.Properties)
		}
	}
}

func TestIDsOutlastAPatchThatMovesAndAddsMarkers(t *testing.T) {
	const instance, chest = "[[instance]]\nfile = 'camp.gltf'\nname = 'camp'\n", "[[marker]]\nname = 'chest'\n"
	before := bakeMarkers(t, instance+chest)
	after := bakeMarkers(t, "landblock_size = 50\n[[marker]]\nname = 'new'\n"+chest+"position = [900, 0, 0]\n"+instance+"position = [0, 0, -700]")
	require.Len(t, after, 5)
	require.Contains(t, before, "camp/SPAWN_crate.001")
	for name, m := range before {
		assert.Equal(t, m.ID, after[name].ID, name)
		assert.NotEqual(t, m.Position, after[name].Position)
	}
}

func TestMistakesInMarkersAreNamedWithTheirLine(t *testing.T) {
	const instance = "[[instance]]\nfile = 'camp.gltf'\n"
	for text, want := range map[string]string{
		"[[marker]]\nkind = 'crate'": "line 1: marker: it needs an id or a name",
		"[[marker]]\nname = 'a'\n[marker.properties]\nb = 1\n[[marker]]\nname = 'a'\nposition = [999, 0, 0]": `line 5: marker: another marker is named "a" \(.*line 1`,
		"[[marker]]\nid = 0":                          "id must not be 0",
		"[[marker]]\nid = 1\non_ground = true":        "no terrain",
		"[[marker]]\nid = 1\nposition = [0, 1e8, 0]":  "line 1: marker: ",
		"[[marker]]\nid = 1\nproperties = {a = nan}":  "nan or inf",
		"[[marker]]\nid = 1\nbox = [1, 1, 1]":         `unknown key "marker.box"`,
		"[[trigger]]\nid = 1":                         "line 1: trigger: it needs one of",
		"[[trigger]]\nid = 1\nbox = [1, 0, 1]":        "line 1: trigger: invalid shape",
		instance + "[[marker]]\nid = 9":               `line 3: marker: another marker has the id 9 .*node "TRIGGER_gate"`,
		instance + instance + "position = [50, 0, 0]": `line 3: instance: .*"SPAWN_crate.001".*give a name to each`,
	} {
		path := campFolder(t, text)
		scene, err := Gather([]string{path}, Reading{})
		if err == nil {
			_, err = scene.Bake(context.Background(), filepath.Join(t.TempDir(), "w.pack"), Config{})
		}
		require.Error(t, err, text)
		assert.Regexp(t, want, err.Error())
	}
}
