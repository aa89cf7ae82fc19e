package bake

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/marker"
)

const physicsShapes = `"extensions":{"KHR_physics_rigid_bodies":{"physicsMaterials":[{"dynamicFriction":0},{"name":"mud","dynamicFriction":0.25}]},
"KHR_implicit_shapes":{"shapes":[{"type":"box","box":{"size":[2,4,6]}},{"type":"capsule","capsule":{"height":4}},{"type":"sphere"}]}},`

func physicsNode(keys, body string) string {
	return `{` + keys + `,"extensions":{"KHR_physics_rigid_bodies":` + body + `}}`
}

func TestTheTriggersOfPhysicsExtensionsAreMarkers(t *testing.T) {
	nodes := physicsNode(`"name":"pond","children":[1,2],"extras":{"marker_id":9}`, `{"trigger":{"nodes":[1,2]}}`) + "," +
		physicsNode(`"mesh":0,"translation":[1,2,3]`, `{"trigger":{"geometry":{"shape":0}}}`) + "," +
		physicsNode(`"scale":[2,2,2]`, `{"trigger":{"geometry":{"shape":1}}}`) + "," +
		physicsNode(`"name":"TRIGGER_egg","scale":[2,8,2]`, `{"trigger":{"geometry":{"shape":2}}}`)
	for up, want := range map[string]struct{ position, half, up geom.Vec3 }{
		"y": {geom.V(1, 2, 3), geom.V(1, 2, 3), geom.V(0, 1, 0)},
		"z": {geom.V(1, -3, 2), geom.V(1, 3, 2), geom.V(0, 0, 1)},
	} {
		w := bakeFile(t, folder(t, "s.toml", "up = '"+up+"'\n[[instance]]\nfile = 'a.gltf'", "a.gltf", tetraGLTF("0,3", nodes, physicsShapes)))
		found := map[string]marker.Marker{}
		for id, content := range w.blocks {
			assert.Empty(t, content.Statics)
			for _, m := range fixture.Must(marker.Of(fixture.Must(landblock.Prepare(w.Layout().Grid, id, content)))) {
				found[m.Name] = m
			}
		}
		require.Len(t, found, 3)
		box, capsule, egg := found["pond"], found["pond/2"], found["TRIGGER_egg"]
		assert.Equal(t, []string{"pond", "pond", "egg"}, []string{box.Kind, capsule.Kind, egg.Kind})
		assert.Equal(t, uint64(9), box.ID)
		assert.Equal(t, want.position, box.Position)
		assert.Equal(t, want.half, box.Shape.Half())
		assert.Equal(t, shape.Capsule(0.5, 4).Hash(), capsule.Shape.Hash())
		assert.Equal(t, geom.Identity(), capsule.Rotation)
		assert.True(t, egg.Shape.Contains(want.up.Scale(3.5)))
		assert.False(t, egg.Shape.Contains(geom.V(1.5, 0, 0)))
	}
}

func TestAPhysicsMaterialGivesTheFrictionUnlessTheSceneDoes(t *testing.T) {
	nodes := physicsNode(`"translation":[9,0,9]`, `{"collider":{"geometry":{"shape":0},"physicsMaterial":0}}`) + "," +
		physicsNode(`"translation":[19,0,9]`, `{"collider":{"geometry":{"shape":0},"physicsMaterial":1}}`) + "," +
		physicsNode(`"translation":[29,0,9]`, `{"collider":{"geometry":{"shape":0}}}`)
	for keys, want := range map[string][]float32{
		"":             {0, 0.25, 0.5},
		"friction = 2": {2, 2, 2},
		"[[material]]\nid = 1\nnames = ['mud']\nfriction = 3": {0, 3, 0.5},
	} {
		var got []float32
		for _, content := range bakeFile(t, folder(t, "s.toml", "[[instance]]\nfile = 'a.gltf'\n"+keys, "a.gltf", tetraGLTF("0,1,2", nodes, physicsShapes))).blocks {
			for _, s := range content.Statics {
				got = append(got, fixture.Must(s.Resolved()).Friction)
			}
		}
		assert.ElementsMatch(t, want, got)
	}
}
