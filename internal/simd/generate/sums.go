package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func (s instructionSet) combine() {
	s.function("combine", "func(totals, weights, matrix []float64, stride int)")
	s.weightedSums(func(row, k reg.Register) { build.MOVQ(k, row) })
}

func (s instructionSet) blend() {
	s.function("blend", "func(totals, weights, matrix []float64, stride int, rows []int32)")
	rows := base("rows")
	s.weightedSums(func(row, k reg.Register) { build.MOVLQSX(element(rows, k, 4), row) })
}

// weightedSums keeps a strip of the totals in registers while all the rows go
// by. rowOf sets the number of the row that weight k belongs to.
func (s instructionSet) weightedSums(rowOf func(row, k reg.Register)) {
	totals := base("totals")
	left := length("totals")
	weights := base("weights")
	count := length("weights")
	matrix := base("matrix")
	stride := build.Load(build.Param("stride"), build.GP64())
	build.SHLQ(operand.U8(3), stride)
	for _, vectors := range []int{8, 4, 2, 1} {
		top, next := newLabel("strip"), newLabel("after")
		build.Label(top)
		build.CMPQ(left, operand.U8(uint8(s.width/8*vectors)))
		build.JLT(operand.LabelRef(next))
		sums := make([]reg.VecVirtual, vectors)
		for v := range sums {
			sums[v] = s.vector()
			build.VMOVUPD(s.vectorAt(totals, v), sums[v])
		}
		loop(count, 1, func(k reg.Register) {
			row, weight := build.GP64(), s.vector()
			rowOf(row, k)
			build.IMULQ(stride, row)
			build.ADDQ(matrix, row)
			build.VBROADCASTSD(element(weights, k, 8), weight)
			for v, sum := range sums {
				product := s.vector()
				build.VMULPD(s.vectorAt(row, v), weight, product)
				build.VADDPD(product, sum, sum)
			}
		})
		for v, sum := range sums {
			build.VMOVUPD(sum, s.vectorAt(totals, v))
		}
		build.ADDQ(operand.U32(vectors*s.width), totals)
		build.ADDQ(operand.U32(vectors*s.width), matrix)
		build.SUBQ(operand.U8(uint8(s.width/8*vectors)), left)
		build.JMP(operand.LabelRef(top))
		build.Label(next)
	}
	finish()
}
