package neon

import (
	"errors"
	"flag"
	"log"
	"os"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
)

// Generate takes the place of avo's own, in a generator that uses avo's package-level functions. It writes stem_amd64.s and
// stem_arm64.s. Both include go_asm.h, in which the compiler gives the offsets of fields.
func Generate(stem string, options Options) {
	// avo shows what has been built only to its passes.
	allocateAVX2 := pass.Compile
	pass.Compile = pass.Func(func(file *ir.File) error {
		file.Includes = []string{"go_asm.h", "textflag.h"}
		arm64, err := Translate(file, options)
		if err != nil {
			return err
		}
		if err := allocateAVX2.Execute(file); err != nil {
			return err
		}
		amd64, err := printer.NewGoAsm(printer.Config{Name: options.Generator}).Print(file)
		if err != nil {
			return err
		}
		return errors.Join(os.WriteFile(stem+"_amd64.s", amd64, 0o644), os.WriteFile(stem+"_arm64.s", arm64, 0o644))
	})
	if err := flag.Set("out", os.DevNull); err != nil {
		log.Fatal(err)
	}
	build.Generate()
}
