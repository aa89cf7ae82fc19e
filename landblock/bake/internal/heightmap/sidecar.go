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
func (s source) sidecar(limit int, endings ...string) (name, text string, err error) {
	stem := strings.TrimSuffix(s.base, filepath.Ext(s.base))
	for _, folder := range s.folders {
		for _, ending := range endings {
			for _, name := range [...]string{stem + ending, stem + strings.ToUpper(ending), s.base + ending} {
				if info, err := fs.Stat(folder, name); err != nil || !info.Mode().IsRegular() {
					continue
				}
				if text, err = readText(folder, name, limit); err != nil {
					return "", "", fmt.Errorf("%s: %v", name, err) //nolint:errorlint // io.EOF must not pass for the last row.
				}
				return name, text, nil
			}
		}
	}
	return "", "", nil
}

func readText(folder fs.FS, name string, limit int) (string, error) {
	file, err := folder.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), int64(limit)+1))
	if len(text) > limit {
		return "", fmt.Errorf("it is over the limit of %d bytes", limit)
	}
	return string(text), err
}

// readPrj takes from a .prj file, and then from an .aux.xml file, what the map does not say itself.
func (m *Map) readPrj(src source) error {
	name, text, err := src.sidecar(maxSidecar, ".prj")
	system := georef.ParsePrj(text)
	if system == (georef.System{}) && name != "" {
		m.note("%s names no coordinate system that can be read, and is ignored", name)
	}
	m.system = m.system.Or(system).Or(georef.ParsePrj(src.aux.SRS))
	return err
}

// readWorldFile places an image by a file with one of the endings, or else by its .aux.xml file, if there is one.
func (m *Map) readWorldFile(src source, endings ...string) (flips georef.Flips, err error) {
	name, text, err := src.sidecar(maxSidecar, append(endings, ".wld")...)
	parse := georef.ParseWorldFile
	if name == "" {
		name, text, parse = src.aux.name, src.aux.GeoTransform, georef.ParseGeoTransform
		if err != nil || text == "" {
			return flips, err
		}
	}
	transform, err := parse(text)
	if err == nil && transform == (georef.Transform{}) {
		return flips, nil
	}
	if err == nil {
		m.grid, flips, err = transform.Grid(m.Width, m.Height)
	}
	if err != nil {
		return flips, fmt.Errorf("%s: %w", name, err)
	}
	return flips, nil
}
