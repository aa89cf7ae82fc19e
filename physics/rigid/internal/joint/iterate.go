package joint

// All yields each joint with its id, in the order of their indexes. The loop may add and remove joints.
func (s *Store) All(yield func(id uint64, j *Entry) bool) {
	for at := int32(0); int(at) < len(s.joints); at++ {
		if s.joints[at].Kind != 0 && !yield(s.id(at), &s.joints[at]) {
			return
		}
	}
}

// AppendIDs appends the ids of a body's joints, newest first.
func (s *Store) AppendIDs(ids []uint64, i int32) []uint64 {
	for at := s.bodies.At(i).FirstJoint; at != none; at = s.joints[at].Next(i) {
		ids = append(ids, s.id(at))
	}
	return ids
}
