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

// decodePGM stretches the values to 0..255, or to 0..65535 if they need more than a byte.
func decodePGM(file []byte) (picture, error) {
	header := pgmHeader.FindSubmatch(file)
	size := leadingCounts(bytes.Join(header[2:], []byte(" ")))
	width, height, white := size[0], size[1], size[2]
	if white == 0 || white > math.MaxUint16 {
		return picture{}, fmt.Errorf("its white is %d", white)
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
		return picture{}, io.ErrUnexpectedEOF
	}
	if len(samples) > width*height || len(bytes.TrimSpace(raster)) > 0 {
		return picture{}, fmt.Errorf("it holds more than the %d by %d pixels that it declares", width, height)
	}
	bounds := image.Rect(0, 0, width, height)
	stretched := func(at, to int) int { return (min(samples[at], white)*to + white/2) / white }
	shallow := image.NewGray(bounds)
	for at := range samples {
		shallow.Pix[at] = uint8(stretched(at, math.MaxUint8))
	}
	p := picture{Image: shallow, orientation: upright}
	if white > math.MaxUint8 {
		deep := image.NewGray16(bounds)
		for at := range samples {
			binary.BigEndian.PutUint16(deep.Pix[2*at:], uint16(stretched(at, math.MaxUint16)))
		}
		p.deep = deep
	}
	return p, nil
}
