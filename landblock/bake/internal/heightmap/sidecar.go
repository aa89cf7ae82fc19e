package heightmap

import (
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/terrane/terrane/landblock/bake/internal/georef"
)

// maxSidecar is the size of the largest .prj or world file.
const maxSidecar = 1 << 16

// sidecar returns the name and the text of a file that is named as the map is, but for one of the endings. Both are
// empty if there is none.
func (s source) sidecar(endings ...string) (name, text string, err error) {
	stem := strings.TrimSuffix(s.base, filepath.Ext(s.base))
	for _, folder := range s.folders {
		for _, ending := range endings {
			for _, name := range [...]string{stem + ending, stem + strings.ToUpper(ending), s.base + ending} {
				if info, err := fs.Stat(folder, name); err != nil || !info.Mode().IsRegular() {
					continue
				}
				if text, err = readText(folder, name); err != nil {
					return "", "", fmt.Errorf("%s: %v", name, err) //nolint:errorlint // io.EOF must not pass for the last row.
				}
				return name, text, nil
			}
		}
	}
	return "", "", nil
}

func readText(folder fs.FS, name string) (string, error) {
	file, err := folder.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxSidecar+1))
	if len(text) > maxSidecar {
		return "", fmt.Errorf("it is over the limit of %d bytes", maxSidecar)
	}
	return string(text), err
}

// readPrj takes from a .prj file what the map does not say itself.
func (m *Map) readPrj(src source) error {
	name, text, err := src.sidecar(".prj")
	system := georef.ParsePrj(text)
	if system == (georef.System{}) && name != "" {
		m.note("%s names no coordinate system that can be read, and is ignored", name)
	}
	m.system = m.system.Or(system)
	return err
}

// readWorldFile places an image by a file with one of the endings, if there is one.
func (m *Map) readWorldFile(src source, endings ...string) (flips georef.Flips, err error) {
	name, text, err := src.sidecar(append(endings, ".wld")...)
	if name == "" {
		return flips, err
	}
	transform, err := georef.ParseWorldFile(text)
	if err == nil {
		m.grid, flips, err = transform.Grid(m.Width, m.Height)
	}
	if err != nil {
		return flips, fmt.Errorf("%s: %w", name, err)
	}
	return flips, nil
}
