package packpatch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/internal/packfile"
)

// pairing is a blob of the new pack, and the one of the old that is most like it, if any.
type pairing struct {
	Ref, Base packfile.Ref
	// Kind is the instruction that would rebuild it. With opCopy, Ref is a blob of the old pack that waits to be matched.
	Kind op
}

func sameBytes(a, b packfile.Ref) bool { return a.Sum == b.Sum && a.Size == b.Size }

func (p pairing) same() bool { return sameBytes(p.Ref, p.Base) }

// inFileOrder puts the best of a blob's pairings first.
func inFileOrder(a, b pairing) int {
	if a.Ref.Offset != b.Ref.Offset {
		return cmp.Compare(a.Ref.Offset, b.Ref.Offset)
	} else if a.same() != b.same() {
		if a.same() {
			return -1
		}
		return 1
	}
	return cmp.Or(cmp.Compare(b.Base.Size, a.Base.Size), cmp.Compare(a.Base.Offset, b.Base.Offset))
}

// byContent puts equal blobs together, with those of the old pack first.
func byContent(a, b pairing) int {
	return cmp.Or(cmp.Compare(a.Ref.Sum, b.Ref.Sum), cmp.Compare(a.Ref.Size, b.Ref.Size), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Ref.Offset, b.Ref.Offset))
}

// survey lists the blobs of the new pack. Each is paired with the one that has its place in the old, or else with an equal
// one from anywhere in it, as is the shape of a building that has moved to another landblock.
func survey(ctx context.Context, oldFile, nextFile File, list *sorter) (err error) {
	old, err := openPack("the old pack", oldFile)
	if err != nil {
		return err
	}
	next, err := openPack("the new pack", nextFile)
	if err != nil {
		return err
	}
	pool := &sorter{compare: byContent}
	defer func() { err = errors.Join(err, pool.close()) }()
	if err := old.walk(ctx, new(packReader), func(p pairing) { pool.add(pairing{Ref: p.Ref, Kind: opCopy}) }); err != nil {
		return err
	}
	err = next.walk(ctx, old, func(p pairing) {
		if p.same() {
			list.add(p)
		} else {
			pool.add(p)
		}
	})
	if err != nil {
		return err
	}
	var match packfile.Ref
	return pool.each(func(p pairing) error {
		if p.Kind != opCopy {
			if sameBytes(p.Ref, match) {
				p.Base = match
			}
			list.add(p)
		} else if !sameBytes(p.Ref, match) {
			match = p.Ref
		}
		return ctx.Err()
	})
}

// packReader finds a pack's blobs. The zero value is a pack that has none.
type packReader struct {
	name      string
	file      File
	header    packfile.Header
	directory packfile.Directory
	expander  packfile.Expander
}

func readPackHeader(file File) (packfile.Header, error) {
	data, err := readRange(file, 0, min(file.Size(), packfile.HeaderSize))
	if err != nil {
		return packfile.Header{}, err
	}
	h, err := packfile.DecodeHeader(data)
	switch {
	case err == nil && h.Size != file.Size():
		return h, fmt.Errorf("%w: it has %d bytes, and its header says %d", packfile.ErrDamaged, file.Size(), h.Size)
	case err == nil && h.Size > maxPack:
		return h, fmt.Errorf("it has %d bytes, and the limit for patches is 1 TiB", h.Size)
	}
	return h, err
}

func openPack(name string, file File) (p *packReader, err error) {
	p = &packReader{name: name, file: file}
	if p.header, err = readPackHeader(file); err != nil {
		return nil, p.named(err)
	}
	if p.expander, err = packfile.NewExpander(); err != nil {
		return nil, err
	}
	data, err := p.fetch(p.header.Directory)
	if err == nil {
		p.directory, err = packfile.DecodeDirectory(data)
	}
	return p, p.named(err)
}

func (p *packReader) named(err error) error {
	if err != nil {
		return fmt.Errorf("%s: %w", p.name, err)
	}
	return nil
}

func (p *packReader) fetch(ref packfile.Ref) ([]byte, error) {
	if err := ref.Within(p.header.Size); err != nil {
		return nil, err
	}
	blob, err := readRange(p.file, ref.Offset, int64(ref.Size))
	if err != nil {
		return nil, err
	}
	return p.expander.Expand(ref, blob)
}

// openPage is a page with its index.
type openPage struct {
	packfile.Page
	entries []packfile.Entry
}

func (p *openPage) entry(id landblock.ID) packfile.Entry {
	if !p.Has(id) {
		return packfile.Entry{}
	}
	_, at, _ := p.Rank(id)
	return p.entries[at]
}

// page returns an empty page if the pack has none with the key.
func (p *packReader) page(key packfile.PageKey) (page openPage, _ error) {
	at, ok := slices.BinarySearchFunc(p.directory.Pages, key, func(page packfile.Page, key packfile.PageKey) int { return cmp.Compare(page.Key, key) })
	if !ok {
		return page, nil
	}
	page.Page = p.directory.Pages[at]
	data, err := p.fetch(page.Index)
	if err == nil {
		page.entries, err = page.DecodeIndex(data)
	}
	return page, p.named(err)
}

// shapes returns the blobs that a near part refers to.
func (p *packReader) shapes(near packfile.Ref) (refs []packfile.Ref, _ error) {
	if near.Size == 0 {
		return nil, nil
	}
	data, err := p.fetch(near)
	r := shapeRefs(data)
	for ref, _, ok := r.next(); ok; ref, _, ok = r.next() {
		refs = append(refs, ref)
	}
	return refs, p.named(err)
}

// walk yields each blob, with the one that has its place in another pack.
func (p *packReader) walk(ctx context.Context, old *packReader, yield func(pairing)) error {
	pair := func(kind op, ref, base packfile.Ref) {
		if base.Within(old.header.Size) != nil {
			base = packfile.Ref{}
		}
		if ref.Within(p.header.Size) == nil {
			yield(pairing{ref, base, kind})
		}
	}
	pair(opDirectory, p.header.Directory, old.header.Directory)
	for i := range p.directory.Pages {
		page, err := p.page(p.directory.Pages[i].Key)
		oldPage, oldErr := old.page(page.Key)
		if err := cmp.Or(err, oldErr, ctx.Err()); err != nil {
			return err
		}
		pair(opIndex, page.Index, oldPage.Index)
		pair(opIndex, page.Spare(), oldPage.Spare())
		for id := range page.All() {
			now, was := page.entry(id), oldPage.entry(id)
			pair(opLeaf, now.Far, was.Far)
			pair(opNear, now.Near, was.Near)
			shapes, err := p.shapes(now.Near)
			oldShapes, oldErr := old.shapes(was.Near)
			if err := cmp.Or(err, oldErr); err != nil {
				return err
			}
			for i, base := range pairShapes(shapes, oldShapes) {
				pair(opLeaf, shapes[i], base)
			}
		}
	}
	return nil
}

// pairShapes returns a base for each of a landblock's shapes: itself, or else the next of the old ones that it no longer uses.
func pairShapes(now, was []packfile.Ref) []packfile.Ref {
	bySum, bases := map[uint64]packfile.Ref{}, make([]packfile.Ref, len(now))
	for _, ref := range was {
		bySum[ref.Sum] = ref
	}
	for i, ref := range now {
		bases[i] = bySum[ref.Sum]
		delete(bySum, ref.Sum)
	}
	unused := slices.DeleteFunc(was, func(ref packfile.Ref) bool { return bySum[ref.Sum] != ref })
	for i := range bases {
		if bases[i].Size == 0 && len(unused) > 0 {
			bases[i], unused = unused[0], unused[1:]
		}
	}
	return bases
}
