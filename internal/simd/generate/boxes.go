package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func (s instructionSet) boxGaps() {
	s.function("boxGaps", "func(gaps, point, boxes []float64)")
	gaps := base("gaps")
	point := base("point")
	width := length("point")
	boxes := base("boxes")
	zero := s.vector()
	build.VXORPD(zero, zero, zero)
	loop(length("gaps"), s.width/8, func(i reg.Register) {
		total := s.vector()
		build.VMOVAPD(zero, total)
		loop(width, 1, func(j reg.Register) {
			value, under, over := s.vector(), s.vector(), s.vector()
			build.VBROADCASTSD(element(point, j, 8), value)
			build.VMOVUPD(s.vectorAt(boxes, 0), under)
			build.VSUBPD(value, under, under)
			build.VSUBPD(s.vectorAt(boxes, 1), value, over)
			build.VMAXPD(under, over, over)
			build.VMAXPD(zero, over, over)
			build.VMULPD(over, over, over)
			build.VADDPD(over, total, total)
			build.ADDQ(operand.U8(uint8(2*s.width)), boxes)
		})
		build.VMOVUPD(total, element(gaps, i, 8))
	})
	finish()
}
