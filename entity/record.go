package entity

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/binary"
	"fmt"
	"slices"
	"sync"

	"github.com/klauspost/compress/s2"
	"github.com/zeebo/xxh3"

	"github.com/terrane/terrane/internal/wire"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/physics/rigid"
	"github.com/terrane/terrane/store"
)

// Every entity has one record of RecordKind, under its id and in the landblock where it stands. The first of a group has the whole
// group in its record, and the others point there. docs/entities.md gives the bytes.
const (
	RecordKind store.Kind = "terrane.entity"
	// serialKind has a record for each server: the serial number of the next id that it will choose.
	serialKind store.Kind = "terrane.entity.serial"

	formatVersion = 1
	// maxPlain bounds a group's bytes before they are compressed.
	maxPlain = 1<<31 - 1
)

// form is what a record holds.
type form uint8

const (
	groupForm form = iota + 1
	pointerForm
	// takenForm is for a marker's entity that has been removed.
	takenForm
	serialForm
)

// dictionary is what a group's bytes are compressed against: those of a group with one of everything, as this version first wrote
// it. That makes the names of the fields all but free. It is part of the format, and never changes.
//
//go:embed dictionary1.bin
var dictionaryBytes []byte

var dictionary = sync.OnceValue(func() *s2.Dict { return s2.MakeDict(slices.Clone(dictionaryBytes), nil) })

// member is an entity of a group. It names its bodies and joints in the group's assembly by counting from 1, and 0 is one that has gone.
type member struct {
	identity `wire:"inline"`
	bodies   []int32 `wire:"bodies"`
	joints   []int32 `wire:"joints"`
}

type storedGroup struct {
	members  []member `wire:"members"`
	assembly string   `wire:"assembly"`
}

// group is entities that come and go together, out of the world. It never changes.
type group struct {
	// members are in the order of their ids.
	members  []member
	assembly *rigid.Assembly
	home     landblock.ID
	// homes has the members', in a group that is to be written. hash covers the bytes of one that was read.
	homes []landblock.ID
	hash  uint64
	// tiers is set in a large group that was read for its landblock.
	tiers []group
}

func (g *group) id() ID { return g.members[0].id }

func (g *group) member(id ID) *member {
	if k, ok := slices.BinarySearchFunc(g.members, id, func(m member, id ID) int { return cmp.Compare(m.id, id) }); ok {
		return &g.members[k]
	}
	return nil
}

// firstBody returns the index in the assembly of the first body that a member has, or -1.
func (m *member) firstBody() int {
	for _, place := range m.bodies {
		if place != 0 {
			return int(place - 1)
		}
	}
	return -1
}

func seal(kind store.Kind, id uint64, home landblock.ID, f form, body []byte) store.Record {
	data := append(append(make([]byte, 0, 2+len(body)+store.ChecksumBytes), formatVersion, byte(f)), body...)
	return store.Record{Kind: kind, ID: id, Home: home, Data: store.Seal(id, data)}
}

// unseal returns what a record holds.
func unseal(r *store.Record) (form, []byte, error) {
	data, err := store.Unseal(*r)
	switch {
	case err != nil:
		return 0, nil, err
	case len(data) < 2:
		return 0, nil, damaged(r, "it is cut short")
	case r.Data[0] != formatVersion:
		return 0, nil, fmt.Errorf("%w: %s %d is of version %d, and this program reads %d", store.ErrVersion, r.Kind, r.ID, r.Data[0], formatVersion)
	}
	f, body := form(data[1]), data[2:]
	if f < groupForm || f > serialForm || (f == serialForm) != (r.Kind == serialKind) || (f == pointerForm || f == serialForm) && len(body) != 8 {
		return 0, nil, damaged(r, "it is of no known form")
	}
	return f, body, nil
}

// CheckRecord returns an error if a record is an entity's, and is damaged or of a later version. It is for a tool that checks a store.
func CheckRecord(r store.Record) (err error) {
	if r.Kind == RecordKind || r.Kind == serialKind {
		_, _, err = unseal(&r)
	}
	return err
}

func damaged(r *store.Record, why any) error {
	return fmt.Errorf("%w: %s %d: %v", store.ErrDamaged, r.Kind, r.ID, why)
}

func numberRecord(kind store.Kind, id uint64, home landblock.ID, f form, number uint64) store.Record {
	return seal(kind, id, home, f, binary.LittleEndian.AppendUint64(nil, number))
}

func readSerial(view store.View, server uint16) (uint64, error) {
	found, err := view.Find(context.Background(), serialKind, uint64(server))
	if err != nil || len(found) == 0 {
		return 0, err
	}
	_, body, err := unseal(&found[0])
	if err != nil {
		return 0, err
	}
	return binary.LittleEndian.Uint64(body), nil
}

// codec reads and writes groups, on one goroutine.
type codec struct {
	wire            wire.Codec
	assemblies      rigid.AssemblyCodec
	plain, squeezed []byte
}

// plainBytes returns a group's bytes before they are compressed. They last until the next call.
func (c *codec) plainBytes(g *group) []byte {
	c.plain = c.assemblies.Append(c.plain[:0], g.assembly)
	c.plain = c.wire.Append(c.plain[:0], storedGroup{g.members, string(c.plain)})
	return c.plain
}

// appendRecords appends a group's records, its own first, and returns the hash of its bytes.
func (c *codec) appendRecords(to []store.Record, g *group) ([]store.Record, uint64) {
	plain := c.plainBytes(g)
	c.squeezed = dictionary().Encode(c.squeezed[:cap(c.squeezed)], plain)
	to = append(to, seal(RecordKind, uint64(g.id()), g.home, groupForm, c.squeezed))
	for k := 1; k < len(g.members); k++ {
		to = append(to, numberRecord(RecordKind, uint64(g.members[k].id), g.homes[k], pointerForm, uint64(g.id())))
	}
	return to, xxh3.Hash(plain)
}

// readGroup reads the body of a record of groupForm.
func (c *codec) readGroup(r *store.Record, body []byte) (*group, error) {
	if size, err := s2.DecodedLen(body); err != nil || size > maxPlain {
		return nil, damaged(r, "it cannot be decompressed")
	}
	plain, err := dictionary().Decode(c.plain[:cap(c.plain)], body)
	if err != nil {
		return nil, damaged(r, err)
	}
	c.plain = plain
	var stored storedGroup
	in := c.wire.Reader(plain)
	if in.Read(&stored); in.Err() != nil {
		return nil, damaged(r, in.Err())
	}
	g := &group{members: stored.members, home: r.Home, hash: xxh3.Hash(plain)}
	if g.assembly, err = c.assemblies.Read([]byte(stored.assembly)); err != nil {
		return nil, damaged(r, err)
	}
	if in.More() || len(g.members) == 0 || g.id() != ID(r.ID) || !g.shared() {
		return nil, damaged(r, "its entities do not fit its bodies")
	}
	return g, nil
}

// shared reports whether the members are in order, and have each body once and no joint twice.
func (g *group) shared() bool {
	bodies, joints := g.assembly.Len()
	hasBody, hasJoint, last := make([]bool, bodies), make([]bool, joints), ID(0)
	claim := func(has []bool, places []int32) bool {
		for _, place := range places {
			if uint(place) > uint(len(has)) || place != 0 && has[place-1] {
				return false
			}
			if place != 0 {
				has[place-1] = true
			}
		}
		return true
	}
	for _, m := range g.members {
		if m.id <= last || !claim(hasBody, m.bodies) || !claim(hasJoint, m.joints) {
			return false
		}
		last = m.id
	}
	return !slices.Contains(hasBody, false)
}

// finder reads the groups that records belong to, each once.
type finder struct {
	view   store.View
	codec  *codec
	groups map[ID]*group
}

// groupOf returns the group that has a record's entity, or nil if that has been taken.
func (f *finder) groupOf(ctx context.Context, r *store.Record) (*group, error) {
	holds, body, err := unseal(r)
	if err != nil || holds == takenForm {
		return nil, err
	}
	head := ID(r.ID)
	if holds == pointerForm {
		head = ID(binary.LittleEndian.Uint64(body))
	}
	g, known := f.groups[head]
	if !known {
		if holds == pointerForm {
			g, err = f.readHead(ctx, head)
		} else {
			g, err = f.codec.readGroup(r, body)
		}
		if f.groups == nil {
			f.groups = map[ID]*group{}
		}
		f.groups[head] = g
	}
	if err == nil && (g == nil || g.member(ID(r.ID)) == nil) {
		err = damaged(r, fmt.Sprintf("it is not in the record of %d, or that cannot be read", head))
	}
	if err != nil {
		return nil, err
	}
	return g, nil
}

// readHead returns nil if the record is missing or holds no group.
func (f *finder) readHead(ctx context.Context, head ID) (*group, error) {
	found, err := f.view.Find(ctx, RecordKind, uint64(head))
	if err != nil || len(found) == 0 {
		return nil, err
	}
	holds, body, err := unseal(&found[0])
	if err != nil || holds != groupForm {
		return nil, err
	}
	return f.codec.readGroup(&found[0], body)
}
