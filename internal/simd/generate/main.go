// Command generate writes the AVX-512 and AVX2 kernels of package simd. Each
// kernel is written once, against the instructions that the two sets share.
package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// instructionSet is what differs between the two sets of kernels.
type instructionSet struct {
	suffix string
	// width is the size of a vector in bytes.
	width int
	// tileRows times three vectors of sums, three of weights and a broadcast
	// value must fit the registers.
	tileRows int
}

func main() {
	avx512, avx2 := instructionSet{"AVX512", 64, 8}, instructionSet{"AVX2", 32, 4}
	for _, set := range []instructionSet{avx512, avx2} {
		for vectors := 1; vectors <= 3; vectors++ {
			set.score(vectors)
			set.scoreSketch(vectors)
		}
		set.quantise()
		set.roughDistance()
		set.lowest()
		set.distance()
		set.distances()
		set.norm()
		set.widen()
		set.pixelDistance()
		set.addFixed()
		set.addBytes()
		set.addScaled()
		set.approach()
		set.combine()
		set.rank()
		avx2.scoreGroup(set)
	}
	avx512.belowByCompressing()
	avx2.belowByBits()
	// The SMNN's vectors are short, so processors with AVX-512 run these too.
	avx2.blend()
	avx2.exps()
	avx2.addTiles()
	avx2.ranges()
	avx2.squares()
	avx2.scale()
	avx2.boxGaps()
	// These have no wider form, so processors with AVX-512 run them as well.
	avx2.interleave()
	avx2.spend()
	avx2.loosen()
	avx2.moveRows()
	avx2.toFloat64()
	avx2.rescale()
	avx2.place()
	avx2.addTwice()
	avx2.sizes()
	avx2.transpose()
	avx2.gate()
	avx2.misses()
	avx2.adam()
	for vectors := 1; vectors <= 3; vectors++ {
		avx2.scoreMaxima(vectors)
	}
	for _, sizes := range []bool{false, true} {
		avx2.addTerms(sizes)
		avx2.scoreTerms(sizes)
	}
	avx2.sparseProducts(8)
	avx2.sparseProducts(32)
	prefetch()
	build.Generate()
}

func (s instructionSet) wide() bool { return s.width == 64 }

func (s instructionSet) function(name, signature string) {
	build.TEXT(name+s.suffix, build.NOSPLIT, signature)
	build.Pragma("noescape")
}

func (s instructionSet) vector() reg.VecVirtual {
	if s.wide() {
		return build.ZMM()
	}
	return build.YMM()
}

func (s instructionSet) zero() reg.VecVirtual {
	v := s.vector()
	build.VXORPS(v, v, v)
	return v
}

func (s instructionSet) vectorAt(pointer reg.Register, index int) operand.Mem {
	return operand.Mem{Base: pointer, Disp: index * s.width}
}

func base(slice string) reg.Register { return build.Load(build.Param(slice).Base(), build.GP64()) }

func length(slice string) reg.Register { return build.Load(build.Param(slice).Len(), build.GP64()) }

func address(parameter string) operand.Mem {
	resolved, err := build.Param(parameter).Resolve()
	if err != nil {
		panic(err)
	}
	return resolved.Addr
}

func element(slice, index reg.Register, size uint8) operand.Mem {
	return operand.Mem{Base: slice, Index: index, Scale: size}
}

// strideInBytes loads a parameter that counts cells of 2^shift bytes, as one row's bytes and as three rows'.
func strideInBytes(parameter string, shift uint8) (one, three reg.Register) {
	one = build.Load(build.Param(parameter), build.GP64())
	build.SHLQ(operand.U8(shift), one)
	three = build.GP64()
	build.LEAQ(element(one, one, 2), three)
	return one, three
}

// fourRows addresses the rows from first on, given strideInBytes.
func fourRows(first, one, three reg.Register) [4]operand.Mem {
	return [4]operand.Mem{{Base: first}, element(first, one, 1), element(first, one, 2), element(first, three, 1)}
}

var labels int

func newLabel(name string) string {
	labels++
	return fmt.Sprintf("%s%d", name, labels)
}

// loop emits body for each whole step below n, and returns the index reached.
func loop(n reg.Register, step int, body func(i reg.Register)) reg.Register {
	i := build.GP64()
	build.XORQ(i, i)
	return loopOn(i, n, step, body)
}

// unrolled emits body for four vectors at a time below n, and then for one.
func (s instructionSet) unrolled(n reg.Register, body func(i reg.Register, vectors int)) {
	lanes := s.width / 4
	done := loop(n, 4*lanes, func(i reg.Register) { body(i, 4) })
	loopOn(done, n, lanes, func(i reg.Register) { body(i, 1) })
}

func loopOn(i, n reg.Register, step int, body func(i reg.Register)) reg.Register {
	end := build.GP64()
	top := newLabel("loop")
	test := newLabel("test")
	build.MOVQ(n, end)
	build.ANDQ(operand.I32(int32(-step)), end)
	build.JMP(operand.LabelRef(test))
	build.Label(top)
	body(i)
	build.ADDQ(operand.U32(uint32(step)), i)
	build.Label(test)
	build.CMPQ(i, end)
	build.JLT(operand.LabelRef(top))
	return i
}

// fold combines the float32 lanes of v with op, into the lowest lane.
func (s instructionSet) fold(v reg.VecVirtual, op func(...operand.Op)) reg.Register {
	other := s.vector()
	if s.wide() {
		build.VEXTRACTF64X4(operand.U8(1), v, other.AsY())
		op(other.AsY(), v.AsY(), v.AsY())
	}
	build.VEXTRACTF128(operand.U8(1), v.AsY(), other.AsX())
	op(other.AsX(), v.AsX(), v.AsX())
	for _, swap := range []operand.U8{0x4e, 0xb1} {
		build.VPERMILPS(swap, v.AsX(), other.AsX())
		op(other.AsX(), v.AsX(), v.AsX())
	}
	return v.AsX()
}

// foldAll combines four vectors and then their lanes.
func (s instructionSet) foldAll(v [4]reg.VecVirtual, op func(...operand.Op)) reg.Register {
	op(v[1], v[0], v[0])
	op(v[3], v[2], v[2])
	op(v[2], v[0], v[0])
	return s.fold(v[0], op)
}

// finish returns, with the given result if there is one.
func finish(result ...reg.Register) {
	build.VZEROUPPER()
	for i, r := range result {
		build.Store(r, build.ReturnIndex(i))
	}
	build.RET()
}
