package simd

import "github.com/topolearn/topolearn/internal/exact"

//go:noescape
func score1NEON(scores []float32, stride int, rows []float32, columns int, panel []float32)

//go:noescape
func score2NEON(scores []float32, stride int, rows []float32, columns int, panel []float32)

//go:noescape
func score3NEON(scores []float32, stride int, rows []float32, columns int, panel []float32)

//go:noescape
func scoreSketch1NEON(scores []float32, stride int, rows []int16, columns int, panel []int32)

//go:noescape
func scoreSketch2NEON(scores []float32, stride int, rows []int16, columns int, panel []int32)

//go:noescape
func scoreSketch3NEON(scores []float32, stride int, rows []int16, columns int, panel []int32)

//go:noescape
func lowestNEON(scores []float32) float32

//go:noescape
func belowNEON(units []int32, scores []float32, threshold float32) int

//go:noescape
func normNEON(row []float32) float32

//go:noescape
func roughDistanceNEON(x, w []float32) float32

//go:noescape
func quantiseNEON(sketch []int16, row []float32, scale float32) int32

//go:noescape
func widenNEON(row []float32, bytes []uint8, offsets []float32)

//go:noescape
func pixelDistanceNEON(row []uint8, fixed []int16) float32

//go:noescape
func prefetchNEON(bytes []uint8)

//go:noescape
func addSquaresNEON(partials *exact.Partials, x, w []float32)

//go:noescape
func addFixedNEON(sums []int64, row []float32, scales []float64, sign, rounder float64)

//go:noescape
func addBytesNEON(sums []int64, bytes []uint8, offsets []int64, sign int64)

//go:noescape
func addScaledNEON(totals []float64, weight float64, values []float64)

//go:noescape
func approachNEON(w, x []float32, share, flush float32)

//go:noescape
func combineNEON(totals, weights, matrix []float64, stride int)
