package inspect

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/terrane/terrane/inspect/protocol"
)

const maxLines = 256

// line is one command of a request, and what became of it.
type line struct {
	request *protocol.Request
	err     error
}

// command answers a script as `terrane run` does, with a line for each line. If the client may not send one of its
// commands, none is run.
func (in *Inspector) command(w http.ResponseWriter, r *http.Request) error {
	script, err := in.readScript(w, r)
	if err != nil {
		return err
	}
	next := 0
	err = in.queue.ask(r.Context(), func(s *protocol.Session) error {
		for started := time.Now(); next < len(script); next++ {
			if time.Since(started) > frameShare {
				return protocol.ErrLater
			}
			if l := &script[next]; l.err == nil {
				err := l.request.Answer(s)
				if errors.Is(err, protocol.ErrLater) {
					return err
				}
				l.err = err
			}
		}
		return nil
	})
	if err != nil && next == 0 {
		return err
	}
	for i := next; i < len(script); i++ {
		script[i].err = err
	}
	w.Header().Set("Content-Type", "application/jsonl")
	for _, l := range script {
		if _, err := w.Write(append(l.reply(), '\n')); err != nil {
			return err
		}
	}
	return nil
}

func (l line) reply() (text []byte) {
	if l.err == nil {
		text, l.err = l.request.Reply()
	}
	if l.err != nil {
		text, _ = json.Marshal(errorReply{l.err.Error()}) // a string always marshals
	}
	return text
}

func (in *Inspector) readScript(w http.ResponseWriter, r *http.Request) (script []line, err error) {
	body, err := io.ReadAll(transform.NewReader(http.MaxBytesReader(w, r.Body, maxBody), unicode.BOMOverride(transform.Nop)))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, refusal(http.StatusRequestEntityTooLarge, "a request may have at most %d bytes", maxBody)
	} else if errors.Is(err, os.ErrDeadlineExceeded) {
		return nil, refusal(http.StatusRequestTimeout, "a request must be sent within %v", readTimeout)
	} else if err != nil {
		return nil, err
	}
	_ = http.NewResponseController(w).SetReadDeadline(time.Time{}) // or it would cancel a command that waits
	for text := range bytes.Lines(body) {
		if text = bytes.TrimSpace(text); len(text) == 0 {
			continue
		}
		if len(script) == maxLines {
			return nil, refusal(http.StatusRequestEntityTooLarge, "a request may have at most %d commands", maxLines)
		}
		var l line
		if l.request, l.err = protocol.Parse(text); l.err == nil && l.request.Changes() {
			if err := in.mayChange(r); err != nil {
				return nil, err
			}
		}
		script = append(script, l)
	}
	return script, nil
}

func (in *Inspector) mayChange(r *http.Request) error {
	if !in.config.Writable {
		return refusal(http.StatusForbidden, "this inspector is read-only")
	}
	return in.guard.authorise(r)
}

func (in *Inspector) stats(r *http.Request) (reply protocol.Counters, err error) {
	err = in.queue.ask(r.Context(), func(s *protocol.Session) (err error) {
		reply, err = protocol.Call(s, protocol.Stats{})
		return err
	})
	return reply, err
}
