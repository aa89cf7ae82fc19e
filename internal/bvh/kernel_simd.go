//go:build amd64 || arm64

package bvh

import "github.com/terrane/terrane/geom"

//go:generate go run -C ../kernel/asm ./tree

//go:noescape
func aimSIMD(w *Walk, origin, dir, half geom.Vec3, limit float64)

//go:noescape
func aimRaySIMD(w *Walk, origin, dir geom.Vec3, slack, limit float64)

//go:noescape
func nextSIMD(w *Walk, nodes *FloatNode) int

//go:noescape
func nextOnGridSIMD(w *Walk, nodes *Node, lines *grid, items, itemBytes uintptr) int

//go:noescape
func crossSIMD(w *Walk, nodes *FloatNode, packets *Packet, crossings *Crossings) int

//go:noescape
func crossAllSIMD(nodes *FloatNode, packets *Packet, crossings *Crossings, origin, dir geom.Vec3, slack, limit float64) (int, float32)

//go:noescape
func nextTouchedSIMD(w *Walk, nodes *FloatNode, packets *Packet) int

//go:noescape
func overlappingSIMD(nodes *FloatNode, b *bounds, queue, leaves *int32) int

//go:noescape
func encloseSIMD(node *FloatNode, b *bounds)

//go:noescape
func bestLaneSIMD(node *FloatNode, b *bounds) int

//go:noescape
func cornersSIMD(e *extremes, first, last *entry)

//go:noescape
func centresSIMD(e *extremes, first, last *entry)

func prefetch(at uintptr)

func prefetchTwoLines(a, b uintptr)

func prefetchThree(a, b, c uintptr)

//go:noescape
func prefetchLines(addresses *[8]uintptr)
