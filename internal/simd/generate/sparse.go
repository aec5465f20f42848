package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// sparseProducts multiplies a sparse row by a panel of so many units, in float64. The
// panel stays float32, since reading it takes longer than widening it. With each
// of its own columns, it asks the cache for one of ahead.
func (s instructionSet) sparseProducts(units int) {
	s.function(fmt.Sprintf("sparseProducts%d", units), "func(products []float64, indices, ahead []int32, values, panel []float32)")
	products := base("products")
	indices := base("indices")
	ahead := base("ahead")
	values := base("values")
	panel := base("panel")
	sums := make([]reg.VecVirtual, units*8/s.width)
	for v := range sums {
		sums[v] = s.zero()
	}
	loop(length("indices"), 1, func(k reg.Register) {
		column, value := build.GP64(), s.vector()
		build.MOVLQSX(element(ahead, k, 4), column)
		build.IMUL3Q(operand.U32(4*units), column, column)
		for offset := 0; offset < 4*units; offset += 64 {
			build.PREFETCHT0(operand.Mem{Base: panel, Index: column, Scale: 1, Disp: offset})
		}
		build.MOVLQSX(element(indices, k, 4), column)
		build.IMUL3Q(operand.U32(4*units), column, column)
		build.ADDQ(panel, column)
		build.VBROADCASTSS(element(values, k, 4), value.AsX())
		build.VCVTPS2PD(value.AsX(), value)
		for v, sum := range sums {
			wide := s.vector()
			build.VCVTPS2PD(operand.Mem{Base: column, Disp: v * s.width / 2}, wide)
			build.VFMADD231PD(wide, value, sum)
		}
	})
	for v, sum := range sums {
		build.VMOVUPD(sum, s.vectorAt(products, v))
	}
	finish()
}
