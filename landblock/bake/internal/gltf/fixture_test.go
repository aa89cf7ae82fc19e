package gltf

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock/bake/internal/model"
)

// fixture is a glTF file in parts: JSON text by top-level key, and one buffer.
type fixture struct {
	parts map[string]string
	bin   []byte
}

var squareCorners = []float32{0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0}

// square has one node, whose mesh is a unit square facing +z. Accessor and view 0 are its positions, and 1 its indices.
func square() *fixture {
	f := &fixture{parts: map[string]string{
		"asset": `{"version":"2.0"}`, "scenes": `[{"nodes":[0]}]`, "nodes": `[{"mesh":0}]`,
		"meshes": `[{"primitives":[{"attributes":{"POSITION":0},"indices":1}]}]`,
	}}
	f.array(squareCorners, typeFloat32, "VEC3", 4, "")
	f.array([]uint16{0, 1, 2, 2, 1, 3}, typeUint16, "SCALAR", 6, "")
	return f
}

func (f *fixture) set(key, text string) *fixture {
	f.parts[key] = text
	return f
}

func (f *fixture) replace(key, from, to string) *fixture {
	return f.set(key, strings.Replace(f.parts[key], from, to, 1))
}

func (f *fixture) add(key, item string) int {
	var items []json.RawMessage
	if json.Unmarshal([]byte(f.parts[key]), &items) == nil {
		item = strings.Trim(f.parts[key], "[]") + "," + item
	}
	f.parts[key] = "[" + item + "]"
	return len(items)
}

func (f *fixture) store(values any) (span string) {
	start := len(f.bin)
	f.bin, _ = binary.Append(f.bin, binary.LittleEndian, values)
	return fmt.Sprintf(`"buffer":0,"byteOffset":%d,"byteLength":%d`, start, len(f.bin)-start)
}

func (f *fixture) view(values any, extra string) int {
	return f.add("bufferViews", "{"+f.store(values)+extra+"}")
}

func (f *fixture) accessor(view, componentType int, kind string, count int, extra string) int {
	return f.add("accessors", fmt.Sprintf(`{"bufferView":%d,"componentType":%d,"type":%q,"count":%d%s}`, view, componentType, kind, count, extra))
}

func (f *fixture) array(values any, componentType int, kind string, count int, extra string) int {
	return f.accessor(f.view(values, ""), componentType, kind, count, extra)
}

// primitive replaces the mesh.
func (f *fixture) primitive(positions int, extra string) *fixture {
	return f.set("meshes", fmt.Sprintf(`[{"primitives":[{"attributes":{"POSITION":%d}%s}]}]`, positions, extra))
}

// roots replaces the nodes, and puts them all in the scene.
func (f *fixture) roots(nodes ...string) *fixture {
	var indices []string
	for i := range nodes {
		indices = append(indices, fmt.Sprint(i))
	}
	return f.set("nodes", "["+strings.Join(nodes, ",")+"]").set("scenes", `[{"nodes":[`+strings.Join(indices, ",")+`]}]`)
}

func (f *fixture) text(uri string) []byte {
	text := fmt.Appendf(nil, `{"buffers":[{"uri":%q,"byteLength":%d},{"byteLength":999}]`, uri, len(f.bin))
	for _, key := range slices.Sorted(maps.Keys(f.parts)) {
		text = fmt.Appendf(text, ",\n%q:%s", key, f.parts[key])
	}
	return append(text, '}')
}

func (f *fixture) embedded() []byte {
	return f.text("data:application/octet-stream;base64," + base64.StdEncoding.EncodeToString(f.bin))
}

func (f *fixture) glb() []byte { return packGLB(f.text(""), f.bin) }

func packGLB(text, bin []byte) []byte {
	le := binary.LittleEndian
	body := slices.Concat(le.AppendUint32(nil, uint32(len(text))), []byte(chunkJSON), text, le.AppendUint32(nil, uint32(len(bin))), []byte(chunkBIN), bin)
	return append(le.AppendUint32(le.AppendUint32([]byte(glbMagic), 2), uint32(glbHeaderBytes+len(body))), body...)
}

func decodeBytes(data []byte, opts Options) (*model.Model, error) {
	return decode(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), "absent", opts)
}

func (f *fixture) read(t *testing.T, opts Options) *model.Model {
	t.Helper()
	m, err := decodeBytes(f.glb(), opts)
	require.NoError(t, err)
	return m
}

// requireSquare checks the area, bounds and winding of a model that should be the unit square.
func requireSquare(t *testing.T, m *model.Model, name string) {
	t.Helper()
	require.Equal(t, model.Summary{Triangles: 2, SurfaceArea: 1, Bounds: geom.Box{Max: geom.V(1, 1, 0)}}, m.Summary(), name)
	v := m.Meshes[0].Vertices
	for _, tri := range m.Meshes[0].Triangles {
		require.Positive(t, v[tri[1]].Sub(v[tri[0]]).Cross(v[tri[2]].Sub(v[tri[0]])).Z, name)
	}
}
