package gltf

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock/bake/internal/model"
)

func withIndices(values any, componentType, count, mode int) *fixture {
	f := square()
	return f.primitive(0, fmt.Sprintf(`,"mode":%d,"indices":%d`, mode, f.array(values, componentType, "SCALAR", count, "")))
}

func withPositions(values any, componentType int, viewExtra, extra string) *fixture {
	f := square()
	return f.primitive(f.accessor(f.view(values, viewExtra), componentType, "VEC3", 4, extra), `,"indices":1`)
}

func sparseSquare(overZeros bool) *fixture {
	f := square()
	change := fmt.Sprintf(`,"sparse":{"count":3,"indices":{"bufferView":%d,"byteOffset":1,"componentType":5121},"values":{"bufferView":0,"byteOffset":12}}`,
		f.view([]uint8{9, 1, 2, 3}, ""))
	if overZeros {
		return f.primitive(f.add("accessors", `{"componentType":5126,"type":"VEC3","count":4`+change+`}`), `,"indices":1`)
	}
	return f.primitive(f.array([]float32{0, 0, 0, 7, 7, 7, 7, 7, 7, 7, 7, 7}, typeFloat32, "VEC3", 4, change), `,"indices":1`)
}

// meshoptSquare keeps its views in a buffer with no data.
func meshoptSquare(extension string) *fixture {
	f := square()
	view := func(stream []byte, layout string) int {
		return f.add("bufferViews", fmt.Sprintf(`{"buffer":1,"byteLength":16,"byteStride":4,"extensions":{%q:{%s,%s}}}`, extension, f.store(stream), layout))
	}
	positions := view(slices.Concat([]byte{0xa1, 0b10101111, 0, 2, 1, 2, 0, 0, 2, 0}, make([]byte, 24)), `"mode":"ATTRIBUTES","count":4,"byteStride":4`)
	indices := view(slices.Concat([]byte{0xe1, 0xf0, 0x10}, make([]byte, 16)), `"mode":"TRIANGLES","count":6,"byteStride":4`)
	f.primitive(f.accessor(positions, typeUint8, "VEC3", 4, ""), fmt.Sprintf(`,"indices":%d`, f.accessor(indices, typeUint32, "SCALAR", 6, "")))
	return f.set("extensionsRequired", fmt.Sprintf(`[%q,"KHR_mesh_quantization"]`, extension))
}

func squares() map[string]*fixture {
	const normalized = `,"normalized":true`
	return map[string]*fixture{
		"plain":             square(),
		"8-bit indices":     withIndices([]uint8{0, 1, 2, 2, 1, 3}, typeUint8, 6, modeTriangles),
		"32-bit strip":      withIndices([]uint32{0, 1, 2, 3}, typeUint32, 4, modeStrip),
		"fan":               withIndices([]uint16{0, 1, 3, 2}, typeUint16, 4, modeFan),
		"no indices":        square().primitive(0, `,"mode":5`),
		"interleaved":       withPositions([]float32{9, 0, 0, 0, 9, 1, 0, 0, 9, 0, 1, 0, 9, 1, 1, 0}, typeFloat32, `,"byteStride":16`, `,"byteOffset":4`),
		"whole shorts":      withPositions([]int16{0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0}, typeInt16, "", ""),
		"normalized shorts": withPositions([]uint16{0, 0, 0, 65535, 0, 0, 0, 65535, 0, 65535, 65535, 0}, typeUint16, "", normalized),
		"normalized bytes": withPositions([]int8{-128, -127, 0, 0, -127, 0, -127, 0, 0, 0, 0, 0}, typeInt8, "", normalized).
			roots(`{"mesh":0,"translation":[1,1,0]}`),
		"sparse":            sparseSquare(false),
		"sparse over zeros": sparseSquare(true),
		"EXT meshopt":       meshoptSquare("EXT_meshopt_compression"),
		"KHR meshopt":       meshoptSquare("KHR_meshopt_compression"),
		"lines beside":      square().replace("meshes", `[{"attr`, `[{"attributes":{"POSITION":0},"mode":1},{"attributes":{}},{"attr`),
		"whole floats":      square().roots(`{"mesh":0.0}`).replace("accessors", `"count":4`, `"count":4e0`),
		"looks required":    square().set("extensionsRequired", `["EXT_texture_webp","KHR_materials_unlit","KHR_lights_punctual","KHR_texture_basisu"]`),
		"Draco as an extra": square().primitive(0, `,"indices":1,"extensions":{"KHR_draco_mesh_compression":{}}`),
		"second scene":      square().set("nodes", `[{"mesh":0,"scale":[2,2,2]},{"mesh":0}]`).set("scenes", `[{"nodes":[0]},{"nodes":[1]}]`).set("scene", "1"),
		"no scene":          square().set("scenes", "[]"),
		"no nodes":          square().set("scenes", "[]").set("nodes", "[]"),
	}
}

func TestEveryWayToStoreASquareGivesTheSameModel(t *testing.T) {
	for name, f := range squares() {
		for _, file := range [][]byte{
			f.glb(), f.embedded(), append([]byte("\ufeff"), f.embedded()...), packGLB(append(f.text(""), 0, 0), append(f.bin, 0, 0)),
		} {
			m, err := decodeBytes(file, Options{})
			require.NoError(t, err, name)
			requireSquare(t, m, name)
		}
	}
}

func TestOnlyUsedVerticesAreKept(t *testing.T) {
	m := withIndices([]uint8{3, 1, 2}, typeUint8, 3, modeTriangles).read(t, Options{})
	assert.Equal(t, []model.Mesh{{Vertices: []geom.Vec3{geom.V(1, 1, 0), geom.V(1, 0, 0), geom.V(0, 1, 0)}, Triangles: [][3]uint32{{0, 1, 2}}}}, m.Meshes)
	assert.Empty(t, square().primitive(0, `,"mode":0`).read(t, Options{}).Instances)
}

func TestTransformsNestShearAndMirror(t *testing.T) {
	m := square().set("nodes", `[
		{"children":[1],"matrix":[1,0,0,0, 2,1,0,0, 0,0,1,0, 10,20,30,1]},
		{"name":"leaf","mesh":0,"translation":[0,1,0],"rotation":[0,0,1,0],"scale":[1,1,-3]}]`).read(t, Options{})
	want := model.Affine{X: geom.V(-1, 0, 0), Y: geom.V(-2, -1, 0), Z: geom.V(0, 0, -3), Origin: geom.V(12, 21, 30)}
	assert.Equal(t, []model.Instance{{Name: "leaf", Transform: want}}, m.Instances)
}

func instanced() *fixture {
	f := square()
	return f.roots(fmt.Sprintf(`{"mesh":0,"scale":[2,2,2],"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":%d,"ROTATION":%d,"SCALE":%d}}}}`,
		f.array([]float32{0, 0, 0, 0, 0, 5}, typeFloat32, "VEC3", 2, ""),
		f.array([]int16{0, 0, 0, 32767, 0, 0, 32767, 0}, typeInt16, "VEC4", 2, `,"normalized":true`),
		f.array([]float32{1, 1, 1, 3, 1, 1}, typeFloat32, "VEC3", 2, "")), `{"mesh":1}`).
		replace("meshes", "[", `[{"primitives":[{"attributes":{"POSITION":0},"indices":1,"material":7}]},`)
}

func TestInstancesStayInstances(t *testing.T) {
	m := instanced().read(t, Options{})
	assert.Len(t, m.Meshes, 1)
	assert.Len(t, m.Instances, 3)
	assert.Equal(t, model.Summary{Triangles: 6, SurfaceArea: 17, Bounds: geom.Box{Min: geom.V(-6, -2, 0), Max: geom.V(2, 2, 10)}}, m.Summary())
}

func TestEachTriangleHasItsPrimitivesMaterial(t *testing.T) {
	mesh := func(materials ...int) string {
		var primitives []string
		for _, m := range materials {
			primitives = append(primitives, fmt.Sprintf(`{"attributes":{"POSITION":0},"indices":1,"material":%d}`, m))
		}
		return `{"primitives":[` + strings.Join(primitives, ",") + `]}`
	}
	m := square().set("materials", `[{"name":"oak"},{"name":"ice"},{}]`).
		set("meshes", "["+strings.Join([]string{mesh(0), mesh(1), mesh(0, 1), mesh(2, 0)}, ",")+"]").
		roots(`{"mesh":0}`, `{"mesh":1}`, `{"mesh":2}`, `{"mesh":3}`).read(t, Options{})
	var got []string
	for _, in := range m.Instances {
		for i := range m.Meshes[in.Mesh].Triangles {
			got = append(got, m.MaterialOf(&in, i))
		}
	}
	assert.Equal(t, []string{"oak", "oak", "ice", "ice", "oak", "oak", "ice", "ice", "", "", "oak", "oak"}, got)
	assert.Len(t, m.Meshes, 3, "meshes of one material each are shared")
}

// BenchmarkDecode reads a grid at two sizes. Bytes a second, and bytes allocated a byte, should not worsen.
func BenchmarkDecode(b *testing.B) {
	for _, side := range []uint32{170, 540} {
		var positions []float32
		var indices []uint32
		for i := range side * side {
			positions = append(positions, float32(i%side), float32(i%7), float32(i/side))
			if i%side > 0 && i > side {
				indices = append(indices, i, i-side, i-1, i-1, i-side, i-side-1)
			}
		}
		f := withIndices(indices, typeUint32, len(indices), modeTriangles)
		f.replace("meshes", `"POSITION":0`, fmt.Sprint(`"POSITION":`, f.array(positions, typeFloat32, "VEC3", len(positions)/3, "")))
		file := f.glb()
		b.Run(fmt.Sprint(2*side*side, "triangles"), func(b *testing.B) {
			b.SetBytes(int64(len(file)))
			b.ReportAllocs()
			for b.Loop() {
				_, err := decodeBytes(file, Options{})
				require.NoError(b, err)
			}
		})
	}
}
