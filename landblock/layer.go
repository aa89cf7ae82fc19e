package landblock

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng"
)

// DataLayer is data that a landblock holds for a system or for the game, such as its water or its ore. It is a leaf
// of the landblock, at near detail. So it is committed, viewed, hashed, saved, baked and counted toward the memory cap
// with all the rest. Make one with [LayerDef.New].
type DataLayer struct {
	// Name is the key of the layer: a landblock has at most one with each.
	Name string
	// Encoded is the data as files hold it.
	Encoded string
	// Bounds is zero, unless the layer is placed: it fills some space, as water does. Then this holds that space,
	// relative to the landblock's origin. A placed layer is there at far detail too, and a change to it disturbs the
	// owners in its bounds. A source's bounds, manifests, overhang and visitors must hold it, as they do a static.
	Bounds geom.Box

	// value is the data decoded, or nil, and size the memory that it holds.
	value any `wire:"-"`
	size  int `wire:"-"`
}

// Placed reports whether the layer has bounds.
func (l *DataLayer) Placed() bool { return l.Bounds != geom.Box{} }

func (l *DataLayer) leaf() Leaf {
	leaf := Leaf{deriveKey(xxh3.HashString(l.Name)), xxh3.HashString(l.Encoded)}
	if l.Placed() {
		leaf.Hash = hashBox(l.Bounds, leaf.Hash)
	}
	return leaf
}

func (l *DataLayer) err() error {
	switch {
	case l.Name == "":
		return fmt.Errorf("each layer needs a name of its own, and %q is not one", l.Name)
	case l.Bounds.Empty() || !l.Bounds.Min.Within(MaxHeight) || !l.Bounds.Max.Within(MaxHeight):
		return fmt.Errorf("the bounds of layer %q, %v, are not a box within %g m of the landblock", l.Name, l.Bounds, MaxHeight)
	}
	return nil
}

// Same reports whether two layers have the same name, data and bounds.
func (l *DataLayer) Same(other *DataLayer) bool {
	return l.Name == other.Name && l.Bounds == other.Bounds && l.Encoded == other.Encoded
}

// hashLayers is what layers add to the hash of a record.
func hashLayers(layers []DataLayer) (sum uint64) {
	for i := range layers {
		leaf := layers[i].leaf()
		sum += rng.Hash(uint64(leaf.Key), leaf.Hash)
	}
	return sum
}

// findLayer returns the layer with a name, or nil.
func findLayer(layers []DataLayer, name string) *DataLayer {
	for i := range layers {
		if layers[i].Name == name {
			return &layers[i]
		}
	}
	return nil
}

// withLayer returns a new list, in the order of the names, with a layer in place of any with its name.
func withLayer(layers []DataLayer, l DataLayer) []DataLayer {
	layers = append(withoutLayer(layers, l.Name), l)
	sortLayers(layers)
	return layers
}

func withoutLayer(layers []DataLayer, name string) []DataLayer {
	return slices.DeleteFunc(slices.Clone(layers), func(l DataLayer) bool { return l.Name == name })
}

func sortLayers(layers []DataLayer) {
	slices.SortFunc(layers, func(a, b DataLayer) int { return cmp.Compare(a.Name, b.Name) })
}

// placedLayers returns those that far detail has.
func placedLayers(layers []DataLayer) (placed []DataLayer) {
	for _, l := range layers {
		if l.Placed() {
			placed = append(placed, l)
		}
	}
	return placed
}

// countNearLayers returns the number that far detail leaves out.
func countNearLayers(layers []DataLayer) (n int) {
	for i := range layers {
		n += bit(!layers[i].Placed())
	}
	return n
}

// layerBounds returns the local box around the placed layers, in the inner axes.
func layerBounds(space Space, layers []DataLayer) geom.Box {
	bounds := geom.EmptyBox()
	for i := range layers {
		if l := &layers[i]; l.Placed() {
			bounds = bounds.Union(space.InBox(l.Bounds))
		}
	}
	return bounds
}

// DataLayers returns r's layers, with its edits in them, in the order of their names. They must not be changed.
func (r *Record) DataLayers() []DataLayer { return r.layers }

// DataLayer returns the layer with a name, which must not be changed, or nil.
func (r *Record) DataLayer(name string) *DataLayer { return findLayer(r.layers, name) }

// HasPlacedLayers reports whether any of r's layers has bounds.
func (r *Record) HasPlacedLayers() bool { return countNearLayers(r.layers) < len(r.layers) }

// LayerDef describes a kind of [DataLayer], whose data is a T that never changes. Any goroutine may call its functions.
type LayerDef[T any] struct {
	Name string
	// Encode gives the same bytes for the same data, on every CPU. Decode undoes it.
	Encode func(T) []byte
	Decode func([]byte) (T, error)
	// Size returns the memory that a value holds. Without it, that is taken to be the length of its encoding.
	Size func(T) int
	// Bounds, if it is set, gives the layer's.
	Bounds func(T) geom.Box
}

// LayerDecoder is a *LayerDef of any type. A root that is given one decodes those layers off the frame.
type LayerDecoder interface {
	decode(*DataLayer) error
}

// New returns a layer that holds a value.
func (d *LayerDef[T]) New(value T) DataLayer {
	l := DataLayer{Name: d.Name, Encoded: string(d.Encode(value))}
	if d.Bounds != nil {
		l.Bounds = d.Bounds(value)
	}
	d.hold(&l, value)
	return l
}

func (d *LayerDef[T]) hold(l *DataLayer, value T) {
	l.value, l.size = value, len(l.Encoded)
	if d.Size != nil {
		l.size = d.Size(value)
	}
}

func (d *LayerDef[T]) decode(l *DataLayer) error {
	if l.Name != d.Name || l.value != nil {
		return nil
	}
	value, err := d.Decode([]byte(l.Encoded))
	if err != nil {
		return fmt.Errorf("layer %q: %w", l.Name, err)
	}
	d.hold(l, value)
	return nil
}

// Of returns a record's data, and false if the record is nil or has none. It does not allocate, unless the layer came
// from saved edits, or from a file into a root that had not been given d, and so must be decoded now.
func (d *LayerDef[T]) Of(r *Record) (value T, ok bool, err error) {
	var l *DataLayer
	if r != nil {
		l = r.DataLayer(d.Name)
	}
	if l == nil {
		return value, false, nil
	}
	if value, ok = l.value.(T); !ok {
		value, err = d.Decode([]byte(l.Encoded))
	}
	return value, err == nil, err
}

// DecodeLayers decodes those of c's layers that came from a file and have a decoder. It leaves c's own slice alone.
func (c *Content) DecodeLayers(decoders []LayerDecoder) error {
	c.DataLayers = slices.Clone(c.DataLayers)
	for i := range c.DataLayers {
		for _, d := range decoders {
			if err := d.decode(&c.DataLayers[i]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (d *draft) addLayers(layers []DataLayer) error {
	r := d.record
	r.layers = slices.Clone(layers)
	sortLayers(r.layers)
	for i, l := range r.layers {
		if err := l.err(); err != nil {
			return err
		}
		if i > 0 && l.Name == r.layers[i-1].Name {
			return fmt.Errorf("each layer needs a name of its own, and %q is not one", l.Name)
		}
		d.leaves = append(d.leaves, draftLeaf{Leaf: l.leaf(), part: -1})
	}
	return nil
}
