package gltf

import (
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/landblock/bake/internal/model"
)

type skin struct {
	Joints              []integer
	InverseBindMatrices *integer
}

// pose is how a node deforms its mesh at rest.
type pose struct {
	// weights has an entry for each morph target.
	weights []float64
	// joints carry a vertex from the bind pose to the world. They are nil with no skin.
	joints []model.Affine
}

func (p pose) deforms() bool { return p.joints != nil || len(p.weights) > 0 }

func (r *reader) poseOf(n *node, m *mesh) (p pose, err error) {
	if p.weights = n.Weights; len(p.weights) == 0 {
		p.weights = m.Weights
	}
	if !slices.ContainsFunc(p.weights, func(w float64) bool { return w != 0 }) {
		p.weights = nil
	}
	if n.Skin == nil {
		return p, nil
	}
	if p.joints = r.skeleton.joints[*n.Skin]; p.joints == nil {
		if p.joints, err = r.readSkin(*n.Skin); err != nil {
			return p, err
		}
		r.skeleton.joints[*n.Skin] = p.joints
	}
	return p, nil
}

// skeleton remembers the joints of each skin, and the world transforms of their nodes, which may be outside the scene.
type skeleton struct {
	joints map[integer][]model.Affine
	worlds map[integer]model.Affine
}

func newSkeleton() skeleton {
	return skeleton{map[integer][]model.Affine{}, map[integer]model.Affine{-1: model.Identity()}}
}

func (r *reader) readSkin(index integer) ([]model.Affine, error) {
	s, err := lookup(r.doc.Skins, index, "skin")
	if err != nil {
		return nil, err
	}
	var inverses *array
	if s.InverseBindMatrices != nil {
		if inverses, err = r.data.array(*s.InverseBindMatrices, "MAT4"); err != nil {
			return nil, fmt.Errorf("skin %d: %w", index, err)
		}
		if inverses.count < len(s.Joints) {
			return nil, fmt.Errorf("skin %d has %d joints and %d inverse bind matrices", index, len(s.Joints), inverses.count)
		}
	}
	joints := make([]model.Affine, len(s.Joints))
	for i, joint := range s.Joints {
		if _, err = lookup(r.doc.Nodes, joint, "node"); err == nil {
			joints[i], err = r.worldOf(joint, 1)
		}
		if err != nil {
			return nil, fmt.Errorf("skin %d, joint %d: %w", index, i, err)
		}
		if inverses != nil {
			joints[i] = joints[i].Mul(inverses.affine(i))
		}
	}
	return joints, nil
}

func (r *reader) worldOf(index integer, depth int) (model.Affine, error) {
	world, known := r.skeleton.worlds[index]
	if known {
		return world, nil
	}
	if depth > maxDepth {
		return world, errTooDeep
	}
	local, err := r.doc.Nodes[index].localTransform()
	if err != nil {
		return world, err
	}
	if world, err = r.worldOf(r.doc.parents[index], depth+1); err != nil {
		return world, err
	}
	r.skeleton.worlds[index] = world.Mul(local)
	return r.skeleton.worlds[index], nil
}

// skinFields lists the joints and the weights of each set of four that a primitive has.
func (p pose) skinFields(of *primitive) (fields []field) {
	for set := 0; p.joints != nil; set++ {
		joints, weights := fmt.Sprint("JOINTS_", set), fmt.Sprint("WEIGHTS_", set)
		_, hasJoints := of.Attributes[joints]
		if _, hasWeights := of.Attributes[weights]; !hasJoints || !hasWeights {
			break
		}
		fields = append(fields, field{joints, "VEC4"}, field{weights, "VEC4"})
	}
	return fields
}

// vertices are those of a primitive in a pose.
type vertices struct {
	positions *array
	morphs    []morph
	// influences are the arrays of skinFields.
	influences []*array
	joints     []model.Affine
}

type morph struct {
	offsets *array
	weight  float64
}

// deform takes the arrays of a primitive's positions and of its skinFields.
func (r *reader) deform(p *primitive, pose pose, arrays []*array) (vertices, error) {
	v := vertices{positions: arrays[0], influences: arrays[1:], joints: pose.joints}
	if err := r.data.reserve(bytesPerStep * int64(len(p.Targets)+len(arrays))); err != nil {
		return v, err
	}
	for i, target := range p.Targets {
		if i >= len(pose.weights) || pose.weights[i] == 0 || target.Position == nil {
			continue
		}
		offsets, err := r.data.array(*target.Position, "VEC3")
		if err != nil {
			return v, fmt.Errorf("morph target %d: %w", i, err)
		}
		if offsets.count != v.positions.count {
			return v, fmt.Errorf("morph target %d has %d elements, and POSITION %d", i, offsets.count, v.positions.count)
		}
		v.morphs = append(v.morphs, morph{offsets, pose.weights[i]})
	}
	return v, nil
}

// work is what it costs to deform a vertex, in the arrays that are read.
func (v *vertices) work() int64 { return int64(len(v.morphs) + len(v.influences)) }

// at returns a vertex, morphed and then skinned.
func (v *vertices) at(i int) (geom.Vec3, error) {
	p := v.positions.vec3(i)
	for _, m := range v.morphs {
		p = p.AddScaled(m.offsets.vec3(i), m.weight)
	}
	var sum geom.Vec3
	total := 0.0
	for joint, weight := range v.bindings(i) {
		if !(joint >= 0 && joint < float64(len(v.joints))) || joint != math.Trunc(joint) {
			return p, fmt.Errorf("it names joint %g, but its skin has %d", joint, len(v.joints))
		}
		sum, total = sum.AddScaled(v.joints[int(joint)].Point(p), weight), total+weight
	}
	if total == 0 {
		return p, nil
	}
	// Weights should add up to 1, but rounding and careless exporters leave them off.
	return sum.Scale(1 / total), nil
}

// mirrors reports whether the skin turns the surface inside out at a vertex, which at has accepted.
func (v *vertices) mirrors(i int) bool {
	if len(v.influences) == 0 {
		return false
	}
	vote := 0.0
	for joint, weight := range v.bindings(i) {
		vote += math.Copysign(weight, v.joints[int(joint)].Determinant())
	}
	return vote < 0
}

// bindings yields the joints that move a vertex, with their weights.
func (v *vertices) bindings(i int) iter.Seq2[float64, float64] {
	return func(yield func(joint, weight float64) bool) {
		for set := 0; set < len(v.influences); set += 2 {
			for k := range 4 {
				if weight := v.influences[set+1].component(i, k); weight != 0 && !yield(v.influences[set].component(i, k), weight) {
					return
				}
			}
		}
	}
}

// affine returns a 4 × 4 matrix, which is stored by columns.
func (a *array) affine(i int) model.Affine {
	column := func(k int) geom.Vec3 {
		return geom.V(a.component(i, 4*k), a.component(i, 4*k+1), a.component(i, 4*k+2))
	}
	return model.Affine{X: column(0), Y: column(1), Z: column(2), Origin: column(3)}
}
