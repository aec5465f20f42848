// Package seeded makes property tests draw the same cases on every run.
package seeded

import (
	"flag"
	"testing"
)

// Run is the TestMain of tests that use rapid. It fixes the seed, unless
// -rapid.seed gives another.
func Run(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}
