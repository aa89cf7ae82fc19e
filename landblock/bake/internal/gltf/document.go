package gltf

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// document is the part of the JSON that bears on collision.
type document struct {
	Asset              struct{ Version, MinVersion json.RawMessage }
	ExtensionsUsed     []string
	ExtensionsRequired []string
	Scene              *integer
	Scenes             []struct{ Nodes []integer }
	Nodes              []node
	Meshes             []mesh
	Materials          []struct{ Name string }
	Skins              []skin
	Accessors          []accessor
	BufferViews        []bufferView
	Buffers            []buffer
	Extensions         struct {
		OMIShapes shapeList `json:"OMI_physics_shape"`
		KHRShapes shapeList `json:"KHR_implicit_shapes"`
		// EarlyShapes is what drafts called KHR_implicit_shapes.
		EarlyShapes shapeList    `json:"KHR_collision_shapes"`
		OMIBodies   materialList `json:"OMI_physics_body"`
		KHRBodies   materialList `json:"KHR_physics_rigid_bodies"`
	}

	// parents has an entry for each node: its parent, or -1.
	parents []integer
}

type node struct {
	Name                                          string
	Children                                      []integer
	Mesh, Skin                                    *integer
	Matrix, Translation, Rotation, Scale, Weights []float64
	Extras                                        json.RawMessage
	Extensions                                    struct {
		Instancing *struct{ Attributes attributes } `json:"EXT_mesh_gpu_instancing"`
		OMIBody    *body                            `json:"OMI_physics_body"`
		KHRBody    *body                            `json:"KHR_physics_rigid_bodies"`
		// OMIShape is how early versions of the OMI extensions gave a collider.
		OMIShape *volume `json:"OMI_physics_shape"`
	}
}

type mesh struct {
	Name       string
	Primitives []primitive
	Weights    []float64
}

type primitive struct {
	Attributes              attributes
	Targets                 []struct{ Position *integer }
	Indices, Mode, Material *integer
	Extensions              struct {
		Draco *dracoPrimitive `json:"KHR_draco_mesh_compression"`
	}
}

// attributes are indices by name, such as POSITION.
type attributes map[string]integer

type accessor struct {
	BufferView                       *integer
	ByteOffset, ComponentType, Count integer
	Normalized                       bool
	Type                             string
	Sparse                           *sparse
}

type sparse struct {
	Count           integer
	Indices, Values struct{ BufferView, ByteOffset, ComponentType integer }
}

// span is a range of a buffer.
type span struct {
	Buffer, ByteOffset, ByteLength, ByteStride integer
}

type bufferView struct {
	span
	Extensions struct {
		EXT *compressed `json:"EXT_meshopt_compression"`
		KHR *compressed `json:"KHR_meshopt_compression"`
	}
}

type compressed struct {
	span
	Count        integer
	Mode, Filter string
}

type buffer struct {
	URI        string
	ByteLength integer
}

// integer is a whole number, which glTF allows to be written as 3.0 or 3e0.
type integer int64

// maxInteger keeps a count times a stride from overflowing.
const maxInteger = 1 << 48

func (n *integer) UnmarshalJSON(text []byte) error {
	if string(text) == "null" {
		return nil
	}
	x, err := strconv.ParseFloat(string(text), 64)
	if err != nil || x != math.Trunc(x) || math.Abs(x) > maxInteger {
		return &json.UnmarshalTypeError{Value: fmt.Sprintf("%.40q", text), Type: reflect.TypeFor[integer]()}
	}
	*n = integer(x)
	return nil
}

// or returns fallback for a property that is absent.
func or[T integer | float64](property *T, fallback T) T {
	if property == nil {
		return fallback
	}
	return *property
}

// lookup returns the item of one of the document's arrays that an index names.
func lookup[T any](items []T, i integer, what string) (*T, error) {
	if i < 0 || i >= integer(len(items)) {
		return nil, fmt.Errorf("%s %d does not exist: the file has %d", what, i, len(items))
	}
	return &items[i], nil
}

func parseDocument(raw []byte) (*document, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	if err != nil {
		return nil, err
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, errors.New("the file is empty")
	}
	if bytes.Count(text, []byte{'{'}) > maxJSONObjects {
		return nil, fmt.Errorf("over the limit of %d JSON objects", maxJSONObjects)
	}
	doc := new(document)
	err = json.Unmarshal(text, doc)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		cause := "not valid glTF JSON"
		if syntax.Offset >= int64(len(text)) {
			cause = "truncated, or " + cause
		}
		return nil, fmt.Errorf("%s: %s: %w", position(text, syntax.Offset), cause, err)
	}
	// Another version has other types, so it is the better explanation of a mismatch.
	if err := doc.checkVersion(err == nil); err != nil {
		return nil, err
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil, describeMismatch(text, mismatch)
	}
	return doc, err
}

func describeMismatch(text []byte, e *json.UnmarshalTypeError) error {
	want := "an object"
	switch e.Type.Kind() {
	case reflect.Int64:
		want = "a whole number of at most 2^48"
	case reflect.Float64:
		want = "a number"
	case reflect.Slice:
		want = "an array"
	case reflect.String, reflect.Bool:
		want = "a " + e.Type.Kind().String()
	}
	path := strings.Split(strings.ReplaceAll(e.Field, "span.", ""), ".")
	for i, name := range path {
		if len(name) > 1 && name[1] >= 'a' {
			path[i] = strings.ToLower(name[:1]) + name[1:]
		}
	}
	place := strings.Join(path, ".")
	if e.Offset > 0 {
		place = strings.TrimSuffix(position(text, e.Offset)+": "+place, ": ")
	}
	return fmt.Errorf("%s: found %.60s where glTF has %s", place, e.Value, want)
}

func position(text []byte, offset int64) string {
	before := text[:min(offset, int64(len(text)))]
	return fmt.Sprintf("line %d, column %d", bytes.Count(before, []byte{'\n'})+1, len(before)-1-bytes.LastIndexByte(before, '\n'))
}

func (d *document) checkVersion(required bool) error {
	version, least := string(bytes.Trim(d.Asset.Version, `"`)), string(bytes.Trim(d.Asset.MinVersion, `"`))
	major, _, _ := strings.Cut(version, ".")
	switch {
	case version == "" && required:
		return errors.New("not glTF: asset.version is missing")
	case version != "" && major != "2":
		return fmt.Errorf("glTF version %.20q is not supported: export as 2.0", version)
	case least != "" && least != "2.0" && least != "2":
		return fmt.Errorf("the file needs a reader of glTF version %.20q: export as 2.0", least)
	}
	return nil
}
