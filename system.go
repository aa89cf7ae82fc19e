package terrane

// SystemOf returns the Value of a world's system with a name. That is zero if the world is nil, or has no such system of that type.
func SystemOf[T any](w *World, name string) (value T) {
	if w != nil {
		value, _ = w.physics.System(name).(T)
	}
	return value
}
