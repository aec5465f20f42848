package simd

import "golang.org/x/sys/cpu"

func processorKernels() []*Kernels {
	x86 := cpu.X86
	if !x86.HasAVX2 || !x86.HasFMA || !x86.HasBMI1 {
		return nil
	}
	avx2 := &Kernels{
		Name: "avx2", lanes: 8, scorers: []scorer{score1AVX2, score2AVX2, score3AVX2},
		lowest: lowestAVX2, below: belowAVX2, distance: distanceAVX2, distances: distancesAVX2, norm: normAVX2,
		widen: widenAVX2, addFixed: addFixedAVX2, addBytes: addBytesAVX2, addScaled: addScaledAVX2, approach: approachAVX2, combine: combineAVX2,
		sketchScorers: []sketchScorer{scoreSketch1AVX2, scoreSketch2AVX2, scoreSketch3AVX2}, sketchLanes: 8,
		quantise: quantiseAVX2, roughDistance: roughDistanceAVX2, pixelDistance: pixelDistanceAVX2, prefetch: prefetchLines, rank: rankAVX2,
	}
	avx2.narrowKernels = narrowKernels{
		Carries: true, interleave: interleaveAVX2, spend: spendAVX2, scoreGroup: scoreGroupAVX2, loosen: loosenAVX2,
		moveRows: moveRowsAVX2, toFloat64: toFloat64AVX2, rescale: rescaleAVX2, place: placeAVX2, sizes: sizesAVX2,
		addTwice: addTwiceAVX2,
	}
	if !x86.HasAVX512F || !x86.HasAVX512DQ || !x86.HasAVX512VL || !x86.HasAVX512BW {
		return []*Kernels{avx2}
	}
	avx512 := &Kernels{
		Name: "avx512", lanes: 16, scorers: []scorer{score1AVX512, score2AVX512, score3AVX512},
		lowest: lowestAVX512, below: belowAVX512, distance: distanceAVX512, distances: distancesAVX512, norm: normAVX512,
		widen: widenAVX512, addFixed: addFixedAVX512, addBytes: addBytesAVX512, addScaled: addScaledAVX512, approach: approachAVX512, combine: combineAVX512,
		sketchScorers: avx2.sketchScorers, sketchLanes: avx2.sketchLanes,
		quantise: quantiseAVX512, roughDistance: roughDistanceAVX512, pixelDistance: pixelDistanceAVX512, prefetch: prefetchLines, rank: rankAVX512,
		narrowKernels: avx2.narrowKernels,
	}
	if x86.HasAVX512VNNI {
		avx512.sketchScorers, avx512.sketchLanes = []sketchScorer{scoreSketch1AVX512, scoreSketch2AVX512, scoreSketch3AVX512}, 16
		avx512.scoreGroup = scoreGroupAVX512
	}
	return []*Kernels{avx512, avx2}
}
