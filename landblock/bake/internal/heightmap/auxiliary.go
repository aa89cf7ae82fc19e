package heightmap

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/terrane/terrane/landblock/bake/internal/georef"
)

// maxAuxiliary is the size of the largest .aux.xml file. Most of one is histograms.
const maxAuxiliary = 4 << 20

// auxiliary is an .aux.xml file, in which GDAL and ArcGIS keep what they did not put in the map itself.
type auxiliary struct {
	SRS, GeoTransform string
	Bands             []auxiliaryBand `xml:"PAMRasterBand"`

	name string
}

type auxiliaryBand struct {
	Number        string `xml:"band,attr"`
	NoDataValue   string
	Scale, Offset *float64
	UnitType      string
}

// readAuxiliary returns the zero value if the map has no such file.
func (s source) readAuxiliary() (auxiliary, error) {
	name, text, err := s.sidecar(maxAuxiliary, ".aux.xml")
	if strings.TrimSpace(text) == "" {
		return auxiliary{}, err
	}
	a := auxiliary{name: name}
	in := xml.NewDecoder(strings.NewReader(strings.ToValidUTF8(text, "?")))
	in.CharsetReader = func(_ string, in io.Reader) (io.Reader, error) { return in, nil } // all that is read is ASCII
	if err := in.Decode(&a); err != nil {
		return auxiliary{}, fmt.Errorf("%s is damaged, so mend or remove it: %.100q", name, err.Error())
	}
	return a, nil
}

// describeValues gives a map the no-data value of the first band, and its scale and unit unless the map has its own.
func (a *auxiliary) describeValues(m *Map) error {
	for _, band := range a.Bands {
		if band.Number != "1" {
			continue
		}
		if text := strings.TrimSpace(band.NoDataValue); text != "" && !notANumber.MatchString(text) {
			void, err := parseNoData(text)
			if err != nil {
				return fmt.Errorf("%s: %w", a.name, err)
			}
			m.voids = append(m.voids, void)
		}
		m.system.HeightUnit = cmp.Or(m.system.HeightUnit, georef.UnitNamed(band.UnitType))
		if m.gain != 1 || m.bias != 0 || band.Scale == nil && band.Offset == nil {
			return nil
		}
		if err := m.setScale(*cmp.Or(band.Scale, new(1.0)), *cmp.Or(band.Offset, new(0.0))); err != nil {
			return fmt.Errorf("%s: %w", a.name, err)
		}
		m.note("%s multiplies its values by %g, and adds %g", a.name, m.gain, m.bias)
		return nil
	}
	return nil
}
