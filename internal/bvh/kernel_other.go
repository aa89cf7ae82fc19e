//go:build !amd64

package bvh

import "github.com/terrane/terrane/geom"

// kernel.AVX2 is false on these CPUs, so nothing calls these.

func nextAVX2(*Walk, *FloatNode) int                           { return -1 }
func nextOnGridAVX2(*Walk, *Node, *grid, uintptr, uintptr) int { return -1 }
func crossAVX2(*Walk, *FloatNode, *Packet, *Crossings) int     { return 0 }
func nextTouchedAVX2(*Walk, *FloatNode, *Packet) int           { return -1 }

func crossAllAVX2(*FloatNode, *Packet, *Crossings, geom.Vec3, geom.Vec3, float64, float64) (int, float32) {
	return 0, 0
}

func aimAVX2(*Walk, geom.Vec3, geom.Vec3, geom.Vec3, float64)  {}
func aimRayAVX2(*Walk, geom.Vec3, geom.Vec3, float64, float64) {}

func overlappingAVX2(*FloatNode, *bounds, *int32, *int32) int { return 0 }
func encloseAVX2(*FloatNode, *bounds)                         {}
func bestLaneAVX2(*FloatNode, *bounds) int                    { return 0 }

func prefetch(uintptr)                        {}
func prefetchTwoLines(uintptr, uintptr)       {}
func prefetchThree(uintptr, uintptr, uintptr) {}
func prefetchLines(*[8]uintptr)               {}
