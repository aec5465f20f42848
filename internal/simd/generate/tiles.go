package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// addTiles adds weights·strip to totals, where the strip is two vectors wide. It keeps
// four rows of totals in registers. It multiplies and adds apart, as the plain loop does.
func (s instructionSet) addTiles() {
	const tileRows, vectors = 4, 2
	s.function("addTiles", "func(totals []float64, totalsStride int, weights []float64, weightsStride int, strip []float64, stripStride, stripRows, tiles int)")
	totals, weights := base("totals"), base("weights")
	totalsStep, threeTotals := strideInBytes("totalsStride", 3)
	weightsStep, threeWeights := strideInBytes("weightsStride", 3)
	stripStep := build.Load(build.Param("stripStride"), build.GP64())
	build.SHLQ(operand.U8(3), stripStep)
	tiles := build.Load(build.Param("tiles"), build.GP64())
	top := newLabel("tile")
	build.Label(top)
	var sums [tileRows][vectors]reg.VecVirtual
	for r, row := range fourRows(totals, totalsStep, threeTotals) {
		for v := range vectors {
			sums[r][v] = s.vector()
			build.VMOVUPD(row.Offset(v*s.width), sums[r][v])
		}
	}
	strip, column := base("strip"), build.GP64()
	build.MOVQ(weights, column)
	loop(build.Load(build.Param("stripRows"), build.GP64()), 1, func(reg.Register) {
		var factors [vectors]reg.VecVirtual
		for v := range vectors {
			factors[v] = s.vector()
			build.VMOVUPD(s.vectorAt(strip, v), factors[v])
		}
		for r, cell := range fourRows(column, weightsStep, threeWeights) {
			weight := s.vector()
			build.VBROADCASTSD(cell, weight)
			for v, sum := range sums[r] {
				product := s.vector()
				build.VMULPD(factors[v], weight, product)
				build.VADDPD(product, sum, sum)
			}
		}
		build.ADDQ(operand.U8(8), column)
		build.ADDQ(stripStep, strip)
	})
	for r, row := range fourRows(totals, totalsStep, threeTotals) {
		for v, sum := range sums[r] {
			build.VMOVUPD(sum, row.Offset(v*s.width))
		}
	}
	build.LEAQ(element(totals, totalsStep, tileRows), totals)
	build.LEAQ(element(weights, weightsStep, tileRows), weights)
	build.DECQ(tiles)
	build.JNZ(operand.LabelRef(top))
	finish()
}
