package main

import (
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"io"

	"github.com/topolearn/topolearn/engine/stm"
	"github.com/topolearn/topolearn/internal/fileout"
)

// An image is enlarged to about tileSide pixels, with a margin on every side.
const tileSide, margin = 56, 4

// saveSheet generates a code at each unit's point, and draws what the decoder makes of it.
func (a *autoencoder) saveSheet(path string, model *stm.Model) error {
	grid := model.Settings().Grid
	var codes []float32
	for unit := range grid.Units() {
		code, err := model.Generate(grid.Point(unit))
		if err != nil {
			return err
		}
		for _, value := range code {
			codes = append(codes, float32(value))
		}
	}
	pixels, err := a.decoder.run(codes)
	if err != nil {
		return err
	}
	height, width := a.shape[0], a.shape[1]
	zoom := max(1, tileSide/max(height, width))
	cell := image.Pt(width*zoom+2*margin, height*zoom+2*margin)
	sheet := image.NewGray(image.Rect(0, 0, grid.Columns*cell.X, grid.Rows*cell.Y))
	fill := func(area image.Rectangle, shade float32) {
		draw.Draw(sheet, area, image.NewUniform(color.Gray{Y: uint8(255 * shade)}), image.Point{}, draw.Src)
	}
	fill(sheet.Rect, 0.3)
	for at, shade := range pixels {
		unit := at / (height * width)
		down := at / width % height
		along := at % width
		corner := image.Pt(unit%grid.Columns*cell.X+margin+along*zoom, unit/grid.Columns*cell.Y+margin+down*zoom)
		fill(image.Rect(0, 0, zoom, zoom).Add(corner), shade)
	}
	return fileout.Write(path, func(w io.Writer) error { return png.Encode(w, sheet) })
}
