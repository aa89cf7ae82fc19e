package georef

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
)

// node is one KEYWORD[...] of well-known text, in version 1 or 2 or ESRI's dialect.
type node struct {
	keyword string
	// values are its names and numbers.
	values   []string
	children []*node
}

var wktToken = regexp.MustCompile(`"[^"]*"|\w+\s*[\[(]|[\])]|[^\s,"\[\]()]+`)

// parseNodes returns a node that has those of the text for children. It ignores what is nested too deeply.
func parseNodes(text string) *node {
	const maxDepth = 32
	path := []*node{{}}
	for _, token := range wktToken.FindAllString(text, -1) {
		inner := path[len(path)-1]
		switch token[len(token)-1] {
		case '[', '(':
			child := &node{keyword: strings.ToUpper(strings.TrimSpace(token[:len(token)-1]))}
			if path = append(path, child); len(path) <= maxDepth {
				inner.children = append(inner.children, child)
			}
		case ']', ')':
			path = path[:max(1, len(path)-1)]
		default:
			inner.values = append(inner.values, strings.Trim(token, `"`))
		}
	}
	return path[0]
}

// child returns the first child that has one of the keywords. Like the other methods, it takes and gives nil for none.
func (n *node) child(keywords ...string) *node {
	if n == nil {
		return nil
	}
	if i := slices.IndexFunc(n.children, func(c *node) bool { return slices.Contains(keywords, c.keyword) }); i >= 0 {
		return n.children[i]
	}
	return nil
}

// find is child at any depth, but for the system that a datum is tied to.
func (n *node) find(keywords ...string) *node {
	found := n.child(keywords...)
	for i := 0; found == nil && n != nil && i < len(n.children); i++ {
		if n.children[i].keyword != "TARGETCRS" {
			found = n.children[i].find(keywords...)
		}
	}
	return found
}

func (n *node) value(i int) string {
	if n == nil || i >= len(n.values) {
		return ""
	}
	return n.values[i]
}

var unitKeywords = []string{"UNIT", "LENGTHUNIT", "ANGLEUNIT"}

// unit returns the metres or radians in the unit of a system's axes, or 0.
func (n *node) unit() float64 {
	return number(cmp.Or(n.child(unitKeywords...), n.child("AXIS").child(unitKeywords...)).value(1))
}

// thirdUnit returns the metres in the unit of a system's upward axis, if it has one.
func (n *node) thirdUnit() float64 {
	if n == nil {
		return 0
	}
	for _, c := range n.children {
		if c.keyword == "AXIS" && strings.EqualFold(c.value(1), "up") {
			return c.unit()
		}
	}
	return number(n.child("LINUNIT").value(1))
}

// countsDown reports whether a vertical system gives depths. ESRI's dialect says so by a parameter.
func (n *node) countsDown() bool {
	return n != nil && slices.ContainsFunc(n.children, func(c *node) bool {
		return c.keyword == "AXIS" && strings.EqualFold(c.value(1), "down") || strings.EqualFold(c.value(0), "Direction") && number(c.value(1)) < 0
	})
}

func parseWKT(text string) System {
	root := parseNodes(text)
	projected := root.find("PROJCS", "PROJCRS", "PROJECTEDCRS", "LOCAL_CS", "ENGCRS", "ENGINEERINGCRS")
	geographic := root.find("GEOGCS", "GEOGCRS", "GEOGRAPHICCRS", "GEODCRS", "GEODETICCRS")
	var s System
	switch {
	case projected != nil:
		s = projection(projected)
	case geographic != nil:
		s = System{Degrees: true, Unit: degreesIn(geographic.unit())}
	}
	horizontal := cmp.Or(projected, geographic)
	s.radius = number(horizontal.find("SPHEROID", "ELLIPSOID").value(1))
	vertical := root.find("VERT_CS", "VERTCS", "VERTCRS", "VERTICALCRS")
	s.HeightUnit, s.Depths = cmp.Or(vertical.unit(), horizontal.thirdUnit()), vertical.countsDown()
	return s
}

// degreesIn takes the radians in a unit of angle, which are never written exactly.
func degreesIn(radians float64) float64 {
	if degrees := radians / radiansPerDegree; radians != 0 && math.Abs(degrees-1) > 1e-3 {
		return degrees
	}
	return 1
}

var webMercatorName = regexp.MustCompile(`(?i)(pseudo|web|google.*)[ _-]mercator`)

func projection(n *node) System {
	s := System{Unit: n.unit(), zone: zoneIn(n.value(0))}
	if id := n.child("AUTHORITY", "ID"); strings.EqualFold(id.value(0), "EPSG") {
		s.code = int(max(0, min(number(id.value(1)), 1e6)))
	}
	conversion := cmp.Or(n.child("CONVERSION"), n)
	method := conversion.child("PROJECTION", "METHOD").value(0)
	if s.cylinder.kind = cylinderNamed(method); plain(method) == "behrmann" {
		s.cylinder = cylinder{kind: equalArea, parallel: 30}
	}
	if s.cylinder.kind == mercator && webMercatorName.MatchString(n.value(0)) {
		s.cylinder.kind = webMercator
	}
	var values []float64
	for _, p := range conversion.children {
		if p.keyword != "PARAMETER" {
			continue
		}
		value := number(p.value(1))
		values = append(values, value)
		switch plain(p.value(0)) {
		case "standardparallel1", "latitudeof1ststandardparallel":
			s.cylinder.parallel = value
		case "scalefactor", "scalefactoratnaturalorigin":
			s.cylinder.scale = value
		case "falsenorthing":
			s.cylinder.falseNorthing = value * cmp.Or(p.unit(), s.Unit)
		}
	}
	s.parameters = listed(values)
	return s
}

// listed writes a projection's parameters so that dialects agree: they differ in names, order, digits and defaults.
func listed(values []float64) string {
	values = slices.DeleteFunc(values, func(x float64) bool { return x == 0 || x == 1 })
	if len(values) == 0 {
		return ""
	}
	slices.Sort(values)
	return fmt.Sprintf("%.6g", slices.Compact(values))
}
