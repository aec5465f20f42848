// Package peak measures how many float32 operations a second the processor can
// do at best: fused multiply-adds that never leave the registers.
package peak

//go:generate go run -C ../generate ./peak -out ../peak/spin_amd64.s -stubs ../peak/spin_amd64.go -pkg peak

import (
	"sync"
	"time"
)

const (
	rounds = 1 << 22
	trials = 9
)

// loop adds factor² to each of its sums, from 0, once a round, and then stores them.
type loop struct {
	spin func(sums []float32, factor float32, rounds int)
	sums int
}

// GFLOPS returns the best of a few trials on so many threads, a multiply-add
// counting as two operations. It is 0 on a processor that has no vector loop here.
func GFLOPS(threads int) (best float64) {
	for _, l := range loops() {
		for range trials {
			var group sync.WaitGroup
			began := time.Now()
			for range threads {
				group.Go(func() { l.spin(make([]float32, l.sums), 1, rounds) })
			}
			group.Wait()
			best = max(best, 2*rounds*float64(l.sums*threads)/1e9/time.Since(began).Seconds())
		}
	}
	return best
}
