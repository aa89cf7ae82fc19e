package gltf

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
)

const (
	glbMagic       = "glTF"
	glbHeaderBytes = 12
	chunkJSON      = "JSON"
	chunkBIN       = "BIN\x00"
	chunkHeader    = 8

	maxJSONBytes = 1 << 30
	// maxJSONObjects matters because three bytes of JSON can become a node of hundreds.
	maxJSONObjects = 16_000_000
)

// unpack returns the JSON of a file, and its binary chunk if it is a GLB that has one.
func unpack(file *io.SectionReader) (text []byte, bin *io.SectionReader, err error) {
	header, err := readAll(io.NewSectionReader(file, 0, min(file.Size(), glbHeaderBytes)))
	if err != nil {
		return nil, nil, err
	}
	isGLB := bytes.HasPrefix(header, []byte(glbMagic))
	if isGLB {
		if file, bin, err = splitGLB(file, header); err != nil {
			return nil, nil, err
		}
	}
	if file.Size() > maxJSONBytes {
		return nil, nil, fmt.Errorf("%d bytes of JSON is over the limit of %d: export as .glb", file.Size(), maxJSONBytes)
	}
	text, err = readAll(file)
	if isGLB {
		// Some exporters pad the chunk with zeros rather than spaces.
		text = bytes.TrimRight(text, "\x00")
	}
	return text, bin, err
}

func splitGLB(file *io.SectionReader, header []byte) (text, bin *io.SectionReader, err error) {
	if len(header) < glbHeaderBytes {
		return nil, nil, fmt.Errorf("truncated: %d bytes is less than a GLB header", len(header))
	}
	if version := binary.LittleEndian.Uint32(header[4:]); version != 2 {
		return nil, nil, fmt.Errorf("GLB version %d is not supported: export as glTF 2.0", version)
	}
	end := int64(binary.LittleEndian.Uint32(header[8:]))
	if end > file.Size() {
		return nil, nil, fmt.Errorf("truncated: the header says %d bytes, and the file has %d", end, file.Size())
	}
	kind, text, err := readChunk(file, glbHeaderBytes, end)
	if err != nil {
		return nil, nil, err
	}
	if kind != chunkJSON {
		return nil, nil, fmt.Errorf("byte %d: the first chunk is %q, not JSON", glbHeaderBytes, kind)
	}
	if next := glbHeaderBytes + chunkHeader + text.Size(); next+chunkHeader <= end {
		if kind, bin, err = readChunk(file, next, end); kind != chunkBIN {
			bin = nil
		}
	}
	return text, bin, err
}

func readChunk(file *io.SectionReader, at, end int64) (kind string, body *io.SectionReader, err error) {
	if at+chunkHeader > end {
		return "", nil, fmt.Errorf("byte %d: truncated: a chunk is missing", at)
	}
	header, err := readAll(io.NewSectionReader(file, at, chunkHeader))
	if err != nil {
		return "", nil, err
	}
	size := int64(binary.LittleEndian.Uint32(header))
	if room := end - at - chunkHeader; size > room {
		return "", nil, fmt.Errorf("byte %d: truncated or damaged: a chunk says %d bytes, and %d are left", at, size, room)
	}
	return string(header[4:]), io.NewSectionReader(file, at+chunkHeader, size), nil
}

func readAll(section *io.SectionReader) ([]byte, error) {
	data := make([]byte, section.Size())
	_, err := io.ReadFull(section, data)
	return data, err
}
