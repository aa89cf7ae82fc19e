package inspect

import (
	"cmp"
	"crypto/rand"
	"crypto/subtle"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"
)

const (
	maxBody = 64 << 10
	// maxClients is the requests in progress in a lane, and perSecond and burst their rate. One page makes about 60 a
	// second.
	maxClients       = 64
	perSecond, burst = 400, 400
	// readTimeout is how long a client has to send its request, and writeTimeout how long to take the reply.
	readTimeout, writeTimeout = 10 * time.Second, 2 * time.Minute
)

// guard decides who may ask for what, and how much.
type guard struct {
	token string
	// strict is true if even this machine must show the token.
	strict  atomic.Bool
	origins http.CrossOriginProtection
	// The scrapes of /metrics have a lane of their own, and so have the requests that may wait for the world. However
	// many wait, the monitor still gets its figures and the browser its page.
	scrapes, waiting, files lane
}

// lane limits one class of request.
type lane struct {
	rate    *rate.Limiter
	clients chan struct{}
}

func newLane() lane { return lane{rate.NewLimiter(perSecond, burst), make(chan struct{}, maxClients)} }

func (g *guard) laneOf(r *http.Request) *lane {
	switch path := r.URL.Path; {
	case path == "/metrics":
		return &g.scrapes
	case path != "/api/figures" && (strings.HasPrefix(path, "/api/") || strings.HasPrefix(path, "/debug/")):
		return &g.waiting
	}
	return &g.files
}

func newGuard(token string) *guard {
	g := &guard{token: cmp.Or(token, rand.Text()), scrapes: newLane(), waiting: newLane(), files: newLane()}
	g.strict.Store(token != "")
	return g
}

// admit checks what every request must pass. Unless it fails, the caller must call leave.
func (g *guard) admit(w http.ResponseWriter, r *http.Request) error {
	header := w.Header()
	header.Set("Content-Security-Policy", "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cache-Control", "no-store")
	// If the game has wrapped the writer so that deadlines cannot be set, its own server's timeouts apply.
	deadlines := http.NewResponseController(w)
	_ = deadlines.SetWriteDeadline(time.Now().Add(writeTimeout))
	if r.ContentLength != 0 {
		_ = deadlines.SetReadDeadline(time.Now().Add(readTimeout))
	}
	if err := g.checkSender(r); err != nil {
		return err
	}
	if l := g.laneOf(r); l.rate.Allow() {
		select {
		case l.clients <- struct{}{}:
			return nil
		default:
		}
	}
	return refusal(http.StatusTooManyRequests, "too many requests")
}

func (g *guard) leave(r *http.Request) { <-g.laneOf(r).clients }

// checkSender keeps other sites' pages out. They may link to this one, and no more.
func (g *guard) checkSender(r *http.Request) error {
	site := r.Header.Get("Sec-Fetch-Site")
	linked := r.URL.Path == "/" && r.Header.Get("Sec-Fetch-Mode") == "navigate"
	if g.origins.Check(r) != nil || (site == "cross-site" || site == "same-site") && !linked {
		return refusal(http.StatusForbidden, "requests from other origins are refused")
	}
	// Against DNS rebinding: a site that points its own name at this machine passes as the same origin, but not this.
	if overLoopback(r) && !isLoopback(r.Host) && !g.hasToken(r) {
		return refusal(http.StatusForbidden, "ask for this page as localhost, or by its loopback address")
	}
	return nil
}

// authorise refuses a request that may not change the world or take a profile.
func (g *guard) authorise(r *http.Request) error {
	proxied := r.Header.Get("Forwarded") != "" || r.Header.Get("X-Forwarded-For") != ""
	if g.hasToken(r) || !g.strict.Load() && overLoopback(r) && isLoopback(r.RemoteAddr) && !proxied {
		return nil
	}
	return refusal(http.StatusUnauthorized, `this needs the inspector's token: open the page as URL#token=TOKEN, or send "Authorization: Bearer TOKEN"`)
}

// hasToken also takes it as a password, since `go tool pprof` can send no header but has one in a URL.
func (g *guard) hasToken(r *http.Request) bool {
	given, ok := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	if !ok {
		_, given, _ = r.BasicAuth()
	}
	return subtle.ConstantTimeCompare([]byte(given), []byte(g.token)) == 1
}

func overLoopback(r *http.Request) bool {
	local, ok := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	return ok && local.IP.IsLoopback()
}

// isLoopback takes a host, with or without a port.
func isLoopback(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	address, err := netip.ParseAddr(name)
	return strings.EqualFold(name, "localhost") || err == nil && address.IsLoopback()
}
