package gltf

import (
	"encoding/binary"
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
)

func withDraco(data []byte) *fixture {
	f := square()
	return f.primitive(f.add("accessors", `{"componentType":5126,"type":"VEC3","count":1}`),
		fmt.Sprintf(`,"extensions":{"KHR_draco_mesh_compression":{"bufferView":%d,"attributes":{"POSITION":0}}}`, f.view(data, ""))).
		set("extensionsRequired", `["KHR_draco_mesh_compression"]`)
}

func dracoMesh(t testing.TB, name string) *fixture {
	data, err := os.ReadFile("../draco/testdata/" + name + ".drc")
	require.NoError(t, err)
	return withDraco(data)
}

// dracoBomb claims ninety million faces in a few bytes.
func dracoBomb() *fixture {
	return withDraco(append(binary.AppendUvarint([]byte("DRACO\x02\x02\x01\x00\x00\x00"), 90_000_000), 3, 0))
}

func TestDracoPrimitivesAreRead(t *testing.T) {
	s := dracoMesh(t, "standard-floats").read(t, Options{}).Summary()
	assert.Equal(t, int64(1022), s.Triangles)
	assert.Equal(t, geom.Box{Min: geom.V(-120, -30, -120), Max: geom.V(120, 99, 120)}, s.Bounds)
}

func TestMeshesThatDifferOnlyInTheirDracoDataAreNotShared(t *testing.T) {
	f := dracoMesh(t, "standard-floats")
	f.add("meshes", fmt.Sprintf(`{"primitives":[{"attributes":{"POSITION":2},"extensions":{"KHR_draco_mesh_compression":{"bufferView":%d,"attributes":{"POSITION":0}}}}]}`,
		f.view([]byte("DRACO\x02\x02\x01\x00\x00\x00\x01\x03\x01\x00\x01\x02\x01\x01\x00\x02\x03\x00\x00\x00\x00\x00\x00\x01\x00\x00\x00\x01\x00"), "")))
	assert.Equal(t, int64(1023), f.roots(`{"mesh":0}`, `{"mesh":1}`).read(t, Options{}).Summary().Triangles)
}
