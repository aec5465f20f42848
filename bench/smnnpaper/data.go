package main

import (
	"math"
	"math/rand/v2"
	"strconv"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/internal/demodata"
)

func flowers(uint64) (*dataset.Dataset, error) { return demodata.Iris() }

// spirals is 800 noisy points on two arms that each wind one and a half times round.
func spirals(seed uint64) (*dataset.Dataset, error) {
	random := rand.New(rand.NewPCG(seed, 0))
	var values []float64
	var labels []string
	for range 800 {
		arm, angle := random.IntN(2), 3*math.Pi*math.Sqrt(random.Float64())
		radius := float64(1-2*arm) * (angle + 1)
		values = append(values, radius*math.Cos(angle)+0.4*random.NormFloat64(), radius*math.Sin(angle)+0.4*random.NormFloat64())
		labels = append(labels, strconv.Itoa(arm))
	}
	return dataset.New(values, 2, dataset.Description{Labels: labels})
}

// synthetic follows the recipe of scikit-learn's make_classification (Guyon,
// 2003): 1,000 points in four skewed clusters at (±0.8, ±0.8), two for each
// class, with a hundredth of the labels drawn at random. Further columns are noise.
func synthetic(seed uint64, width int) (*dataset.Dataset, error) {
	random := rand.New(rand.NewPCG(seed, uint64(width)))
	corners := random.Perm(4)
	var skews [4][2][2]float64
	for k := range 16 {
		skews[k/4][k/2%2][k%2] = 2*random.Float64() - 1
	}
	var values []float64
	var labels []string
	for range 1000 {
		cluster := random.IntN(4)
		u := random.NormFloat64()
		v := random.NormFloat64()
		for axis, skew := range skews[cluster] {
			values = append(values, 1.6*float64(corners[cluster]>>axis&1)-0.8+skew[0]*u+skew[1]*v)
		}
		for range width - 2 {
			values = append(values, random.NormFloat64())
		}
		if random.Float64() < 0.01 {
			cluster = random.IntN(2)
		}
		labels = append(labels, strconv.Itoa(cluster%2))
	}
	return dataset.New(values, width, dataset.Description{Labels: labels})
}
