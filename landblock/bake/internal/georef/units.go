package georef

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// unitNames has the metres in each unit of length, by the spellings of its name. The first that matches counts.
var unitNames = []struct {
	name   *regexp.Regexp
	metres float64
}{
	{regexp.MustCompile(`^(us(survey)?|survey)(ft|foot|feet)$|^(ft|foot|feet)(us|survey|ussurvey)$`), surveyFoot},
	{regexp.MustCompile(`^(international|intl)?(ft|foot|feet)(international|intl)?$`), foot},
	{regexp.MustCompile(`^(m|met(er|re)s?)$`), 1},
	{regexp.MustCompile(`^(dm|decimet(er|re)s?)$`), 0.1},
	{regexp.MustCompile(`^(cm|centimet(er|re)s?)$`), 0.01},
	{regexp.MustCompile(`^(mm|millimet(er|re)s?)$`), 0.001},
	{regexp.MustCompile(`^(km|kilomet(er|re)s?)$`), 1000},
	{regexp.MustCompile(`^(yd|yards?)$`), 3 * foot},
	{regexp.MustCompile(`^(fath|fathoms?)$`), 6 * foot},
	{regexp.MustCompile(`^(in|inch|inches)$`), foot / 12},
}

// UnitNamed returns the metres in the unit of length that has a name, or 0.
func UnitNamed(name string) float64 {
	name = plain(name)
	for _, unit := range unitNames {
		if unit.name.MatchString(name) {
			return unit.metres
		}
	}
	return 0
}

// IsFoot reports whether a unit of that many metres is a foot of any kind.
func IsFoot(metres float64) bool { return math.Abs(metres-foot) < 1e-4 }

// UnitName names a unit of length for a message.
func UnitName(metres float64) string {
	switch {
	case metres == 1:
		return "metres"
	case IsFoot(metres):
		return "feet"
	}
	return fmt.Sprintf("units of %.6g m", metres)
}

// plain keeps only the letters and digits of a name, in lower case.
func plain(name string) string {
	return strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= '0' && r <= '9' {
			return r
		}
		return -1
	}, strings.ToLower(name))
}

// number returns 0 for a word that is not a finite number.
func number(word string) float64 {
	x, err := strconv.ParseFloat(strings.Replace(word, ",", ".", 1), 64)
	if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
		return 0
	}
	return x
}
