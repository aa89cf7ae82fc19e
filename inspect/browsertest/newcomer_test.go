//go:build unix

package browsertest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func silhouette(r, g, b uint32) bool { return r > 240 && g < 100 && b > 200 }

func (p *page) typed() string {
	return result(p, chromedp.Evaluate[string](`document.querySelector("#command").value`))
}

func TestTheConsoleHelpsAndThePageSaysWhenTheWorldIsPaused(t *testing.T) {
	url, server := start(t, field(t), "--store", filepath.Join(t.TempDir(), "world.store"))
	p := open(t, url)
	p.await("#figures", `resident625 landblocks.*unsaved\d+ records?`)
	assert.Zero(t, result(p, chromedp.Evaluate[int](`document.querySelectorAll("dl > div:not([title])").length`)), "figures with no tooltip")
	p.await("#keys", "Shift.*wheel")

	p.typeCommand("help")
	p.await("#log", `QueriesrayCasts a ray`)
	p.typeCommand("help sweep")
	p.await("#log", `keysfrom dir max shape terrainOnly\?.*shape{ sphere\?`)
	p.do(chromedp.KeyEvent("ove"))
	p.await("#choices", `^overlap$`)
	p.do(chromedp.KeyEvent("\tsh\t{sp\t1},"))
	p.await("#choices", `^pos  rot  terrainOnly`)
	p.do(chromedp.KeyEvent("p\t[300,5,300]}"))
	assert.JSONEq(t, `{"op":"overlap","shape":{"sphere":1},"pos":[300,5,300]}`, p.typed())
	p.do(chromedp.KeyEvent("\r"))
	p.await("#log", `{"status":"hit"`)

	require.NoError(t, server.Signal(syscall.SIGSTOP))
	t.Cleanup(func() { assert.NoError(t, server.Signal(syscall.SIGCONT)) })
	p.await("#alert", "may be paused.*is old")
	p.await("body.stale", ".")
	require.NoError(t, server.Signal(syscall.SIGCONT))
	p.await("#alert", "^$")
}

func TestThePageBuildsFindsPathsAndExplainsABlankView(t *testing.T) {
	p := open(t, serve(t, field(t)))
	at := p.standing()
	p.await("#keys", "WASD walks")
	p.press("[data-tool=build]")
	p.click("#view", 0.4, 0.7)
	p.await("#answer", "^Built")
	p.press("[data-tool=ray]")
	p.click("#view", 0.4, 0.69)
	p.await("#answer", "^hit tag 0, material 4")
	p.press("#undo")
	p.await("#answer", "^Took")
	p.click("#view", 0.4, 0.69)
	p.await("#answer", "^hit tag 0, material 0")

	p.press("[data-tool=path]")
	p.until("a path", func() bool {
		p.click("#view", 0.4, 0.7)
		return p.await("#answer", ".+")[0][:5] == "Found"
	})
	p.press("[data-tool=teleport]")
	p.click("#view", 0.3, 0.2)
	p.await("#answer", "^Click on something solid")

	assert.Zero(t, p.share("#view", silhouette))
	home := fmt.Sprintf(`"at":[%d,%d]`, int(at[0]/16), int(at[2]/16))
	p.ask(fmt.Sprintf(`{"op":"put",%s,"heights":[[5,5],[5,5]],"statics":[{"shape":{"box":[4,4,0.2]},"pos":[%g,9,%g]}]}`, home, at[0], at[2]+2))
	p.until("the player through the wall", func() bool { return p.share("#view", silhouette) > 0.0002 })
	p.await("#detail", "was put by")
	p.press("#unput")
	p.await("#detail", "is in a near ring.*Ledger: 1 leaf")

	p.ask(`{"op":"observer","id":"camera","pos":[-5000,5,-5000]}`)
	p.await("#alert", "^Nothing is drawn here.*The player is parked")
	p.press("#alert button:last-child")
	p.await("#alert", "^$")
	p.await("#detail", "^.*near.*player")

	p.ask(`{"op":"set","id":"player","pos":[8,5,8]}`)
	p.await("#map-centre", `\[0, 0\]`)
	edge := p.standing()
	p.click("#map", 0.4, 0.4)
	p.await("#detail", `empty.*holds nothing`)
	p.press("#go")
	p.await("#answer", "^There is nothing to stand on")
	assert.InDeltaSlice(t, edge[:], new(p.standing())[:], 0.1)
}

// corner bakes a wide floor with a mesh of many triangles in one corner.
func corner(t *testing.T) string {
	obj := "v 0 0 0\nv 0 0 190\nv 190 0 190\nv 190 0 0\nf 1 2 3 4\n"
	for k := range 2000 {
		x, z := 165+k%20, 165+k/100
		obj += fmt.Sprintf("v %d 0 %d.%d\nv %d 4 %[2]d.%[3]d\nv %d 0 %[2]d.%[3]d\nf -1 -2 -3\n", x, z, k/20%5*2, x, x+1)
	}
	path, pack := filepath.Join(t.TempDir(), "town.obj"), filepath.Join(t.TempDir(), "town.pack")
	require.NoError(t, os.WriteFile(path, []byte(obj), 0o666))
	out, err := exec.Command(terrane, "bake", path, "-o", pack).CombinedOutput()
	require.NoError(t, err, "%s", out)
	return pack
}

func TestALevelOpensAtItsContentAndCountsItsShapes(t *testing.T) {
	p := open(t, serve(t, corner(t), "--read-only"))
	at := p.standing()
	assert.InDeltaSlice(t, []float64{175, 175}, []float64{at[0], at[2]}, 15)
	p.await("#detail", `memory[1-9]\d+\.\d KiB.*triangles2,002`)
	p.click("#map", 0.02, 0.02)
	p.await("#detail", "absent")
	p.press("#go")
	p.await("#alert", "^Nothing is drawn here.*read-only")
	p.press("#alert button")
	p.await("#alert", "^$")
}
