//go:build !linux

package soak

func threadScheduling() scheduling { return scheduling{} }
