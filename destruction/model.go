package destruction

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"sync"

	"github.com/terrane/terrane/destruction/internal/voxel"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/geom/shape"
	"github.com/terrane/terrane/internal/closed"
	"github.com/terrane/terrane/internal/rng"
)

const (
	// defaultVoxel is the side of a voxel, in metres, if a model gives none.
	defaultVoxel = 0.25
	// maxChunks is the most chunks, of up to 8×8×8 voxels, that a model may have.
	maxChunks = 1 << 15
	// maxSize is the farthest that a model may reach from its origin, in metres.
	maxSize = 4096
	// minSize is the least thickness of a part, and the least voxel.
	minSize = 0.002
	// sectionVoxels is the side of the cubes whose chunks are drawn as one, and may share a static.
	sectionVoxels = 24
)

// Part is one solid of a model: scaled, then rotated, then moved. Where parts overlap, both count toward the volume.
type Part struct {
	// Shape is a box, a hull or a closed mesh.
	Shape    *shape.Shape
	Position geom.Vec3
	Rotation geom.Quat
	// Scale mirrors along an axis where it is negative. The zero vector means no scaling.
	Scale geom.Vec3
	// Material is concrete if it is left out.
	Material Material
}

// ModelDef describes a model.
type ModelDef struct {
	// Parts must lie within 4,096 m of the model's origin, and be at least 2 mm thick.
	Parts []Part
	// Voxel is the most that a voxel's side may be, in metres. 0 means 0.25, doubled as often as is needed to stay
	// within 32,768 chunks of 8×8×8. Pieces are up to eight voxels long.
	Voxel float64
}

// Model is a volume of voxels that can break. It is immutable: build each once, on any goroutine, and share it among
// objects and worlds.
type Model struct {
	def ModelDef
	// intact is what it collides as until it is damaged.
	intact Part
	chunks []chunk
	// materials has, for each part, the first part that is of the same material.
	materials []int
	sections  []section
	bounds    geom.Box
	volume    float64
	// reach is that of the weakest material.
	reach float64
	// layout is a hash of the voxels and their sizes, which damage is only good for. pattern leaves out the sizes, as
	// the first release's damage does. hash also covers what they are made of.
	layout, pattern, hash uint64
	// links are the pairs of chunks that touch while they are whole.
	links   func() [][2]int32
	designs designs
}

type chunk struct {
	voxel.Chunk
	bounds geom.Box
	part   int32
	// reach is its material's.
	reach float64
}

type section struct {
	chunks []int32
	bounds geom.Box
	whole  func() *sectionMesh
}

// NewModel cuts parts into voxels. It keeps their shapes and copies the rest. An error wraps collision.ErrArgument,
// and names the part.
func NewModel(def ModelDef) (*Model, error) {
	m := &Model{def: ModelDef{slices.Clone(def.Parts), def.Voxel}, bounds: geom.EmptyBox()}
	if len(def.Parts) == 0 || len(def.Parts) > maxChunks {
		return nil, badArgument("a model needs from 1 to %d parts, not %d", maxChunks, len(def.Parts))
	}
	for i := range m.def.Parts {
		if err := m.def.Parts[i].fill(); err != nil {
			return nil, badArgument("part %d: %w", i, err)
		}
	}
	if err := m.chooseVoxel(); err != nil {
		return nil, err
	}
	var surface voxel.Mesh
	first := map[Material]int{}
	for i, p := range m.def.Parts {
		if _, ok := first[p.Material]; !ok {
			first[p.Material] = i
		}
		m.materials = append(m.materials, first[p.Material])
		if err := m.cut(int32(i), &surface); err != nil {
			return nil, err
		}
	}
	if m.intact = m.def.Parts[0]; len(def.Parts) > 1 {
		m.intact = Part{Shape: shape.Mesh(surface.Vertices, surface.Triangles), Rotation: geom.Identity()}
	}
	if !m.intact.Shape.HasMaterials() { // one with materials keeps them, and cannot be solid
		m.intact.Shape = m.intact.Shape.Solid()
	}
	if err := m.intact.Shape.Err(); err != nil {
		return nil, badArgument("the parts together: %w", err)
	}
	m.divide()
	m.links = sync.OnceValue(m.findLinks)
	return m, nil
}

// Bounds returns a box that holds the model, in its own axes.
func (m *Model) Bounds() geom.Box { return m.bounds }

// Volume returns that of the model's voxels, in m³.
func (m *Model) Volume() float64 { return m.volume }

// Parts returns a copy of the model's parts, with their defaults filled in.
func (m *Model) Parts() []Part { return slices.Clone(m.def.Parts) }

// fill checks a part and fills in its defaults.
func (p *Part) fill() error {
	if err := p.Shape.Err(); err != nil {
		return err
	}
	p.Material, p.Scale = cmp.Or(p.Material, Concrete()), cmp.Or(p.Scale, geom.V(1, 1, 1))
	kind, local, scale := p.Shape.Kind(), p.local(), p.Scale.Abs()
	switch half := local.Half(); {
	case kind != shape.KindBox && kind != shape.KindHull && kind != shape.KindMesh:
		return errors.New("it must be a box, a hull or a closed mesh")
	case !p.Rotation.Finite():
		return errors.New("its rotation is not finite")
	case !scale.Within(1e6) || min(scale.X, scale.Y, scale.Z) < 1e-6:
		return errors.New("its scale must be from 1e-6 to 1e6 in magnitude along each axis")
	case !p.Position.Within(maxSize) || !local.Min.Within(maxSize) || !local.Max.Within(maxSize):
		return errors.New("it must lie within 4,096 m of the model's origin")
	case 2*min(half.X, half.Y, half.Z) < minSize:
		return errors.New("it must be at least 2 mm thick")
	case kind == shape.KindMesh:
		return cmp.Or(p.Material.fault(), closed.Check(p.Shape.Triangles()))
	}
	return p.Material.fault()
}

// local returns the bounds of the scaled shape.
func (p *Part) local() geom.Box {
	low, high := p.Shape.Bounds().Min.Mul(p.Scale), p.Shape.Bounds().Max.Mul(p.Scale)
	return geom.Box{Min: low.Min(high), Max: low.Max(high)}
}

func (m *Model) chooseVoxel() error {
	asked := m.def.Voxel
	if asked != 0 && !(asked >= minSize && asked <= maxSize) {
		return badArgument("a voxel must be from %g to %d m, not %g", minSize, maxSize, asked)
	}
	for m.def.Voxel = cmp.Or(asked, defaultVoxel); ; m.def.Voxel *= 2 {
		var count float64
		for i := range m.def.Parts {
			count += voxel.ChunksIn(m.def.Parts[i].local().Half().Scale(2), m.def.Voxel)
		}
		if count <= maxChunks {
			return nil
		}
		if asked != 0 {
			return badArgument("voxels of %g m make %.0f chunks, and the most is %d: use larger ones", asked, count, maxChunks)
		}
	}
}

// cut adds the chunks of a part, and its authored surface.
func (m *Model) cut(i int32, surface *voxel.Mesh) error {
	p := &m.def.Parts[i]
	frame, local := voxel.FrameOf(p.Position, p.Rotation), p.local()
	lattice := voxel.NewLattice(&frame, local, m.def.Voxel)
	var chunks []voxel.Chunk
	if p.Shape.Kind() == shape.KindBox {
		chunks = lattice.Fill()
		surface.AppendBox(&frame, local)
	} else {
		var authored voxel.Mesh
		var within []geom.Vec3
		authored.Vertices, authored.Triangles = p.Shape.Triangles()
		authored.Vertices = slices.Clone(authored.Vertices)
		for k, v := range authored.Vertices {
			scaled := v.Wide().Mul(p.Scale)
			within, authored.Vertices[k] = append(within, scaled.Sub(local.Min)), frame.Point(scaled).Narrow()
		}
		chunks = lattice.Enclose(within, authored.Triangles)
		surface.Append(authored.Outward())
	}
	if len(chunks) == 0 {
		return badArgument("part %d is too thin for voxels of %g m", i, m.def.Voxel)
	}
	reach, bits := p.Material.reach(), math.Float64bits
	m.bounds, m.reach = m.bounds.Union(frame.Box(local)), max(m.reach, reach)
	m.hash = rng.Hash(m.hash, p.Shape.Hash(), hashPose(p.Position, p.Rotation), hashPose(p.Scale, geom.Quat{}),
		bits(p.Material.Strength), bits(p.Material.Density), bits(p.Material.Span), uint64(p.Material.Debris), bits(m.def.Voxel))
	for _, c := range chunks {
		m.chunks = append(m.chunks, chunk{c, c.Bounds(&c.Whole), i, reach})
		m.volume += volumeOf(&c, &c.Whole)
		m.pattern = rng.Hash(m.pattern, uint64(i), uint64(c.At[0]), uint64(c.At[1]), uint64(c.At[2]), rng.Hash(c.Whole[:]...))
	}
	m.layout = rng.Hash(m.layout, m.pattern, hashPose(lattice.Step, geom.Quat{}))
	return nil
}

func volumeOf(c *voxel.Chunk, b *voxel.Bits) float64 { return float64(float64(b.Count()) * c.Voxel()) }

func hashPose(p geom.Vec3, q geom.Quat) uint64 {
	bits := func(x float64) uint64 { return math.Float64bits(x + 0) }
	return rng.Hash(bits(p.X), bits(p.Y), bits(p.Z), bits(q.X), bits(q.Y), bits(q.Z), bits(q.W))
}

// divide sorts the chunks into sections.
func (m *Model) divide() {
	numbers := map[geom.Vec3]int{}
	for i := range m.chunks {
		bounds := m.chunks[i].bounds
		at := bounds.Centre().Sub(m.bounds.Min).Scale(1 / (sectionVoxels * m.def.Voxel))
		at = geom.V(math.Floor(at.X), math.Floor(at.Y), math.Floor(at.Z))
		n, ok := numbers[at]
		if !ok {
			n, numbers[at] = len(m.sections), len(m.sections)
			m.sections = append(m.sections, section{bounds: bounds, whole: sync.OnceValue(func() *sectionMesh { return m.meshWhole(n) })})
		}
		s := &m.sections[n]
		s.chunks, s.bounds = append(s.chunks, int32(i)), s.bounds.Union(bounds)
	}
}

func (m *Model) findLinks() [][2]int32 {
	boxes := make([]geom.Box, len(m.chunks))
	for i := range boxes {
		boxes[i] = m.chunks[i].bounds
	}
	return slices.DeleteFunc(voxel.Pairs(boxes, voxel.Gap), func(pair [2]int32) bool {
		a, b := &m.chunks[pair[0]], &m.chunks[pair[1]]
		return !voxel.Touch(&a.Chunk, &a.Whole, &a.Frame, &b.Chunk, &b.Whole, &b.Frame)
	})
}

// voxels returns what each chunk has left after a wound, which may be nil.
func (m *Model) voxels(w *wound) []voxel.Bits {
	left := make([]voxel.Bits, len(m.chunks))
	for i := range left {
		left[i] = m.chunks[i].Whole
	}
	for i := 0; w.fits(m) && i < len(w.Scars); i++ {
		if s := &w.Scars[i]; uint(s.Chunk) < uint(len(left)) {
			left[s.Chunk] = left[s.Chunk].And(s.Left)
		}
	}
	return left
}
