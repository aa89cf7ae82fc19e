package terrane

// Config returns the settings that Configure takes, as they are now and with their defaults filled in, so that one
// can be changed and the rest kept.
func (w *World) Config() (config Config) {
	s := &config.Streaming
	if s.Budget, s.MaxBytes = w.streamer.Budget(); w.pacer.share != 1 {
		s.Budget.Time = w.pacer.full
	}
	config.Governor = w.pacer.governor.Config()
	config.Governor.Tier.StreamBytes = s.MaxBytes // or the tier's default would become a cap
	return config
}
