package replay

// Age makes a recording one from the simulation before this.
func Age(r *Recording) { r.file.lock.Simulation-- }
