// Command combine writes the AVX2 kernel of simd's Combine.
package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const vectorBytes = 32

func main() {
	build.TEXT("combineAVX2", build.NOSPLIT, "func(totals, weights, matrix []float64, stride int)")
	build.Pragma("noescape")
	load := func(name string) (base, length reg.Register) {
		return build.Load(build.Param(name).Base(), build.GP64()), build.Load(build.Param(name).Len(), build.GP64())
	}
	totals, left := load("totals")
	weights, rows := load("weights")
	matrix, stride := build.Load(build.Param("matrix").Base(), build.GP64()), build.Load(build.Param("stride"), build.GP64())
	build.SHLQ(operand.U8(3), stride)
	for _, vectors := range []int{8, 4, 2, 1} {
		top, next := fmt.Sprintf("strip%d", vectors), fmt.Sprintf("after%d", vectors)
		build.Label(top)
		build.CMPQ(left, operand.U8(4*vectors))
		build.JLT(operand.LabelRef(next))
		strip(vectors, totals, weights, rows, matrix, stride)
		build.ADDQ(operand.U32(vectors*vectorBytes), totals)
		build.ADDQ(operand.U32(vectors*vectorBytes), matrix)
		build.SUBQ(operand.U8(4*vectors), left)
		build.JMP(operand.LabelRef(top))
		build.Label(next)
	}
	build.VZEROUPPER()
	build.RET()
	build.Generate()
}

// strip keeps a few vectors of totals in registers while all the rows go by.
func strip(vectors int, totals, weights, rows, matrix, stride reg.Register) {
	sums := make([]reg.VecVirtual, vectors)
	for v := range sums {
		sums[v] = build.YMM()
		build.VMOVUPD(operand.Mem{Base: totals, Disp: v * vectorBytes}, sums[v])
	}
	row, k, label := build.GP64(), build.GP64(), fmt.Sprintf("row%d", vectors)
	build.MOVQ(matrix, row)
	build.XORQ(k, k)
	build.Label(label)
	weight := build.YMM()
	build.VBROADCASTSD(operand.Mem{Base: weights, Index: k, Scale: 8}, weight)
	for v, sum := range sums {
		product := build.YMM()
		build.VMULPD(operand.Mem{Base: row, Disp: v * vectorBytes}, weight, product)
		build.VADDPD(product, sum, sum)
	}
	build.ADDQ(stride, row)
	build.INCQ(k)
	build.CMPQ(k, rows)
	build.JLT(operand.LabelRef(label))
	for v, sum := range sums {
		build.VMOVUPD(sum, operand.Mem{Base: totals, Disp: v * vectorBytes})
	}
}
