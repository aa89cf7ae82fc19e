package inspect

import (
	"embed"
	"io/fs"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/inspect/metrics"
	"github.com/terrane/terrane/inspect/protocol"
)

//go:embed page/static
var page embed.FS

// Config sets up an inspector. The zero value works, and is read-only.
type Config struct {
	// Name is what the page calls the world.
	Name string
	// Writable allows the commands that change the world.
	Writable bool
	// Token, if it is set, is needed for those commands and for profiles, even on this machine. Otherwise one is
	// made up, and needed only from elsewhere. Only [Server.Link] tells that one, so set it for a server of your own.
	Token string
	// Places are offered to go to. [New] copies them.
	Places []Place
}

// Place is somewhere that is worth a visit. Position is where a character's feet go.
type Place struct {
	Name     string
	Position geom.Vec3
	// Facing, unless it is zero, is the way that the view turns on arrival.
	Facing geom.Vec3
}

// Inspector serves one world at a time. Its paths are relative, so it may be mounted under a prefix that
// http.StripPrefix takes off. Update and Watch belong to the goroutine that updates the world, and any may call the
// rest. It holds nothing that needs closing.
type Inspector struct {
	config    Config
	guard     *guard
	routes    *http.ServeMux
	collector *metrics.Collector
	queue     *queue
	// drawing is held by the one request that is turning landblocks into triangles.
	drawing chan struct{}

	// These belong to Update.
	session *protocol.Session
	history history
}

// New returns an inspector of a session's world, which [protocol.Attach] gives for a game's own. The session may be
// nil until [Inspector.Watch]. New starts no goroutine.
func New(session *protocol.Session, config Config) *Inspector {
	config.Places = slices.Clone(config.Places)
	in := &Inspector{
		config: config, guard: newGuard(config.Token), routes: http.NewServeMux(), collector: metrics.New(),
		queue: newQueue(), drawing: make(chan struct{}, 1),
	}
	registry := prometheus.NewRegistry()
	registry.MustRegister(in.collector, collectors.NewGoCollector())
	static, _ := fs.Sub(page, "page/static") // the name is valid
	in.routes.Handle("GET /", http.FileServerFS(static))
	in.routes.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))
	in.routes.Handle("GET /api/figures", asJSON(func(*http.Request) (metrics.Stats, error) { return in.collector.Stats(), nil }))
	in.routes.Handle("GET /api/stats", asJSON(in.stats))
	in.routes.Handle("GET /api/world", asJSON(in.world))
	in.routes.Handle("GET /api/frames", asJSON(in.frames))
	in.routes.Handle("GET /api/map", asJSON(in.landblockMap))
	in.routes.Handle("GET /api/landblock", asJSON(in.landblock))
	in.routes.Handle("GET /api/geometry", asJSON(in.geometry))
	in.routes.Handle("GET /api/moving", asJSON(in.moving))
	in.routes.Handle("GET /api/navigation", asJSON(in.navigation))
	in.routes.Handle("GET /api/shapes", asJSON(in.shapes))
	in.routes.Handle("GET /api/region.obj", endpoint(in.export))
	in.routes.Handle("POST /api/command", endpoint(in.command))
	in.routes.Handle("GET /debug/pprof/{name...}", endpoint(in.profile))
	in.Watch(session)
	return in
}

// Watch turns the inspector to the game's next world, or with nil to none. Call it where Update is called, before
// the last world is closed or straight after. Requests that were under way on that one fail.
func (in *Inspector) Watch(session *protocol.Session) {
	in.session = session
	in.queue.abandon()
	if session != nil {
		in.history.begin(session.World())
	}
}

// Update notes a frame, and answers the requests that wait. Call it after each of the world's updates, on the same
// goroutine, with how long that took. It never waits, begins no answer after its first millisecond, and with no
// request does not allocate.
func (in *Inspector) Update(took time.Duration) {
	if in.session == nil {
		return
	}
	in.collector.Observe(in.session.World(), took)
	in.history.note(in.session.World(), took)
	in.queue.serve(in.session)
}

// Collector returns the collector behind /metrics, for a registry of the game's own. Update keeps it current.
func (in *Inspector) Collector() *metrics.Collector { return in.collector }

// ServeHTTP serves the page and the paths that docs/inspector.md lists. Those that need the world wait for Update.
func (in *Inspector) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// A prefix that ends in a slash takes the path's own with it.
	if !strings.HasPrefix(r.URL.Path, "/") {
		r = r.Clone(r.Context())
		r.URL.Path, r.URL.RawPath = "/"+r.URL.Path, ""
	}
	if err := in.guard.admit(w, r); err != nil {
		refuse(w, err)
		return
	}
	defer in.guard.leave(r)
	in.routes.ServeHTTP(w, r)
}
