package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func combine() {
	function("combine", "func(totals, weights, matrix []float64, stride int)")
	weightedSums(func(row, k reg.Register) { build.MOVQ(k, row) })
}

func blend() {
	function("blend", "func(totals, weights, matrix []float64, stride int, rows []int32)")
	rows := base("rows")
	weightedSums(func(row, k reg.Register) { build.MOVLQSX(operand.Mem{Base: rows, Index: k, Scale: 4}, row) })
}

// weightedSums keeps a strip of the totals in registers while all the rows go
// by. rowOf sets the number of the row that weight k belongs to.
func weightedSums(rowOf func(row, k reg.Register)) {
	totals, left, weights, count, matrix := base("totals"), length("totals"), base("weights"), length("weights"), base("matrix")
	stride := build.Load(build.Param("stride"), build.GP64())
	build.SHLQ(operand.U8(3), stride)
	for _, vectors := range []int{8, 4, 2, 1} {
		top, next := fmt.Sprintf("strip%d", vectors), fmt.Sprintf("after%d", vectors)
		build.Label(top)
		build.CMPQ(left, operand.U8(lanes*vectors))
		build.JLT(operand.LabelRef(next))
		sums := make([]reg.VecVirtual, vectors)
		for v := range sums {
			sums[v] = build.YMM()
			build.VMOVUPD(vectorAt(totals, v), sums[v])
		}
		loop(fmt.Sprintf("row%d", vectors), count, 1, func(k reg.Register) {
			row, weight := build.GP64(), build.YMM()
			rowOf(row, k)
			build.IMULQ(stride, row)
			build.ADDQ(matrix, row)
			build.VBROADCASTSD(element(weights, k), weight)
			for v, sum := range sums {
				product := build.YMM()
				build.VMULPD(vectorAt(row, v), weight, product)
				build.VADDPD(product, sum, sum)
			}
		})
		for v, sum := range sums {
			build.VMOVUPD(sum, vectorAt(totals, v))
		}
		build.ADDQ(operand.U32(vectors*vectorBytes), totals)
		build.ADDQ(operand.U32(vectors*vectorBytes), matrix)
		build.SUBQ(operand.U8(lanes*vectors), left)
		build.JMP(operand.LabelRef(top))
		build.Label(next)
	}
	finish()
}

func boxGaps() {
	function("boxGaps", "func(gaps, point, boxes []float64)")
	gaps, point, width, boxes, zero := base("gaps"), base("point"), length("point"), base("boxes"), build.YMM()
	build.VXORPD(zero, zero, zero)
	loop("group", length("gaps"), lanes, func(i reg.Register) {
		total := build.YMM()
		build.VMOVAPD(zero, total)
		loop("axis", width, 1, func(j reg.Register) {
			value, under, over := build.YMM(), build.YMM(), build.YMM()
			build.VBROADCASTSD(element(point, j), value)
			build.VMOVUPD(vectorAt(boxes, 0), under)
			build.VSUBPD(value, under, under)
			build.VSUBPD(vectorAt(boxes, 1), value, over)
			build.VMAXPD(under, over, over)
			build.VMAXPD(zero, over, over)
			build.VMULPD(over, over, over)
			build.VADDPD(over, total, total)
			build.ADDQ(operand.U8(2*vectorBytes), boxes)
		})
		build.VMOVUPD(total, element(gaps, i))
	})
	finish()
}
