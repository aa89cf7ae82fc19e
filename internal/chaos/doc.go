// Package chaos is a test that abuses a whole world through the public API, with a seeded mix of everything that a
// game may do, and judges it after every tick. docs/architecture.md says how to run a long one.
package chaos
