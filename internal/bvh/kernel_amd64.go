package bvh

import "github.com/terrane/terrane/geom"

//go:generate go run -C asm .

//go:noescape
func aimAVX2(w *Walk, origin, dir, half geom.Vec3, limit float64)

//go:noescape
func aimRayAVX2(w *Walk, origin, dir geom.Vec3, slack, limit float64)

//go:noescape
func nextAVX2(w *Walk, nodes *FloatNode) int

//go:noescape
func nextOnGridAVX2(w *Walk, nodes *Node, lines *grid, items, itemBytes uintptr) int

//go:noescape
func crossAVX2(w *Walk, nodes *FloatNode, packets *Packet, crossings *Crossings) int

//go:noescape
func crossAllAVX2(nodes *FloatNode, packets *Packet, crossings *Crossings, origin, dir geom.Vec3, slack, limit float64) (int, float32)

//go:noescape
func nextTouchedAVX2(w *Walk, nodes *FloatNode, packets *Packet) int

//go:noescape
func overlappingAVX2(nodes *FloatNode, b *bounds, queue, leaves *int32) int

//go:noescape
func encloseAVX2(node *FloatNode, b *bounds)

//go:noescape
func bestLaneAVX2(node *FloatNode, b *bounds) int

func prefetch(at uintptr)

func prefetchTwoLines(a, b uintptr)

func prefetchThree(a, b, c uintptr)

//go:noescape
func prefetchLines(addresses *[8]uintptr)
