// Package narrow is the narrow phase: all that is asked of two convex shapes.
//
// A [Convex] is a placed shape. [Closest] finds how far apart two are, and [Sweep] how far one can move before it
// meets the other. Spheres and capsules have closed forms against each other, triangles and boxes. All else goes
// through GJK, with EPA for depth. Results are good to about a micrometre. Deep inside a nearly round ellipsoid or a
// hull of hundreds of vertices, the way out is a true one but may not be the shortest. These functions do not
// allocate, every loop is bounded, and one that returns false has not written its result. Input that is not finite
// gives false, or some finite contact. A [Cull] tells which of a mesh's triangles a capsule need not be tested against.
//
// A [Finder] makes the contact manifolds of a rigid body. It works on [Collider]s, which add to a Convex its vertices
// and faces in world axes, measured from a point near the body. For each nearby feature it finds the separating axis
// (sat.go, or fallback.go by GJK), moves the body toward it by conservative advancement (finder.go), clips one face
// by the other (clip.go), drops contacts with the seams between features (seam.go), and reduces what is left to four
// points (manifold.go). It is given all the features at once, because whether an edge is real or only a seam can be
// told only by looking at both sides. A cylinder has an axis test and a clipping of its own (cylinder*.go).
//
// Most ground is triangles that share their corners and meet at gentle angles. The Finder joins those into sheets
// (facet.go), rules out what the body cannot reach (fence.go), and finds the contacts directly, with none of those steps but
// the last (sheet.go and ridge.go).
//
// Two bodies of one shape each have no seams, and need few of their vertices placed. A [Pair] takes the same steps in the
// axes of one of them, for capsules against anything (pair.go), boxes (pairbox*.go, four at a time) and hulls (pairhull.go).
package narrow
