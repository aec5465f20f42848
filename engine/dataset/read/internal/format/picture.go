package format

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"io"
	"math"
	"path/filepath"

	"github.com/bep/imagemeta"
)

const (
	pngMagic  = "\x89PNG"
	jpegMagic = "\xff\xd8\xff"
	// largestPictureFile is far more than a picture of the most pixels takes, but a small compressed file may unpack to it.
	largestPictureFile = 256 << 20
)

// picture is a file's pixels as stored, and what the file says of them.
type picture struct {
	image.Image
	// deep is nil unless the file has more than 8 bits a value. It is to be
	// used for reading them all, since Image may be rounded to 8.
	deep        image.Image
	orientation orientation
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

func decodePicture(in *Input) (picture, error) {
	if !isPicture(in) {
		if err := checkNotForeign(in); err != nil {
			return picture{}, err
		}
		return picture{}, in.Errorf(0, "this is not a PNG, JPEG or PGM picture: convert it, or move it out of the folder")
	}
	file, err := io.ReadAll(io.LimitReader(in, largestPictureFile))
	if err != nil {
		return picture{}, in.Unreadable(err)
	}
	if len(file) == largestPictureFile {
		return picture{}, in.Errorf(0, "the picture passes the limit of %d MB: give a smaller one", largestPictureFile>>20)
	}
	if !pgmHeader.Match(file) {
		return decodePNGOrJPEG(in, file)
	}
	p, err := decodePGM(file)
	if err != nil {
		return p, in.Unreadable(err)
	}
	_, _, err = in.CheckShape([]int{1, p.Bounds().Dy(), p.Bounds().Dx()})
	return p, err
}

// decodePNGOrJPEG refuses a declared size past the limit before anything is allocated.
func decodePNGOrJPEG(in *Input, file []byte) (picture, error) {
	decodeConfig, decode, format := png.DecodeConfig, png.Decode, imagemeta.PNG
	if bytes.HasPrefix(file, []byte(jpegMagic)) {
		decodeConfig, decode, format = jpeg.DecodeConfig, jpeg.Decode, imagemeta.JPEG
	}
	config, err := decodeConfig(bytes.NewReader(file))
	if err != nil {
		return picture{}, in.Unreadable(err)
	}
	if _, _, err := in.CheckShape([]int{1, config.Height, config.Width}); err != nil {
		return picture{}, err
	}
	pixels, err := decode(bytes.NewReader(file))
	if err != nil {
		return picture{}, in.Unreadable(err)
	}
	p := picture{Image: pixels, orientation: readOrientation(file, format)}
	switch pixels.(type) {
	case *image.Gray16, *image.RGBA64, *image.NRGBA64:
		p.deep = pixels
	}
	return p, nil
}

// onWhite returns red, green, blue and alpha for each pixel, in one byte each or in
// two, the high one first. Drawings on a clear ground would otherwise be black on black.
func (p picture) onWhite(valueBytes int) []byte {
	var paper draw.Image
	var pixels []byte
	if valueBytes == 1 {
		shallow := image.NewRGBA(p.Bounds())
		paper, pixels = shallow, shallow.Pix
	} else {
		deep := image.NewRGBA64(p.Bounds())
		paper, pixels = deep, deep.Pix
	}
	draw.Draw(paper, p.Bounds(), image.NewUniform(color.White), image.Point{}, draw.Src)
	draw.Draw(paper, p.Bounds(), p.Image, p.Bounds().Min, draw.Over)
	return pixels
}

// isWhiteOnClear reports a picture with a clear ground and a shape that would hardly show on white.
func (p picture) isWhiteOnClear() bool {
	const faintest = math.MaxUint16 / 16
	if solid, ok := p.Image.(interface{ Opaque() bool }); ok && solid.Opaque() {
		return false
	}
	hasGround := false
	hasShape := false
	for y := range p.Bounds().Dy() {
		for x := range p.Bounds().Dx() {
			// Colours come multiplied by alpha, so on white this pixel is darker by their difference.
			red, green, blue, alpha := p.At(x, y).RGBA()
			if alpha-min(red, green, blue) > faintest {
				return false
			}
			hasGround = hasGround || alpha <= faintest
			hasShape = hasShape || min(red, green, blue) > faintest
		}
	}
	return hasGround && hasShape
}

// silhouette is black wherever the picture is not clear.
func (p picture) silhouette() image.Image {
	shape := image.NewRGBA64(p.Bounds())
	draw.DrawMask(shape, shape.Rect, image.Black, image.Point{}, p.Image, shape.Rect.Min, draw.Src)
	return shape
}
