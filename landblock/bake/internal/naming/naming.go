// Package naming reads two habits of naming that any mesh format can carry: Unreal's collision proxies, such as
// UCX_Tree_00, and levels of detail, such as Rock_LOD1.
//
// A name leaves a mesh out only if something else in the file takes its place.
package naming

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Node is an object of a file, in a list where parents come before their children.
type Node struct {
	Name string
	// Alias is a second name, such as that of its mesh, by which a proxy beside it or under it may know it.
	Alias string
	// Parent indexes the list, or is -1.
	Parent  int
	HasMesh bool
}

// Role is what names make of a node.
type Role uint8

// The roles. The last three are proxies.
const (
	Drawn    Role = iota // the names say nothing
	Replaced             // a proxy collides in its place
	Coarse               // a finer level of detail collides in its place
	Convex
	Sphere
	Capsule
)

// IsProxy reports whether the node collides in place of another.
func (r Role) IsProxy() bool { return r >= Convex }

var (
	proxyPrefixes = map[string]Role{"ucx_": Convex, "ubx_": Convex, "usp_": Sphere, "ucp_": Capsule}
	// levelName captures the stem, the level, and then the number that an editor gives to a copy or else any other ending.
	levelName = regexp.MustCompile(`^(?:(.*?)[_ .-])?lod_?(\d\d?)(?:([._]\d+| ?\(\d+\))|[^0-9a-z](.*))?$`)
	// proxyName captures the name of the mesh, the proxy's own number, and the number of a copy.
	proxyName = regexp.MustCompile(`^(.+?)(_\d+)?(\.\d+| ?\(\d+\))?$`)
)

// maxName bounds the time spent on a name that many nodes share. A longer name says nothing.
const maxName = 256

// name is a node's name in lower case, and what it says.
type name struct {
	text  string
	proxy Role
	// family is the name without its level of detail. A name with none is level 0 of its own family.
	family   string
	level    int
	hasLevel bool
}

func parse(text string) name {
	if len(text) > maxName {
		return name{}
	}
	text = strings.ToLower(text)
	n := name{text: text, family: text}
	if len(text) > len("ucx_") {
		n.proxy = proxyPrefixes[text[:len("ucx_")]]
	}
	if n.proxy == Drawn && strings.Contains(text, "lod") {
		if parts := levelName.FindStringSubmatch(text); parts != nil {
			// An ending is that of a part, as in Tree_LOD2_Billboard, unless it is all the name that there is, as in LOD2_Tree.
			n.family, n.hasLevel = cmp.Or(parts[1], parts[4])+parts[3], true
			n.level, _ = strconv.Atoi(parts[2])
		}
	}
	return n
}

// targets lists the names that a proxy may stand for, the likeliest first.
func (n *name) targets() []string {
	parts := proxyName.FindStringSubmatch(n.text[len("ucx_"):])
	if parts == nil {
		return nil
	}
	return []string{parts[0], parts[1] + parts[3], parts[1] + parts[2], parts[1]}
}

// Speaks reports whether a name is that of a proxy or of a level of detail.
func Speaks(text string) bool {
	n := parse(text)
	return n.proxy != Drawn || n.hasLevel
}

// WithoutProxy returns a name without the prefix that makes it a proxy's, if it has one.
func WithoutProxy(text string) string {
	if size := len("ucx_"); len(text) > size && proxyPrefixes[strings.ToLower(text[:size])] != Drawn {
		return text[size:]
	}
	return text
}

// Resolve gives each node its role.
func Resolve(nodes []Node) []Role {
	roles := make([]Role, len(nodes))
	if !slices.ContainsFunc(nodes, func(n Node) bool { return Speaks(n.Name) }) {
		return roles
	}
	d := newDirectory(nodes)
	for i, n := range nodes {
		switch {
		case !d.filled[i]:
		case n.Parent >= 0 && !nodes[n.Parent].HasMesh && roles[n.Parent].IsProxy() && d.names[i].proxy == Drawn:
			roles[i] = roles[n.Parent]
		case d.names[i].proxy != Drawn:
			// USP and UCP also start the names of other things, so they need a mesh to stand for.
			grouped := n.Parent >= 0 && roles[n.Parent] == d.names[i].proxy
			if d.replaceTargets(i, roles) || grouped || d.names[i].proxy == Convex {
				roles[i] = d.names[i].proxy
			}
		case roles[i] == Drawn && d.hasFinerLevel(i):
			roles[i] = Coarse
		}
	}
	// A node with no mesh of its own stands for the meshes under it. A proxy replaces only those that bear its name.
	for i, n := range nodes {
		if roles[i] != Drawn || n.Parent < 0 || nodes[n.Parent].HasMesh {
			continue
		}
		above := roles[n.Parent]
		if above == Coarse || above == Replaced && (n.Name == "" || strings.HasPrefix(d.names[i].text, d.names[n.Parent].text)) {
			roles[i] = above
		}
	}
	return roles
}
