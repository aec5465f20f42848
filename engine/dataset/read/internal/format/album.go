package format

import (
	"encoding/binary"
	"image"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset/read/internal/sniff"
)

const colours = 3

// album gathers pictures of one size, each as a row. It is grey until a picture
// has colour, and has 8 bits a value until a picture has 16.
type album struct {
	size     image.Point
	channels int
	// pixels has valueBytes for each value, the high one first.
	pixels     []byte
	valueBytes int
	files      []string

	// settledBy is the model or the file that has settled the depth, if one has.
	settledBy string
	// asStored is for rows with no PictureBits: those of an array, a table, or a model
	// saved by the first release. Such a model must go on getting its pictures as it
	// always did: at 8 bits, not turned, and with white left white.
	asStored bool
}

func newAlbum(in *Input) *album {
	a := &album{channels: 1, valueBytes: 1}
	var bits int
	switch like := in.Like; {
	case like != nil:
		if len(like.ImageShape) > 2 && like.ImageShape[2] == colours {
			a.channels = colours
		}
		bits = like.PictureBits
		a.settledBy = "the model"
	case in.First != nil:
		bits = in.First.PictureBits
		a.settledBy = in.First.Name
	default:
		return a
	}
	a.valueBytes = max(1, bits/8)
	a.asStored = bits == 0
	return a
}

func (a *album) add(in *Input, name string) error {
	p, err := decodePicture(in)
	if err != nil {
		return err
	}
	a.matchDepth(in, p.deep != nil)
	if a.valueBytes == 2 && p.deep != nil {
		p.Image = p.deep
	}
	p = a.asMeant(in, p)
	pixelBytes := 4 * a.valueBytes
	pixels, size := p.orientation.turn(p.onWhite(a.valueBytes), p.Bounds().Size(), pixelBytes)
	if a.files != nil && size != a.size {
		return in.Errorf(0, "the picture is %d wide and %d high, but %s is %d and %d: give all of them one size", size.X, size.Y, a.files[0], a.size.X, a.size.Y)
	}
	if a.channels == 1 && hasColour(pixels, a.valueBytes) {
		a.pixels = repeatEach(a.pixels, a.valueBytes, colours)
		a.channels = colours
	}
	a.pixels = appendFirstBytes(a.pixels, pixels, pixelBytes, a.channels*a.valueBytes)
	a.size = size
	a.files = append(a.files, name)
	return nil
}

// matchDepth deepens the album for a picture of 16 bits if it may, and speaks of any picture that is converted.
func (a *album) matchDepth(in *Input, deep bool) {
	const mixed = "the pictures have 8 bits and 16: the values of those with 8 are multiplied by 257, so that white is 65535 in all"
	switch {
	case deep == (a.valueBytes == 2):
	case a.settledBy != "" && deep:
		in.NoticeOnce("depth", "warning: %s has 16 bits a value, and is brought down to 0..255 for %s, which was not made of 16-bit pictures", in.Name, a.settledBy)
	case a.settledBy != "":
		in.NoticeOnce("depth", "warning: %s has 8 bits a value, and is brought up to 0..65535 for %s, which has 16", in.Name, a.settledBy)
	case deep:
		if a.files != nil {
			in.NoticeOnce("depth", mixed)
		}
		// A byte written twice is 257 times as much.
		a.pixels = repeatEach(a.pixels, 1, 2)
		a.valueBytes = 2
	default:
		in.NoticeOnce("depth", mixed)
	}
}

// asMeant makes a white shape visible and leaves the rotation tag in force, unless pictures are read as stored.
func (a *album) asMeant(in *Input, p picture) picture {
	const why = "for %s, which comes from an array, a table or an earlier release"
	whiteOnClear := p.isWhiteOnClear()
	switch {
	case whiteOnClear && a.asStored:
		in.NoticeOnce("white on clear", "warning: %s is white on a clear ground, and is read as all white "+why+": give it a ground, or train again", in.Name, a.settledBy)
	case whiteOnClear:
		in.NoticeOnce("white on clear", "%s is white on a clear ground: it, and any like it, is read as black on white", in.Name)
		p.Image = p.silhouette()
	}
	if a.asStored && p.orientation != upright {
		in.NoticeOnce("rotation", "warning: the rotation tag of %s is not applied "+why+": save it upright, or train again", in.Name, a.settledBy)
		p.orientation = upright
	}
	return p
}

// hasColour takes pixels of red, green, blue and alpha.
func hasColour(pixels []byte, valueBytes int) bool {
	for offset := range valueBytes {
		for red := offset; red < len(pixels); red += 4 * valueBytes {
			if pixels[red] != pixels[red+valueBytes] || pixels[red] != pixels[red+2*valueBytes] {
				return true
			}
		}
	}
	return false
}

// appendFirstBytes appends so many bytes of each pixel.
func appendFirstBytes(dst, pixels []byte, pixelBytes, kept int) []byte {
	for start := 0; start < len(pixels); start += pixelBytes {
		// For so few bytes, a loop is quicker than a copy.
		for at := range kept {
			dst = append(dst, pixels[start+at])
		}
	}
	return dst
}

// repeatEach writes each run of so many bytes several times. The room to spare grows alike.
func repeatEach(pixels []byte, runBytes, times int) []byte {
	repeated := make([]byte, 0, times*cap(pixels))
	for run := range slices.Chunk(pixels, runBytes) {
		for range times {
			repeated = append(repeated, run...)
		}
	}
	return repeated
}

// columns is the number of values in a row.
func (a *album) columns() int { return a.size.X * a.size.Y * a.channels }

func (a *album) array() *array {
	rows := &array{Heading: sniff.UnnamedHeading(a.columns()), values: matrix[uint8](a.pixels), rows: len(a.files), rowShape: []int{a.size.Y, a.size.X}, ids: a.files}
	if a.channels == colours {
		rows.rowShape = append(rows.rowShape, colours)
	}
	if a.valueBytes == 2 {
		deep := make(matrix[float32], len(a.pixels)/2)
		for at := range deep {
			deep[at] = float32(binary.BigEndian.Uint16(a.pixels[2*at:]))
		}
		rows.values = deep
	}
	if !a.asStored {
		rows.pictureBits = 8 * a.valueBytes
	}
	return rows
}
