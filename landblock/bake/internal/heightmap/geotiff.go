package heightmap

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/terrane/terrane/landblock/bake/internal/georef"
	"github.com/terrane/terrane/landblock/bake/internal/tiff"
)

// The fields of GeoTIFF, and two of GDAL's.
const (
	tagPixelScale     tiff.Tag = 33550
	tagTiepoints      tiff.Tag = 33922
	tagTransformation tiff.Tag = 34264
	tagKeys           tiff.Tag = 34735
	tagKeyDoubles     tiff.Tag = 34736
	tagKeyText        tiff.Tag = 34737
	tagMetadata       tiff.Tag = 42112
	tagNoData         tiff.Tag = 42113
)

// tiffImage is a TIFF and how to read it.
type tiffImage struct {
	*tiff.Image
	flips  georef.Flips
	colour bool
	// noData is NaN if the file declares none. absent is the value of the samples that it leaves out.
	noData, absent float64
}

func openTIFF(src source, opts Options) (*Map, error) {
	image, err := tiff.Open(src.whole())
	if err != nil {
		return nil, err
	}
	m, err := newMap(int64(image.Width), int64(image.Height))
	if err != nil {
		return nil, err
	}
	t := &tiffImage{Image: image, colour: image.Colour || image.Bands >= 3 && opts.Encoding.packed()}
	if err := cmp.Or(t.readGeoreference(m, src), t.readMetadata(m), t.readNoData(m), image.Err()); err != nil {
		return nil, err
	}
	m.Unitless = !m.grid.HasSteps() && m.system == georef.System{}
	m.bare = m.Unitless && t.Sample.Format == tiff.Unsigned
	m.Spacing.Note = "it has no georeference: give --spacing"
	if t.Palette {
		m.note("its palette is ignored: the indices are taken for heights")
	}
	if !t.colour && t.Bands-min(1, t.Alpha) > 1 {
		m.note("the first of its %d bands is taken for the heights", t.Bands)
	}
	return m, m.readPicture(picture{colour: t.colour, eightBit: t.Sample == tiff.Sample{Format: tiff.Unsigned, Bits: 8}, rows: t.rows}, opts.Encoding)
}

func (t *tiffImage) readGeoreference(m *Map, src source) error {
	fields := georef.GeoTIFF{
		PixelScale: t.Numbers(tagPixelScale), Tiepoints: t.Numbers(tagTiepoints), Transformation: t.Numbers(tagTransformation),
		Keys: t.Numbers(tagKeys), Doubles: t.Numbers(tagKeyDoubles), Text: t.Text(tagKeyText),
	}
	m.system = fields.System()
	transform, found, err := fields.Transform()
	if found {
		m.grid, t.flips, err = transform.Grid(m.Width, m.Height)
	} else if err == nil {
		t.flips, err = m.readWorldFile(src, ".tfw", ".tifw", ".tiffw")
	}
	if !m.grid.HasSteps() {
		t.flips = georef.Flips{Columns: t.RightToLeft, Rows: t.BottomUp}
	} else if !m.grid.Placed {
		m.note("its rows do not run east, and it is not turned to match")
	}
	return cmp.Or(err, m.readPrj(src), m.setScale(fields.HeightScale()))
}

// readMetadata reads the scale, the offset and the unit of the first band.
func (t *tiffImage) readMetadata(m *Map) error {
	var metadata struct {
		Item []struct {
			Sample string `xml:"sample,attr"`
			Role   string `xml:"role,attr"`
			Text   string `xml:",chardata"`
		}
	}
	text := strings.ToValidUTF8(t.Text(tagMetadata), "?")
	if !strings.Contains(text, "role=") {
		return nil
	}
	err := xml.Unmarshal([]byte(text), &metadata)
	gain, bias := m.gain, m.bias
	for _, item := range metadata.Item {
		switch value := strings.TrimSpace(item.Text); {
		case item.Sample != "0" || err != nil:
		case item.Role == "scale":
			gain, err = strconv.ParseFloat(value, 64)
		case item.Role == "offset":
			bias, err = strconv.ParseFloat(value, 64)
		case item.Role == "unittype" && georef.UnitNamed(value) != 0:
			m.system.HeightUnit = georef.UnitNamed(value)
		case item.Role == "unittype" && value != "" && m.system.HeightUnit == 0:
			m.note("its heights are in %.40q, which is not a unit that is known", value)
		}
	}
	if err != nil {
		return fmt.Errorf("its metadata is damaged: %.100q", err.Error())
	}
	return m.setScale(gain, bias)
}

func (t *tiffImage) readNoData(m *Map) (err error) {
	text := strings.TrimSpace(t.Text(tagNoData))
	if t.noData = math.NaN(); text == "" {
		return nil
	}
	if t.absent = math.NaN(); notANumber.MatchString(text) {
		return nil
	}
	if t.noData, err = parseNoData(text); err == nil && !t.colour {
		m.voids = append(m.voids, t.noData)
	}
	return err
}

func parseNoData(text string) (float64, error) {
	void, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	if errors.Is(err, strconv.ErrSyntax) {
		return 0, fmt.Errorf("its no-data value, %.40q, is not a number", text)
	}
	return void, nil
}

// channels reads some bands of a TIFF, each into a row of its own.
type channels struct {
	*tiff.Rows
	bands [][]float64
}

func (t *tiffImage) channels(image *tiff.Image, absent float64, bands ...int) (c channels, err error) {
	for range bands {
		c.bands = append(c.bands, make([]float64, t.Width))
	}
	c.Rows, err = image.Rows(tiff.Reading{Bands: bands, Backward: t.flips.Rows, Absent: absent})
	return c, err
}

// rows gives NaN for the red of a pixel that is masked, transparent or of the no-data colour.
func (t *tiffImage) rows() (func([]pixel) error, error) {
	bands := []int{0}
	if t.colour {
		bands = []int{0, 1, 2}
	}
	last := len(bands) - 1
	if t.Alpha > 0 {
		bands = append(bands, t.Alpha)
	}
	image, err := t.channels(t.Image, t.absent, bands...)
	if err != nil {
		return nil, err
	}
	readers, masks := []channels{image}, slices.Clone(image.bands[last+1:])
	if t.Mask != nil {
		mask, err := t.channels(t.Mask, 0, 0)
		if err != nil {
			return nil, fmt.Errorf("its mask: %w", err)
		}
		readers, masks = append(readers, mask), append(masks, mask.bands[0])
	}
	red, green, blue := image.bands[0], image.bands[last/2], image.bands[last]
	return func(dst []pixel) error {
		for _, r := range readers {
			if err := r.Next(r.bands); err != nil {
				return err
			}
		}
		for i := range dst {
			p := pixel{r: red[i], g: green[i], b: blue[i]}
			if p.r == t.noData && p.g == p.r && p.b == p.r {
				p.r = math.NaN()
			}
			for _, mask := range masks {
				if mask[i] == 0 {
					p.r = math.NaN()
				}
			}
			dst[i] = p
		}
		if t.flips.Columns {
			slices.Reverse(dst)
		}
		return nil
	}, nil
}
