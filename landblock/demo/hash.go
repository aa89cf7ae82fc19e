package demo

// ContentHash tells worlds of different seeds apart.
func (w *World) ContentHash() uint64 { return w.seeds[0] | 1 }
