// Package crash is a test that a game which is killed at any moment loses nothing that its store acknowledged, and that
// its save is always of one tick. The game is a real process, on a boltstore. For the long form:
//
//	go test ./internal/crash -kills 200
package crash
