// Package kernels embeds the compiled form of the CUDA kernels in this folder.
// After editing a .cu or .cuh file, run `make kernels`.
//
// It serves package gpu, and the kernels' names and arguments may change.
package kernels

import _ "embed" // for go:embed

// PTX holds every kernel, for the driver to compile for its own card.
//
//go:embed module.ptx
var PTX string
