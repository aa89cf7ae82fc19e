package debugdraw

import (
	"bufio"
	"fmt"
	"io"
	"math"

	"github.com/terrane/terrane/geom"
)

// WriteOBJ writes g as a Wavefront OBJ file, in the world's own coordinates and axes. Each item is an object that is
// named for its kind, and then for its landblock and key or its owner.
func (g *Geometry) WriteOBJ(w io.Writer) error {
	out := bufio.NewWriter(w)
	for i := range g.Items {
		item := &g.Items[i]
		fmt.Fprintln(out, "o", item.name())
		for _, v := range g.Vertices[item.Vertices.First:item.Vertices.End] {
			p := toMicrometres(g.Origin.Add(v.Wide()))
			fmt.Fprintf(out, "v %.15g %.15g %.15g\n", p.X, p.Y, p.Z)
		}
		for _, t := range g.Triangles[item.Triangles.First:item.Triangles.End] {
			fmt.Fprintln(out, "f", t[0]+1, t[1]+1, t[2]+1)
		}
		for _, l := range g.Lines[item.Lines.First:item.Lines.End] {
			fmt.Fprintln(out, "l", l[0]+1, l[1]+1)
		}
	}
	return out.Flush()
}

func toMicrometres(p geom.Vec3) geom.Vec3 {
	return geom.V(math.Round(p.X*1e6)/1e6, math.Round(p.Y*1e6)/1e6, math.Round(p.Z*1e6)/1e6)
}

func (item *Item) name() string {
	switch id := item.Landblock; {
	case item.Owner.Generation != 0:
		return fmt.Sprintf("%v_%d", item.Kind, item.Owner.Index)
	case item.Kind == Terrain || item.Kind == Navigation:
		return fmt.Sprintf("%v_%d_%d", item.Kind, id.I, id.J)
	default:
		return fmt.Sprintf("%v_%d_%d_%x", item.Kind, id.I, id.J, uint64(item.Key))
	}
}
