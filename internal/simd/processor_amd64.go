package simd

import "golang.org/x/sys/cpu"

func processorKernels() (sets []*Kernels) {
	x86 := cpu.X86
	if !x86.HasAVX2 || !x86.HasFMA || !x86.HasBMI1 {
		return nil
	}
	if x86.HasAVX512F && x86.HasAVX512DQ && x86.HasAVX512VL {
		sets = append(sets, &Kernels{
			Name: "avx512", lanes: 16, scorers: []scorer{score1AVX512, score2AVX512, score3AVX512},
			lowest: lowestAVX512, below: belowAVX512, distance: distanceAVX512, norm: normAVX512,
			widen: widenAVX512, addFixed: addFixedAVX512, addScaled: addScaledAVX512, approach: approachAVX512,
		})
	}
	return append(sets, &Kernels{
		Name: "avx2", lanes: 8, scorers: []scorer{score1AVX2, score2AVX2, score3AVX2},
		lowest: lowestAVX2, below: belowAVX2, distance: distanceAVX2, norm: normAVX2,
		widen: widenAVX2, addFixed: addFixedAVX2, addScaled: addScaledAVX2, approach: approachAVX2,
	})
}
