// Package kernels embeds the compiled form of the CUDA kernels in this folder.
// After editing a .cu or .cuh file, run `make kernels`.
//
// It serves package gpu, and the kernels' names and arguments may change.
package kernels

import _ "embed" // for go:embed

// Module is a fat binary of every kernel: machine code for compute capability
// 7.5 to 12.0, and PTX that the driver compiles for any other card.
//
//go:embed module.fatbin
var Module string
