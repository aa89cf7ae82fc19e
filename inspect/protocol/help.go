package protocol

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Help describes every op, or the one that Of names. Its reply is a [Manual].
type Help struct {
	Of string `json:"of"`
}

// Manual is some ops, and the objects that their keys hold.
type Manual struct {
	Ops     []Op     `json:"ops"`
	Objects []Object `json:"objects"`
}

// Op describes one op. Reply is the keys that its reply may have.
type Op struct {
	Op      string `json:"op"`
	Chapter string `json:"chapter"`
	Does    string `json:"does"`
	Keys
	Reply []string `json:"reply"`
}

// Object describes a JSON object within a command. In is the keys that hold one, or a list of them.
type Object struct {
	In []string `json:"in"`
	Keys
}

// Keys is all that an object may have, and those of them that it needs.
type Keys struct {
	Keys  []string `json:"keys"`
	Needs []string `json:"needs"`
}

func (h Help) run(*Session) (Manual, error) {
	m, seen := Manual{Objects: []Object{}}, []reflect.Type{}
	for _, c := range chapters() {
		for _, op := range c.ops {
			if h.Of != "" && h.Of != op.op {
				continue
			}
			reply := []string{op.key}
			if op.key == "" {
				reply = keysOf(op.reply).Keys
			}
			m.Ops = append(m.Ops, Op{op.op, c.title, op.does, keysOf(op.command), reply})
			seen = m.addObjects(op.command, seen)
		}
	}
	if m.Ops == nil {
		return m, notAnOp(h.Of)
	}
	return m, nil
}

// addObjects adds those within a struct. seen has the type of each that the manual has.
func (m *Manual) addObjects(t reflect.Type, seen []reflect.Type) []reflect.Type {
	for _, f := range fieldsOf(t) {
		inner := f.Type
		for inner.Kind() == reflect.Pointer || inner.Kind() == reflect.Slice {
			inner = inner.Elem()
		}
		switch at := slices.Index(seen, inner); {
		case inner.Kind() != reflect.Struct:
		case at < 0:
			m.Objects = append(m.Objects, Object{[]string{f.key}, keysOf(inner)})
			seen = m.addObjects(inner, append(seen, inner))
		case !slices.Contains(m.Objects[at].In, f.key):
			m.Objects[at].In = append(m.Objects[at].In, f.key)
		}
	}
	return seen
}

func notAnOp(op string) error {
	var all []string
	for _, c := range chapters() {
		for _, h := range c.ops {
			all = append(all, h.op)
		}
	}
	slices.Sort(all)
	return fmt.Errorf("%q is not an op; they are %s", op, strings.Join(all, ", "))
}
