package heightmap

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/terrane/terrane/landblock/bake/internal/georef"
)

// Endings lists those of height maps, for a message.
const Endings = ".tif, .tiff, .hgt, .asc, .txt, .png, .raw, .r16, .r32, or one of those in a .zip or .gz"

// maxMaps is the most files that may be laid out as one.
const maxMaps = 4096

type format struct {
	open  func(source, Options) (*Map, error)
	image bool
	// rank is higher for endings that are surer to be a height map's: a zip may also hold a preview and a readme.
	rank int
}

// formatOf returns the zero value for a name that is not a height map's.
func formatOf(name string) format {
	switch extension(name) {
	case ".tif", ".tiff":
		return format{openTIFF, true, 3}
	case ".hgt":
		return format{openHGT, false, 3}
	case ".asc":
		return format{openGrid, false, 3}
	case ".raw", ".r16", ".r32":
		return format{openRaw, false, 3}
	case ".png":
		return format{openPNG, true, 2}
	case ".txt":
		return format{openGrid, false, 1}
	}
	return format{}
}

func extension(name string) string { return strings.ToLower(filepath.Ext(name)) }

// Handles reports whether path has the ending of a height map.
func Handles(path string) bool {
	return extension(path) == ".zip" || formatOf(withoutGzip(path)).open != nil
}

// Open returns the height map in some files, which are laid out by their georeferences if there are several. The ending
// of a name gives its format. Every error from this package names the file.
func Open(ctx context.Context, paths []string, opts Options) (*Map, error) {
	var maps []*Map
	for _, path := range paths {
		sources, err := sourcesIn(path)
		if err != nil {
			return nil, err
		}
		if len(maps)+len(sources) > maxMaps {
			return nil, fmt.Errorf("%s: there are over the limit of %d height maps: merge some with gdalwarp", path, maxMaps)
		}
		first := len(maps)
		for _, src := range sources {
			m, err := open(ctx, src, opts)
			if err != nil {
				return nil, err
			}
			if twin := m.twinIn(maps[first:]); twin != nil {
				return nil, fmt.Errorf("%s: it covers the same ground as %s, so one may not be heights: unpack the zip, and give the one that is", m.Name, twin.Name)
			}
			if maps = append(maps, m); len(paths)+len(sources) > 2 { // only the maps of one row are open at once
				if err := m.Close(); err != nil {
					return nil, err
				}
			}
		}
	}
	if len(maps) == 1 {
		maps[0].Notes = notesOf(maps)
		return maps[0], nil
	}
	return layOut(maps)
}

func open(ctx context.Context, src source, opts Options) (*Map, error) {
	m, err := openFormat(src, opts)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", src.name, err), src.Close())
	}
	if m.Name, m.release = src.name, src.Close; opts.NoData != nil {
		m.voids = append(m.voids, *opts.NoData)
	}
	m.measure()
	if !m.bare {
		if err = m.survey(ctx); err == nil {
			err = m.checkEncoding(opts.Encoding)
		}
	}
	if err != nil {
		return nil, errors.Join(err, m.Close())
	}
	return m, nil
}

func openFormat(src source, opts Options) (*Map, error) {
	format := formatOf(src.base)
	switch {
	case opts.Encoding != "" && opts.Encoding != Grey && !opts.Encoding.packed():
		return nil, fmt.Errorf("unknown encoding %q: use grey, terrain-rgb or terrarium", opts.Encoding)
	case opts.ByteOrder != "" && opts.ByteOrder != "little" && opts.ByteOrder != "big":
		return nil, fmt.Errorf("unknown byte order %q: use little or big", opts.ByteOrder)
	case format.open == nil:
		return nil, errors.New("not a height map: the name must end in " + Endings)
	case src.size == 0:
		return nil, errors.New("the file is empty")
	case opts.Encoding.packed() && !format.image:
		return nil, fmt.Errorf("--encoding %s applies only to a PNG or a TIFF", opts.Encoding)
	}
	if _, err := src.ReadAt(make([]byte, 1), 0); err != nil { // so that a format does not take this for damage
		return nil, err
	}
	var err error
	if src.aux, err = src.readAuxiliary(); err != nil {
		return nil, err
	}
	m, err := format.open(src, opts)
	if err != nil || opts.Encoding.packed() { // a band of such an image is a colour
		return m, err
	}
	return m, src.aux.describeValues(m)
}

// measure works out the metres between samples and in a value.
func (m *Map) measure() {
	if m.grid.HasSteps() {
		m.Spacing = m.grid.Spacing(m.system)
	}
	switch s := m.system; {
	case s.HeightUnit != 0 && s.HeightUnit != 1:
		m.Unit, m.UnitNote = s.HeightUnit, "its heights are in "+georef.UnitName(s.HeightUnit)
	case s.HeightUnit == 0 && !m.Unitless && !s.Degrees && georef.IsFoot(s.Unit):
		m.Unit, m.UnitNote = s.Unit, "its heights are assumed to be in feet, as its cells are"
	default:
		m.Unit, m.UnitNote = 1, ""
	}
	if m.system.Depths {
		m.Unit, m.UnitNote = -m.Unit, "its values are depths in "+georef.UnitName(m.Unit)
	}
}

// notesOf names the maps in their notes. Those that say the same share a line.
func notesOf(maps []*Map) (lines []string) {
	var notes []string
	saying := map[string][]*Map{}
	for _, m := range maps {
		for _, note := range m.Notes {
			if saying[note] == nil {
				notes = append(notes, note)
			}
			saying[note] = append(saying[note], m)
		}
	}
	for _, note := range notes {
		lines = append(lines, nameOf(saying[note])+": "+note)
	}
	return lines
}

func nameOf(maps []*Map) string {
	if len(maps) == 1 {
		return maps[0].Name
	}
	return fmt.Sprintf("%s and %d more", maps[0].Name, len(maps)-1)
}
