package landblock

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"
)

// DataLayer is data that a landblock holds for a system or for the game, such as its water or its ore. It is a leaf
// of the landblock, at near detail. So it is committed, viewed, hashed, saved, baked and counted toward the memory cap
// with all the rest. Make one with [LayerDef.New].
type DataLayer struct {
	// Name is the key of the layer: a landblock has at most one with each.
	Name string
	// Encoded is the data as files hold it.
	Encoded string

	// value is the data decoded, or nil, and size the memory that it holds.
	value any `wire:"-"`
	size  int `wire:"-"`
}

// LayerDef describes a kind of [DataLayer], whose data is a T that never changes. Any goroutine may call its functions.
type LayerDef[T any] struct {
	Name string
	// Encode gives the same bytes for the same data, on every CPU. Decode undoes it.
	Encode func(T) []byte
	Decode func([]byte) (T, error)
	// Size returns the memory that a value holds. Without it, that is taken to be the length of its encoding.
	Size func(T) int
}

// LayerDecoder is a *LayerDef of any type. A root that is given one decodes those layers off the frame.
type LayerDecoder interface {
	decode(*DataLayer) error
}

// New returns a layer that holds a value.
func (d *LayerDef[T]) New(value T) DataLayer {
	l := DataLayer{Name: d.Name, Encoded: string(d.Encode(value))}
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
// from a file into a root that had not been given d, and so must be decoded now.
func (d *LayerDef[T]) Of(r *Record) (value T, ok bool, err error) {
	i := -1
	if r != nil {
		i = slices.IndexFunc(r.layers, func(l DataLayer) bool { return l.Name == d.Name })
	}
	if i < 0 {
		return value, false, nil
	}
	if value, ok = r.layers[i].value.(T); !ok {
		value, err = d.Decode([]byte(r.layers[i].Encoded))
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
	slices.SortFunc(r.layers, func(a, b DataLayer) int { return cmp.Compare(a.Name, b.Name) })
	for i, l := range r.layers {
		if l.Name == "" || i > 0 && l.Name == r.layers[i-1].Name {
			return fmt.Errorf("each layer needs a name of its own, and %q is not one", l.Name)
		}
		d.leaves = append(d.leaves, draftLeaf{Leaf: Leaf{deriveKey(xxh3.HashString(l.Name)), xxh3.HashString(l.Encoded)}, part: -1})
	}
	return nil
}
