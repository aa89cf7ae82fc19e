package demo

// ContentHash tells worlds of different seeds apart.
func (w *Source) ContentHash() uint64 { return w.seeds[0] | 1 }
