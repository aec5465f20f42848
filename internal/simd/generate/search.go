package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// score multiplies tiles of rows by one panel. Units lie across the lanes and
// the rows' values are broadcast, so rows need no transposing.
func (s instructionSet) score(vectors int) {
	s.function(fmt.Sprintf("score%d", vectors), "func(scores []float32, stride int, rows []float32, columns int, panel []float32)")
	out, row, end := base("scores"), base("rows"), length("rows")
	build.LEAQ(element(row, end, 4), end)
	outStep, rowStep, rowStep3 := build.Load(build.Param("stride"), build.GP64()), build.Load(build.Param("columns"), build.GP64()), build.GP64()
	build.SHLQ(operand.U8(2), outStep)
	build.SHLQ(operand.U8(2), rowStep)
	build.LEAQ(element(rowStep, rowStep, 2), rowStep3)

	build.Label("tile")
	panel := operand.Mem{Base: base("panel")}
	sums := make([][]reg.VecVirtual, s.tileRows)
	// One pointer reaches four rows through the addressing modes.
	var quads []reg.Register
	for r := range sums {
		for v := range vectors {
			sums[r] = append(sums[r], s.vector())
			build.VMOVUPS(panel.Offset(v*s.width), sums[r][v])
		}
		if r%4 == 0 {
			quads = append(quads, build.GP64())
			build.MOVQ(row, quads[r/4])
			build.LEAQ(element(row, rowStep, 4), row)
		}
	}
	left := build.Load(build.Param("columns"), build.GP64())

	build.Label("column")
	build.ADDQ(operand.U32(uint32(vectors*s.width)), panel.Base)
	weights := make([]reg.VecVirtual, vectors)
	for v := range weights {
		weights[v] = s.vector()
		build.VMOVUPS(panel.Offset(v*s.width), weights[v])
	}
	for r := range sums {
		quad, value := quads[r/4], s.vector()
		cells := []operand.Mem{{Base: quad}, element(quad, rowStep, 1), element(quad, rowStep, 2), element(quad, rowStep3, 1)}
		build.VBROADCASTSS(cells[r%4], value)
		for v := range weights {
			build.VFMADD231PS(weights[v], value, sums[r][v])
		}
	}
	for _, quad := range quads {
		build.ADDQ(operand.U8(4), quad)
	}
	build.DECQ(left)
	build.JNZ(operand.LabelRef("column"))

	for r := range sums {
		for v := range vectors {
			build.VMOVUPS(sums[r][v], operand.Mem{Base: out, Disp: v * s.width})
		}
		build.ADDQ(outStep, out)
	}
	build.CMPQ(row, end)
	build.JCS(operand.LabelRef("tile"))
	finish()
}

func (s instructionSet) lowest() {
	s.function("lowest", "func(scores []float32) float32")
	scores, least := base("scores"), s.vector()
	build.VMOVUPS(operand.Mem{Base: scores}, least)
	loop(length("scores"), s.width/4, func(i reg.Register) {
		build.VMINPS(element(scores, i, 4), least, least)
	})
	finish(s.fold(least, build.VMINPS))
}

func (s instructionSet) below() {
	const greaterOrEqual = operand.U8(0x1d)
	s.function("below", "func(units []int32, scores []float32, threshold float32) int")
	units, scores, threshold, found := base("units"), base("scores"), s.vector(), build.GP64()
	build.VBROADCASTSS(address("threshold"), threshold)
	build.XORQ(found, found)
	loop(length("scores"), s.width/4, func(i reg.Register) {
		lanes, unit := build.GP64(), build.GP64()
		if s.wide() {
			mask := build.K()
			build.VCMPPS(greaterOrEqual, element(scores, i, 4), threshold, mask)
			build.KMOVW(mask, lanes.As32())
		} else {
			mask := s.vector()
			build.VCMPPS(greaterOrEqual, element(scores, i, 4), threshold, mask)
			build.VMOVMSKPS(mask, lanes.As32())
		}
		build.TESTL(lanes.As32(), lanes.As32())
		build.JZ(operand.LabelRef("next"))
		build.Label("lane")
		build.TZCNTL(lanes.As32(), unit.As32())
		build.ADDQ(i, unit)
		build.MOVL(unit.As32(), element(units, found, 4))
		build.INCQ(found)
		build.BLSRL(lanes.As32(), lanes.As32())
		build.JNZ(operand.LabelRef("lane"))
		build.Label("next")
	})
	finish(found)
}

func (s instructionSet) norm() {
	s.function("norm", "func(row []float32) float32")
	row, total := base("row"), s.zero()
	loop(length("row"), s.width/4, func(i reg.Register) {
		value := s.vector()
		build.VMOVUPS(element(row, i, 4), value)
		build.VFMADD231PS(value, value, total)
	})
	finish(s.fold(total, build.VADDPS))
}

func (s instructionSet) widen() {
	s.function("widen", "func(row []float32, bytes []uint8, offsets []float32)")
	row, bytes, offsets := base("row"), base("bytes"), base("offsets")
	loop(length("row"), s.width/4, func(i reg.Register) {
		value := s.vector()
		build.VPMOVZXBD(element(bytes, i, 1), value)
		build.VCVTDQ2PS(value, value)
		build.VSUBPS(element(offsets, i, 4), value, value)
		build.VMOVUPS(value, element(row, i, 4))
	})
	finish()
}
