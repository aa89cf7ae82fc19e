package packpatch

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/terrane/terrane/internal/atomicfile"
)

// DiffFiles is [Diff] for paths. The patch appears whole or not at all.
func DiffFiles(ctx context.Context, patchPath, oldPath, nextPath string, config Config) error {
	return replace(patchPath, oldPath, nextPath, func(out io.Writer, old, next File) error {
		if err := Diff(ctx, out, old, next, config); err != nil {
			return fmt.Errorf("comparing %s with %s: %w", oldPath, nextPath, err)
		}
		return nil
	})
}

// ApplyFile is [Apply] for paths. The new pack appears whole or not at all, and may take the old one's place.
func ApplyFile(ctx context.Context, nextPath, oldPath, patchPath string) error {
	return replace(nextPath, oldPath, patchPath, func(out io.Writer, old, patch File) error {
		if err := Apply(ctx, out, old, patch); err != nil {
			return fmt.Errorf("patching %s with %s: %w", oldPath, patchPath, err)
		}
		return nil
	})
}

// replace makes one file of two. It closes those before it renames, which Windows needs.
func replace(path, firstPath, secondPath string, write func(out io.Writer, first, second File) error) error {
	return atomicfile.Replace(path, func(out io.WriterAt) error {
		return with(firstPath, func(first File) error {
			return with(secondPath, func(second File) error { return write(io.NewOffsetWriter(out, 0), first, second) })
		})
	})
}

func with(path string, use func(File) error) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s: it is not a regular file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	return use(io.NewSectionReader(file, 0, info.Size()))
}
