// Command wide compiles kernels, which are written in Go for one lane, to AVX2 and NEON for eight or four. Its arguments are
// the directories of the packages that hold them. Package wide's comment says what a kernel may contain.
//
// It works in three stages:
//
//   - The evaluator runs the Go code on symbols in place of numbers (statement.go, expression.go, call.go). Calls, loops,
//     structs and pointers all disappear (memory.go, record.go). What is left is a graph of operations on all
//     lanes at once (graph.go), with branches on what they share (condition.go) and blends where they differ (mask.go).
//   - The allocator keeps the values that are needed soonest in registers (allocate.go, join.go).
//   - avx2.go and instruction.go choose the instructions. For arm64, package neon translates them. flat.go writes
//     them as Go for one lane, for other CPUs.
package main

import (
	"log"
	"os"
)

func main() {
	log.SetFlags(0)
	if err := generate(".", os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

// generate writes the kernels of some packages, whose directories are relative to dir.
func generate(dir string, packages []string) error {
	program, err := load(dir, packages)
	if err != nil {
		return err
	}
	for _, file := range program.files {
		if err := program.write(file); err != nil {
			return err
		}
	}
	return nil
}
