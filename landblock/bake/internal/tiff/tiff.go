// Package tiff decodes a TIFF or a BigTIFF a row at a time, in the forms that elevation is stored in: integers and
// floats of any width, in strips or tiles. It knows nothing of what the samples or the fields of a GeoTIFF mean.
//
// Strips and tiles are both called blocks here. A strip is a block as wide as the image.
package tiff

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
)

// Limits on one file.
const (
	maxSide   = 1 << 20
	maxBands  = 64
	maxBlocks = 1 << 22
	// maxDirectories are searched for the image and its mask. Each may have maxFields, of maxValues each.
	maxDirectories = 64
	maxFields      = 4096
	maxValues      = 1 << 20
	// maxMemory is the bytes that a row of blocks may take while it is read.
	maxMemory = 256 << 20
	// Blocks can be left out or share their bytes, so a tiny file could ask for hours of work. A file may hold
	// freeSamples, and samplesPerByte more for each of its bytes, which is about the best that Deflate can do.
	freeSamples, samplesPerByte = 1 << 28, 1024
)

// The bits of a subfile type.
const (
	subfileOverview = 1
	subfileMask     = 4
)

// Image is the header of one image in a file.
type Image struct {
	*Directory
	Width, Height, Bands int
	Sample               Sample
	// Colour is set if the first three bands are red, green and blue, and Palette if the first holds indices of colours.
	Colour, Palette bool
	// Alpha is the band that is 0 where the image is transparent. It is itself 0 if there is none.
	Alpha int
	// BottomUp and RightToLeft say how the stored rows are meant to be shown.
	BottomUp, RightToLeft bool
	// Mask, unless it is nil, is an image of the same size that is 0 where this one has no data.
	Mask *Image

	layout
}

// layout says how an image's samples are stored.
type layout struct {
	compression, predictor  int
	blockWidth, blockHeight int
	across, down            int
	// Each of the planes has blocks of its own, with stride samples for each pixel. One of the two is 1.
	planes, stride int
	offsets, sizes Tag
}

// Open reads the header of the file's first image that is neither an overview nor a mask.
func Open(in *io.SectionReader) (*Image, error) {
	f, next, err := readHeader(in)
	if err != nil {
		return nil, err
	}
	var m *Image
	for n := 0; next != 0 && n < maxDirectories; n++ {
		var d *Directory
		if d, next, err = f.readDirectory(next); err != nil {
			return nil, err
		}
		switch kind := d.integer(tagSubfileType, 0) & (subfileOverview | subfileMask); {
		case kind == 0 && m != nil: // another page, with any masks of its own
			return m, nil
		case kind == 0:
			if m, err = newImage(d); err != nil {
				return nil, err
			}
		case kind == subfileMask && m != nil:
			return m, m.addMask(d)
		}
	}
	if m == nil {
		return nil, errors.New("the file holds no image at full resolution: it is an overview, a mask or unfinished")
	}
	return m, nil
}

func (m *Image) addMask(d *Directory) (err error) {
	if m.Mask, err = newImage(d); err != nil {
		return fmt.Errorf("its mask: %w", err)
	}
	if m.Mask.Width != m.Width || m.Mask.Height != m.Height {
		return fmt.Errorf("its mask is %d x %d, and the image %d x %d", m.Mask.Width, m.Mask.Height, m.Width, m.Height)
	}
	return nil
}

func newImage(d *Directory) (*Image, error) {
	m := &Image{Directory: d, Width: d.integer(tagWidth, 0), Height: d.integer(tagHeight, 0), Bands: d.integer(tagSamplesPerPixel, 1)}
	for _, step := range []func() error{m.checkSize, m.readCompression, m.readSamples, m.readMeaning, m.readBlocks} {
		err := step()
		if err = cmp.Or(d.Err(), err); err != nil {
			return nil, err
		}
	}
	return m, nil
}

func (m *Image) checkSize() error {
	switch {
	case min(m.Width, m.Height, m.Bands) < 1:
		return fmt.Errorf("a size of %d x %d, in %d bands, holds no samples", m.Width, m.Height, m.Bands)
	case max(m.Width, m.Height) > maxSide:
		return fmt.Errorf("%d x %d samples is over the limit of %d a side", m.Width, m.Height, maxSide)
	case m.Bands > maxBands:
		return fmt.Errorf("%d bands are over the limit of %d", m.Bands, maxBands)
	}
	return nil
}

func (m *Image) readSamples() error {
	const untyped = 4
	m.Sample = Sample{Format(m.integer(tagSampleFormat, int(Unsigned))), m.integer(tagBitsPerSample, 1)}
	if m.Sample.Format == untyped {
		m.Sample.Format = Unsigned
	}
	if m.predictor = m.integer(tagPredictor, noPredictor); m.compression == uncompressed {
		m.predictor = noPredictor // programs that unpack a file leave its tag behind
	}
	wholeWords := slices.Contains([]int{8, 16, 32, 64}, m.Sample.Bits)
	switch {
	case !m.Sample.readable():
		return fmt.Errorf("samples of %d bits in format %d are not read: convert them with gdal_translate -ot Float32", m.Sample.Bits, m.Sample.Format)
	case len(slices.Compact(m.Numbers(tagBitsPerSample))) > 1 || len(slices.Compact(m.Numbers(tagSampleFormat))) > 1:
		return errors.New("its bands have samples of different types")
	case m.integer(tagFillOrder, 1) != 1:
		return errors.New("its bits are in reverse order, as a fax's are: " + advice)
	case m.predictor == noPredictor, m.predictor == horizontalPredictor && wholeWords, m.predictor == floatPredictor && m.Sample.Format == Float:
		return nil
	}
	return fmt.Errorf("predictor %d is not valid for samples of %d bits in format %d", m.predictor, m.Sample.Bits, m.Sample.Format)
}

// readMeaning finds what the bands stand for, and which way up they are.
func (m *Image) readMeaning() error {
	const blackIsZero, rgb, palette, mask = 1, 2, 3, 4
	photometric, extra := m.integer(tagPhotometric, blackIsZero), m.Numbers(tagExtraSamples)
	if photometric > mask {
		return fmt.Errorf("its colours are neither grey nor RGB, but of kind %d: it is a picture, and no height map", photometric)
	}
	m.Colour, m.Palette = photometric == rgb && m.Bands >= 3, photometric == palette
	if i := slices.IndexFunc(extra, func(kind float64) bool { return kind == 1 || kind == 2 }); i >= 0 {
		m.Alpha = max(0, m.Bands-len(extra)+i)
	}
	orientation := m.integer(tagOrientation, 1)
	if orientation > 4 {
		return fmt.Errorf("orientation %d stores columns as rows: turn the image upright, and save it again", orientation)
	}
	m.BottomUp, m.RightToLeft = orientation == 3 || orientation == 4, orientation == 2 || orientation == 3
	return nil
}

func (m *Image) readBlocks() error {
	m.blockWidth, m.blockHeight = m.Width, min(cmp.Or(m.integer(tagRowsPerStrip, 0), m.Height), m.Height)
	if _, tiled := m.fields[tagTileWidth]; tiled {
		m.blockWidth, m.blockHeight = m.integer(tagTileWidth, 0), m.integer(tagTileHeight, 0)
	}
	if min(m.blockWidth, m.blockHeight) < 1 || max(m.blockWidth, m.blockHeight) > maxSide {
		return fmt.Errorf("tiles of %d x %d are not from 1 to the limit of %d a side", m.blockWidth, m.blockHeight, maxSide)
	}
	m.offsets, m.sizes = tagStripOffsets, tagStripSizes
	if _, found := m.fields[tagTileOffsets]; found {
		m.offsets, m.sizes = tagTileOffsets, tagTileSizes
	}
	if m.planes, m.stride = 1, m.Bands; m.integer(tagPlanar, 1) == 2 {
		m.planes, m.stride = m.Bands, 1
	}
	m.across, m.down = (m.Width-1)/m.blockWidth+1, (m.Height-1)/m.blockHeight+1
	blocks := int64(m.across) * int64(m.down) * int64(m.planes)
	if blocks > maxBlocks {
		return fmt.Errorf("%d strips or tiles are over the limit of %d: %s", blocks, maxBlocks, advice)
	}
	samples := blocks * int64(m.blockWidth) * int64(m.blockHeight) * int64(m.stride)
	if limit := freeSamples + samplesPerByte*m.file.Size(); samples > limit {
		return fmt.Errorf("its strips or tiles hold %d samples, over the limit of %d for a file of %d bytes: it is damaged, or nearly all empty",
			samples, limit, m.file.Size())
	}
	return nil
}

// lineBytes is the size of one row of a block, which starts on a whole byte.
func (m *Image) lineBytes() int64 {
	return (int64(m.blockWidth)*int64(m.stride*m.Sample.Bits) + 7) / 8
}

func (m *Image) blockBytes() int64 { return m.lineBytes() * int64(m.blockHeight) }
