package pack

import "github.com/terrane/terrane/landblock"

var _ landblock.Hashed = (*Pack)(nil)

// ContentHash is the checksum of the pack's directory, which covers those of everything else.
func (p *Pack) ContentHash() uint64 { return p.file.header.Directory.Sum | 1 }
