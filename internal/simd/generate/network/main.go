// Command network writes the float64 kernels of package simd's network.go and combine.go.
// They are AVX2, which every processor with AVX-512 also runs.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const lanes, vectorBytes = 4, 32

func main() {
	combine()
	blend()
	exps()
	boxGaps()
	build.Generate()
}

func function(name, signature string) {
	build.TEXT(name+"AVX2", build.NOSPLIT, signature)
	build.Pragma("noescape")
}

func base(slice string) reg.Register { return build.Load(build.Param(slice).Base(), build.GP64()) }

func length(slice string) reg.Register { return build.Load(build.Param(slice).Len(), build.GP64()) }

func vectorAt(pointer reg.Register, index int) operand.Mem {
	return operand.Mem{Base: pointer, Disp: index * vectorBytes}
}

// loop emits body for i = 0, step and so on, below n, which is positive.
func loop(label string, n reg.Register, step uint8, body func(i reg.Register)) {
	i := build.GP64()
	build.XORQ(i, i)
	build.Label(label)
	body(i)
	build.ADDQ(operand.U8(step), i)
	build.CMPQ(i, n)
	build.JLT(operand.LabelRef(label))
}

func element(slice, i reg.Register) operand.Mem { return operand.Mem{Base: slice, Index: i, Scale: 8} }

func finish() {
	build.VZEROUPPER()
	build.RET()
}
