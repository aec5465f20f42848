package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// magnitudeMask returns every bit but the sign's, in lanes as wide as the shift's.
func (s instructionSet) magnitudeMask(shiftRight func(...operand.Op)) reg.VecVirtual {
	mask := s.zero()
	build.VPCMPEQD(mask, mask, mask)
	shiftRight(operand.U8(1), mask, mask)
	return mask
}

// keepExtreme relies on VMINPS and its kin keeping the operand in memory if the other is NaN.
func (s instructionSet) keepExtreme(extreme func(...operand.Op), value reg.VecVirtual, kept operand.Mem) {
	result := s.vector()
	extreme(kept, value, result)
	build.VMOVUPS(result, kept)
}

// keepLeastAboveZero turns a size of 0 into NaN, so that it does not count.
func (s instructionSet) keepLeastAboveZero(equal, least func(...operand.Op), size, zero reg.VecVirtual, kept operand.Mem) {
	counted := s.vector()
	equal(zero, size, counted)
	build.VORPS(size, counted, counted)
	s.keepExtreme(least, counted, kept)
}
