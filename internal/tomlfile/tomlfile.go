// Package tomlfile reads the TOML files that people write. Its errors are one line, and name the line or the key.
package tomlfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxBytes = 1 << 20

// Read returns a file's bytes. It refuses at once what is too large, or could be endless.
func Read(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() > maxBytes) {
		return nil, fmt.Errorf("%s: not a regular file of at most %d bytes", path, maxBytes)
	}
	return os.ReadFile(path)
}

// Decode reads a document, in UTF-8 or with a byte-order mark. A key that T lacks is an error.
func Decode[T any](in io.Reader) (doc T, _ error) {
	text, err := io.ReadAll(transform.NewReader(in, unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return doc, err
	}
	if err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&doc); err != nil {
		return doc, explain(err, strings.Split(string(text), "\n"))
	}
	return doc, nil
}

var wrongType = regexp.MustCompile(`cannot decode TOML (.+?) into`)

// explain quotes a faulty line with escapes, which shows a no-break space or a curly quote for what it is.
func explain(err error, lines []string) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok && len(unknown.Errors) > 0 {
		line, _ := unknown.Errors[0].Position()
		return fmt.Errorf("line %d: unknown key %q", line, strings.Join(unknown.Errors[0].Key(), "."))
	}
	if fault, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := fault.Position()
		quoted := fmt.Sprintf("%+.80q", strings.Trim(lines[min(max(line, 1), len(lines))-1], " \t\r"))
		if kind := wrongType.FindStringSubmatch(fault.Error()); kind != nil {
			return fmt.Errorf("line %d: a TOML %s is the wrong type of value in %s; only names take quotes", line, kind[1], quoted)
		}
		return fmt.Errorf("line %d: %s in %s", line, strings.TrimPrefix(fault.Error(), "toml: "), quoted)
	}
	return err
}

// Checker reads keys, and keeps the first fault. A key that is absent or faulty reads as 0, which means the default.
type Checker struct{ Err error }

// Number reads a number from low to high.
func (c *Checker) Number(key string, value *float64, low, high float64) float64 {
	if value == nil {
		return 0
	}
	if !(*value >= low && *value <= high) {
		c.Err = cmp.Or(c.Err, fmt.Errorf("%s must be from %.10g to %.10g, not %.10g", key, low, high, *value))
		return 0
	}
	return *value
}

// Whole reads a whole number from 1 to high.
func (c *Checker) Whole(key string, value *float64, high float64) int {
	n := c.Number(key, value, 1, high)
	if n != float64(int(n)) {
		c.Err = cmp.Or(c.Err, fmt.Errorf("%s must be a whole number, not %g", key, n))
	}
	return int(n)
}

// Duration reads milliseconds, up to a second.
func (c *Checker) Duration(key string, ms *float64) time.Duration {
	return time.Duration(float64(c.Number(key, ms, 0.01, 1000)*1e6) + 0.5)
}

// Bytes reads mebibytes.
func (c *Checker) Bytes(key string, mib *float64) int64 {
	return int64(float64(c.Number(key, mib, 0.01, 1<<24) * (1 << 20)))
}
