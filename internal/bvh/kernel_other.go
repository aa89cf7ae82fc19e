//go:build !amd64 && !arm64

package bvh

import "github.com/terrane/terrane/geom"

// kernel.SIMD is false on these CPUs, so nothing calls these.

func nextSIMD(*Walk, *FloatNode) int                           { return -1 }
func nextOnGridSIMD(*Walk, *Node, *grid, uintptr, uintptr) int { return -1 }
func crossSIMD(*Walk, *FloatNode, *Packet, *Crossings) int     { return 0 }
func nextTouchedSIMD(*Walk, *FloatNode, *Packet) int           { return -1 }

func crossAllSIMD(*FloatNode, *Packet, *Crossings, geom.Vec3, geom.Vec3, float64, float64) (int, float32) {
	return 0, 0
}

func aimSIMD(*Walk, geom.Vec3, geom.Vec3, geom.Vec3, float64)  {}
func aimRaySIMD(*Walk, geom.Vec3, geom.Vec3, float64, float64) {}

func overlappingSIMD(*FloatNode, *bounds, *int32, *int32) int { return 0 }
func encloseSIMD(*FloatNode, *bounds)                         {}
func bestLaneSIMD(*FloatNode, *bounds) int                    { return 0 }

func cornersSIMD(*extremes, *entry, *entry) {}
func centresSIMD(*extremes, *entry, *entry) {}

func prefetch(uintptr)                        {}
func prefetchTwoLines(uintptr, uintptr)       {}
func prefetchThree(uintptr, uintptr, uintptr) {}
func prefetchLines(*[8]uintptr)               {}
