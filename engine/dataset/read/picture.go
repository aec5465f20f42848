package read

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
	names    []string
}

func (in *input) newAlbum() *album {
	if like := in.options.Like; like != nil && len(like.ImageShape) > 2 && like.ImageShape[2] == colours {
		return &album{channels: colours}
	}
	return &album{channels: 1}
}

func (in *input) isPicture() bool {
	start, _ := in.Peek(in.Size())
	return in.startsWith(pngMagic) || in.startsWith(jpegMagic) || pgmHeader.Match(start)
}

func (in *input) readPicture() (*array, error) {
	pictures := in.newAlbum()
	if err := pictures.add(in, filepath.Base(in.name)); err != nil {
		return nil, err
	}
	return pictures.array(), nil
}

// decodePicture refuses a declared size past the limit before anything is allocated.
func (in *input) decodePicture() (picture image.Image, err error) {
	if !in.isPicture() {
		return nil, in.errorf(0, "this is not a PNG, JPEG or PGM picture: convert it, or move it out of the folder")
	}
	decodeConfig, decode := png.DecodeConfig, png.Decode
	if in.startsWith(jpegMagic) {
		decodeConfig, decode = jpeg.DecodeConfig, jpeg.Decode
	}
	file, err := io.ReadAll(in)
	if err != nil {
		return nil, in.unreadable(err)
	}
	if pgmHeader.Match(file) {
		picture, err = decodePGM(file)
	} else {
		var config image.Config
		if config, err = decodeConfig(bytes.NewReader(file)); err != nil {
			return nil, in.unreadable(err)
		}
		if _, _, err := in.checkShape([]int{1, config.Height, config.Width}); err != nil {
			return nil, err
		}
		picture, err = decode(bytes.NewReader(file))
	}
	if err != nil {
		return nil, in.unreadable(err)
	}
	_, _, err = in.checkShape([]int{1, picture.Bounds().Dy(), picture.Bounds().Dx()})
	return picture, err
}

func (a *album) add(in *input, name string) error {
	picture, err := in.decodePicture()
	if err != nil {
		return err
	}
	size := picture.Bounds().Size()
	if a.names != nil && size != a.size {
		return in.errorf(0, "the picture is %d wide and %d high, but %s is %d and %d: give all of them one size", size.X, size.Y, a.names[0], a.size.X, a.size.Y)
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
	a.size, a.names = size, append(a.names, name)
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
	return &array{heading: unnamedHeading(len(a.pixels) / len(a.names)), values: a.pixels, rows: len(a.names), rowShape: shape, beside: beside{ids: a.names}}
}
