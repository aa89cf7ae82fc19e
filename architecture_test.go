package terrane_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"os/exec"
	"path"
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

// ranks has every package of the module, from the bottom up. A package may import only those on earlier lines, so
// those on one line do not know each other. A line that starts with "dir:" names packages under that folder.
const ranks = `
	geom
	internal: atomicfile diskcache guard invariants kernel keylock pgtest redact wire
	internal: bvh closed digest rng tomlfile
	geom/shape internal/fingerprint internal/generation internal/persist
	internal: narrow submerged
	landblock
	store
	store: boltstore pgstore storetest
	edit internal/fixture internal/waterlayer landblock/demo landblock/internal/packfile landblock/marker
	landblock/pack
	landblock/pack: packhttp packpatch
	landblock/bake/internal: georef meshopt model pngrows polygon tiff tifftest words work
	landblock/bake/internal: draco naming
	landblock/bake/internal: gltf heightmap obj paint place
	landblock/bake/internal/terrain
	landblock/bake
	internal/column
	shadow
	collision
	internal/watersearch staging
	streamer/internal: budget interest queue
	streamer/internal: loader
	streamer
	physics/internal/cave
	physics/internal/character
	physics
	nav/internal/tile
	nav/internal/build
	nav/internal/route
	nav/internal/crowd
	physics/rigid/internal: index pool wide
	physics/rigid/internal: body direct
	physics/rigid/internal: bodytest buoyancy joint probe
	physics/rigid/internal: broadphase vehicle
	physics/rigid/internal: ccd contact
	physics/rigid/internal: island
	physics/rigid/internal: carrier
	physics/rigid/internal: air solver
	physics/rigid/internal: lod
	physics/rigid/internal: park
	physics/governor physics/rigid
	physics/rigid/ragdoll
	.
	water
	destruction/internal: crater sparse voxel
	destruction/internal: pile shatter support
	destruction entity nav
	config kit replay destruction/ladder landblock/bake/navbake zones
	inspect: calibrate debugdraw metrics protocol
	inspect soak/internal/chart
	inspect/sandbox soak
	bench/internal/scene
	bench/internal/ours
	bench/internal/judge
	bench cmd/terrane docs internal/chaos internal/crash internal/stored
	examples: endless predict server walk
`

func TestEveryPackageImportsOnlyThoseBelowIt(t *testing.T) {
	fixture.SkipUnderRace(t)
	rank := map[string]int{}
	for i, line := range strings.Split(ranks, "\n") {
		dir, names, ok := strings.Cut(strings.TrimSpace(line), ":")
		if !ok {
			dir, names = "", line
		}
		for name := range strings.FieldsSeq(names) {
			rank[path.Join(module, dir, name)] = i
		}
	}
	var listed []string
	for line := range strings.Lines(goTool(t, nil, "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")) {
		pkg, imports, _ := strings.Cut(line, " ")
		listed = append(listed, pkg)
		for imported := range strings.FieldsSeq(imports) {
			assert.Less(t, rank[imported], max(rank[pkg], 1), "%s imports %s", pkg, imported)
		}
	}
	assert.Equal(t, slices.Sorted(maps.Keys(rank)), slices.Sorted(slices.Values(listed)), "those that have a rank, and the packages")
}

func TestTheSimulationDoesNotKnowHowLandblocksArrive(t *testing.T) {
	fixture.SkipUnderRace(t)
	for _, pkg := range []string{"physics", "physics/rigid", "physics/governor"} {
		assert.NotContains(t, dependencies(t, pkg), "staging", pkg)
	}
}

func TestAGameThatStreamsQueriesAndWalksLinksNothingElse(t *testing.T) {
	optional := regexp.MustCompile(`^(physics/rigid|destruction|landblock/bake|landblock/pack/packhttp|inspect|replay|soak|net/http|runtime/cgo|config|github.com/pelletier|github.com/prometheus|go.etcd.io|github.com/jackc)`)
	for _, pkg := range []string{".", "landblock/pack", "landblock/demo", "water"} {
		for _, linked := range dependencies(t, pkg) {
			assert.NotRegexp(t, optional, linked, pkg)
		}
	}
}

// simulation lists the packages whose results must be the same on every CPU.
func simulation(t *testing.T) (packages []string) {
	for _, top := range []string{".", "physics/rigid/ragdoll", "destruction", "nav", "water", "landblock/demo", "landblock/pack", "landblock/bake", "inspect/protocol"} {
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
		listing := goTool(t, append(env, "GOOS=linux", "CGO_ENABLED=0"), append([]string{"build", "-gcflags=-S -dwarf=false"}, simulation(t)...)...)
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
	for name := range strings.FieldsFuncSeq(files, func(c rune) bool { return c == '\n' }) {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		require.NoError(t, err)
		for node := range ast.Preorder(file) {
			if selector, ok := node.(*ast.SelectorExpr); ok {
				if pkg, ok := selector.X.(*ast.Ident); ok && pkg.Name == "math" {
					assert.NotRegexp(t, platform, selector.Sel.Name, name)
				}
			}
		}
	}
}
