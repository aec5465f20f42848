package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// moveRows is addFixed for many rows. A move is a cell, a row and a sign, of four bytes each.
func (s instructionSet) moveRows() {
	tailMasks()
	s.function("moveRows", "func(table []int64, rows []float32, columns int, scales []float64, moves [][3]int32, rounder float64)")
	columns := build.Load(build.Param("columns"), build.GP64())
	mask := quadMask(columns)
	scales, padded := base("scales"), length("scales")
	move, left := base("moves"), length("moves")
	rounder := s.vector()
	build.VBROADCASTSD(address("rounder"), rounder)

	build.Label("move")
	cell, row, count, stride := build.GP64(), build.GP64(), build.GP64(), build.GP64()
	build.MOVLQSX(operand.Mem{Base: move}, cell)
	build.MOVLQSX(operand.Mem{Base: move, Disp: 4}, row)
	build.MOVLQSX(operand.Mem{Base: move, Disp: 8}, count)
	build.LEAQ(operand.Mem{Base: padded, Disp: 4}, stride)
	build.IMULQ(stride, cell)
	build.LEAQ(element(base("table"), cell, 8), cell)
	build.IMULQ(columns, row)
	build.LEAQ(element(base("rows"), row, 4), row)
	build.ADDQ(count, element(cell, padded, 8))
	sign, signs := s.vector(), build.XMM()
	build.VBROADCASTSS(operand.Mem{Base: move, Disp: 8}, signs)
	build.VCVTDQ2PD(signs, sign)
	add := func(values operand.Op, j reg.Register) {
		value := s.vector()
		build.VCVTPS2PD(values, value)
		build.VMULPD(element(scales, j, 8), value, value)
		// A product with the sign is exact, so fusing it changes nothing.
		build.VFMADD213PD(rounder, sign, value)
		build.VPSUBQ(rounder, value, value)
		build.VPADDQ(element(cell, j, 8), value, value)
		build.VMOVUPD(value, element(cell, j, 8))
	}
	done := loop(columns, 4, func(j reg.Register) { add(element(row, j, 4), j) })
	build.CMPQ(done, columns)
	build.JEQ(operand.LabelRef("next"))
	tail := build.XMM()
	build.VMASKMOVPS(element(row, done, 4), mask, tail)
	add(tail, done)
	build.Label("next")
	build.ADDQ(operand.U8(12), move)
	build.DECQ(left)
	build.JNZ(operand.LabelRef("move"))
	finish()
}
