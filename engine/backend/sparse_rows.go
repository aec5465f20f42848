package backend

// SparseRows is rows that list only some of their values. The others are 0.
//
// Their squared distance is defined to the bit, though not as that of dense rows, which
// would take a term for every column. In float64, each of x·x, w·w and x·w starts at 0 and
// takes its products in order of column. The result is max(0, (x·x + w·w) - 2·x·w).
type SparseRows struct {
	// Starts has an entry for each row and one more: row i lies from Starts[i] up to Starts[i+1].
	Starts []int
	// Indices holds each value's column. They ascend within a row.
	Indices []int32
	Values  []float32
}

// Len returns the number of rows.
func (s SparseRows) Len() int { return max(0, len(s.Starts)-1) }

// Row returns the columns and the values that row i lists.
func (s SparseRows) Row(i int) ([]int32, []float32) {
	return s.Indices[s.Starts[i]:s.Starts[i+1]], s.Values[s.Starts[i]:s.Starts[i+1]]
}

// Between returns some of the rows, which share their memory with these.
func (s SparseRows) Between(first, end int) SparseRows {
	if s.Starts != nil {
		s.Starts = s.Starts[first : end+1]
	}
	return s
}

// Emptied returns no rows, to be appended to in the memory of these.
func (s SparseRows) Emptied() SparseRows {
	return SparseRows{append(s.Starts[:0], 0), s.Indices[:0], s.Values[:0]}
}

// Append adds a row to rows that came from Emptied.
func (s *SparseRows) Append(indices []int32, values []float32) {
	s.Indices = append(s.Indices, indices...)
	s.Values = append(s.Values, values...)
	s.Starts = append(s.Starts, len(s.Values))
}
