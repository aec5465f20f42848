package format

import (
	"bytes"
	"image"

	"github.com/bep/imagemeta"
)

// orientation is the value of EXIF's tag of that name, from 1 to 8.
type orientation uint16

const upright orientation = 1

// readOrientation takes a picture whose tag is absent or damaged for upright, as viewers do.
func readOrientation(file []byte, format imagemeta.ImageFormat) orientation {
	// Most pictures have no tags, and to look for them slows the reading of small ones.
	if !bytes.Contains(file, []byte("eXIf")) && !bytes.Contains(file, []byte("Exif")) {
		return upright
	}
	found := upright
	_, _ = imagemeta.Decode(imagemeta.Options{
		R: bytes.NewReader(file), ImageFormat: format, Sources: imagemeta.EXIF,
		ShouldHandleTag: func(tag imagemeta.TagInfo) bool { return tag.Namespace == "IFD0" && tag.Tag == "Orientation" },
		HandleTag: func(tag imagemeta.TagInfo) error {
			if value, ok := tag.Value.(uint16); ok && value >= 1 && value <= 8 {
				found = orientation(value)
			}
			return imagemeta.ErrStopWalking
		},
	})
	return found
}

// turn returns the pixels of a picture, of pixelBytes each, as they are meant to be seen, and their size.
func (o orientation) turn(pixels []byte, size image.Point, pixelBytes int) ([]byte, image.Point) {
	if o == upright {
		return pixels, size
	}
	// These apply to the stored picture, in this order.
	mirrorsX := o == 2 || o == 3 || o == 7 || o == 8
	mirrorsY := o == 3 || o == 4 || o == 6 || o == 7
	transposes := o >= 5
	turned := make([]byte, len(pixels))
	for from := range size.X * size.Y {
		x, y := from%size.X, from/size.X
		if mirrorsX {
			x = size.X - 1 - x
		}
		if mirrorsY {
			y = size.Y - 1 - y
		}
		to := y*size.X + x
		if transposes {
			to = x*size.Y + y
		}
		copy(turned[to*pixelBytes:][:pixelBytes], pixels[from*pixelBytes:])
	}
	if transposes {
		size = image.Pt(size.Y, size.X)
	}
	return turned, size
}
