// Package packhttp opens a pack on any web server, object store or CDN that answers range requests.
//
// It is apart from package pack so that a game which only opens files does not link net/http.
package packhttp
