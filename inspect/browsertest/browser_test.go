package browsertest

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// patience is only ever used up by a test that fails.
const patience = time.Minute

// All the tests share one build of the command, and one browser.
var (
	terrane string
	browser context.Context
)

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "terrane")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	terrane = filepath.Join(dir, "terrane")
	if out, err := exec.Command("go", "build", "-C", "../..", "-o", terrane, "./cmd/terrane").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v: %s", err, out))
	}
	// The defaults include a new profile, no background networking, and no sandbox only for root.
	allocator, stop := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath("chromium"), chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("use-angle", "swiftshader"), chromedp.Flag("enable-unsafe-swiftshader", true),
	)...)
	defer stop()
	browser, stop = chromedp.NewContext(allocator)
	defer stop()
	if err := chromedp.Do(browser); err != nil {
		panic(err)
	}
	m.Run()
}

// serve runs `terrane serve` until the test ends, and returns its URL. The governor is off, or what happens in the
// world would depend on how busy the machine is.
func serve(t *testing.T, args ...string) string {
	url, _ := start(t, args...)
	return url
}

func start(t *testing.T, args ...string) (string, *os.Process) {
	config := filepath.Join(t.TempDir(), "terrane.toml")
	require.NoError(t, os.WriteFile(config, []byte("[governor]\nenabled = false\n"), 0o666))
	command := exec.Command(terrane, append([]string{"serve", "--listen", "127.0.0.1:0", "--config", config}, args...)...)
	command.Stderr = os.Stderr
	out, err := command.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, command.Start())
	t.Cleanup(func() {
		assert.NoError(t, command.Process.Signal(os.Interrupt))
		assert.NoError(t, command.Wait())
	})
	url, err := bufio.NewReader(out).ReadString('\n')
	require.NoError(t, err)
	return strings.TrimSpace(url), command.Process
}

type page struct {
	t   *testing.T
	ctx context.Context
	url string
}

// open shows a page in a tab of its own. The test fails if anything is logged as an error.
func open(t *testing.T, url string) *page {
	ctx, closeTab := chromedp.NewContext(browser)
	var listening sync.WaitGroup
	messages := chromedp.Console(ctx)
	listening.Go(func() {
		for m, err := range messages {
			if err == nil && (m.IsException() || m.Type == "error") {
				t.Errorf("in the page's console: %v", m)
			}
		}
	})
	t.Cleanup(func() {
		closeTab()
		listening.Wait()
	})
	p := &page{t: t, ctx: ctx}
	p.url, _, _ = strings.Cut(url, "#")
	p.do(chromedp.EmulateViewport(1000, 640), chromedp.Navigate(url))
	return p
}

func result[T any](p *page, action chromedp.Action[T]) T {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	value, err := chromedp.Run(ctx, action)
	require.NoError(p.t, err)
	return value
}

func (p *page) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	result(p, chromedp.Steps(steps...))
}

func (p *page) until(what string, holds func() bool) {
	p.t.Helper()
	for end := time.Now().Add(patience); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(end) {
			p.t.Fatalf("never saw %s; the page says:\n%s", what, p.text("body"))
		}
	}
}

func (p *page) text(selector string) string {
	return result(p, chromedp.Evaluate[string](fmt.Sprintf("document.querySelector(%q)?.textContent ?? ''", selector)))
}

// await waits for an element's text to match a pattern, and returns its groups.
func (p *page) await(selector, pattern string) (groups []string) {
	p.t.Helper()
	p.until(pattern+" in "+selector, func() bool {
		groups = regexp.MustCompile(pattern).FindStringSubmatch(p.text(selector))
		return groups != nil
	})
	return groups
}

// click presses the mouse at shares of an element's width and height.
func (p *page) click(selector string, across, down float64) {
	p.t.Helper()
	box := result(p, chromedp.Evaluate[[4]float64](fmt.Sprintf("(b => [b.x, b.y, b.width, b.height])(document.querySelector(%q).getBoundingClientRect())", selector)))
	p.do(chromedp.MouseClickXY(box[0]+across*box[2], box[1]+down*box[3]))
}

func (p *page) press(selector string) { p.click(selector, 0.5, 0.5) }

func (p *page) key(kind input.DispatchKeyEventType, code string) {
	_, err := chromedp.Call(p.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: kind, Code: code})
	require.NoError(p.t, err)
}

// typeCommand puts a line into the console at once, as a paste does, and presses Enter.
func (p *page) typeCommand(line string) {
	p.press("[aria-controls=console]")
	p.press("#command")
	_, err := chromedp.Call(p.ctx, input.InsertText, input.InsertTextParams{Text: line})
	require.NoError(p.t, err)
	p.do(chromedp.KeyEvent("\r"))
}

func (p *page) box(selector string) image.Rectangle {
	box := result(p, chromedp.Evaluate[[4]int](fmt.Sprintf("(b => [b.left, b.top, b.right, b.bottom].map(Math.round))(document.querySelector(%q).getBoundingClientRect())", selector)))
	return image.Rect(box[0], box[1], box[2], box[3])
}

// overlapping names the pairs of elements that cover part of each other.
func (p *page) overlapping(selector string) []string {
	return result(p, chromedp.Evaluate[[]string](fmt.Sprintf(`[...document.querySelectorAll(%q)]
		.map(e => [e.id, e.getBoundingClientRect()])
		.flatMap(([id, a], i, all) => all.slice(0, i)
			.filter(([, b]) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom)
			.map(([other]) => id + " and " + other))`, selector)))
}

// share returns how much of an element, as it is on the screen, has colours that pass a test.
func (p *page) share(selector string, passes func(r, g, b uint32) bool) float64 {
	picture, err := png.Decode(bytes.NewReader(result(p, chromedp.CaptureScreenshot())))
	require.NoError(p.t, err)
	area, count := p.box(selector), 0
	for i := range area.Dx() * area.Dy() {
		if r, g, b, _ := picture.At(area.Min.X+i%area.Dx(), area.Min.Y+i/area.Dx()).RGBA(); passes(r>>8, g>>8, b>>8) {
			count++
		}
	}
	return float64(count) / float64(area.Dx()*area.Dy())
}

// reply has the keys that the tests read of any.
type reply struct {
	Pos, Vel      [3]float64
	Grounded      bool
	Bodies        int
	Error, Status string
}

// ask asks the world itself, and not the page.
func (p *page) ask(command string) (r reply) {
	response, err := http.Post(p.url+"api/command", "", strings.NewReader(command))
	require.NoError(p.t, err)
	defer response.Body.Close()
	require.NoError(p.t, json.NewDecoder(response.Body).Decode(&r))
	require.Empty(p.t, r.Error, command)
	return r
}

func (p *page) player() reply { return p.ask(`{"op":"get","id":"player"}`) }

// standing waits for the player to rest on the ground, and returns where.
func (p *page) standing() [3]float64 {
	p.t.Helper()
	var player reply
	p.until("the player at rest on the ground", func() bool {
		player = p.player()
		return player.Grounded && player.Vel == [3]float64{}
	})
	return player.Pos
}
