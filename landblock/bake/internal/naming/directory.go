package naming

// anywhere is the scope of the whole file. Any other scope is a node, or -1 for the top, with its children.
const anywhere = -2

type scoped struct {
	name  string
	scope int
}

// directory finds nodes by name. A kit's piece may be placed many times under one name, each time with or without its
// proxies and levels, so a name that is repeated counts only between siblings, or between a parent and its children.
type directory struct {
	nodes []Node
	names []name
	// filled is set for a node with a mesh in it or under it.
	filled []bool
	uses   map[string]int
	// finest is the lowest level in each family.
	finest map[scoped]int
	// targets are the nodes that a proxy may stand for. A list is emptied once they are replaced.
	targets map[scoped][]int
}

func newDirectory(nodes []Node) *directory {
	d := &directory{
		nodes: nodes, names: make([]name, len(nodes)), filled: make([]bool, len(nodes)),
		uses: map[string]int{}, finest: map[scoped]int{}, targets: map[scoped][]int{},
	}
	for i := len(nodes) - 1; i >= 0; i-- {
		d.names[i] = parse(nodes[i].Name)
		d.uses[d.names[i].text]++
		if d.filled[i] = d.filled[i] || nodes[i].HasMesh; d.filled[i] && nodes[i].Parent >= 0 {
			d.filled[nodes[i].Parent] = true
		}
	}
	for i := range nodes {
		if d.filled[i] && d.names[i].proxy == Drawn {
			d.add(i)
		}
	}
	return d
}

func (d *directory) add(i int) {
	n, node := &d.names[i], &d.nodes[i]
	for _, scope := range [...]int{i, node.Parent, anywhere} {
		family := scoped{n.family, scope}
		if level, known := d.finest[family]; (n.hasLevel || node.HasMesh && n.text != "") && (!known || n.level < level) {
			d.finest[family] = n.level
		}
		if scope == anywhere && d.uses[n.text] > 1 {
			continue
		}
		texts := []string{n.text, n.family}
		if scope != anywhere {
			texts = append(texts, parse(node.Alias).family)
		}
		for _, text := range texts {
			d.targets[scoped{text, scope}] = append(d.targets[scoped{text, scope}], i)
		}
	}
}

func (d *directory) hasFinerLevel(i int) bool {
	n := &d.names[i]
	isFiner := func(scope int) bool {
		level, known := d.finest[scoped{n.family, scope}]
		return known && level < n.level
	}
	return isFiner(d.nodes[i].Parent) || n.family != "" && d.uses[n.text] == 1 && isFiner(anywhere)
}

// replaceTargets marks the nodes that a proxy stands for, and reports whether there are any.
func (d *directory) replaceTargets(proxy int, roles []Role) bool {
	for _, text := range d.names[proxy].targets() {
		for _, key := range [...]scoped{{text, d.nodes[proxy].Parent}, {text, anywhere}} {
			found, known := d.targets[key]
			if !known {
				continue
			}
			for _, i := range found {
				if !roles[i].IsProxy() {
					roles[i] = Replaced
				}
			}
			d.targets[key] = nil
			return true
		}
	}
	return false
}
