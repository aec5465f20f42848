package cluster

// Cell is the rows that have group A in one grouping and B in another.
type Cell struct {
	A, B int
	// Weight is that of the rows. Selves is the part of its square that pairs a row
	// with itself, which for rows that each count once is the same.
	Weight, Selves float64
}

// Agreement is the adjusted Rand index (Hubert and Arabie, 1985) of two groupings: 1 if they
// are the same, and about 0 if they are unrelated. No two cells may have the same A and B.
func Agreement(cells []Cell) float64 {
	var ofA, ofB []float64
	var both, total, selves float64
	for _, c := range cells {
		ofA = added(ofA, c.A, c.Weight)
		ofB = added(ofB, c.B, c.Weight)
		both += float64(c.Weight * c.Weight)
		total += c.Weight
		selves += c.Selves
	}
	// Each of these counts ordered pairs of rows that are together.
	both -= selves
	inA, inB := sumOfSquares(ofA)-selves, sumOfSquares(ofB)-selves
	// Neither has a pair that the other lacks.
	if inA+inB == 2*both {
		return 1
	}
	byChance := inA * inB / (float64(total*total) - selves)
	return (both - byChance) / ((inA+inB)/2 - byChance)
}

// AgreementOf is the Agreement of two groupings of the same rows, which have some weights.
func AgreementOf(a, b []int, weights []float64) float64 {
	var cells []Cell
	at := map[[2]int]int{}
	for i := range a {
		pair := [2]int{a[i], b[i]}
		if _, seen := at[pair]; !seen {
			at[pair] = len(cells)
			cells = append(cells, Cell{A: a[i], B: b[i]})
		}
		cells[at[pair]].Weight += weights[i]
		cells[at[pair]].Selves += float64(weights[i] * min(1, weights[i]))
	}
	return Agreement(cells)
}

func added(totals []float64, at int, value float64) []float64 {
	totals = append(totals, make([]float64, max(0, at+1-len(totals)))...)
	totals[at] += value
	return totals
}

func sumOfSquares(values []float64) (sum float64) {
	for _, value := range values {
		sum += float64(value * value)
	}
	return sum
}
