package protocol

// inBackground returns a function to poll after each frame. It starts slow on a goroutine, fails with ErrLater until
// that is done, and then calls finish at each poll, since that may have to wait for the store. slow must not touch the world. A
// session has one such goroutine at a time, so that clients which ask and leave cannot crowd out the game.
func inBackground[Made, Reply any](s *Session, slow func() (Made, error), finish func(Made) (Reply, error)) func() (Reply, error) {
	var made Made
	var done chan error
	slowErr := ErrLater
	return func() (reply Reply, _ error) {
		if done == nil && s.backgroundBusy.CompareAndSwap(false, true) {
			done = make(chan error, 1)
			go func() {
				var err error
				made, err = slow()
				s.backgroundBusy.Store(false)
				done <- err
			}()
			return reply, ErrLater
		}
		select {
		case slowErr = <-done:
		default:
		}
		if slowErr != nil {
			return reply, slowErr
		}
		return finish(made)
	}
}
