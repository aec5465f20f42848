//go:build mpi

package mpi_test

import "testing"

func TestRanksRefuseAnOutputThatWouldCostAFile(t *testing.T) {
	writeRows(t)
	model := alone(t, "som rows.npy --grid 2x2 --epochs 1")
	startTraining(t, 3, "som rows.npy --checkpoint alone.topo").fails(1, "alone.topo is a finished model")
	startTraining(t, 2, "smnn "+labelled+" --checkpoint absent/run.ckpt").fails(1, "there is no folder absent")
	wantModel(t, "alone.topo", model)
}
