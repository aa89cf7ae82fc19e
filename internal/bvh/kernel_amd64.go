package bvh

//go:generate go run -C asm .

//go:noescape
func nextAVX2(w *Walk, nodes *Node) int

//go:noescape
func nextCrossedAVX2(w *Walk, nodes *Node, packets *Packet) int

//go:noescape
func nextTouchedAVX2(w *Walk, nodes *Node, packets *Packet) int

//go:noescape
func prefetch(at *byte)
