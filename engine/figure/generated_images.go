package figure

import (
	"errors"
	"image"
	"image/draw"
	"image/png"
	"io"

	"github.com/topolearn/topolearn/engine/stm"
	"github.com/topolearn/topolearn/internal/option"
)

// ImageWriter returns a function that writes one of a map's rows, such as a generated
// one, as a PNG of the rows' own size. Goroutines may share it.
func ImageWriter(model *stm.Model) (func(w io.Writer, row []float64) error, error) {
	schema := model.Schema()
	images := newImaging(schema, model.Prototypes()...)
	if images == nil {
		return nil, errors.New("the model's rows are not images: write them as .csv or .npy, or train with " + option.ImageShape)
	}
	if schema.PictureBits > 0 {
		// With the shades of the training pictures, the model can read these back.
		images.span = span{0, float64(int(1)<<schema.PictureBits - 1)}
	}
	return func(w io.Writer, row []float64) error {
		if err := schema.CheckRow(row); err != nil {
			return err
		}
		picture := images.image(row)
		if images.coloured() {
			return png.Encode(w, picture)
		}
		grey := image.NewGray(picture.Rect)
		draw.Draw(grey, grey.Rect, picture, image.Point{}, draw.Src)
		return png.Encode(w, grey)
	}, nil
}
