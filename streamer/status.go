package streamer

import "cmp"

// Def returns the observer's definition as it is now, with its radii filled in.
func (o *Observer) Def() ObserverDef {
	if o.streamer == nil {
		return ObserverDef{}
	}
	return ObserverDef{
		Position: o.streamer.scene.Space.Out(o.position), Follow: o.follow, KeepOutdoors: o.keepOutdoors,
		Near: cmp.Or(int(o.near), OwnLandblock), Far: cmp.Or(int(o.far), OwnLandblock),
	}
}
