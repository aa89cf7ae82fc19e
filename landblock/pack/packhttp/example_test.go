package packhttp_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/terrane/terrane/landblock"
	"github.com/terrane/terrane/landblock/pack/packhttp"
)

// Any server of static files will do. Each landblock is fetched when it is loaded.
func ExampleOpen() {
	server := httptest.NewServer(http.FileServer(http.Dir("../../../testdata/v1")))
	defer server.Close()

	source, err := packhttp.Open(context.Background(), server.URL+"/hill.pack", packhttp.Config{})
	if err != nil {
		log.Panic(err)
	}
	defer source.Close()
	content, err := source.Load(context.Background(), landblock.ID{}, landblock.Far)
	fmt.Println(content.Terrain != nil, err)
	// Output: true <nil>
}
