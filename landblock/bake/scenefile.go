package bake

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// sceneVersion is the version of the scene format.
	sceneVersion = 1
	// maxSceneBytes is the size of the largest scene file: some millions of instances.
	maxSceneBytes = 512 << 20
)

func readScene(path string, r Reading) (*Scene, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s: not a regular file", path)
	} else if info.Size() > maxSceneBytes {
		return nil, fmt.Errorf("%s: %d bytes is over the limit of %d for a scene", path, info.Size(), maxSceneBytes)
	}
	return parseScene(path, file, r)
}

func parseScene(path string, in io.Reader, r Reading) (*Scene, error) {
	text, err := io.ReadAll(transform.NewReader(in, unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var doc sceneTable
	if err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&doc); err != nil {
		if doc.Version > sceneVersion {
			err = newerScene(doc.Version)
		}
		return nil, fmt.Errorf("%s: %w", path, explainTOML(err))
	}
	s, err := doc.scene(path, tableLines(text), r)
	if err != nil {
		return nil, err
	}
	if err := s.validate(); err != nil {
		return nil, err
	}
	return s, nil
}

func newerScene(version int) error {
	return fmt.Errorf("the scene is version %d, and this terrane reads version %d", version, sceneVersion)
}

// rewordings put the decoder's messages, some of which name Go types, in the words of a scene.
var rewordings = []struct {
	message *regexp.Regexp
	plain   string
}{
	{regexp.MustCompile(`^.*cannot decode TOML (.+?) into.*`), "a TOML $1 is the wrong type of value for this key"},
	{regexp.MustCompile(`^cannot store an array table in.*`), "a scene has at most one of this table: write it in single brackets"},
	{regexp.MustCompile(`^.*value (\S+) cannot be stored in uint16`), "$1 is not from 0 to 65535"},
	{regexp.MustCompile(`^negative.*value (\S+) cannot be stored in.*`), "$1 must not be negative"},
	{regexp.MustCompile(`^.*escape.*`), `$0: write a path with / or in 'single quotes'`},
}

func explainTOML(err error) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok && len(unknown.Errors) > 0 {
		first := &unknown.Errors[0]
		line, _ := first.Position()
		return fmt.Errorf("line %d: unknown key %q", line, strings.Join(first.Key(), "."))
	}
	if fault, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := fault.Position()
		cause := strings.TrimPrefix(fault.Error(), "toml: ")
		for _, r := range rewordings {
			cause = r.message.ReplaceAllString(cause, r.plain)
		}
		return fmt.Errorf("line %d, column %d: %s", line, column, cause)
	}
	return err
}

// lines holds the line of each table's header, by the table's name.
type lines map[string][]int

// of returns the line of a table, or 0 if it was written inline.
func (l lines) of(name string, index int) int {
	if index < len(l[name]) {
		return l[name][index]
	}
	return 0
}

// tableLines takes text that is known to be TOML.
func tableLines(text []byte) lines {
	found, line, counted := lines{}, 1, uint32(0)
	var p unstable.Parser
	for p.Reset(text); p.NextExpression(); {
		if e := p.Expression(); e.Kind == unstable.Table || e.Kind == unstable.ArrayTable {
			keys := e.Key()
			keys.Next()
			key := keys.Node()
			if !keys.IsLast() { // it is part of a table, as [marker.properties] is
				continue
			}
			line, counted = line+bytes.Count(text[counted:key.Raw.Offset], []byte("\n")), key.Raw.Offset
			name := strings.ToLower(string(key.Data))
			found[name] = append(found[name], line)
		}
	}
	return found
}
