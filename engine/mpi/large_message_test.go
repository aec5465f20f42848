//go:build mpi && release

package mpi_test

import (
	"os"
	"testing"
)

// Each of the two ranks takes 3 GiB of memory.
func TestScaleOfAMessagePastTwoGiB(t *testing.T) {
	start(t, 2, os.Args[0], "join more than one call can carry").succeeds()
}
