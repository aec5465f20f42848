package quantile

// Mix returns the table of two sets of values taken together, of which b's make up some share.
func Mix(a, b Table, share float64) Table {
	mixed := make(Table, 0, Points)
	i, j := 0, 0
	for i < len(a) || j < len(b) {
		var value float64
		if j == len(b) || i < len(a) && a[i] <= b[j] {
			value = a[i]
			i++
		} else {
			value = b[j]
			j++
		}
		// Each point of a table stands for an equal part of its values.
		passed := float64((1-share)*float64(i)) + float64(share*float64(j))
		for len(mixed) < Points && passed > float64(len(mixed))+0.5 {
			mixed = append(mixed, value)
		}
	}
	return mixed
}
