package bvh

import "github.com/terrane/terrane/geom"

//go:generate go run -C asm .

//go:noescape
func aimAVX2(w *Walk, origin, dir, half geom.Vec3, limit float64)

//go:noescape
func aimRayAVX2(w *Walk, origin, dir geom.Vec3, slack, limit float64)

//go:noescape
func nextAVX2(w *Walk, nodes *Node) int

//go:noescape
func crossAVX2(w *Walk, nodes *Node, packets *Packet) int

//go:noescape
func nextTouchedAVX2(w *Walk, nodes *Node, packets *Packet) int

func prefetch(at uintptr)

func prefetchThree(a, b, c uintptr)
