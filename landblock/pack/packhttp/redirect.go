package packhttp

import (
	"errors"
	"net/http"
	"net/url"
	"strings"
)

const maxRedirects = 10

var errRedirects = errors.New("the server redirects in a circle, or more than 10 times")

// publicHeaders are those that any host may be sent.
var publicHeaders = [...]string{"Range", "Accept-Encoding", "User-Agent"}

// guardRedirects returns a copy of a client that keeps a URL's secrets from the hosts that it is sent on to. Left alone, a
// client gives them the last URL as Referer, and every header but those that it knows for credentials.
func guardRedirects(client http.Client, home *url.URL) *http.Client {
	own := client.CheckRedirect
	client.CheckRedirect = func(request *http.Request, via []*http.Request) error {
		if request.Header.Del("Referer"); !sameServer(home, request.URL) {
			request.Header = onlyPublic(request.Header)
		} else if given := via[0].Header.Get("Referer"); given != "" {
			request.Header.Set("Referer", given)
		}
		if own != nil {
			return own(request, via)
		} else if len(via) > maxRedirects {
			return errRedirects
		}
		return nil
	}
	return &client
}

// sameServer reports whether a URL has the scheme, host and port of home, or is its step up to https.
func sameServer(home, u *url.URL) bool {
	return strings.EqualFold(home.Host, u.Host) && (home.Scheme == u.Scheme || u.Scheme == "https")
}

func onlyPublic(header http.Header) http.Header {
	public := http.Header{}
	for _, name := range publicHeaders {
		if values := header[name]; values != nil {
			public[name] = values
		}
	}
	return public
}
