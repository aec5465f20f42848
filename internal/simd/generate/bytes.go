package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func (s instructionSet) widen() {
	s.function("widen", "func(row []float32, bytes []uint8, offsets []float32)")
	row, bytes, offsets := base("row"), base("bytes"), base("offsets")
	s.unrolled(length("row"), func(i reg.Register, vectors int) {
		for v := range vectors {
			value := s.vector()
			build.VPMOVZXBD(element(bytes, i, 1).Offset(v*s.width/4), value)
			build.VCVTDQ2PS(value, value)
			build.VSUBPS(element(offsets, i, 4).Offset(v*s.width), value, value)
			build.VMOVUPS(value, element(row, i, 4).Offset(v*s.width))
		}
	})
	finish()
}

// pixelDistance takes two columns to a lane. Their two squares just fit an int32.
func (s instructionSet) pixelDistance() {
	const pixelBits = operand.U8(7)
	s.function("pixelDistance", "func(row []uint8, fixed []int16) float32")
	row := base("row")
	fixed := base("fixed")
	pairs := length("row")
	build.SHRQ(operand.U8(1), pairs)
	totals := [4]reg.VecVirtual{s.zero(), s.zero(), s.zero(), s.zero()}
	s.unrolled(pairs, func(i reg.Register, vectors int) {
		for v := range vectors {
			gap := s.vector()
			build.VPMOVZXBW(element(row, i, 2).Offset(v*s.width/2), gap)
			build.VPSLLW(pixelBits, gap, gap)
			build.VPSUBW(element(fixed, i, 4).Offset(v*s.width), gap, gap)
			build.VPMADDWD(gap, gap, gap)
			build.VCVTDQ2PS(gap, gap)
			build.VADDPS(gap, totals[v], totals[v])
		}
	})
	finish(s.foldAll(totals, build.VADDPS))
}

const cacheLine = 64

func prefetch() {
	build.TEXT("prefetchLines", build.NOSPLIT, "func(bytes []uint8)")
	build.Pragma("noescape")
	bytes, n := base("bytes"), length("bytes")
	loop(n, cacheLine, func(i reg.Register) { build.PREFETCHT0(element(bytes, i, 1)) })
	build.PREFETCHT0(element(bytes, n, 1).Offset(-1))
	build.RET()
}
