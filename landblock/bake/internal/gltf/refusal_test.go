package gltf

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/landblock/bake/internal/model"
)

func TestErrorsNameThePlaceAndCause(t *testing.T) {
	var chain []string
	for i := range maxDepth {
		chain = append(chain, fmt.Sprintf(`{"children":[%d]}`, i+1))
	}
	for want, f := range map[string]*fixture{
		"asset.version is missing":             square().set("asset", "{}"),
		`version "1.0" is not supported`:       square().set("asset", `{"version":"1.0"}`).set("nodes", "{}"),
		`needs a reader of glTF version "2.1"`: square().set("asset", `{"version":"2.1","minVersion":"2.1"}`),
		"line 6, column 10: not valid glTF":    square().set("nodes", "[,]"),
		"nodes.name: found number":             square().roots(`{"name":1}`),
		`nodes.mesh: found "0.5"`:              square().roots(`{"mesh":0.5}`),
		"requires OMI_collider, whose":         square().set("extensionsRequired", `["OMI_collider"]`),
		"compression: the data does not start": dracoMesh(t, "standard-previous").replace("meshes", `"bufferView":2`, `"bufferView":0`),
		"physics material 0 does not exist":    khr(`{"shape":0}`, `{"type":"box"}`).replace("nodes", `"geometry"`, `"physicsMaterial":0,"geometry"`),
		"geometry: node 9 does not exist":      khr(`{"node":9}`, ""),
		"node 0: skin 0 does not exist":        square().roots(`{"mesh":0,"skin":0}`),
		"names joint 1, but its skin has 1":    skinned().replace("skins", "[1,2]", "[1]"),
		"morph target 0 has 3 elements":        morphed().replace("accessors", `"count":4,"name"`, `"count":3,"name"`),
		"its attributes lack POSITION":         sparseSquare(true).replace("meshes", `"indices"`, `"extensions":{"KHR_draco_mesh_compression":{}},"indices"`),
		`requires the extension "EXT_bend"`:    square().set("extensionsRequired", `["EXT_bend"]`),
		"scene 3 does not exist":               square().set("scene", "3"),
		`node 0 "a": mesh -1 does not exist`:   square().roots(`{"name":"a","mesh":-1}`),
		"the nodes form a cycle":               square().set("nodes", `[{"children":[1]},{"children":[0]}]`),
		"node 1 is a child of both":            square().set("nodes", `[{"children":[1,1]},{}]`),
		"in the scene twice":                   square().set("scenes", `[{"nodes":[0,0]}]`),
		"nesting is over the limit":            square().set("nodes", "["+strings.Join(chain, ",")+",{}]"),
		"scale has 2 numbers":                  square().roots(`{"scale":[1,2]}`),
		"matrix is not affine":                 square().roots(`{"matrix":[1,0,0,5,0,1,0,0,0,0,1,0,0,0,0,1]}`),
		"transform is not finite":              square().roots(`{"scale":[1e300,1,1]}`),
		"mode 7":                               square().primitive(0, `,"mode":7`),
		"4 corners is not a whole number":      square().primitive(0, ""),
		`accessor 1 is "SCALAR", not VEC3`:     square().primitive(1, ""),
		"index 2 names vertex 4":               withIndices([]uint8{0, 1, 4}, typeUint8, 3, modeTriangles),
		"not unsigned integers":                withIndices([]int8{0, 1, 2}, typeInt8, 3, modeTriangles),
		"vertex 0, [NaN NaN NaN], is not":      withPositions(slices.Repeat([]float32{float32(math.NaN())}, 12), typeFloat32, "", ""),
		"overrun buffer view 2":                withPositions(squareCorners, typeFloat32, "", `,"byteOffset":4`),
		"byteStride of 8":                      withPositions(squareCorners, typeFloat32, `,"byteStride":8`, ""),
		"lie outside buffer 0":                 square().replace("bufferViews", `"byteOffset":0`, `"byteOffset":40`),
		"buffer 1 has no data":                 square().replace("bufferViews", `"buffer":0`, `"buffer":1`),
		"sparse: index 9 is past":              sparseSquare(true).replace("accessors", `"byteOffset":1,`, ""),
		"buffer view 2: meshopt: the data":     meshoptSquare("KHR_meshopt_compression").replace("bufferViews", `"count":4`, `"count":5`),
		"SCALE has 2 elements":                 instanced().replace("nodes", `"TRANSLATION":2,"ROTATION":3`, `"TRANSLATION":0`),
		"physics shape 0: a length of -1":      withShape(`{"type":"sphere","sphere":{"radius":-1}}`),
		`type "torus" is not supported`:        withShape(`{"type":"torus"}`),
	} {
		_, err := decodeBytes(f.glb(), Options{})
		assert.ErrorContains(t, err, want)
	}
}

func TestTooManyObjectsAreRefusedUnparsed(t *testing.T) {
	_, err := parseDocument(slices.Repeat([]byte{'{'}, maxJSONObjects+1))
	assert.ErrorContains(t, err, "JSON objects")
}

func TestEveryTruncationIsNamed(t *testing.T) {
	for _, file := range [][]byte{square().glb(), square().embedded()} {
		for n := len(glbMagic); n < len(file); n++ {
			_, err := decodeBytes(file[:n], Options{})
			require.ErrorContains(t, err, "truncated", "cut at %d", n)
		}
	}
}

func TestBlowUpsAreRefusedBeforeAllocating(t *testing.T) {
	zeros := func(f *fixture, count int) int {
		return f.add("accessors", fmt.Sprintf(`{"componentType":5121,"type":"VEC3","count":%d}`, count))
	}
	forest := func(f *fixture, nodes, each int) *fixture {
		node := fmt.Sprintf(`{"mesh":0,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"SCALE":%d}}}}`, zeros(f, each))
		return f.roots(slices.Repeat([]string{node}, nodes)...)
	}
	strip := func(count int) *fixture {
		f := square()
		return f.primitive(zeros(f, count), `,"mode":5`)
	}
	for _, c := range []struct {
		f    *fixture
		want string
	}{
		{forest(square(), 100, 100_000), fmt.Sprintf("limit of %d instances", model.MaxInstances)},
		{forest(square(), 30, 100_000), "times the input"},
		{forest(strip(30_000), 1, 100_000), "triangles after instancing"},
		{strip(90_000_000), "times the input"},
		{dracoBomb(), "times the input"},
		{strip(1 << 30), "for one array"},
		{meshoptSquare("EXT_meshopt_compression").replace("bufferViews", `"count":4`, `"count":400000000`), "times the input"},
	} {
		file := c.f.glb()
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := decodeBytes(file, Options{})
		runtime.ReadMemStats(&after)
		assert.ErrorContains(t, err, c.want)
		assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(8<<20), c.want)
	}
}

func TestWorkThatASmallFileRepeatsIsRefused(t *testing.T) {
	const n = 1500
	list := func(format string) string {
		items := make([]string, n)
		for i := range items {
			items[i] = strings.ReplaceAll(format, "#", fmt.Sprint(i+1))
		}
		return strings.Join(items, ",")
	}
	collider := `{"extensions":{"KHR_physics_rigid_bodies":{"collider":{"geometry":{"node":0}}}}}`
	for name, f := range map[string]*fixture{
		"one tree for many colliders": square().set("nodes", `[{"children":[`+list("#")+`]},`+list(collider)+`]`),
		"one mesh in many poses":      square().set("nodes", `[`+list(`{"mesh":0,"weights":[#]}`)+`]`).set("meshes", `[{"primitives":[`+list("{}")+`]}]`),
	} {
		_, err := decodeBytes(f.set("scenes", "[]").glb(), Options{})
		assert.ErrorContains(t, err, "times the input", name)
	}
}

func TestBuffersStayInsideTheFolderUnlessAllowed(t *testing.T) {
	f, top := square(), t.TempDir()
	require.NoError(t, os.MkdirAll(filepath.Join(top, "level", "sub"), 0o700))
	for _, name := range []string{"out.bin", "level/a b♥.bin", "level/sub/100%.bin", "level/x%20y.bin"} {
		require.NoError(t, os.WriteFile(filepath.Join(top, name), f.bin, 0o600))
	}
	require.NoError(t, os.WriteFile(filepath.Join(top, "level", "short.bin"), f.bin[1:], 0o600))
	path := filepath.Join(top, "level", "a.gltf")
	read := func(uri string, opts Options) (*model.Model, error) {
		require.NoError(t, os.WriteFile(path, f.text(uri), 0o600))
		return Read(path, opts)
	}
	for _, uri := range []string{"a b♥.bin", "a%20b%E2%99%A5.bin", "./sub/../a b♥.bin", `sub\100%.bin`, "x%20y.bin"} {
		m, err := read(uri, Options{})
		require.NoError(t, err)
		requireSquare(t, m, uri)
	}
	outside := []string{"../out.bin", "%2e%2e%2fout.bin", `..\out.bin`, filepath.Join(top, "out.bin")}
	if os.Symlink(filepath.Join("..", "out.bin"), filepath.Join(top, "level", "link.bin")) == nil {
		outside = append(outside, "link.bin")
	}
	for _, uri := range outside {
		_, err := read(uri, Options{})
		assert.ErrorIs(t, err, errOutside, uri)
		_, err = read(uri, Options{AllowOutside: true})
		assert.NoError(t, err)
	}
	for uri, want := range map[string]string{
		"gone.bin": `buffer 0 ("gone.bin")`, "short.bin": "is truncated", "sub": "not a regular file",
		"file:a.bin": "URLs are not fetched", "data:;base64,!": "damaged data URI",
	} {
		_, err := read(uri, Options{AllowOutside: true})
		assert.ErrorContains(t, err, path+": ")
		assert.ErrorContains(t, err, want)
	}
}

// FuzzDecode tries its text both as a whole file and as the JSON of a GLB.
func FuzzDecode(f *testing.F) {
	seeds := squares()
	seeds["instanced"], seeds["hints"] = instanced(), named("a-convcol", "cell")
	seeds["cylinder"] = withShape(`{"type":"cylinder","cylinder":{"radius":2,"height":6}}`)
	seeds["skinned"], seeds["morphed"], seeds["draco"] = skinned(), morphed(), dracoMesh(f, "standard-parallelogram")
	seeds["carried"], seeds["triggers"] = carried("cell", "a_LOD0", "a_LOD1", "USP_a", "UCP_a"), compoundTrigger()
	seeds["plane"], seeds["node"] = khr(`{"shape":0}`, `{"type":"plane"}`), khr(`{"node":2,"convexHull":true}`, "")
	for _, seed := range seeds {
		f.Add(seed.text(""), seed.bin)
	}
	f.Add(square().glb(), []byte{})
	f.Add(square().embedded(), []byte{})
	f.Fuzz(func(t *testing.T, text, bin []byte) {
		for _, file := range [][]byte{text, packGLB(text, bin)} {
			m, err := decodeBytes(file, Options{IsMarker: func(name string) bool { return name == "cell" }})
			if err != nil {
				require.NotContains(t, err.Error(), "\n")
				continue
			}
			require.GreaterOrEqual(t, m.Summary().SurfaceArea, 0.0)
		}
	})
}
