package stored

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/internal/fixture"
)

// parts says where a file keeps each of its large parts. The paths within one start afresh from the name given here,
// so a version of the format that moves a part changes only this table. A part in a string is itself encoded.
var parts = map[string]string{
	"snapshot.simulation":              "moment",
	"moment.moment":                    "moment",
	"moment.systems.rigid.State":       "solver",
	"moment.systems.destruction.State": "destruction",
	"moment.systems.destruction.Hash":  "moment.extensionHash",
	"moment.Stepper":                   "solver",
	"snapshot.extension":               "destruction",
	"assets.Records[].Content":         "content",
}

// unordered are the lists whose order means nothing.
var unordered = []string{
	"snapshot.streaming.entries", "moment.Scene.Blocks", "assets.Shapes", "assets.Records",
	"overlay.Dust", "overlay.Wounds", "overlay.Sites", "destruction.Next.Dust", "destruction.Next.Wounds", "destruction.Next.Sites",
}

const folder = "../../testdata/v1"

func frozen(name string) []byte { return fixture.Must(os.ReadFile(filepath.Join(folder, name))) }

// frozenNames returns the names of the files that match any of some patterns.
func frozenNames(t *testing.T, patterns ...string) (names []string) {
	for _, pattern := range patterns {
		matches := fixture.Must(fs.Glob(os.DirFS(folder), pattern))
		require.NotEmpty(t, matches, pattern)
		names = append(names, matches...)
	}
	return names
}

// fields is a file as the values at each path, such as "solver.bodies[].force.X". A path that the file describes is
// there even if it has no value.
type fields map[string][]scalar

type scalar struct {
	// at is the index in each list on the path.
	at, text string
}

func (s scalar) zero() bool { return slices.Contains([]string{"", "0", "-0", "false"}, s.text) }

func (f fields) add(path, at string, v value) {
	if name, ok := parts[path]; ok {
		if v.kind != stringKind {
			f.add(name, "", v)
			return
		}
		for _, encoded := range decode([]byte(v.text)) {
			f.add(name, "", encoded)
		}
		return
	}
	if path == "moment.extensionHash" && v.text == "0" {
		return // version 2 has no place for it without destruction
	}
	switch v.kind {
	case structKind:
		for _, field := range v.items {
			f.add(path+"."+field.name, at, field)
		}
	case listKind:
		if slices.Contains(unordered, path) {
			slices.SortFunc(v.items, compareValues)
		}
		for i, item := range v.items {
			if path == "moment.systems" { // each starts with its name
				f.add(path+"."+item.items[0].text, at, item)
			} else {
				f.add(path+"[]", fmt.Sprintf("%s[%d]", at, i), item)
			}
		}
	case pointerKind:
		for _, target := range v.items {
			f.add(path, at, target)
		}
	case boolKind, intKind, uintKind, float32Kind, float64Kind, stringKind:
		f[path] = append(f[path], scalar{at, v.text})
	}
	if len(v.items) == 0 {
		f.declare(path, v.description)
	}
}

func (f fields) declare(path string, d *description) {
	if _, ok := parts[path]; ok {
		return
	}
	switch d.kind {
	case structKind:
		for _, field := range d.parts {
			f.declare(path+"."+field.name, field)
		}
	case listKind:
		f.declare(path+"[]", d.parts[0])
	case pointerKind:
		f.declare(path, d.parts[0])
	case boolKind, intKind, uintKind, float32Kind, float64Kind, stringKind:
		f[path] = slices.Grow(f[path], 0)
	}
}

// compareValues orders the items of the unordered lists, each of which starts with an id or a hash.
func compareValues(a, b value) int {
	return cmp.Or(strings.Compare(a.text, b.text), slices.CompareFunc(a.items, b.items, compareValues))
}

// The kinds of chunk, as in docs/replay.md.
const (
	lockChunk = iota + 1
	assetChunk
	jumpChunk
	keyChunk
	logChunk
	endChunk
)

// chunkHead is the bytes before a chunk's body: its kind, its tick, the body's length, and two checksums.
const chunkHead = 21

type chunk struct {
	kind   byte
	values []value
}

var expander = fixture.Must(zstd.NewReader(nil, zstd.WithDecoderConcurrency(1)))

// body returns the first line of a file, and what follows its version.
func body(file []byte) (string, input) {
	magic, rest, _ := bytes.Cut(file, []byte("\n"))
	return string(magic), rest[4:]
}

func chunksOf(file []byte) (chunks []chunk) {
	for _, in := body(file); len(in) > 0; {
		head := in.take(chunkHead)
		compressed := in.take(int(binary.LittleEndian.Uint32(head[9:])))
		chunks = append(chunks, chunk{head[0], decode(fixture.Must(expander.DecodeAll(compressed, nil)))})
	}
	return chunks
}

// flatten reads a snapshot, a recording, an overlay or a delta.
func flatten(file []byte) fields {
	f := fields{}
	switch magic, in := body(file); magic {
	case "terrane overlay":
		f.add("overlay", "", decode(fixture.Must(expander.DecodeAll(in[8:], nil)))[0])
	case "terrane snapshot":
		f.addChunks("snapshot", chunksOf(file)...)
	case "terrane recording":
		f.addChunks("moment", chunksOf(file)...)
	default:
		panic("no format starts with " + magic)
	}
	return f
}

// addChunks takes the name of what a jump or a keyframe holds.
func (f fields) addChunks(state string, chunks ...chunk) {
	for _, c := range chunks {
		switch c.kind {
		case lockChunk:
			f.add("lock", "", c.values[0])
		case assetChunk:
			f.add("assets", "", c.values[0])
		case jumpChunk, keyChunk:
			f.add("subSteps", "", c.values[0])
			f.add(state, "", c.values[1])
		case logChunk:
			f.add("hashes", "", c.values[0])
			f.addEntries(c.values[1:])
		case endChunk:
			f.add("end", "", c.values[0])
		}
	}
}

// addEntries gives paths such as "log.physics.Body.SetPose(1).Position.X", where the receiver is argument 0. Only the
// name of an entry is a bare string.
func (f fields) addEntries(values []value) {
	name, argument := "", 0
	for _, v := range values {
		if v.kind == stringKind {
			name, argument = "log."+v.text, 0
			f.add(name, "", v)
			continue
		}
		f.add(fmt.Sprintf("%s(%d)", name, argument), "", v)
		argument++
	}
}

// assertKept reports the first difference at each path of want. got may have more paths, since a format may grow.
func assertKept(t *testing.T, want, got fields) {
	t.Helper()
	for _, path := range slices.Sorted(maps.Keys(want)) {
		was := want[path]
		is, ok := got[path]
		same := 0
		for same < min(len(was), len(is)) && was[same] == is[same] {
			same++
		}
		switch {
		case !ok:
			t.Errorf("%s is no longer stored", path)
		case len(is) != len(was):
			t.Errorf("%s had %d values, and has %d", path, len(was), len(is))
		case same < len(was):
			t.Errorf("%s was %v, and is %v", path, was[same], is[same])
		}
	}
}
