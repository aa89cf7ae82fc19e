package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestBakeAndInfoKeepTheirContract(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "a.obj"), []byte("v 0 0 0\nv 2 0 0\nv 0 1 0\nf 1 2 3\n"), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "a.raw"), []byte{1, 0, 2, 0, 3, 0, 4, 0, 5, 0, 6, 0}, 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "a.toml"), []byte("[terrain]\nfile = 'a.raw'\nraw_size = [3, 2]\nheight_offset = 9\n"), 0o600))
	for name, keys := range map[string]string{"wide": "radius = 0.8\nstep_up = 0", "short": "height = 0.1"} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name+".toml"), []byte("[[instance]]\nbox = [4, 1, 4]\n[[navigation]]\n"+keys), 0o600))
	}
	t.Chdir(dir)
	for _, c := range []struct {
		line   string
		status int
		says   string
	}{
		{"info a.obj --json", 0, `{"kind":"mesh","triangles":1,"aabb":{"min":[0,0,0],"max":[2,1,0]},"surface_area":1}`},
		{"info a.raw --json --raw-size 3x2", 0, `{"kind":"terrain","width":3,"height":2,"min":1,"max":6,`},
		{"bake a.raw -o w.pack --raw-size 3x2", 0, "1 m was assumed"},
		{"bake a.obj -o w.pack --scale 5 --source-up z", 0, "w.pack: 2 landblocks"},
		{"bake a.raw a.obj -o w.pack --raw-size 3x2 --spacing 4 --height-offset -50 --height-scale 2 --scale 5", 0, "1 statics"},
		{"info w.pack --json", 0, `{"kind":"pack","version":4,"landblocks":1,"aabb":{"min":[0,-48,0],"max":[10,5,4]},`},
		{"bake a.toml -o w.pack --height-offset 0 --up y", 0, "1 landblocks"},
		{"info w.pack --json", 0, `"aabb":{"min":[0,1,0],"max":[2,6,1]}`},
		{"bake a.toml -o w.pack --navigation", 0, "1 landblocks"},
		{"bake wide.toml -o w.pack", 0, "4 landblocks"},
		{"bake short.toml -o w.pack", 1, "short.toml: line 3: navigation: "},
		{"bake a.obj -o w.pack --navigation --landblock-size 9000", 1, "too thin for landblocks"},
		{"bake a.obj -o no/w.pack --navigation", 1, "write no/w.pack"},
		{"bake a.obj -o a.obj --navigation", 2, "name of a source file"},
		{"bake a.toml -o w.pack --up z", 2, `write up = "z"`},
		{"bake a.raw a.raw -o w.pack --raw-size 3x2", 1, "a.raw: it does not say where it lies"},
		{"bake --all-meshes a.obj --height-offset -50 a.raw -ow.pack --raw-size=3x2 --no-data 6 -- a.obj", 0, "2 statics"},
		{"info w.pack --json", 0, `"aabb":{"min":[0,-49,0],"max":[2,1,1]}`},
		{"bake a.obj -o w.pack a.raw --spacing", 2, "--spacing"},
		{"bake a.obj --fast a.raw -o w.pack", 2, "unknown flag --fast"},
		{"bake -o w.pack", 2, "<input>"},
		{"bake a.obj -o a.obj", 2, "name of a source file"},
		{"bake a.obj -o w.pack --scale 0", 2, "--scale"},
		{"bake a.obj -o w.pack --landblock-size 0.5", 2, "size must be"},
		{"bake a.raw -o w.pack --encoding rgb", 2, "terrarium"},
		{"bake b.obj -o w.pack", 1, "b.obj"},
		{"bake a.obj -o no/w.pack", 1, "write no/w.pack"},
		{"bake a.fbx -o w.pack", 1, "a.fbx: not a mesh"},
		{"info . --json", 1, "not a terrane pack"},
	} {
		var said strings.Builder
		assert.Equal(t, c.status, execute(strings.Fields(c.line), &streams{ctx: t.Context(), out: &said, err: &said}), c.line)
		assert.Contains(t, said.String(), c.says)
	}
}

func TestProgressRewritesOneLine(t *testing.T) {
	var said strings.Builder
	line := progressLine{out: &said}
	for done := range 1001 {
		line.show("writing", done, 1000)
	}
	assert.Equal(t, 101, strings.Count(said.String(), "\r"))
	assert.True(t, strings.HasSuffix(said.String(), "100%"))
}
