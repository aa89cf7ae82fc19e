package gltf

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock/bake/internal/model"
)

func placedVertices(m *model.Model, instance int) (placed []geom.Vec3) {
	in := m.Instances[instance]
	for _, v := range m.Meshes[in.Mesh].Vertices {
		placed = append(placed, in.Transform.Point(v))
	}
	return placed
}

// morphed has a target that lifts the square by 4 along z, and one that would add the square to itself.
func morphed() *fixture {
	f := square()
	lift := f.array([]float32{0, 0, 4, 0, 0, 4, 0, 0, 4, 0, 0, 4}, typeFloat32, "VEC3", 4, `,"name":"lift"`)
	return f.primitive(0, fmt.Sprintf(`,"indices":1,"targets":[{"POSITION":%d},{"POSITION":0},{"NORMAL":0}]`, lift)).
		replace("meshes", "{", `{"weights":[0.5,0,1],`)
}

func TestMorphTargetsTakeTheNodesWeightsOrElseTheMeshs(t *testing.T) {
	m := morphed().roots(`{"mesh":0}`, `{"mesh":0,"weights":[-1,1,0]}`, `{"mesh":0,"weights":[0,0,0]}`, `{"mesh":0}`).read(t, Options{})
	for i, want := range []geom.Vec3{geom.V(1, 1, 2), geom.V(2, 2, -4), geom.V(1, 1, 0), geom.V(1, 1, 2)} {
		assert.Equal(t, want, placedVertices(m, i)[3], i)
	}
	assert.Len(t, m.Meshes, 3, "nodes in one pose share a mesh")
}

// skinned binds the square to a joint that moves it by (0, 0, 5), and one outside the scene that moves it by (0, 8, 5).
func skinned() *fixture {
	f := morphed()
	joints := f.array([]uint8{0, 9, 9, 9, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0}, typeUint8, "VEC4", 4, "")
	weights := f.array([]uint8{255, 0, 0, 0, 255, 0, 0, 0, 100, 100, 0, 0, 0, 0, 0, 0}, typeUint8, "VEC4", 4, `,"normalized":true`)
	more := f.array([]float32{12: 1, 15: 0}, typeFloat32, "VEC4", 4, "")
	inverses := f.array([]float32{0: 1, 5: 1, 10: 1, 12: -3, 15: 1, 16: 1, 21: 1, 26: 1, 28: -3, 31: 1}, typeFloat32, "MAT4", 2, "")
	return f.replace("meshes", `"POSITION":0`, fmt.Sprintf(`"POSITION":0,"JOINTS_0":%d,"WEIGHTS_0":%d,"JOINTS_1":%[1]d,"WEIGHTS_1":%[3]d`, joints, weights, more)).
		set("skins", fmt.Sprintf(`[{"joints":[1,2],"inverseBindMatrices":%d}]`, inverses)).
		set("nodes", `[{"mesh":0,"skin":0,"translation":[50,0,0]},{"translation":[3,0,5],"children":[2]},{"translation":[0,8,0]}]`)
}

func TestASkinnedMeshFollowsItsJointsAndNotItsNode(t *testing.T) {
	got := placedVertices(skinned().read(t, Options{}), 0)
	for i, want := range []geom.Vec3{geom.V(0, 0, 7), geom.V(1, 8, 7), geom.V(0, 5, 7), geom.V(1, 1, 7)} {
		assert.Less(t, got[i].Sub(want).Len(), 1e-12, got[i])
	}
}

func TestASkinThatMirrorsKeepsTheOutsideOut(t *testing.T) {
	m := skinned().replace("nodes", `"children"`, `"scale":[-1,1,1],"children"`).read(t, Options{})
	v, first := m.Meshes[0].Vertices, m.Meshes[0].Triangles[0]
	assert.Positive(t, v[first[1]].Sub(v[first[0]]).Cross(v[first[2]].Sub(v[first[0]])).Z)
}
