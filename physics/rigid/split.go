package rigid

// Split divides an assembly among some parts, and keeps the order of the bodies and joints within each. partOf has the part of each
// body. No joint, sleeping island, ignored pair or character's platform may be cut. It also returns, for each body and each joint, its
// place in its part, counting from 1.
func (a *Assembly) Split(partOf []int32, parts int) (split []Assembly, bodyPlaces, jointPlaces []int32) {
	split, bodyPlaces = make([]Assembly, parts), make([]int32, len(a.bodies))
	for k := range a.bodies {
		part := &split[partOf[k]]
		part.bodies = append(part.bodies, a.bodies[k])
		bodyPlaces[k] = int32(len(part.bodies))
	}
	renumber := func(places ...*int32) {
		for _, place := range places {
			if *place != 0 {
				*place = bodyPlaces[*place-1]
			}
		}
	}
	for k := range a.bodies {
		b := &split[partOf[k]].bodies[bodyPlaces[k]-1]
		renumber(&b.island, &b.platform)
	}
	if a.links == nil {
		return split, bodyPlaces, nil
	}
	linksOf := func(place int32) *savedLinks {
		part := &split[partOf[place-1]]
		if part.links == nil {
			part.links = new(savedLinks)
		}
		return part.links
	}
	for _, j := range a.links.joints {
		links := linksOf(j.bodies[0])
		renumber(&j.bodies[0], &j.bodies[1])
		links.joints = append(links.joints, j)
		jointPlaces = append(jointPlaces, int32(len(links.joints)))
	}
	for _, pair := range a.links.ignored {
		links := linksOf(pair[0])
		renumber(&pair[0], &pair[1])
		links.ignored = append(links.ignored, pair)
	}
	return split, bodyPlaces, jointPlaces
}
