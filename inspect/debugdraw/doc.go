// Package debugdraw turns what a world collides with into triangles and lines, for a game's own renderer or for an
// OBJ file.
//
// A [Geometry] is a set of buffers to keep and fill again. The simplest use draws a region in every frame:
//
//	g.Reset(camera)
//	g.AddStatic(world.Querier, region, debugdraw.All)
//	g.AddMoving(world, region, debugdraw.All)
//
// It is cheaper to draw each landblock once, with [Geometry.AddRecord], and keep that until the landblock's record
// has another hash. Then only AddMoving is left for each frame.
//
// [Geometry.AddNavigation] draws a navigation mesh, its links, and the paths of walkers.
//
// Terrain, boxes, hulls and meshes are exact. Round shapes are facets whose corners lie on the true surface,
// and which are inside it by at most 4% of the radius.
package debugdraw
