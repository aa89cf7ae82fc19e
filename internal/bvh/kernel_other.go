//go:build !amd64

package bvh

// kernel.AVX2 is false on these CPUs, so nothing calls these.

func nextAVX2(*Walk, *Node) int                 { return -1 }
func nextCrossedAVX2(*Walk, *Node, *Packet) int { return -1 }
func nextTouchedAVX2(*Walk, *Node, *Packet) int { return -1 }

func prefetch(*byte) {}
