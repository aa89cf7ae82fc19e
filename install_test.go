package terrane_test

import (
	"encoding/json"
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var everyTarget = flag.Bool("targets", false, "check the module for every system and CPU that it supports")

func TestTheModuleHasNothingThatGoInstallRefuses(t *testing.T) {
	var file struct{ Replace, Exclude []any }
	require.NoError(t, json.Unmarshal([]byte(goTool(t, nil, "mod", "edit", "-json")), &file))
	assert.Empty(t, file.Replace)
	assert.Empty(t, file.Exclude)
}

// This runs only the compiler's type checker, since to compile the standard library takes a minute for each target.
// .ci/release does that.
func TestEveryPackageIsValidOnEveryTargetWithoutCgo(t *testing.T) {
	if !*everyTarget {
		t.Skip("it checks all that the module links eight times, and so needs -targets")
	}
	sources := sources{token.NewFileSet(), map[string]*ast.File{}}
	for target := range strings.FieldsSeq("linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64 js/wasm wasip1/wasm") {
		system, cpu, _ := strings.Cut(target, "/")
		list := exec.Command("go", "list", "-deps", "-json=ImportPath,Dir,GoFiles,SFiles,ImportMap", "./...")
		list.Env, list.Stderr = append(os.Environ(), "GOOS="+system, "GOARCH="+cpu, "CGO_ENABLED=0"), t.Output()
		out, err := list.Output()
		require.NoError(t, err, target)
		checked := map[string]*types.Package{"unsafe": types.Unsafe}
		for listing := json.NewDecoder(strings.NewReader(string(out))); listing.More(); {
			p := listed{checked: checked}
			require.NoError(t, listing.Decode(&p))
			if checked[p.ImportPath] == nil {
				config := types.Config{Importer: &p, Sizes: types.SizesFor("gc", cpu), IgnoreFuncBodies: !strings.HasPrefix(p.ImportPath, module)}
				checked[p.ImportPath], err = config.Check(p.ImportPath, sources.set, sources.of(t, &p), nil)
				require.NoError(t, err, target)
			}
		}
		require.Contains(t, checked, module+"/cmd/terrane")
	}
}

// listed is a package, as go list describes it for one target.
type listed struct {
	ImportPath, Dir string
	GoFiles, SFiles []string
	ImportMap       map[string]string
	checked         map[string]*types.Package
}

func (p *listed) Import(path string) (*types.Package, error) {
	if vendored, ok := p.ImportMap[path]; ok {
		path = vendored
	}
	return p.checked[path], nil
}

// sources parses each file once.
type sources struct {
	set    *token.FileSet
	parsed map[string]*ast.File
}

func (s sources) of(t *testing.T, p *listed) (files []*ast.File) {
	for _, name := range p.GoFiles {
		path := filepath.Join(p.Dir, name)
		if s.parsed[path] == nil {
			file, err := parser.ParseFile(s.set, path, nil, parser.SkipObjectResolution)
			require.NoError(t, err)
			s.parsed[path] = file
		}
		for _, declared := range s.parsed[path].Decls {
			if f, ok := declared.(*ast.FuncDecl); ok && f.Body == nil && strings.HasPrefix(p.ImportPath, module) {
				assert.NotEmpty(t, p.SFiles, "%s declares %s, and has no assembly for this target", path, f.Name)
			}
		}
		files = append(files, s.parsed[path])
	}
	return files
}
