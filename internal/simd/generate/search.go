package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// arithmetic is what a product of rows and a panel does with its cells of four bytes.
type arithmetic struct {
	// rowElement is the size in bytes of an element of the slice of rows.
	rowElement uint8
	// heldWeights is the most vectors of weights that the registers have room for.
	heldWeights int
	// cellsPerStep divides the number of columns.
	cellsPerStep int
	multiplyAdd  func(weights operand.Op, value, sum reg.VecVirtual)
	toScore      func(sum reg.VecVirtual)
}

func (s instructionSet) score(vectors int) {
	s.function(fmt.Sprintf("score%d", vectors), "func(scores []float32, stride int, rows []float32, columns int, panel []float32)")
	s.product(vectors, arithmetic{
		rowElement: 4, heldWeights: 3, cellsPerStep: 1, toScore: func(reg.VecVirtual) {},
		multiplyAdd: func(weights operand.Op, value, sum reg.VecVirtual) { build.VFMADD231PS(weights, value, sum) },
	})
}

// scoreSketch takes each pair of int16 columns as a cell. Its wide form needs VNNI.
func (s instructionSet) scoreSketch(vectors int) {
	s.function(fmt.Sprintf("scoreSketch%d", vectors), "func(scores []float32, stride int, rows []int16, columns int, panel []int32)")
	pairs := arithmetic{
		rowElement: 2, heldWeights: 3, cellsPerStep: 4, toScore: func(sum reg.VecVirtual) { build.VCVTDQ2PS(sum, sum) },
		multiplyAdd: func(weights operand.Op, value, sum reg.VecVirtual) { build.VPDPWSSD(weights, value, sum) },
	}
	if !s.wide() {
		pairs.heldWeights = 2
		pairs.multiplyAdd = func(weights operand.Op, value, sum reg.VecVirtual) {
			products := s.vector()
			build.VPMADDWD(weights, value, products)
			build.VPADDD(products, sum, sum)
		}
	}
	s.product(vectors, pairs)
}

// product multiplies tiles of rows by one panel. Units lie across the lanes and
// the rows' cells are broadcast, so rows need no transposing.
func (s instructionSet) product(vectors int, a arithmetic) {
	out := base("scores")
	row := base("rows")
	end := length("rows")
	build.LEAQ(element(row, end, a.rowElement), end)
	outStep := build.Load(build.Param("stride"), build.GP64())
	rowStep := build.Load(build.Param("columns"), build.GP64())
	rowStep3 := build.GP64()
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
	left, ahead := build.Load(build.Param("columns"), build.GP64()), build.GP64()
	build.LEAQ(element(row, rowStep, 8), ahead)

	build.Label("column")
	for cell := range a.cellsPerStep {
		weights := make([]operand.Op, vectors)
		for v := range weights {
			stored := panel.Offset(((cell+1)*vectors + v) * s.width)
			weights[v] = stored
			if v < a.heldWeights {
				weights[v] = s.vector()
				build.VMOVUPS(stored, weights[v])
			}
		}
		for r := range sums {
			quad, value := quads[r/4], s.vector()
			cells := []operand.Mem{{Base: quad}, element(quad, rowStep, 1), element(quad, rowStep, 2), element(quad, rowStep3, 1)}
			build.VBROADCASTSS(cells[r%4].Offset(4*cell), value)
			for v := range weights {
				a.multiplyAdd(weights[v], value, sums[r][v])
			}
		}
	}
	// Short rows end before the processor learns to fetch them. A prefetch past the last cannot fault.
	// A panel of three vectors takes long enough to hide the wait.
	if stepBytes := 4 * a.cellsPerStep * s.tileRows; stepBytes >= cacheLine || vectors < 3 {
		for offset := 0; offset < stepBytes; offset += cacheLine {
			build.PREFETCHT0(operand.Mem{Base: ahead, Disp: offset})
		}
		build.ADDQ(operand.U32(uint32(stepBytes)), ahead)
	}
	build.ADDQ(operand.U32(uint32(a.cellsPerStep*vectors*s.width)), panel.Base)
	for _, quad := range quads {
		build.ADDQ(operand.U8(4*a.cellsPerStep), quad)
	}
	build.SUBQ(operand.U8(a.cellsPerStep), left)
	build.JNZ(operand.LabelRef("column"))

	for r := range sums {
		for v := range vectors {
			a.toScore(sums[r][v])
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
	scores := base("scores")
	var least [4]reg.VecVirtual
	for v := range least {
		least[v] = s.vector()
		build.VMOVUPS(operand.Mem{Base: scores}, least[v])
	}
	s.unrolled(length("scores"), func(i reg.Register, vectors int) {
		for v := range vectors {
			build.VMINPS(element(scores, i, 4).Offset(v*s.width), least[v], least[v])
		}
	})
	finish(s.foldAll(least, build.VMINPS))
}

const (
	belowSignature = "func(units []int32, scores []float32, threshold float32) int"
	greaterOrEqual = operand.U8(0x1d)
)

// belowByBits always writes a first unit for each run of vectors, and counts it only
// if there is one: a branch on that could not be predicted.
func (s instructionSet) belowByBits() {
	s.function("below", belowSignature)
	units := base("units")
	scores := base("scores")
	threshold := s.vector()
	found := build.GP64()
	build.VBROADCASTSS(address("threshold"), threshold)
	build.XORQ(found, found)
	s.unrolled(length("scores"), func(i reg.Register, vectors int) {
		lanes := s.atMost(element(scores, i, 4), threshold)
		for v := 1; v < vectors; v++ {
			more := s.atMost(element(scores, i, 4).Offset(v*s.width), threshold)
			build.SHLQ(operand.U8(v*s.width/4), more)
			build.ORQ(more, lanes)
		}
		unit, top := build.GP64(), newLabel("lane")
		build.Label(top)
		build.TZCNTQ(lanes, unit)
		build.LEAQ(element(unit, i, 1), unit)
		build.MOVL(unit.As32(), element(units, found, 4))
		// TZCNT set the carry if there was no lane.
		build.SBBQ(operand.I8(-1), found)
		build.BLSRQ(lanes, lanes)
		build.JNZ(operand.LabelRef(top))
	})
	finish(found)
}

// atMost returns a bit for each lane of scores that does not exceed the threshold.
func (s instructionSet) atMost(scores operand.Mem, threshold reg.VecVirtual) reg.GPVirtual {
	lanes, mask := build.GP64(), s.vector()
	build.VCMPPS(greaterOrEqual, scores, threshold, mask)
	build.VMOVMSKPS(mask, lanes.As32())
	return lanes
}

// belowByCompressing has no branch that depends on the scores. It writes a whole
// vector of units each time, and counts those that belong.
func (s instructionSet) belowByCompressing() {
	numbers := build.GLOBL("laneNumbers", build.RODATA|build.NOPTR)
	for lane := range s.width/4 + 1 {
		build.DATA(4*lane, operand.U32(uint32(lane)))
	}
	s.function("below", belowSignature)
	units := base("units")
	scores := base("scores")
	found := build.GP64()
	threshold, next, step := s.vector(), s.vector(), s.vector()
	build.VBROADCASTSS(address("threshold"), threshold)
	build.VMOVDQU32(numbers, next)
	build.VPBROADCASTD(numbers.Offset(s.width), step)
	build.XORQ(found, found)
	s.unrolled(length("scores"), func(i reg.Register, vectors int) {
		for v := range vectors {
			mask := build.K()
			chosen := s.vector()
			count := build.GP64()
			build.VCMPPS(greaterOrEqual, element(scores, i, 4).Offset(v*s.width), threshold, mask)
			// Some processors would wait for the register's last value.
			build.VMOVDQA32(next, chosen)
			build.VPCOMPRESSD(next, mask, chosen)
			build.VMOVDQU32(chosen, element(units, found, 4))
			build.VPADDD(step, next, next)
			build.KMOVW(mask, count.As32())
			build.POPCNTL(count.As32(), count.As32())
			build.ADDQ(count, found)
		}
	})
	finish(found)
}

// sumSquares returns the sum of the squares of what load gives for each vector below n.
func (s instructionSet) sumSquares(n reg.Register, load func(i reg.Register, offset int, value reg.VecVirtual)) {
	totals := [4]reg.VecVirtual{s.zero(), s.zero(), s.zero(), s.zero()}
	s.unrolled(n, func(i reg.Register, vectors int) {
		for v := range vectors {
			value := s.vector()
			load(i, v*s.width, value)
			build.VFMADD231PS(value, value, totals[v])
		}
	})
	finish(s.foldAll(totals, build.VADDPS))
}

func (s instructionSet) norm() {
	s.function("norm", "func(row []float32) float32")
	row := base("row")
	s.sumSquares(length("row"), func(i reg.Register, offset int, value reg.VecVirtual) {
		build.VMOVUPS(element(row, i, 4).Offset(offset), value)
	})
}

func (s instructionSet) roughDistance() {
	s.function("roughDistance", "func(x, w []float32) float32")
	x, w := base("x"), base("w")
	s.sumSquares(length("x"), func(i reg.Register, offset int, value reg.VecVirtual) {
		build.VMOVUPS(element(x, i, 4).Offset(offset), value)
		build.VSUBPS(element(w, i, 4).Offset(offset), value, value)
	})
}

func (s instructionSet) quantise() {
	s.function("quantise", "func(sketch []int16, row []float32, scale float32) int32")
	sketch := base("sketch")
	row := base("row")
	scale := s.vector()
	total := s.zero()
	build.VBROADCASTSS(address("scale"), scale)
	loop(length("row"), s.width/4, func(i reg.Register) {
		value := s.vector()
		build.VMULPS(element(row, i, 4), scale, value)
		build.VCVTPS2DQ(value, value)
		if s.wide() {
			build.VPMOVSDW(value, element(sketch, i, 2))
		} else {
			half := s.vector().AsX()
			build.VEXTRACTI128(operand.U8(1), value, half)
			build.VPACKSSDW(half, value.AsX(), half)
			build.VMOVDQU(half, element(sketch, i, 2))
		}
		build.VPMULLD(value, value, value)
		build.VPADDD(value, total, total)
	})
	sum := build.GP32()
	build.VMOVD(s.fold(total, build.VPADDD), sum)
	finish(sum)
}
