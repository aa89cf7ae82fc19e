package stored

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// alwaysZero has the starts of the paths at which version 1 never wrote anything but zero, each with the reason.
var alwaysZero = map[string]string{
	"assets.Records[].Base.Stamp":                    "a base is the record without its overlay",
	"assets.Records[].Version.Streamed":              "a record is stored only if the source is not to be asked for it",
	"content.Bare":                                   "a record's Content does not report it, and the version has the detail",
	"destruction.Damage.From":                        "it is a delta from no damage",
	"destruction.Damage.Sites[].Gone":                "it is a delta from no damage",
	"destruction.Damage.Sites[].Kept":                "it is a delta from no damage",
	"destruction.Damage.Grid.":                       "only an overlay's own file names its grid",
	"destruction.Next.Grid.":                         "only an overlay's own file names its grid",
	"destruction.Damage.Loose[].":                    "a snapshot has its pieces as bodies",
	"destruction.Next.Loose[].":                      "a snapshot has its pieces as bodies",
	"destruction.Result.Loose[].Spin.":               "a new piece starts at rest",
	"destruction.Result.Loose[].Velocity.":           "a new piece starts at rest",
	"log.rigid.Solver.AddVehicle(1).Chassis.Sensor":  "such a call is refused, and so is not recorded",
	"moment.walkers[].Wish.Y":                        "the wish is horizontal",
	"snapshot.streaming.pins[].region.window.focus.": "only an observer has a focus",
	"solver.bodies[].ground.memo.place.":             "the place is counted from where the contacts were found",
	"solver.contacts[].Contact.Points[].B.W":         "it is padding",
}

// A reader that lost a field would pass every other test if the field were zero in every file.
func TestEveryStoredFieldIsNonZeroInSomeFile(t *testing.T) {
	set := map[string]bool{}
	for _, name := range frozenNames(t, "*.snapshot", "*.recording", "*.overlay", "*.delta") {
		for path, values := range flatten(frozen(name)) {
			set[path] = set[path] || slices.ContainsFunc(values, func(s scalar) bool { return !s.zero() })
		}
	}
	assert.Len(t, set, 1567)
	excused := slices.Collect(maps.Keys(alwaysZero))
	for path, nonZero := range set {
		isExcused := slices.ContainsFunc(excused, func(start string) bool { return strings.HasPrefix(path, start) })
		assert.Equal(t, !isExcused, nonZero, path)
	}
}

func TestTheRecordingHasEveryKindOfEntry(t *testing.T) {
	var entries []string
	for path := range flatten(frozen(recordingFile)) {
		if strings.HasPrefix(path, "log.") && !strings.Contains(path, "(") {
			entries = append(entries, path)
		}
	}
	assert.Len(t, entries, 40, "version 1 has 36 calls, and the attaching of a solver, a commit, a step and a tick")
}
