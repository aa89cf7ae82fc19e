// Package stored is a test that what people stored with version 1 of the formats opens whole. It reads the frozen
// files in testdata/v1 with a reader of its own, and uses only the public API, so it holds however the code is arranged.
package stored
