package inspect

import (
	"cmp"
	"net"
	"net/http"
	"net/url"
	"time"
)

const defaultAddress = "127.0.0.1:7192"

// Server is an inspector that is listening. Any goroutine may close it.
type Server struct {
	// URL is the page's. Link is the same with the token, if commands need that: keep it as private as the token.
	URL, Link string

	http *http.Server
	done chan struct{}
}

// Listen serves the inspector on a TCP address, or with "" on 127.0.0.1:7192. Once it has listened on any but a
// loopback address, commands that change the world need the token from everyone. It serves on goroutines of its own,
// until the caller closes the server.
func (in *Inspector) Listen(address string) (*Server, error) {
	listener, err := net.Listen("tcp", cmp.Or(address, defaultAddress))
	if err != nil {
		return nil, err
	}
	at := *listener.Addr().(*net.TCPAddr)
	if !at.IP.IsLoopback() {
		in.guard.strict.Store(true)
	}
	if at.IP.IsUnspecified() {
		at.IP = net.IPv4(127, 0, 0, 1)
	}
	s := &Server{
		URL: "http://" + at.String() + "/", done: make(chan struct{}),
		http: &http.Server{Handler: in, ReadHeaderTimeout: readTimeout, IdleTimeout: time.Minute, MaxHeaderBytes: 32 << 10},
	}
	if s.Link = s.URL; in.guard.strict.Load() {
		s.Link += "#token=" + url.QueryEscape(in.guard.token)
	}
	go func() {
		defer close(s.done)
		_ = s.http.Serve(listener) // it retries what can be, and otherwise ends only with Close
	}()
	return s, nil
}

// Close stops listening, and drops every client.
func (s *Server) Close() error {
	err := s.http.Close()
	<-s.done
	return err
}
