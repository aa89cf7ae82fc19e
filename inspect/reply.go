package inspect

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/inspect/protocol"
	"github.com/terrane/terrane/landblock"
)

// statusError is an error with its HTTP status. Any other is a bad request.
type statusError struct {
	status int
	error
}

func refusal(status int, format string, args ...any) error {
	return statusError{status, fmt.Errorf(format, args...)}
}

type errorReply struct {
	Error string `json:"error"`
}

func refuse(w http.ResponseWriter, err error) {
	status := http.StatusBadRequest
	if known, ok := errors.AsType[statusError](err); ok {
		status = known.status
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(errorReply{err.Error()}) // it fails only if the client has gone
}

// endpoint is a handler that fails before it writes, or when the client has gone.
type endpoint func(http.ResponseWriter, *http.Request) error

func (e endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if err := e(w, r); err != nil {
		refuse(w, err)
	}
}

func asJSON[Reply any](answer func(*http.Request) (Reply, error)) endpoint {
	return func(w http.ResponseWriter, r *http.Request) error {
		reply, err := answer(r)
		if err != nil {
			return err
		}
		w.Header().Set("Content-Type", "application/json")
		return json.NewEncoder(w).Encode(reply)
	}
}

// integer reads a parameter that may be left out.
func integer(r *http.Request, key string, usual, low, high int64) (int64, error) {
	text := r.URL.Query().Get(key)
	if text == "" {
		return usual, nil
	}
	value, err := strconv.ParseInt(text, 10, 64)
	if err != nil || value < low || value > high {
		return 0, fmt.Errorf("%s must be an integer from %d to %d, not %.40q", key, low, high, text)
	}
	return value, nil
}

// maxIndex keeps a window about a landblock within 32 bits.
const maxIndex = 1<<31 - 1<<16

func parseID(text string) (landblock.ID, error) {
	first, second, _ := strings.Cut(text, ",")
	i, errI := strconv.ParseInt(first, 10, 32)
	j, errJ := strconv.ParseInt(second, 10, 32)
	if errI != nil || errJ != nil || max(i, -i, j, -j) > maxIndex {
		return landblock.ID{}, fmt.Errorf("at must be a landblock such as 3,-4, not %.40q", text)
	}
	return landblock.ID{I: int32(i), J: int32(j)}, nil
}

func parsePosition(r *http.Request) (p geom.Vec3, err error) {
	if _, err := fmt.Sscanf(r.URL.Query().Get("pos"), "%g,%g,%g", &p.X, &p.Y, &p.Z); err != nil {
		return p, errors.New("pos must be a position such as 96,20,-4.5")
	}
	return p, nil
}

// window reads the square of landblocks that at and radius give, and returns them in rows of equal J.
func window(r *http.Request, usual, most int64) (ids []landblock.ID, err error) {
	centre, errAt := parseID(r.URL.Query().Get("at"))
	radius, errRadius := integer(r, "radius", usual, 0, most)
	if err := errors.Join(errAt, errRadius); err != nil {
		return nil, err
	}
	for j := -radius; j <= radius; j++ {
		for i := -radius; i <= radius; i++ {
			ids = append(ids, landblock.ID{I: centre.I + int32(i), J: centre.J + int32(j)})
		}
	}
	return ids, nil
}

func addressOf(id landblock.ID) protocol.Address { return protocol.Address{id.I, id.J} }

func vecOf(v geom.Vec3) protocol.Vec { return protocol.Vec{v.X, v.Y, v.Z} }

func milliseconds(d time.Duration) float64 { return float64(d.Nanoseconds()) / 1e6 }

// hex is a 64-bit number that reaches JavaScript whole, and is turned into text off the frame.
type hex uint64

func (h hex) MarshalText() ([]byte, error) { return strconv.AppendUint(nil, uint64(h), 16), nil }
