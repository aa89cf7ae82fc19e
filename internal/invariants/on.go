//go:build invariants

package invariants

// On is true under the invariants build tag.
const On = true
