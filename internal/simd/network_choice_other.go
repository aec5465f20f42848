//go:build !amd64

package simd

func (*Kernels) hasAVX2() bool { return false }

// Nothing calls these, as hasAVX2 is false.
func blendAVX2(_, _, _ []float64, _ int, _ []int32) {}
func expsAVX2([]float64)                            {}
func boxGapsAVX2(_, _, _ []float64)                 {}

func addTilesAVX2([]float64, int, []float64, int, []float64, int, int, int) {}

func rangesAVX2(_, _, _, _ []float32, _ []float64) {}

func squaresAVX2(_ []float32, _, _, _, _, _ []float64) {}

func scaleAVX2(_, _ []float32, _, _, _ []float64, _ float64) {}

func transposeAVX2([]float32, int, []float32, int, int)       {}
func gateAVX2(_, _, _ []float32)                              {}
func missesAVX2(_, _, _, _, _ []float32)                      {}
func adamAVX2(_, _, _, _ []float32, _ *[5]float32)            {}
func addWeightedSquaresAVX2(_ *[8]float64, _, _, _ []float32) {}
func addWeightedSizesAVX2(_ *[8]float64, _, _, _ []float32)   {}

func scoreSquaresAVX2(_ []float32, _ int, _, _ []float32, _ int, _ []float32) {}
func scoreSizesAVX2(_ []float32, _ int, _, _ []float32, _ int, _ []float32)   {}

func sparseProducts8AVX2(_ []float64, _, _ []int32, _, _ []float32)  {}
func sparseProducts32AVX2(_ []float64, _, _ []int32, _, _ []float32) {}

func scoreMaxima1AVX2([]float32, int, []float32, int, []float32) {}
func scoreMaxima2AVX2([]float32, int, []float32, int, []float32) {}
func scoreMaxima3AVX2([]float32, int, []float32, int, []float32) {}
