package protocol

// aside watches for slow, which runs on a goroutine of its own and must not touch the world, and then finishes. A
// session has one such goroutine at a time, so that clients which ask and leave cannot crowd out the game.
func aside[Made, Reply any](s *Session, slow func() (Made, error), finish func(Made) (Reply, error)) func() (Reply, error) {
	var made Made
	var done chan error
	return func() (reply Reply, err error) {
		if done == nil && s.busyAside.CompareAndSwap(false, true) {
			done = make(chan error, 1)
			go func() {
				var err error
				made, err = slow()
				s.busyAside.Store(false)
				done <- err
			}()
			return reply, ErrLater
		}
		select {
		case err = <-done:
		default:
			err = ErrLater
		}
		if err != nil {
			return reply, err
		}
		return finish(made)
	}
}
