package georef

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// at returns a grid of one sample, whose steps are 100.
func at(northing float64) Grid {
	return Grid{Axes: [2]Axis{{0, 100, 1}, {-northing, 100, 1}}, Placed: true}
}

const (
	wgs84 = `GEOGCS["WGS 84",DATUM["WGS_1984",SPHEROID["WGS 84",6378137,298.257223563]],UNIT["degree",0.0174532925199433]]`
	wkt2  = `COMPOUNDCRS["a (b)",PROJCRS["c",BASEGEOGCRS["d",ELLIPSOID["e",6378137,298,LENGTHUNIT["metre",1]]],
		CONVERSION["f",METHOD["Lambert"],PARAMETER["False northing",0,LENGTHUNIT["metre",1]]],
		AXIS["x",east,LENGTHUNIT["foot",0.3048]],AXIS["y",north,LENGTHUNIT["foot",0.3048]],ID["EPSG",2913]],
		VERTCRS["g",AXIS["h",up,LENGTHUNIT["US survey foot",0.304800609601219]]]]`
)

func projected(name, method, parameters string) string {
	return fmt.Sprintf(`PROJCS["%s",%s,PROJECTION["%s"],%sUNIT["Meter",1.0]]`, name, wgs84, method, parameters)
}

func TestEveryDialectGivesItsUnits(t *testing.T) {
	for prj, want := range map[string][2]float64{
		wkt2: {foot, surveyFoot},
		"Projection STATEPLANE\nZunits FEET\nUnits FEET\nParameters\n": {surveyFoot, surveyFoot},
		"projection utm\rzone 10\rzunits no\runits meters":             {1, 0},
		"Projection ALBERS\nUnits 3.280839895\nZunits 100":             {foot, 0.01},
		"Projection GEOGRAPHIC\nUnits DS\nZunits METERS":               {1.0 / 3600, 1},
		"+proj=lcc +lat_1=36 +units=us-ft +vunits=m +no_defs":          {surveyFoot, 1},
		"epsg:2264+8228\n":                          {surveyFoot, foot},
		`LOCAL_CS["site",UNIT["Foot",3.048E-1]]`:    {foot, 0},
		`GEOGCS["NTF",UNIT["grad",0.015707963268]]`: {0.9, 0},
		wgs84 + `,VERTCS["v",UNIT["Foot",0.3048]]`:  {1, foot},
		`PROJCS["x",UNIT["nonsense",-4]]`:           {0, 0},
		`PROJCS["cut short",` + wgs84:               {0, 0},
		"Unknown":                                   {0, 0},
	} {
		s := ParsePrj(prj)
		assert.InDeltaSlice(t, want[:], []float64{s.Unit, s.HeightUnit}, 1e-9, prj)
	}
	for name, want := range map[string]float64{"US survey foot": surveyFoot, "ftUS": surveyFoot, "Feet": foot, "metre": 1, "cm": 0.01, "elevation": 0} {
		assert.InDelta(t, want, UnitNamed(name), 0, name)
	}
}

// The projections here are worked forward, with package math, from a latitude whose true spacing is known.
func TestCylindricalProjectionsGiveTheMetresOnTheGround(t *testing.T) {
	const r, e2 = equatorRadius, eccentricitySquared
	parallel := func(lat float64) float64 { return r * math.Cos(lat) / math.Sqrt(1-e2*math.Sin(lat)*math.Sin(lat)) }
	meridian := func(lat float64) float64 { return r * (1 - e2) / math.Pow(1-e2*math.Sin(lat)*math.Sin(lat), 1.5) }
	sphere := func(lat float64) float64 { return r * math.Asinh(math.Tan(lat)) }
	ellipsoid := func(lat float64) float64 {
		return sphere(lat) - r*math.Sqrt(e2)*math.Atanh(math.Sqrt(e2)*math.Sin(lat))
	}
	k30, k41 := parallel(30*radiansPerDegree)/r, parallel(41*radiansPerDegree)/r
	shifted := func(lat float64) float64 { return k41*ellipsoid(lat) + 5000 }
	for _, c := range []struct {
		prjs     []string
		k        float64
		northing func(lat float64) float64
	}{
		{[]string{
			"EPSG:3857", "ESRI:102100", projected("x", "Mercator_Auxiliary_Sphere", ""), projected("WGS 84 / Pseudo-Mercator", "Mercator_1SP", ""),
			"+proj=merc +a=6378137 +b=6378137", `PROJCRS["x",CONVERSION["y",METHOD["Popular Visualisation Pseudo Mercator"]],LENGTHUNIT["metre",1]]`,
		}, 1, sphere},
		{[]string{"EPSG:3395", projected("x", "Mercator", "")}, 1, ellipsoid},
		{[]string{
			projected("x", "Mercator_2SP", `PARAMETER["Standard_Parallel_1",-41],PARAMETER["False_Northing",5000],`), "+proj=merc +lat_ts=41 +y_0=5000",
			"Projection MERCATOR\nParameters\n 100 0 0.0 /* meridian\n-41 0 0.0 /* true scale\n0.0 /* easting\n5000.0 /* northing",
		}, k41, shifted},
		{[]string{"EPSG:4087", projected("x", "Plate_Carree", "")}, 1, func(lat float64) float64 { return r * lat }},
		{[]string{"+proj=cea +lat_ts=30", projected("x", "Behrmann", "")}, k30, func(lat float64) float64 { return r * math.Sin(lat) / k30 }},
	} {
		for _, degrees := range []float64{-75, 0, 33, 60} {
			lat := degrees * radiansPerDegree
			perRadian := (c.northing(lat+1e-6) - c.northing(lat-1e-6)) / 2e-6
			for _, prj := range c.prjs {
				got := at(c.northing(lat)).Spacing(ParsePrj(prj))
				assert.InEpsilon(t, 100*parallel(lat)/(c.k*r), got.Column, 1e-4, "%s at %v", prj, degrees)
				assert.InEpsilon(t, 100*meridian(lat)/perRadian, got.Row, 1e-4, "%s at %v", prj, degrees)
			}
		}
	}
	assert.Equal(t, Spacing{Column: 100, Row: 100}, at(8e6).Spacing(ParsePrj(projected("x", "Transverse_Mercator", ""))))
	assert.Contains(t, at(9e7).Spacing(ParsePrj("EPSG:3857")).Note, "give --spacing")
}

func TestDegreesOnAnotherPlanetAreItsOwn(t *testing.T) {
	g := Grid{Axes: [2]Axis{{0, 1, 1}, {0, 1, 1}}}
	assert.InDelta(t, 59275, g.Spacing(ParsePrj(`GEOGCS["Mars",DATUM["D",SPHEROID["S",3396190,169.9]]]`)).Column, 1)
}

func TestSystemsMatchAcrossDialectsUnlessTheyDiffer(t *testing.T) {
	meridian := func(name string, degrees float64) string {
		return projected("x", "Transverse_Mercator", fmt.Sprintf(`PARAMETER["%s",%v],`, name, degrees))
	}
	groups := [][]string{
		{"EPSG:32632", "EPSG:25832", "Projection UTM\nZone 32", "+proj=utm +zone=32", projected("WGS_1984_UTM_Zone_32N", "Transverse_Mercator", "")},
		{"EPSG:32732", "+proj=utm +zone=32 +south"},
		{"EPSG:4326", wgs84, "+proj=longlat"},
		{"EPSG:3857", "ESRI:102100"},
		{"EPSG:2913", wkt2},
	}
	for i, group := range groups {
		for j, others := range groups {
			for _, a := range group {
				for _, b := range others {
					assert.Equal(t, i == j, ParsePrj(a).Matches(ParsePrj(b)), "%s and %s", a, b)
				}
			}
		}
	}
	assert.True(t, ParsePrj(meridian("central_meridian", 9.33333333333)).Matches(ParsePrj(meridian("Longitude of natural origin", 9.3333333))))
	assert.False(t, ParsePrj(meridian("central_meridian", 9)).Matches(ParsePrj(meridian("central_meridian", 15))))
}

func FuzzPrjAndWorldFile(f *testing.F) {
	for _, text := range []string{wkt2, projected("x", "Mercator", `PARAMETER["scale_factor",2],`), "Projection MERCATOR\nUnits 3\n1 2 3\n4", "+proj=cea +a=9e4", "EPSG:3857"} {
		f.Add(text, "30 0 0 -30 500000 4000000")
	}
	f.Fuzz(func(t *testing.T, prj, world string) {
		s := ParsePrj(prj)
		require.True(t, s.Matches(s))
		if transform, err := ParseWorldFile(world); err == nil {
			if g, _, err := transform.Grid(3, 2); err == nil {
				got := g.Spacing(s)
				require.True(t, got.Column >= 0 && got.Row >= 0 && !math.IsInf(got.Column+got.Row, 0), got)
				require.Equal(t, got.Column == 0, got.Row == 0)
			}
		}
	})
}
