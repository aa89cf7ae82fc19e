package soak

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/terrane/terrane"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/fixture"
	"github.com/terrane/terrane/landblock"
)

func TestAGameSoaksItsOwnRouteWithItsOwnFrame(t *testing.T) {
	config, frames, visited := quick(), 0, map[landblock.ID]bool{}
	config.Route = []Stop{{Name: "harbour", At: geom.V(96, 2, 96), Waypoints: []geom.Vec3{{X: 500, Z: 96}, {X: 500, Z: 300}}, Speed: 200}, {At: geom.V(-900, 2, 96)}}
	config.EachFrame = func(w *terrane.World) error {
		frames++
		for _, at := range w.Streamer().AppendPositions(nil) {
			visited[w.Grid().At(at)] = true
		}
		return nil
	}
	report := mustRun(t, &plain{}, config)
	require.True(t, report.Passed, report.Failures)
	assert.Equal(t, []string{"harbour", "-900,2,96"}, []string{report.Checkpoints[0].Name, report.Checkpoints[1].Name})
	assert.Equal(t, map[landblock.ID]bool{{}: true, {I: 1}: true, {I: 2}: true, {I: 2, J: 1}: true, {I: -5}: true}, visited)
	assert.Equal(t, report.Checkpoints[0].Frames+report.Checkpoints[1].Frames, frames)

	config.EachFrame = func(*terrane.World) error { return os.ErrClosed }
	_, err := Run(t.Context(), &plain{}, config)
	assert.ErrorIs(t, err, os.ErrClosed)
}

func loadPlan(t *testing.T, text string) (Config, error) {
	path := filepath.Join(t.TempDir(), "soak.toml")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o666))
	return Load(path)
}

func TestAPlanGivesTheSameConfigHoweverItWasSaved(t *testing.T) {
	const text = "far = 6\n[limits]\np99_ms = 8\n[[stops]]\nname = 'café'\nat = [1, 2.5, 3]\nwaypoints = [[4, 5, 6]]\nspeed = 7\n"
	want := Config{Far: 6, Limits: Limits{P99: 8 * time.Millisecond}, Route: []Stop{{"café", geom.V(1, 2.5, 3), []geom.Vec3{{X: 4, Y: 5, Z: 6}}, 7}}}
	for _, saved := range []string{text, "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n")} {
		assert.Equal(t, want, fixture.Must(loadPlan(t, saved)))
	}
}

func TestABadPlanNamesItsFault(t *testing.T) {
	for text, want := range map[string]string{
		"[limits]\np99 = 8":       "p99",
		"[limits]\nworst_ms = -1": "limits.worst_ms",
		"near = 9\nfar = 3":       "near",
		"version = 2":             "version 2",
		"[[stops]]\nat = [1, 2]":  "stop 1: at must be three numbers",
		"[[stops]]\nat = [0,0,0]\nwaypoints = [[1e9, 0, 0]]": "takes over 600 s",
	} {
		_, err := loadPlan(t, text)
		assert.ErrorContains(t, err, want, text)
		assert.ErrorContains(t, err, "soak.toml", text)
	}
}

func TestABaselineIsBuiltFromItsCommitAndLeavesTheRepositoryAlone(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil || testing.Short() {
		t.Skip("it needs git, and compiles a program")
	}
	reports := t.TempDir()
	require.NoError(t, plainReport(t).Save(reports))
	t.Chdir(t.TempDir())
	git := func(args ...string) string {
		return fixture.Must(output(exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"}, args...)...)))
	}
	const copier = `package main
import "os"
func main() { os.CopyFS(os.Args[3], os.DirFS(os.Args[1])) }`
	require.NoError(t, errors.Join(os.WriteFile("go.mod", []byte("module game\ngo 1.26\n"), 0o666), os.WriteFile("main.go", []byte(copier), 0o666)))
	git("init", "-q")
	git("add", ".")
	git("commit", "-qm", "The baseline")
	require.NoError(t, os.WriteFile("main.go", []byte("this does not compile"), 0o666))

	run := fixture.Must((&Commit{Name: "HEAD", Args: []string{reports}}).build(t.Context(), t.TempDir()))
	assert.Len(t, fixture.Must(run(t.Context())).Checkpoints, stopCount)
	assert.Equal(t, " M main.go", git("status", "--short"))
	_, err := (&Commit{Name: "--help"}).build(t.Context(), t.TempDir())
	assert.ErrorContains(t, err, "no such commit")
}
