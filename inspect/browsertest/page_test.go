package browsertest

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func grass(r, g, b uint32) bool    { return g > r+15 && g > b+25 }
func orange(r, g, b uint32) bool   { return r > 200 && g > 70 && g < 160 && b < 70 }
func dark(r, g, b uint32) bool     { return r < 30 && g < 30 && b < 40 }
func far(r, g, b uint32) bool      { return r == 0x2f && g == 0x62 && b == 0x88 }
func red(r, g, b uint32) bool      { return r == 0xff && g == 0x5d && b == 0x5d }
func walkable(r, g, b uint32) bool { return g > r+70 && b > r+40 && g > b }
func budget(r, g, b uint32) bool   { return r > 180 && r > g+60 && b > g-10 }

func TestTheDemoFillsDrawsAnswersAndTeleports(t *testing.T) {
	p := open(t, serve(t))
	p.await("#map-legend", `near121far504empty0wanted0`)
	p.until("the far ring on the map", func() bool { return p.share("#map", far) > 0.3 })
	p.await("#detail", `installed\d+ leaves.*Owners: \d+.*player.*Ledger: \d+ leaves.*building`)
	p.until("grass in the view", func() bool { return p.share("#view", grass) > 0.2 })
	p.until("awake bodies in the view", func() bool { return p.share("#view", orange) > 0.001 })
	p.until("a budget in the charts", func() bool { return p.share("#charts canvas", budget) > 0.002 })
	p.press("[aria-controls=slowest]")
	p.await("#slowest", `\d (ms|µs)[a-z]+ \d`)

	start := p.standing()
	p.typeCommand(fmt.Sprintf(`{"op":"ray","from":[%g,%g,%g],"dir":[0,-1,0],"max":50,"terrainOnly":true}`, start[0], start[1]+9.98, start[2]))
	p.await("#log .reply", `^{"status":"hit","distance":(10|9\.99)`)
	p.typeCommand(fmt.Sprintf(`{"op":"blast","pos":[%g,%g,%g],"radius":3.5}`, start[0]+3, start[1]+1, start[2]-5))
	p.await("#log", `{"pieces":[1-9]`)

	for example := range 7 {
		p.press(fmt.Sprintf("#examples button:nth-child(%d)", example+1))
		p.do(chromedp.KeyEvent("\r"))
	}
	p.await("#log", `"stepMs":6}{`)
	assert.Empty(t, p.text("#log .bad"), "every example works as it is offered")

	p.await("#figures", `entities3 live`)
	assert.Equal(t, "hit", p.ask(fmt.Sprintf(`{"op":"water","pos":[%g,%g,%g]}`, start[0]-1.5, start[1]+0.3, start[2]+3.4)).Status)
	villager := p.ask(`{"op":"get","id":"villager-1"}`).Pos
	p.until("a villager walk", func() bool { return math.Abs(p.ask(`{"op":"get","id":"villager-1"}`).Pos[0]-villager[0]) > 0.5 })
	assert.Less(t, p.share("#view", walkable), 0.02)
	p.press("[name=navigation]")
	p.until("the navigation mesh in the view", func() bool { return p.share("#view", walkable) > 0.05 })
	p.press("[name=navigation]")
	p.press("[aria-controls=budgets]")
	for _, system := range []string{"streaming", "solver", "navigation", "entities"} {
		p.await("#budgets", system+`[\d.]+ (ms|µs) of [\d.]+ ms`)
	}

	from := p.await("#map-centre", `\[.*\]`)[0]
	p.click("#map", 0.75, 0.3)
	p.await("#detail", `^\[\d+, \d+\]far`)
	to := p.text("#detail strong")
	require.NotEqual(t, from, to)
	p.press("#go")
	p.await("#map-centre", regexp.QuoteMeta(to))
	p.await("#detail", "^"+regexp.QuoteMeta(to)+"near.*player")
	p.await("#figures", `loaded625 of 625 wanted`)
	p.await("#residence", `^Of [67]\d\d resident landblocks, 625 are wanted.* The other \d+ `)
	p.until("the player on the ground", func() bool { return p.player().Grounded })
}

// markup is a file's name that would log an error if it were ever taken for HTML.
const markup = `<img src=x onerror=console.error(1)>.pack`

// field bakes 640 m square of level ground, in landblocks of 16 m.
func field(t *testing.T) string {
	dir := t.TempDir()
	heights, pack := filepath.Join(dir, "field.asc"), filepath.Join(dir, markup)
	grid := "ncols 41\nnrows 41\nxllcorner 0\nyllcorner 0\ncellsize 16\n" + strings.Repeat(strings.Repeat("5 ", 41)+"\n", 41)
	require.NoError(t, os.WriteFile(heights, []byte(grid), 0o666))
	out, err := exec.Command(terrane, "bake", heights, "-o", pack, "--landblock-size", "16", "--spacing", "16").CombinedOutput()
	require.NoError(t, err, "%s", out)
	return pack
}

func TestWithItsTokenThePageWalksCastsDropsAndBlasts(t *testing.T) {
	t.Setenv("TERRANE_TOKEN", "secret")
	p := open(t, serve(t, field(t))+"#token=secret")
	p.await("#keys", "WASD walks")
	assert.NotContains(t, result(p, chromedp.Location()), "secret")
	p.until("grass in the view", func() bool { return p.share("#view", grass) > 0.2 })

	start := p.standing()
	p.key("keyDown", "KeyW")
	p.until("the player walk ahead", func() bool { return p.player().Pos[2] < start[2]-1 })
	p.key("keyUp", "KeyW")
	p.standing()

	p.click("#view", 0.4, 0.7)
	p.await("#answer", `^hit tag 0.* at \[[\d.]+, 5\.00, `)
	for _, layer := range []string{"shadow", "contact", "cell", "through"} {
		p.press("[name=" + layer + "]")
	}
	p.press("[data-tool=drop]")
	p.click("#view", 0.4, 0.7)
	p.await("#drawn", `19 owners`)
	assert.Equal(t, 18, p.ask(`{"op":"stats"}`).Bodies)
	p.press("[data-tool=blast]")
	p.click("#view", 0.4, 0.7)
	p.await("#answer", `^The blast threw any loose bodies near it. Only a destructible`)

	start = p.player().Pos
	p.press("[data-tool=teleport]")
	p.click("#view", 0.8, 0.7)
	p.until("the player move to the click", func() bool { return math.Abs(p.player().Pos[0]-start[0]) > 3 })

	script := `{"op":"configure","governed":true,"stepMs":0.01}`
	for i := range 200 {
		script += fmt.Sprintf("\n"+`{"op":"body","id":"<b>%d</b>","shape":{"box":[0.1,0.1,0.1]},"pos":[%d,5.1,%d],"neverSleep":true}`, i, 300+i%20, 300+i/20)
	}
	p.typeCommand(script)
	p.await("#moves", `^framerulelevel`)
	assert.Zero(t, result(p, chromedp.Evaluate[int](`document.querySelectorAll("#log b, #detail b").length`)))
}

func TestAStuckPlayerIsExplainedAndNamesStayText(t *testing.T) {
	pack := field(t)
	p := open(t, serve(t, pack))
	p.await("#figures", `loaded625 of 625 wanted`)
	assert.Equal(t, markup, p.text("#name"))
	p.click("#map", 0.75, 0.3)
	p.await("#detail", "is in a far ring or pin, but whole")
	p.press("#recentre")

	require.NoError(t, os.Truncate(pack, 0))
	p.typeCommand(`{"op":"set","id":"player","pos":[8,5,8]}`)
	p.await("#alert", `^camera has been held for .* by landblock \[0, 0\], which has failed.*`+regexp.QuoteMeta(markup))
	p.await("#detail .bad", regexp.QuoteMeta(markup))
	p.until("failures on the map", func() bool { return p.share("#map", red) > 0.05 })
	assert.Equal(t, 1, result(p, chromedp.Evaluate[int](`document.images.length`)), "the logo")

	for _, width := range []int64{360, 700, 920, 1200} {
		p.do(chromedp.EmulateViewport(width, 640))
		assert.Empty(t, p.overlapping(".float"), "at a width of %d", width)
		assert.Greater(t, p.box("#command").Dx(), 200, "at a width of %d", width)
		assert.Greater(t, p.box("#log").Dy(), 10*18, "ten lines at a width of %d", width)
		assert.Positive(t, p.box("#keys").Dx(), "at a width of %d", width)
	}
}

func TestAReadOnlyPageFliesAndChangesNothing(t *testing.T) {
	p := open(t, serve(t, field(t), "--read-only"))
	p.await("#mode", "read-only")
	p.typeCommand(`{"op":"step","ticks":30}`)
	p.typeCommand(`{"op":"ground","pos":[9,9,9],"speed":1}`)
	p.await("#log", `"ticks":30}{"tick":\d+}{"op":"ground".*unknown key`)
	p.press("[name=wire]")
	p.until("a wireframe on a dark ground", func() bool { return p.share("#view", dark) > 0.5 && p.share("#view", grass) > 0.01 })
	p.press("#view")
	p.await("#keys", "fly")
	assert.Equal(t, 4, result(p, chromedp.Evaluate[int](`document.querySelectorAll("#tools :disabled").length`)))
	start, from := p.standing(), p.await("#map-centre", `\[.*\]`)[0]
	p.key("keyDown", "KeyD")
	p.until("the map move", func() bool { return !strings.Contains(p.text("#map-centre"), from) })
	assert.Equal(t, start, p.player().Pos)
}

func TestAWorldWithNoSourceDoesNotBlameItsWorkers(t *testing.T) {
	p := open(t, serve(t, "empty"))
	p.await("#alert", "^Nothing is loaded")
	p.typeCommand(`{"op":"observer","id":"o","pos":[9,9,9]}`)
	p.await("#detail", "wanted.*unknown until it is put")
}
