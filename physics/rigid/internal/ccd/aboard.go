package ccd

// holdAboard keeps the middle of a rider in the frame of its kinematic carrier while all around is absent. If it got off there
// it would be parked, perhaps within a hill or a house, and the carrier would run through it.
func (s *Resolver) holdAboard(t *track) {
	carrier := s.bodies.Shelter(t.body)
	if carrier == none || t.anchor != nothing {
		return
	}
	frame, volume := s.track(carrier), s.volumes.Volume(carrier)
	at := frame.to.rot.Inverse().Rotate(t.to.centre.Sub(frame.to.centre))
	push := frame.to.rot.Rotate(at.Max(volume.Min).Min(volume.Max).Sub(at))
	if push.Len() <= negligible {
		return
	}
	if reach := s.boundsOf(&t.path); s.world.Search.Known(reach, s.bodies.At(t.body).Kinds) && !s.world.Search.Beneath(t.to.centre) {
		return
	}
	s.stop(t, push.Unit().Neg(), carrier)
	s.push(t, push, carrier, frame)
	s.held = append(s.held, t.body)
}

// Held lists the riders that the last step kept from getting off into absent content, some more than once.
func (s *Resolver) Held() []int32 { return s.held }
