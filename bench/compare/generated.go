//go:build linux

package main

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"
)

const noiseRows, noiseColumns, noiseUnits = 500_000, 64, 256

func (b *bench) noise() (rows, error) {
	return b.floatRows(noise(noiseRows, noiseColumns), noiseColumns)
}

func (b *bench) millionClumped() (rows, error) {
	return b.floatRows(clumps(1_000_000, 20), 20)
}

func (b *bench) generatedEmbeddings() (rows, error) {
	return b.floatRows(embeddings(100_000, 384), 384)
}

func normal(random *rand.Rand, count int, deviation float64) []float32 {
	values := make([]float32, count)
	for i := range values {
		values[i] = float32(deviation * random.NormFloat64())
	}
	return values
}

func noise(count, columns int) []float32 {
	return normal(rand.New(rand.NewPCG(1, 2)), count*columns, 1)
}

// clumps returns rows that lie around a few dozen centres, in random order.
func clumps(count, columns int) []float32 {
	const centreCount, centreDeviation = 36, 3
	random := rand.New(rand.NewPCG(3, 4))
	centres := normal(random, centreCount*columns, centreDeviation)
	values := normal(random, count*columns, 1)
	for row := range slices.Chunk(values, columns) {
		centre := centres[random.IntN(centreCount)*columns:]
		for j := range row {
			row[j] += centre[j]
		}
	}
	return values
}

// embeddings returns rows of unit length: a mixture of random directions of
// falling weight, with noise in every column.
func embeddings(count, columns int) []float32 {
	const directionCount, noiseDeviation = 64, 1
	random := rand.New(rand.NewPCG(5, 6))
	var directions []float32
	for i := range directionCount {
		directions = append(directions, normal(random, columns, 1/math.Sqrt(float64(i+1)))...)
	}
	mixtures := normal(random, count*directionCount, 1)
	values := normal(random, count*columns, noiseDeviation)
	blas32.Gemm(blas.NoTrans, blas.NoTrans, 1, matrix(mixtures, directionCount), matrix(directions, columns), 1, matrix(values, columns))
	for row := range slices.Chunk(values, columns) {
		vector := blas32.Vector{N: columns, Inc: 1, Data: row}
		blas32.Scal(1/blas32.Nrm2(vector), vector)
	}
	return values
}

func matrix(values []float32, columns int) blas32.General {
	return blas32.General{Rows: len(values) / columns, Cols: columns, Stride: columns, Data: values}
}

func uniformPoints(count, width int) []float64 {
	random := rand.New(rand.NewPCG(0, 0))
	values := make([]float64, count*width)
	for i := range values {
		values[i] = random.Float64()
	}
	return values
}
