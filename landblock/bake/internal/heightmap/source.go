package heightmap

import (
	"archive/zip"
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/klauspost/compress/gzip"
)

const (
	// maxUnpacked is the size of the largest height map in a .zip or .gz file.
	maxUnpacked = 4 << 30
	// deflateBestRatio bounds what a zip can hold, unless its members share their bytes.
	deflateBestRatio = 1032
)

// source is the bytes of one height map.
type source struct {
	readerAtCloser
	size int64
	// name is for messages, and base is the name of the file once it is unpacked, without its folder.
	name, base string
	// folders are where the files that describe it may be.
	folders []fs.FS
	aux     auxiliary
}

type readerAtCloser interface {
	io.ReaderAt
	io.Closer
}

func (s source) whole() *io.SectionReader { return io.NewSectionReader(s, 0, s.size) }

// diskFolder is os.DirFS for names that need not be UTF-8.
type diskFolder string

func (d diskFolder) Open(name string) (fs.File, error) {
	return os.Open(filepath.Join(string(d), name))
}

func (d diskFolder) Stat(name string) (fs.FileInfo, error) {
	return os.Stat(filepath.Join(string(d), name))
}

func withoutGzip(name string) string {
	if extension(name) == ".gz" {
		return name[:len(name)-len(".gz")]
	}
	return name
}

// sourcesIn returns the height map that a file is, or those that it holds.
func sourcesIn(name string) ([]source, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s: not a regular file", name)
	}
	src := source{
		readerAtCloser: &lazyFile{path: name}, size: info.Size(),
		name: name, base: withoutGzip(filepath.Base(name)), folders: []fs.FS{diskFolder(filepath.Dir(name))},
	}
	sources := []source{src}
	switch {
	case extension(name) == ".zip":
		sources, err = zipMembers(src)
	case extension(name) == ".gz" && Handles(name):
		sources[0], err = gunzipped(src)
	}
	if err = errors.Join(err, src.Close()); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return sources, nil
}

func gunzipped(packed source) (source, error) {
	file := &lazyFile{archive: packed, unpack: func(out io.Writer) error {
		in, err := gzip.NewReader(bufio.NewReader(packed.whole()))
		if err != nil {
			return err
		}
		size, err := io.Copy(out, io.LimitReader(in, maxUnpacked+1))
		if size > maxUnpacked {
			return errTooLarge
		}
		return err
	}}
	if err := file.open(); err != nil {
		return source{}, err
	}
	src := packed
	src.readerAtCloser = file
	info, err := file.file.Stat()
	if err != nil {
		return source{}, errors.Join(err, file.Close())
	}
	src.size = info.Size()
	return src, nil
}

var errTooLarge = fmt.Errorf("it holds over the limit of %d GiB: unpack it first", maxUnpacked>>30)

// zipMembers returns the height maps in a zip.
func zipMembers(packed source) (sources []source, err error) {
	archive, err := zip.NewReader(packed, packed.size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // no member's name is used as a path
		return nil, fmt.Errorf("not a zip, or truncated: %v", err) //nolint:errorlint // io.EOF must not pass for the last row.
	}
	var total int64
	for _, member := range likeliestMembers(archive.File) {
		name := strings.ReplaceAll(member.Name, `\`, "/")
		src := source{size: int64(min(member.UncompressedSize64, maxUnpacked+1)), name: packed.name + "/" + name, base: path.Base(name)}
		switch total += src.size; {
		case src.size > maxUnpacked:
			return nil, errTooLarge
		case total > deflateBestRatio*packed.size:
			return nil, fmt.Errorf("%d bytes cannot hold the %d that it claims: it is damaged", packed.size, total)
		case member.Flags&1 != 0:
			return nil, errors.New("it is encrypted: unpack it first")
		}
		if folder, err := fs.Sub(archive, path.Dir(name)); err == nil {
			src.folders = append(src.folders, folder)
		}
		src.folders = append(src.folders, packed.folders...)
		src.readerAtCloser = &lazyFile{archive: packed, unpack: func(out io.Writer) error {
			in, err := member.Open()
			if err != nil {
				return err
			}
			defer in.Close()
			_, err = io.Copy(out, in)
			return err
		}}
		sources = append(sources, src)
	}
	if len(sources) == 0 {
		return nil, errors.New("it holds no height map: none of its names ends in " + Endings)
	}
	return sources, nil
}

// likeliestMembers leaves out hidden files, such as macOS adds, and whatever has a less sure ending than another member.
func likeliestMembers(members []*zip.File) (likeliest []*zip.File) {
	best := 1
	for _, member := range members {
		rank := formatOf(member.Name).rank
		if rank < best || strings.HasPrefix(path.Base(member.Name), ".") || strings.ContainsFunc(member.Name, unicode.IsControl) {
			continue
		}
		if rank > best {
			best, likeliest = rank, nil
		}
		likeliest = append(likeliest, member)
	}
	return likeliest
}

// lazyFile opens at the first read, and again at the first after Close. It is the file at path or else a temporary
// one, which unpack fills, since some formats cannot be read from start to end.
type lazyFile struct {
	path   string
	unpack func(io.Writer) error
	// archive, unless it is nil, is closed along with it.
	archive io.Closer

	file *os.File
	// leftover is a temporary file that could not be removed while it was open, as on Windows.
	leftover string
}

func (f *lazyFile) open() (err error) {
	if f.unpack == nil {
		f.file, err = os.Open(f.path)
		return err
	}
	if f.file, err = os.CreateTemp("", "terrane-unpacked-*"); err != nil {
		return err
	}
	if os.Remove(f.file.Name()) != nil {
		f.leftover = f.file.Name()
	}
	if err := f.unpack(f.file); err != nil {
		return errors.Join(fmt.Errorf("it cannot be unpacked: %v", err), f.Close()) //nolint:errorlint // io.EOF must not pass for the file's end.
	}
	return nil
}

func (f *lazyFile) ReadAt(dst []byte, offset int64) (int, error) {
	if f.file == nil {
		if err := f.open(); err != nil {
			return 0, err
		}
	}
	return f.file.ReadAt(dst, offset)
}

func (f *lazyFile) Close() (err error) {
	if f.file != nil {
		err = f.file.Close()
	}
	if f.leftover != "" {
		err = errors.Join(err, os.Remove(f.leftover))
	}
	if f.file, f.leftover = nil, ""; f.archive != nil {
		err = errors.Join(err, f.archive.Close())
	}
	return err
}
