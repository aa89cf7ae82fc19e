// Package packhttp opens a pack on any web server, object store or CDN that answers range requests. It can keep what it
// reads on disk, so that the places that were visited open and play offline.
//
// It is apart from package pack so that a game which only opens files does not link net/http.
package packhttp
