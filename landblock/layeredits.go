package landblock

import (
	"fmt"
	"slices"

	"github.com/terrane/terrane/geom"
)

// An edited layer is in its record's hash and content. Like a visit, it is not in the ledger.

// Layer returns the edit of the layer with a name, which must not be changed, or nil.
func (e *Edits) Layer(name string) *DataLayer { return findLayer(e.read().layers, name) }

// LayerBounds returns the local box around the placed layers, in the inner axes.
func (e *Edits) LayerBounds(space Space) geom.Box { return layerBounds(space, e.read().layers) }

// WithLayer returns the edits with a layer in place of any with its name. It may not reach beyond its landblock.
func (e *Edits) WithLayer(space Space, l DataLayer) (*Edits, error) {
	if err := l.err(); err != nil {
		return e, err
	}
	if b := space.InBox(l.Bounds); min(b.Min.X, b.Min.Z) < 0 || max(b.Max.X, b.Max.Z) > space.Size {
		return e, fmt.Errorf("the bounds of layer %q, %v, reach beyond the landblock", l.Name, l.Bounds)
	}
	if was := e.Layer(l.Name); was != nil && was.Same(&l) {
		return e, nil
	}
	return e.withLayers(withLayer(e.read().layers, l)), nil
}

// WithoutLayer returns the edits less that of the layer with a name.
func (e *Edits) WithoutLayer(name string) *Edits {
	if e.Layer(name) == nil {
		return e
	}
	return e.withLayers(withoutLayer(e.layers, name))
}

// WithoutLayers returns the edits less all those of layers.
func (e *Edits) WithoutLayers() *Edits {
	if len(e.read().layers) == 0 {
		return e
	}
	return e.withLayers(nil)
}

func (e *Edits) withLayers(layers []DataLayer) *Edits {
	next := e.draft()
	next.layers, next.layersHash = layers, hashLayers(layers)
	return next.orNil()
}

func (e *Edits) layersSince(earlier *Edits) (changed []DataLayer, dropped []string) {
	for _, l := range e.read().layers {
		if was := earlier.Layer(l.Name); was == nil || !was.Same(&l) {
			changed = append(changed, l)
		}
	}
	for _, l := range earlier.read().layers {
		if e.Layer(l.Name) == nil {
			dropped = append(dropped, l.Name)
		}
	}
	return changed, dropped
}

// gatherLayers brings the layers into line with the overlays.
func (r revision) gatherLayers() {
	r.hashSum -= hashLayers(r.layers)
	r.layers = r.base.layers
	for _, o := range r.overlays {
		for _, l := range o.Edits.layers {
			if r.complete || l.Placed() {
				r.layers = withLayer(r.layers, l)
			}
		}
	}
	r.hashSum += hashLayers(r.layers)
}

// uneditLayers takes out the layers that the edits put, and brings back the source's that they replaced.
func uneditLayers(c *Content, edited *Record) {
	for _, l := range slices.Clone(c.DataLayers) {
		if had := edited.DataLayer(l.Name); had == nil || !had.Same(&l) {
			continue
		}
		if c.DataLayers = withoutLayer(c.DataLayers, l.Name); edited.base.DataLayer(l.Name) != nil {
			c.DataLayers = append(c.DataLayers, *edited.base.DataLayer(l.Name))
		}
	}
}
