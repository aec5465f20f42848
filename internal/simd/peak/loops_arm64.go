package peak

func loops() []loop { return []loop{{spinNEON, 24 * 4}} }

//go:noescape
func spinNEON(sums []float32, factor float32, rounds int)
