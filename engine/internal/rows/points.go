package rows

import "github.com/topolearn/topolearn/engine/backend"

// TableOf returns a table of points of a space, such as prototypes. It keeps the values.
func (d Device) TableOf(values []float32, width int) *Table {
	return &Table{Device: d, chunk: backend.Chunk{Rows: len(values) / width, Floats: values}, columns: width}
}
