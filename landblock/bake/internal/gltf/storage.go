package gltf

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/terrane/terrane/landblock/bake/internal/meshopt"
)

// What is decoded may take freeBytes plus maxExpansion times the bytes of the files it came from, so
// a small file cannot ask for much memory or time. A meshopt-compressed grid expands about 40 times.
const (
	freeBytes    = 64 << 20
	maxExpansion = 256
	// dracoWeight is how many times a byte of Draco data counts. Smooth terrain expands about 1,000 times.
	dracoWeight = 8
	// bytesPerStep is charged for a step of work that a small file could repeat very often, though it keeps no memory.
	bytesPerStep = 64
	// maxArrayBytes is the limit on one buffer view or accessor.
	maxArrayBytes = math.MaxInt32
)

// storage reads buffer views and accessors, each once, and accounts for the memory decoded.
type storage struct {
	doc          *document
	bin          *io.SectionReader
	folder       string
	allowOutside bool

	embedded map[integer][]byte
	counted  map[string]bool // files that are part of inputBytes
	views    map[integer][]byte
	arrays   map[integer]*array

	// inputBytes is the size of the files, and dracoBytes how much of that is Draco data.
	inputBytes, dracoBytes, decodedBytes int64
}

func newStorage(doc *document, bin *io.SectionReader, folder string, allowOutside bool, fileBytes int64) *storage {
	return &storage{
		doc: doc, bin: bin, folder: folder, allowOutside: allowOutside, inputBytes: fileBytes,
		embedded: map[integer][]byte{}, counted: map[string]bool{}, views: map[integer][]byte{}, arrays: map[integer]*array{},
	}
}

// reserve accounts for memory that is about to be allocated.
func (s *storage) reserve(size int64) error {
	s.decodedBytes += size
	if s.decodedBytes <= freeBytes+maxExpansion*(s.inputBytes+(dracoWeight-1)*min(s.dracoBytes, s.inputBytes)) {
		return nil
	}
	return fmt.Errorf("%d bytes of input would decode to %d, over the limit of %d MiB plus %d times the input (%d times for Draco data)",
		s.inputBytes, s.decodedBytes, freeBytes>>20, maxExpansion, maxExpansion*dracoWeight)
}

func (s *storage) reserveArray(size integer) error {
	if size > maxArrayBytes {
		return fmt.Errorf("%d bytes is over the limit of %d for one array", size, maxArrayBytes)
	}
	return s.reserve(int64(size))
}

// view returns the bytes of a buffer view, decompressed, and its stride or 0.
func (s *storage) view(index integer) ([]byte, integer, error) {
	v, err := lookup(s.doc.BufferViews, index, "buffer view")
	if err != nil {
		return nil, 0, err
	}
	data, ok := s.views[index]
	if !ok {
		if packed := cmp.Or(v.Extensions.KHR, v.Extensions.EXT); packed != nil {
			data, err = s.decompress(packed)
		} else {
			data, err = s.read(v.span)
		}
		if err != nil {
			return nil, 0, fmt.Errorf("buffer view %d: %w", index, err)
		}
		s.views[index] = data
	}
	return data, v.ByteStride, nil
}

func (s *storage) decompress(c *compressed) ([]byte, error) {
	if c.Count < 0 || c.ByteStride < 1 || c.ByteStride > maxStride {
		return nil, fmt.Errorf("meshopt: %d elements of %d bytes is not valid", c.Count, c.ByteStride)
	}
	src, err := s.read(c.span)
	if err != nil {
		return nil, err
	}
	if err := s.reserveArray(c.Count * c.ByteStride); err != nil {
		return nil, err
	}
	data, err := meshopt.Decode(src, meshopt.Layout{Mode: c.Mode, Filter: c.Filter, Count: int(c.Count), Stride: int(c.ByteStride)})
	if err != nil {
		return nil, fmt.Errorf("meshopt: %w", err)
	}
	return data, nil
}

func (s *storage) read(part span) ([]byte, error) {
	b, err := lookup(s.doc.Buffers, part.Buffer, "buffer")
	if err != nil {
		return nil, err
	}
	if part.ByteOffset < 0 || part.ByteLength < 0 || part.ByteOffset+part.ByteLength > b.ByteLength {
		return nil, fmt.Errorf("%d bytes at offset %d lie outside buffer %d, which has %d", part.ByteLength, part.ByteOffset, part.Buffer, b.ByteLength)
	}
	place := fmt.Sprintf("buffer %d", part.Buffer)
	var content *io.SectionReader
	switch {
	case b.URI == "" && (part.Buffer != 0 || s.bin == nil):
		return nil, fmt.Errorf("%s has no data: neither a uri nor a GLB chunk", place)
	case b.URI == "":
		content = s.bin
	case strings.EqualFold(b.URI[:min(len(b.URI), len("data:"))], "data:"):
		if s.embedded[part.Buffer] == nil {
			if s.embedded[part.Buffer], err = decodeDataURI(b.URI); err != nil {
				return nil, fmt.Errorf("%s: damaged data URI: %w", place, err)
			}
		}
		data := s.embedded[part.Buffer]
		content = io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
	default:
		place = fmt.Sprintf("%s (%.200q)", place, b.URI)
		file, size, err := s.openURI(b.URI)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", place, err)
		}
		defer file.Close()
		content = io.NewSectionReader(file, 0, size)
	}
	if content.Size() < int64(b.ByteLength) {
		return nil, fmt.Errorf("%s is truncated: it has %d bytes of %d", place, content.Size(), b.ByteLength)
	}
	if err := s.reserveArray(part.ByteLength); err != nil {
		return nil, err
	}
	return readAll(io.NewSectionReader(content, int64(part.ByteOffset), int64(part.ByteLength)))
}

func decodeDataURI(uri string) ([]byte, error) {
	kind, payload, found := strings.Cut(uri, ",")
	if !found {
		return nil, errors.New("it has no comma")
	}
	payload, err := url.PathUnescape(payload)
	if err != nil || !strings.HasSuffix(strings.ToLower(kind), ";base64") {
		return []byte(payload), err
	}
	return base64.RawStdEncoding.DecodeString(strings.TrimRight(payload, "=\r\n"))
}

var (
	// uriScheme needs two letters, since one is a Windows drive.
	uriScheme  = regexp.MustCompile(`^([a-zA-Z][a-zA-Z0-9+.-]+:|//|\\\\)`)
	errOutside = errors.New("it lies outside the glTF's folder: move it in, or give --allow-outside")
)

func (s *storage) openURI(uri string) (*os.File, int64, error) {
	// Exporters that do not escape names leave a bare % in them.
	name, err := url.PathUnescape(uri)
	if err != nil {
		name = uri
	}
	if uriScheme.MatchString(name) {
		return nil, 0, errors.New("URLs are not fetched: put the buffer beside the glTF and name it by a relative path")
	}
	file, size, err := s.openFile(name)
	if errors.Is(err, fs.ErrNotExist) && name != uri {
		return s.openFile(uri)
	}
	return file, size, err
}

func (s *storage) openFile(name string) (*os.File, int64, error) {
	name = filepath.Clean(filepath.FromSlash(strings.ReplaceAll(name, `\`, "/")))
	var in tree = anywhere{}
	switch {
	case s.allowOutside && filepath.IsAbs(name):
	case s.allowOutside:
		name = filepath.Join(s.folder, name)
	case !filepath.IsLocal(name):
		return nil, 0, errOutside
	default:
		root, err := os.OpenRoot(s.folder)
		if err != nil {
			return nil, 0, err
		}
		defer root.Close()
		in = root
	}
	file, size, err := openRegular(in, name)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		// os.Root does not export the error that it gives for a link that leads out.
		if strings.Contains(failure.Err.Error(), "escapes") {
			return nil, 0, errOutside
		}
		return nil, 0, failure.Err
	}
	if err == nil && !s.counted[name] {
		s.counted[name] = true
		s.inputBytes += size
	}
	return file, size, err
}
