package sim

type sensing struct{}

func (w *World) sense() {}
