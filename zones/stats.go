package zones

// Stats counts what a server holds and has done. The world's saver counts its saves.
type Stats struct {
	// Held is the landblocks that it held after the last round, and Foreign the other ones that it had near. Locked is those
	// of the first that were closed to it, for another server's [Server.Change].
	Held, Foreign, Locked int
	// Gained and Released count landblocks, and Revisions the times that it has taken up another server's changes to one.
	Gained, Released, Revisions uint64
	// Changes counts the functions that it has called for [Server.Change], and Waiting is those that it has yet to.
	Changes uint64
	Waiting int
	// Rounds counts those that have ended, and Failures those of them that failed. Err is why the last did, or nil.
	Rounds, Failures uint64
	Err              error
	// Paused is true while the lease has lapsed.
	Paused bool
}

// Stats returns the counts. It does not lock or allocate.
func (s *Server) Stats() Stats {
	stats := s.stats
	stats.Waiting = len(s.changes)
	return stats
}

func (s *Server) countLand() {
	s.stats.Held, s.stats.Foreign, s.stats.Locked = 0, 0, 0
	for _, t := range s.land {
		if t.phase == held {
			s.stats.Held++
		} else if t.near {
			s.stats.Foreign++
		}
		if t.phase == held && !t.open {
			s.stats.Locked++
		}
	}
}
