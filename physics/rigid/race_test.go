//go:build race

package rigid_test

const raceDetector = true
