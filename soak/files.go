package soak

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Save writes report.json and report.html, a page that needs no other file, into a folder. It makes the folder if
// need be. The page has plots only if the report came from [Run].
func (r *Report) Save(dir string) error {
	var html bytes.Buffer
	if err := r.writePage(&html); err != nil {
		return err
	}
	if err := writeJSON(filepath.Join(dir, "report.json"), r); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "report.html"), html.Bytes(), 0o666)
}

// SaveWork writes only the part of the report that a WorkBaseline needs, which is the same on every machine and so
// can be committed. [ReadReport] reads it.
func (r *Report) SaveWork(path string) error {
	type counted struct {
		Name string `json:"name"`
		Work Work   `json:"work"`
	}
	file := struct {
		Version     int       `json:"version"`
		Checkpoints []counted `json:"checkpoints"`
	}{Version: reportVersion}
	for _, c := range r.Checkpoints {
		file.Checkpoints = append(file.Checkpoints, counted{c.Name, c.Work})
	}
	return writeJSON(path, file)
}

func writeJSON[T any](path string, value T) error {
	text, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, append(text, '\n'), 0o666)
}

// ReadReport reads a report.json, or a file from [Report.SaveWork], for use as a baseline.
func ReadReport(path string) (*Report, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var r Report
	if text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text); err == nil {
		err = json.Unmarshal(text, &r)
	}
	if err == nil {
		err = r.usable()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: not usable as a soak report: %w", path, err)
	}
	return &r, nil
}

// usable says why a report cannot be a baseline.
func (r *Report) usable() error {
	if r.Version > reportVersion {
		return fmt.Errorf("it has version %d, and this terrane reads up to %d", r.Version, reportVersion)
	}
	if len(r.Checkpoints) == 0 {
		return errors.New("it has 0 checkpoints")
	}
	return nil
}
