package destruction_test

import "testing"

func TestAAWrite(t *testing.T) {
	s := furnished(t)
	s.ruin()
	must(s.Overlay().WriteFile("testdata/version1.overlay"))
}
