package figure_test

import (
	"bytes"
	"testing"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/figure"
	"github.com/topolearn/topolearn/engine/stm"
)

func TestChannelsMayComeFirstOrLast(t *testing.T) {
	const height, width, channels = 2, 5, 3
	animated := func(shape []int, column func(pixel, channel int) int) []byte {
		values := make([]float64, 2*height*width*channels)
		for pixel := range height * width {
			values[column(pixel, pixel%channels)] = float64(100 + 10*pixel)
		}
		rows := must(dataset.New(values, len(values)/2, dataset.Description{Schema: dataset.Schema{ImageShape: shape}}))
		model := must(stm.Fit(t.Context(), rows, stm.Config{Kind: stm.SOM, Grid: stm.Rect(1, 2), Prototypes: rows, Epochs: stm.NoEpochs}))
		var file bytes.Buffer
		if err := figure.Animate(&file, model, []stm.Point{{0, 0}, {0, 1}}, 0.1); err != nil {
			t.Fatal(err)
		}
		return file.Bytes()
	}
	last := animated([]int{height, width, channels}, func(pixel, channel int) int { return pixel*channels + channel })
	first := animated([]int{channels, height, width}, func(pixel, channel int) int { return channel*height*width + pixel })
	if !bytes.Equal(first, last) {
		t.Error("the same image is drawn differently when its channels come first")
	}
}
