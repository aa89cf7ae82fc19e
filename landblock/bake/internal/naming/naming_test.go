package naming

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock/bake/internal/model"
)

// tree reads names with a > for each level of depth. One that ends in / has no mesh.
func tree(text string) (nodes []Node) {
	above := []int{-1}
	for word := range strings.SplitSeq(text, ",") {
		word = strings.TrimSpace(word)
		depth := strings.Count(word, ">")
		name, empty := strings.CutSuffix(word[depth:], "/")
		nodes = append(nodes, Node{Name: name, Parent: above[depth], HasMesh: !empty})
		above = append(above[:depth+1], len(nodes)-1)
	}
	return nodes
}

func TestNamesLeaveOutOnlyWhatSomethingElseStandsFor(t *testing.T) {
	// A letter for each role: drawn, replaced, lower detail, convex, sphere, pill.
	for text, want := range map[string]string{
		"Floor, Tree, UCX_Tree, UBX_tree_01, USP_Tree_02, ucp_Tree": "drccsp",
		"Tree, Tree_01, UCX_Tree_01":                                "drc",
		"Tree, Tree.001, Tree.002, UCX_Tree_00.001":                 "drdc",
		"Tree, UCX_Tree.001":                                        "rc",
		"Stone, UCX_Stone_Wall_00, USP_Pistol, UCX_":                "dcdd",
		"Tree, UCX_Tree/":                                           "dd",
		"Tree, >UCX_Tree, >Apple, Tree":                             "rcdd",
		"a/, >Tree, >UCX_Tree, b/, >Tree":                           "drcdd",
		"a/, >Tree, b/, >UCX_Tree":                                  "drdc",
		"Tree/, >Tree_Bark_0, >Floor, USP_Tree/, >USP_Tree_Grey_0":  "rrdss",
		"Rock_LOD0, Rock_LOD1, UCX_Rock_00":                         "rrc",
		"Rock_LOD1, Rock_LOD0, UCX_Rock_LOD0_00":                    "lrc",

		"Rock_LOD2, Rock_LOD0, rock_lod1, Wall_LOD1, Wall_LOD10": "ldldl",
		"LOD0_Rock, LOD1_Rock, LOD1_Tree":                        "dld",
		"Rock.LOD0, Rock.LOD1":                                   "dl",
		"Rock, Rock_LOD1":                                        "dl",
		"Rock/, >Rock_LOD1":                                      "dd",
		"Rock_LOD0/, Rock_LOD1":                                  "dd",
		"Rock_LOD0, Rock_LOD1.001, Rock_LOD2.001":                "ddl",
		"Rock_LOD0_Cube.001, Rock_LOD1_Cube.002":                 "dl",
		"a_LOD0/, >Floor, a_LOD1/, >Floor":                       "ddll",
		"a_LOD0, a_LOD1, >Lamp":                                  "dld",
		"a/, >LOD0, >LOD1, b/, >LOD2":                            "ddldd",
		"a/, >Rock_LOD0, >Rock_LOD1, b/, >Rock_LOD1":             "ddldd",
		"a/, >Rock_LOD0, b/, >Rock_LOD1":                         "dddl",
		"Clod0, Clod1, Rock_LOD0x, Rock_LOD1x, _LOD1 ":           "ddddd",
	} {
		var got []byte
		for _, role := range Resolve(tree(text)) {
			got = append(got, "drlcsp"[role])
		}
		assert.Equal(t, want, string(got), text)
	}
}

func TestAProxyKnowsANeighbourByTheNameOfItsMesh(t *testing.T) {
	nodes := tree("Oak, >UCX_Tree, Elm")
	nodes[0].Alias, nodes[2].Alias = "Tree", "Tree"
	assert.Equal(t, []Role{Replaced, Convex, Drawn}, Resolve(nodes))
}

// pill adds a capsule of radius 1 along Y, as loose triangles.
func pill(m model.Mesh, halfHeight float64, at model.Affine) model.Mesh {
	point := func(i, j int) geom.Vec3 {
		around, up := float64(i%8)*math.Pi/4, []float64{-90, -45, 0, 0, 45, 90}[j]*math.Pi/180
		return at.Point(geom.V(math.Cos(around)*math.Cos(up), math.Sin(up)+math.Copysign(halfHeight, float64(j)-2.5), math.Sin(around)*math.Cos(up)))
	}
	for i := range 8 {
		for j := range 5 {
			n := uint32(len(m.Vertices))
			m.Vertices, m.Triangles = append(m.Vertices, point(i, j), point(i+1, j), point(i, j+1)), append(m.Triangles, [3]uint32{n, n + 1, n + 2})
		}
	}
	return m
}

func TestEachPieceOfAProxyIsACollider(t *testing.T) {
	tilted := model.Compose(geom.V(9, 0, 0), [4]float64{1, 2, 3, 4}, geom.V(2, 2, 2))
	mesh := pill(pill(model.Mesh{}, 0, model.Identity()), 3, tilted)
	colliders := func(role Role) ([]model.Instance, *model.Model) {
		m := new(model.Model)
		found := role.Colliders(m, mesh)
		require.Len(t, found, 2)
		return found, m
	}
	hulls, m := colliders(Convex)
	assert.Equal(t, mesh.Vertices, slices.Concat(m.Meshes[hulls[0].Mesh].Vertices, m.Meshes[hulls[1].Mesh].Vertices))

	spheres, _ := colliders(Sphere)
	assert.Equal(t, []model.Kind{model.KindSphere, model.KindHull}, []model.Kind{spheres[0].Kind, spheres[1].Kind})
	assert.InDelta(t, 1, spheres[0].Radius, 1e-9)

	capsules, _ := colliders(Capsule)
	got := capsules[1]
	require.Equal(t, model.KindCapsule, got.Kind)
	assert.InDeltaSlice(t, []float64{2, 6, 2, 9, 1},
		[]float64{got.Radius, got.HalfHeight, math.Abs(got.Transform.Y.Dot(tilted.Y)), got.Transform.Origin.X, got.Transform.Determinant()}, 1e-9)
}

func TestALongListIsCut(t *testing.T) {
	var l List
	assert.Empty(t, l.AppendNote(nil, "left out"))
	for range maxListed + 3 {
		l.Add(Quote("a\nb"))
	}
	assert.Equal(t, []string{"left out: " + strings.Repeat(`"a\nb", `, maxListed-1) + `"a\nb" and 3 more`}, l.AppendNote(nil, "left out"))
}
