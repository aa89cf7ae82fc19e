// Package model holds what the mesh readers return: shared meshes, and instances that place them.
//
// Coordinates are the file's own, in its own axes and units. Every number in a Model is finite,
// every index is in range, and the limits in this package hold.
package model

import "github.com/terrane/terrane/geom"

// Model is the collision geometry of one file.
type Model struct {
	Meshes    []Mesh
	Instances []Instance
	Markers   []Marker
	// Notes tell the user what was assumed, chosen or left out. Each is one line, without the file's name.
	Notes []string
}

// Mesh is a triangle list. Every vertex is used by a triangle, except in a mesh that only hulls
// place, which may be bare points. Degenerate triangles and duplicate vertices are kept.
type Mesh struct {
	Vertices  []geom.Vec3
	Triangles [][3]uint32
	// Materials holds an index into MaterialNames for each triangle. Both are nil unless the triangles differ in
	// material: a mesh of one material leaves it to its instances, and so can be shared by more of them.
	Materials     []uint32
	MaterialNames []string
}

// Kind says what an instance collides as.
type Kind uint8

// The primitives are centred on the instance's origin, and the round ones run along its Y axis.
const (
	KindMesh     Kind = iota // the triangles of Mesh
	KindHull                 // the convex hull of the vertices of Mesh
	KindBox                  // HalfExtents
	KindSphere               // Radius
	KindCapsule              // Radius about a segment that runs HalfHeight above and below the centre
	KindCylinder             // Radius, with caps HalfHeight above and below the centre
)

// NoMesh stands in for the mesh of a primitive, or of a marker that has none.
const NoMesh = -1

// Instance places one collider.
type Instance struct {
	// Name is that of the node, and may be empty or shared.
	Name string
	// Transform may shear, mirror or flatten.
	Transform Affine
	Kind      Kind
	// Mesh indexes Model.Meshes for KindMesh and KindHull, and is NoMesh otherwise.
	Mesh               int
	HalfExtents        geom.Vec3
	Radius, HalfHeight float64
	// Material is the name of the whole collider's material. If it is empty, those of the mesh's triangles count.
	Material string
	// Friction is that of the collider's physics material, if HasFriction is set.
	Friction    float32
	HasFriction bool
}

// Marker is a trigger, or a node that the caller claimed by its name, such as an indoor cell or a portal.
// It does not collide.
type Marker struct {
	Name      string
	Transform Affine
	// Mesh indexes Model.Meshes, or is NoMesh.
	Mesh int
	// Parent indexes the nearest marker above this one in the node tree, or is -1.
	Parent int
	// Extras is the node's custom properties as JSON, or nil.
	Extras []byte
	// Triggers are the volumes, if a physics extension makes the node a trigger. Each is a hull or a primitive.
	Triggers []Instance
}
