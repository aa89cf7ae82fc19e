// Package draco decodes triangle meshes in version 2.2 of the Draco bitstream, which is the one that glTF uses.
//
// A stream is a header, the connectivity, and then the attributes:
//
//   - The connectivity says which points each face joins. It is a plain list (sequential.go), or a string of
//     Edgebreaker symbols (symbols.go) from which the faces are rebuilt one by one (edgebreaker.go) in a corner
//     table (corners.go). Where an attribute has a seam, one vertex is several points (seams.go).
//   - An attribute (groups.go, attributes.go) has a value for each vertex, in the order in which a walk over the faces meets
//     them (traversal.go). Each is stored as its difference from a prediction (prediction.go).
//
// Most numbers are entropy coded (entropy.go). Normals and texture coordinates have predictions of their own, which
// collision does not need, so such attributes can only be passed over.
package draco

import (
	"errors"
	"fmt"
)

// maxElements is the limit on the faces of a mesh, and on its points. It lets an int32 number the corners.
const maxElements = 100_000_000

// Mesh is the faces of a stream, and the attributes that were asked for.
type Mesh struct {
	// Indices holds three points for each face.
	Indices    []uint32
	Points     int
	Attributes []Attribute
}

// Attribute holds Components numbers for each point.
type Attribute struct {
	Components int
	Values     []float32
}

// Decode reads the faces of src, and the attributes with the given unique ids, in that order.
//
// A few bytes can stand for millions of faces, so Decode calls reserve before it allocates for them, and stops if that
// fails. Its time is in proportion to the bytes reserved and the length of src.
func Decode(src []byte, ids []uint32, reserve func(bytes int64) error) (*Mesh, error) {
	in := &stream{rest: src, reserve: reserve}
	c, err := readConnectivity(in)
	if err != nil {
		return nil, err
	}
	attributes, err := readAttributes(in, c, ids)
	if err != nil {
		return nil, err
	}
	return &Mesh{c.indices, c.points, attributes}, nil
}

// connectivity is the faces of a mesh.
type connectivity struct {
	indices []uint32
	points  int
	// surface joins the faces at their edges, and each of seams is the same surface cut at one attribute's seams.
	// A sequential mesh has neither.
	surface *cornerTable
	seams   []*cornerTable
}

const (
	magic        = "DRACO"
	triangleMesh = 1
	hasMetadata  = 0x8000

	methodSequential  = 0
	methodEdgebreaker = 1
)

func readConnectivity(in *stream) (*connectivity, error) {
	if string(in.bytes(len(magic))) != magic && in.err == nil {
		return nil, errors.New("the data does not start with DRACO")
	}
	major, minor, geometry, method, flags := in.byte(), in.byte(), in.byte(), in.byte(), in.fixed(2)
	switch {
	case in.err != nil:
		return nil, in.err
	case geometry != triangleMesh:
		return nil, errors.New("it is a point cloud, not a triangle mesh")
	case major != 2 || minor != 2:
		return nil, fmt.Errorf("version %d.%d of the bitstream is not read, only 2.2: compress the file again, or export it without compression", major, minor)
	}
	if flags&hasMetadata != 0 {
		skipMetadata(in)
	}
	switch method {
	case methodSequential:
		return readSequential(in)
	case methodEdgebreaker:
		return readEdgebreaker(in)
	}
	return nil, damaged("connectivity method %d is unknown", method)
}

// skipMetadata passes over a tree of keys and values for each attribute that has one, and one for the mesh.
func skipMetadata(in *stream) {
	for range in.length() {
		in.varint()
		skipMetadataTree(in)
	}
	skipMetadataTree(in)
}

func skipMetadataTree(in *stream) {
	for unread := int64(1); unread > 0 && in.err == nil; {
		for range in.length() {
			in.bytes(int(in.byte()))
			in.bytes(in.length())
		}
		if unread += int64(in.length()) - 1; unread > 0 {
			in.bytes(int(in.byte())) // the name of the next branch
		}
	}
}
