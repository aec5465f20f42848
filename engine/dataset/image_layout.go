package dataset

// ImageLayout says where a row keeps an image's pixels, which run along each line from the top left.
type ImageLayout struct {
	Height, Width, Channels int
	// PixelStep and ChannelStep count the columns from one pixel to the next, and from one of its channels to the next.
	PixelStep, ChannelStep int
}

// ImageLayout reads the ImageShape of a valid schema. ok is false unless rows are images.
func (s Schema) ImageLayout() (layout ImageLayout, ok bool) {
	const mostChannels = 4
	shape := s.ImageShape
	switch {
	case shape == nil:
		return layout, false
	case len(shape) == 3 && shape[0] <= mostChannels && shape[2] > mostChannels:
		return ImageLayout{Height: shape[1], Width: shape[2], Channels: shape[0], PixelStep: 1, ChannelStep: shape[1] * shape[2]}, true
	}
	channels := len(s.Columns) / (shape[0] * shape[1])
	return ImageLayout{Height: shape[0], Width: shape[1], Channels: channels, PixelStep: channels, ChannelStep: 1}, true
}

// Pixel returns the place in the image of one of a row's columns.
func (l ImageLayout) Pixel(column int) (y, x int) {
	pixel := column / l.PixelStep % (l.Height * l.Width)
	return pixel / l.Width, pixel % l.Width
}
