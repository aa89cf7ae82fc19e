// Package docs_test compiles the Go in the manual against the library.
package docs_test

import (
	"errors"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	module       = "github.com/terrane/terrane"
	preamblePath = "testdata/preamble.go"
)

var (
	fenced = regexp.MustCompile("(?ms)^ *```go(?:lang)? *\r?\n(.*?)^ *```")
	// unused matches the two faults that a fragment may have and a program may not.
	unused = regexp.MustCompile(`(declared|imported( as \w+)?) and not used`)
)

// compiler checks snippets against the packages that the go command has built.
type compiler struct {
	files    *token.FileSet
	importer types.Importer
	preamble *ast.File
	// imports is what a fragment is given: the preamble's, and the module's public packages.
	imports string
}

func newCompiler(t *testing.T) *compiler {
	c := &compiler{files: token.NewFileSet()}
	var err error
	c.preamble, err = parser.ParseFile(c.files, preamblePath, nil, 0)
	require.NoError(t, err)
	given := map[string]bool{}
	list := []string{"list", "-export", "-deps", "-f", "{{.ImportPath}}\t{{.Name}}\t{{.Export}}\t{{.Dir}}", module + "/..."}
	for _, spec := range c.preamble.Imports {
		path := strings.Trim(spec.Path.Value, `"`)
		given[path], list = true, append(list, path)
	}
	var complaints strings.Builder
	command := exec.Command("go", list...)
	command.Stderr = &complaints
	listed, err := command.Output()
	require.NoError(t, err, complaints.String())

	exports := map[string]string{}
	for line := range strings.Lines(string(listed)) {
		fields := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		path, name, export, dir := fields[0], fields[1], fields[2], fields[3]
		exports[path] = export
		ours := strings.HasPrefix(path, module)
		if ours {
			_, err := os.ReadDir(dir) // so that go test does not keep a result from before the library changed
			require.NoError(t, err)
		}
		if given[path] || ours && name != "main" && export != "" && !strings.Contains(path, "/internal") {
			c.imports += fmt.Sprintf("import %q;", path)
		}
	}
	c.importer = importer.ForCompiler(c.files, "gc", func(path string) (io.ReadCloser, error) {
		if exports[path] == "" {
			return nil, fmt.Errorf("nothing in the module imports it, so %s must", preamblePath)
		}
		return os.Open(exports[path])
	})
	return c
}

// page checks each snippet of a page, and returns how many it has. Errors give the page's own lines.
func (c *compiler) page(name, text string) (snippets int, err error) {
	for _, span := range fenced.FindAllStringSubmatchIndex(text, -1) {
		line := 1 + strings.Count(text[:span[2]], "\n")
		snippets, err = snippets+1, errors.Join(err, c.snippet(fmt.Sprintf("\n//line %s:%d\n%s", name, line, text[span[2]:span[3]])))
	}
	return snippets, err
}

// snippet checks a whole file on its own, and declarations or statements with the preamble.
func (c *compiler) snippet(code string) error {
	if _, err := parser.ParseFile(c.files, "", code, parser.PackageClauseOnly); err == nil {
		file, err := parser.ParseFile(c.files, "", code, 0)
		if err != nil {
			return err
		}
		return c.check(func(string) bool { return false }, file)
	}
	head := "package snippet;" + c.imports
	file, err := parser.ParseFile(c.files, "", head+code, 0)
	if err != nil || !declaresFunctions(file) {
		if file, err = parser.ParseFile(c.files, "", head+"func _() (_ error) {"+code+"return }", 0); err != nil {
			return err
		}
	}
	return c.check(unused.MatchString, c.preamble, file)
}

// declaresFunctions is false for what can be checked as statements, which may then hide the preamble's names.
func declaresFunctions(file *ast.File) bool {
	for _, declaration := range file.Decls {
		if _, ok := declaration.(*ast.FuncDecl); ok {
			return true
		}
	}
	return false
}

func (c *compiler) check(excused func(fault string) bool, files ...*ast.File) (faults error) {
	config := types.Config{Importer: c.importer, Error: func(err error) {
		if !excused(err.Error()) {
			faults = errors.Join(faults, err)
		}
	}}
	_, _ = config.Check("snippet", c.files, files, nil) // Error has been given every fault
	return faults
}

func TestGoSnippets(t *testing.T) {
	c := newCompiler(t)

	t.Run("in the manual compile", func(t *testing.T) {
		pages, err := filepath.Glob("*.md")
		require.NoError(t, err)
		total := 0
		for _, name := range append(pages, "../README.md", "../examples/README.md") {
			text, err := os.ReadFile(name)
			require.NoError(t, err)
			snippets, err := c.page(name, string(text))
			assert.NoError(t, err, "a name that is the game's own is declared in docs/%s", preamblePath)
			total += snippets
		}
		assert.Greater(t, total, 10)
	})

	t.Run("that have rotted do not", func(t *testing.T) {
		for code, fault := range map[string]string{
			"world.Upgrade(elapsed)":                       "page.md:4: world.Upgrade undefined",
			"world.Update(spawn)":                          "page.md:4: cannot use spawn",
			"def := physics.CharacterDef{Feet: spawn}":     "unknown field Feet",
			"hash := world.Hash()":                         "assignment mismatch",
			"world.Update(undeclared)":                     "undefined: undeclared",
			"for {":                                        "expected",
			"func f() { terrane.Shut() }":                  "undefined: terrane.Shut",
			"package main\nfunc main() { world.Close() }":  "page.md:5: undefined: world",
			"package main\nimport \"fmt\"\nfunc main() {}": "imported and not used",
		} {
			_, err := c.page("page.md", "# Title\n\n```go\n"+code+"\n```\n")
			assert.ErrorContains(t, err, fault, code)
		}
	})
}
