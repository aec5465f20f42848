package simd

func (k *Kernels) hasAVX2() bool { return k.lanes >= 8 }
