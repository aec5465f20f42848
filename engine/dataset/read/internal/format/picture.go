package format

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"io"
	"path/filepath"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset/read/internal/sniff"
)

const (
	pngMagic  = "\x89PNG"
	jpegMagic = "\xff\xd8\xff"
	colours   = 3
)

// album gathers pictures of one size, each as a row. It is grey until a picture has colour.
type album struct {
	size     image.Point
	channels int
	pixels   matrix[uint8]
	files    []string
}

func newAlbum(in *Input) *album {
	if like := in.Like; like != nil && len(like.ImageShape) > 2 && like.ImageShape[2] == colours {
		return &album{channels: colours}
	}
	return &album{channels: 1}
}

func isPicture(in *Input) bool {
	start, _ := in.Peek(in.Size())
	return in.StartsWith(pngMagic) || in.StartsWith(jpegMagic) || pgmHeader.Match(start)
}

func readPicture(in *Input, to Sink) error {
	pictures := newAlbum(in)
	if err := pictures.add(in, filepath.Base(in.Name)); err != nil {
		return err
	}
	return pictures.array().deliver(in, to)
}

// decodePicture refuses a declared size past the limit before anything is allocated.
func decodePicture(in *Input) (picture image.Image, err error) {
	if !isPicture(in) {
		return nil, in.Errorf(0, "this is not a PNG, JPEG or PGM picture: convert it, or move it out of the folder")
	}
	decodeConfig, decode := png.DecodeConfig, png.Decode
	if in.StartsWith(jpegMagic) {
		decodeConfig, decode = jpeg.DecodeConfig, jpeg.Decode
	}
	file, err := io.ReadAll(in)
	if err != nil {
		return nil, in.Unreadable(err)
	}
	if pgmHeader.Match(file) {
		picture, err = decodePGM(file)
	} else {
		var config image.Config
		if config, err = decodeConfig(bytes.NewReader(file)); err != nil {
			return nil, in.Unreadable(err)
		}
		if _, _, err := in.CheckShape([]int{1, config.Height, config.Width}); err != nil {
			return nil, err
		}
		picture, err = decode(bytes.NewReader(file))
	}
	if err != nil {
		return nil, in.Unreadable(err)
	}
	_, _, err = in.CheckShape([]int{1, picture.Bounds().Dy(), picture.Bounds().Dx()})
	return picture, err
}

func (a *album) add(in *Input, name string) error {
	picture, err := decodePicture(in)
	if err != nil {
		return err
	}
	size := picture.Bounds().Size()
	if a.files != nil && size != a.size {
		return in.Errorf(0, "the picture is %d wide and %d high, but %s is %d and %d: give all of them one size", size.X, size.Y, a.files[0], a.size.X, a.size.Y)
	}
	// Drawings on a clear ground would otherwise be black on black.
	paper := image.NewRGBA(picture.Bounds())
	draw.Draw(paper, paper.Rect, image.NewUniform(color.White), image.Point{}, draw.Src)
	draw.Draw(paper, paper.Rect, picture, paper.Rect.Min, draw.Over)
	for rgba := range slices.Chunk(paper.Pix, 4) {
		if a.channels == 1 && (rgba[0] != rgba[1] || rgba[0] != rgba[2]) {
			a.addColour()
		}
		a.pixels = append(a.pixels, rgba[:a.channels]...)
	}
	a.size, a.files = size, append(a.files, name)
	return nil
}

func (a *album) addColour() {
	grey := a.pixels
	a.pixels, a.channels = make(matrix[uint8], 0, colours*cap(grey)), colours
	for _, level := range grey {
		a.pixels = append(a.pixels, level, level, level)
	}
}

func (a *album) array() *array {
	shape := []int{a.size.Y, a.size.X}
	if a.channels == colours {
		shape = append(shape, colours)
	}
	return &array{Heading: sniff.UnnamedHeading(len(a.pixels) / len(a.files)), values: a.pixels, rows: len(a.files), rowShape: shape, ids: a.files}
}
