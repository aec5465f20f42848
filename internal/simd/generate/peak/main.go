// Command peak writes the AVX-512 and AVX2 loops of package peak.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Two multipliers, each up to five cycles deep, need ten independent sums.
const chains = 12

func main() {
	spin("spinAVX512", build.ZMM, 64)
	spin("spinAVX2", build.YMM, 32)
	build.Generate()
}

func spin(name string, vector func() reg.VecVirtual, width int) {
	build.TEXT(name, build.NOSPLIT, "func(sums []float32, factor float32, rounds int)")
	build.Pragma("noescape")
	out, rounds := build.Load(build.Param("sums").Base(), build.GP64()), build.Load(build.Param("rounds"), build.GP64())
	factor, sums := vector(), make([]reg.VecVirtual, chains)
	build.VBROADCASTSS(build.Load(build.Param("factor"), build.XMM()), factor)
	for i := range sums {
		sums[i] = vector()
		build.VXORPS(sums[i], sums[i], sums[i])
	}
	build.Label("round")
	for _, sum := range sums {
		build.VFMADD231PS(factor, factor, sum)
	}
	build.DECQ(rounds)
	build.JNZ(operand.LabelRef("round"))
	for i, sum := range sums {
		build.VMOVUPS(sum, operand.Mem{Base: out, Disp: i * width})
	}
	build.VZEROUPPER()
	build.RET()
}
