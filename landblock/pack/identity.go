package pack

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"

	"github.com/terrane/terrane/internal/fingerprint"
	"github.com/terrane/terrane/landblock"
)

var (
	_ landblock.Named         = (*Pack)(nil)
	_ landblock.Fingerprinted = (*Pack)(nil)
)

// Name returns the name that the world was given when it was baked, or "".
func (p *Pack) Name() string { return p.directory.Name }

// Fingerprint returns what a store knows the world by if it has no name. That of a pack from before version 4 holds only
// its bounds.
func (p *Pack) Fingerprint() landblock.Fingerprint {
	h := &p.file.header
	file, _, _ := strings.Cut(p.name, "?") // a URL's query may be a secret
	return landblock.Fingerprint{
		File: path.Base(filepath.ToSlash(file)),
		Data: []byte(cmp.Or(p.directory.Fingerprint, fingerprint.OfBounds(h.Grid.Space().InBox(h.Bounds)))),
	}
}
