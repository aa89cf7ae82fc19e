package inspect

import (
	"fmt"
	"io"
	"net/http"
	"runtime/pprof"
	"runtime/trace"
	"time"
)

// profile serves what `go tool pprof` asks for. Package net/http/pprof would do, but importing it puts unguarded
// profiles on http.DefaultServeMux, which the game may be serving to anyone.
func (in *Inspector) profile(w http.ResponseWriter, r *http.Request) error {
	if err := in.guard.authorise(r); err != nil {
		return err
	}
	switch name := r.PathValue("name"); name {
	case "":
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		fmt.Fprintln(w, "profile?seconds=N\ntrace?seconds=N")
		for _, p := range pprof.Profiles() {
			fmt.Fprintln(w, p.Name())
		}
		return nil
	case "profile":
		return record(w, r, 30, pprof.StartCPUProfile, pprof.StopCPUProfile)
	case "trace":
		return record(w, r, 1, trace.Start, trace.Stop)
	default:
		p := pprof.Lookup(name)
		if p == nil {
			return refusal(http.StatusNotFound, "there is no profile named %.40q", name)
		}
		debug, err := integer(r, "debug", 0, 0, 2)
		if err != nil {
			return err
		}
		return p.WriteTo(w, int(debug))
	}
}

func record(w http.ResponseWriter, r *http.Request, usual int64, start func(io.Writer) error, stop func()) error {
	seconds, err := integer(r, "seconds", usual, 1, 60)
	if err != nil {
		return err
	}
	if err := start(w); err != nil {
		return statusError{http.StatusConflict, err}
	}
	defer stop()
	select {
	case <-time.After(time.Duration(seconds) * time.Second):
	case <-r.Context().Done():
	}
	return nil
}
