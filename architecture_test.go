package terrane_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/internal/fixture"
)

const module = "github.com/terrane/terrane"

func goTool(t *testing.T, env []string, args ...string) string {
	command := exec.Command("go", args...)
	command.Env = append(os.Environ(), env...)
	out, err := command.CombinedOutput()
	require.NoError(t, err, "%s", out)
	return string(out)
}

// dependencies returns all that a package links, with the module's own packages named from its root.
func dependencies(t *testing.T, pkg string) []string {
	listed := goTool(t, nil, "list", "-deps", "./"+pkg)
	return strings.Fields(strings.NewReplacer(module+"/", "", module, ".").Replace(listed))
}

func TestImportsPointDownOnly(t *testing.T) {
	fixture.SkipUnderRace(t)
	for _, tower := range [][]string{
		{"geom", "geom/shape", "landblock", "shadow", "collision", "staging", "streamer", ".", "soak", "cmd/terrane"},
		{"collision", "physics", ".", "replay", "inspect/protocol", "inspect", "inspect/sandbox", "cmd/terrane"},
		{"physics", "physics/rigid", "destruction"},
		{".", "destruction", "destruction/ladder", "inspect/protocol"},
		{"physics", "physics/governor", ".", "config"},
	} {
		for i, pkg := range tower {
			linked := dependencies(t, pkg)
			for _, above := range tower[i+1:] {
				assert.NotContains(t, linked, above, pkg)
			}
		}
	}
	for _, pkg := range []string{"physics", "physics/rigid", "physics/governor"} {
		assert.NotContains(t, dependencies(t, pkg), "staging", pkg)
	}
}

func TestAGameThatStreamsQueriesAndWalksLinksNothingElse(t *testing.T) {
	optional := regexp.MustCompile(`^(physics/rigid|destruction|landblock/bake|landblock/pack/packhttp|inspect|replay|soak|net/http|runtime/cgo|config|github.com/pelletier|github.com/fsnotify|github.com/prometheus)`)
	for _, pkg := range []string{".", "landblock/pack", "landblock/demo"} {
		for _, linked := range dependencies(t, pkg) {
			assert.NotRegexp(t, optional, linked, pkg)
		}
	}
}

// simulation lists the packages whose results must be the same on every CPU.
func simulation(t *testing.T) (packages []string) {
	for _, top := range []string{".", "physics/rigid", "destruction", "landblock/demo", "landblock/pack", "landblock/bake", "inspect/protocol"} {
		for _, pkg := range strings.Fields(goTool(t, nil, "list", "-deps", "./"+top)) {
			if strings.HasPrefix(pkg, module) && !slices.Contains(packages, pkg) {
				packages = append(packages, pkg)
			}
		}
	}
	return packages
}

func TestSimulationCodeHasNoFusedMultiplyAdd(t *testing.T) {
	if testing.Short() {
		t.Skip("it compiles the module for two other CPUs")
	}
	fused := regexp.MustCompile(`(?m)^.*\sV?FN?M(ADD|SUB).*$`)
	for _, env := range [][]string{{"GOARCH=arm64"}, {"GOARCH=amd64", "GOAMD64=v3"}} {
		listing := goTool(t, append(env, "GOOS=linux", "CGO_ENABLED=0"), append([]string{"build", "-gcflags=-S"}, simulation(t)...)...)
		require.Contains(t, listing, "geom.Vec3.Dot")
		var found []string
		for line := range strings.Lines(listing) {
			if strings.Contains(line, "MADD") || strings.Contains(line, "MSUB") {
				found = append(found, fused.FindAllString(line, 1)...)
			}
		}
		assert.Empty(t, found, "%v: wrap each product in a conversion, as in float64(a*b) + c", env)
	}
}

func TestSimulationCodeCallsNoPlatformMath(t *testing.T) {
	fixture.SkipUnderRace(t)
	platform := regexp.MustCompile(`^(A?(Sin|Cos|Tan)h?|A(sin|cos|tan)[h2]?|Sincos|Exp.*|Log.*|Pow|Hypot|Cbrt|FMA)$`)
	files := goTool(t, nil, append([]string{"list", "-f", `{{range .GoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}`}, simulation(t)...)...)
	for path := range strings.FieldsFuncSeq(files, func(c rune) bool { return c == '\n' }) {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		require.NoError(t, err)
		for node := range ast.Preorder(file) {
			if selector, ok := node.(*ast.SelectorExpr); ok {
				if pkg, ok := selector.X.(*ast.Ident); ok && pkg.Name == "math" {
					assert.NotRegexp(t, platform, selector.Sel.Name, path)
				}
			}
		}
	}
}
