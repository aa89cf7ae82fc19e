// Package browsertest drives the inspector's page in headless Chromium, against the terrane command. It is a module
// of its own, so that terrane's tests need only Go. It needs chromium on PATH:
//
//	go test -C inspect/browsertest -count=1 .
package browsertest
