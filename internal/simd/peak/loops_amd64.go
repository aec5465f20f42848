package peak

import "golang.org/x/sys/cpu"

func loops() (usable []loop) {
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ {
		usable = append(usable, loop{spinAVX512, 12 * 16})
	}
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		usable = append(usable, loop{spinAVX2, 12 * 8})
	}
	return usable
}
