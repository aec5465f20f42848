package dataset

// Number is a type that a dataset can hold its values in.
type Number interface{ uint8 | float32 | float64 }

// values is a row-major matrix of any Number.
type values interface {
	row(dst []float64, i int)
	gather(rows []int, width int) values
}

type cells[T Number] []T

func (c cells[T]) row(dst []float64, i int) {
	for j, value := range c[i*len(dst):][:len(dst)] {
		dst[j] = float64(value)
	}
}

func (c cells[T]) gather(rows []int, width int) values { return gather(c, rows, width) }

func gather[S ~[]E, E any](all S, rows []int, width int) S {
	gathered := make(S, 0, len(rows)*width)
	for _, i := range rows {
		gathered = append(gathered, all[i*width:][:width]...)
	}
	return gathered
}
