package simd

const (
	// addTiles takes tileRows rows at a time, of stripWidth columns.
	tileRows, stripWidth = 4, 8
	// A strip of stripRows fits the first-level cache, and a band of bandRows the second.
	stripRows, bandRows = 128, 64
)

// Block is a rectangle of a float64 matrix, whose rows start Stride apart.
type Block struct {
	Values                []float64
	Rows, Columns, Stride int
}

// Part returns the rectangle of a given size whose first cell is at a row and column. It is cut off at the block's edges.
func (b Block) Part(row, column, rows, columns int) Block {
	rows = min(rows, b.Rows-row)
	columns = min(columns, b.Columns-column)
	if rows == 0 || columns == 0 {
		return Block{Rows: rows, Columns: columns}
	}
	return Block{b.Values[row*b.Stride+column:][:(rows-1)*b.Stride+columns], rows, columns, b.Stride}
}

// Row returns one row's values.
func (b Block) Row(i int) []float64 { return b.Values[i*b.Stride:][:b.Columns] }

// AddProduct adds a·b to totals. It gives the bits of one Combine for each row.
func (k *Kernels) AddProduct(totals, a, b Block) {
	if a.Columns == 0 || b.Columns == 0 {
		return
	}
	tiled := 0
	if k.hasAVX2() {
		tiled = a.Rows &^ (tileRows - 1)
	}
	for first := 0; first < tiled; first += bandRows {
		rows := min(bandRows, tiled-first)
		addBand(totals.Part(first, 0, rows, b.Columns), a.Part(first, 0, rows, a.Columns), b)
	}
	for i := tiled; i < a.Rows; i++ {
		k.Combine(totals.Row(i), a.Row(i), b.Values, b.Stride)
	}
}

func addBand(totals, a, b Block) {
	whole := b.Columns &^ (stripWidth - 1)
	for inner := 0; inner < b.Rows; inner += stripRows {
		weights := a.Part(0, inner, a.Rows, stripRows)
		for column := 0; column < whole; column += stripWidth {
			strip := b.Values[inner*b.Stride+column:]
			addTilesAVX2(totals.Values[column:], totals.Stride, weights.Values, a.Stride, strip, b.Stride, weights.Columns, a.Rows/tileRows)
		}
		if whole < b.Columns {
			addNarrowStrip(totals.Part(0, whole, a.Rows, stripWidth), weights, b.Part(inner, whole, stripRows, stripWidth))
		}
	}
}

// addNarrowStrip works on copies that are a whole strip wide.
func addNarrowStrip(totals, weights, strip Block) {
	var wideTotals [bandRows * stripWidth]float64
	var wideStrip [stripRows * stripWidth]float64
	for i := range totals.Rows {
		copy(wideTotals[i*stripWidth:], totals.Row(i))
	}
	for i := range strip.Rows {
		copy(wideStrip[i*stripWidth:], strip.Row(i))
	}
	addTilesAVX2(wideTotals[:], stripWidth, weights.Values, weights.Stride, wideStrip[:], stripWidth, strip.Rows, totals.Rows/tileRows)
	for i := range totals.Rows {
		copy(totals.Row(i), wideTotals[i*stripWidth:])
	}
}
