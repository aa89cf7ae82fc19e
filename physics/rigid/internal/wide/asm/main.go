// Command asm generates the AVX2 contact kernels of package wide. contact.go follows the portable kernel, and the
// other files turn each of its statements into instructions.
package main

import (
	"bytes"
	"flag"
	"log"
	"os"
	"regexp"

	"github.com/mmcloughlin/avo/build"
)

const assembly = "../kernel_amd64.s"

func main() {
	check(flag.Set("out", assembly))
	generate("prepare", prepare)
	generate("warmStart", warmStart)
	generate("solve", solve)
	generate("relax", relax)
	generate("applyRestitution", applyRestitution)
	generate("storeImpulses", storeImpulses)
	build.Generate()

	text, err := os.ReadFile(assembly)
	check(err)
	if high := regexp.MustCompile(`\b[XY](1[6-9]|[23]\d)\b`).Find(text); high != nil {
		log.Fatalf("a kernel needs %s, but AVX2 has 16 registers", high)
	}
	// The compiler gives the offsets of fields in go_asm.h.
	check(os.WriteFile(assembly, includeOffsets(text), 0o644))
}

func includeOffsets(text []byte) []byte {
	return bytes.Replace(text, []byte("\n\n"), []byte("\n\n#include \"go_asm.h\"\n"), 1)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
