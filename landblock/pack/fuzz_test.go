package pack

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/zeebo/xxh3"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/internal/packfile"
)

// FuzzPack puts its input in the place of one part of a pack, with checksums that hold, since otherwise they would
// stop nearly everything before a parser saw it.
func FuzzPack(f *testing.F) {
	whole := v1(f)
	good, err := open(f, whole)
	require.NoError(f, err)
	page := good.page(landblock.ID{})
	index, err := good.readIndex(f.Context(), page)
	require.NoError(f, err)
	fetch := func(ref packfile.Ref) []byte {
		data, err := good.file.fetch(f.Context(), ref)
		require.NoError(f, err)
		return data
	}
	near, err := packfile.DecodeNear(fetch(index[0].Near))
	require.NoError(f, err)
	const shapePart, nearPart, farPart, indexPart, directoryPart, filePart = 0, 1, 2, 3, 4, 5
	for part, ref := range []packfile.Ref{near.Statics[0].Shape, index[0].Near, index[0].Far, page.Index, good.file.header.Directory} {
		f.Add(byte(part), fetch(ref))
	}
	f.Add(byte(shapePart), fetch(near.Cells[0].Shape))
	f.Add(byte(shapePart), append([]byte{byte(shape.KindHull)}, fetch(near.Statics[0].Shape)[1:50]...))
	f.Add(byte(filePart), whole)

	ice := []shape.Friction{{Material: 5, Coefficient: 0.1}}
	f.Add(byte(shapePart), packfile.EncodeShape(new(shape.Mesh([]geom.Vec3f{{}, {X: 1}, {Z: 1}}, [][3]uint32{{0, 1, 2}, {2, 1, 0}}).WithMaterials([]uint16{0, 5}, ice...).Def())))
	f.Add(byte(farPart), packfile.EncodeFar(&landblock.Terrain{Heights: make([]float32, 4), Quads: []landblock.Quad{{Material: 5}}, Frictions: ice}, nil))
	f.Add(byte(directoryPart), (&packfile.Directory{Pages: good.directory.Pages, Name: "hill", Fingerprint: "some bytes"}).Encode())
	housed := near
	housed.Buildings = []packfile.Placed{near.Statics[0]}
	housed.Buildings[0].Key, housed.Fittings = 99, []packfile.Fitting{{Building: 99, Walls: near.Statics[0].Shape}}
	f.Add(byte(nearPart), housed.Encode())

	f.Fuzz(func(t *testing.T, part byte, input []byte) {
		data := slices.Clone(whole)
		put := func(as byte, content []byte) packfile.Ref {
			if as == part {
				content = input
			}
			offset := len(data)
			data = append(append(data, 0), content...)
			return packfile.Ref{Offset: int64(offset), Size: 1 + len(content), Sum: xxh3.Hash(data[offset:])}
		}
		n, entries, pg, h := near, slices.Clone(index), *page, good.file.header
		n.Statics = slices.Clone(n.Statics)
		if part == shapePart {
			n.Statics[0].Shape = put(shapePart, nil)
		}
		if entries[0].Near = put(nearPart, n.Encode()); part == farPart {
			entries[0].Far = put(farPart, nil)
		}
		pg.Index = put(indexPart, packfile.EncodeIndex(entries))
		put(indexPart, packfile.EncodeIndex(entries))
		h.Directory = put(directoryPart, (&packfile.Directory{Pages: []packfile.Page{pg}}).Encode())
		h.Size = int64(len(data))
		if copy(data, h.Encode()); part == filePart {
			data = input
		}
		p, err := open(t, data)
		if err == nil {
			_, err = p.Verify(t.Context())
		}
		if part > filePart {
			require.NoError(t, err)
		} else if err != nil {
			require.ErrorContains(t, err, "w.pack: ")
		}
	})
}
