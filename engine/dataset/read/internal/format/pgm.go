package format

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"io"
	"math"
	"regexp"
	"strings"
)

// pgmHeader matches Netpbm's grey formats, plain (P2) and binary (P5): the
// width, the height and the value of white, with comments anywhere between.
var pgmHeader = regexp.MustCompile(`^P([25])` + strings.Repeat(`(?:\s|#[^\r\n]*[\r\n])+(\d{1,9})`, 3) + `\s`)

// decodePGM stretches the values to 0..255.
func decodePGM(file []byte) (image.Image, error) {
	header := pgmHeader.FindSubmatch(file)
	size := leadingCounts(bytes.Join(header[2:], []byte(" ")))
	width, height, white := size[0], size[1], size[2]
	if white == 0 || white > math.MaxUint16 {
		return nil, fmt.Errorf("its white is %d", white)
	}
	var samples []int
	raster := file[len(header[0]):]
	switch {
	case header[1][0] == '2':
		samples = leadingCounts(raster)
		raster = nil
	case white <= math.MaxUint8:
		for ; len(raster) >= 1 && len(samples) < width*height; raster = raster[1:] {
			samples = append(samples, int(raster[0]))
		}
	default:
		for ; len(raster) >= 2 && len(samples) < width*height; raster = raster[2:] {
			samples = append(samples, int(binary.BigEndian.Uint16(raster)))
		}
	}
	if len(samples) < width*height {
		return nil, io.ErrUnexpectedEOF
	}
	if len(samples) > width*height || len(bytes.TrimSpace(raster)) > 0 {
		return nil, fmt.Errorf("it holds more than the %d by %d pixels that it declares", width, height)
	}
	picture := image.NewGray(image.Rect(0, 0, width, height))
	for at := range picture.Pix {
		picture.Pix[at] = uint8((min(samples[at], white)*math.MaxUint8 + white/2) / white)
	}
	return picture, nil
}
