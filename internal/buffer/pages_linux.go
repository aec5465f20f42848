package buffer

import "golang.org/x/sys/unix"

// askForHugePages takes a large allocation, which the runtime starts on a page.
func askForHugePages(memory []byte) {
	// A refusal only costs time.
	_ = unix.Madvise(memory, unix.MADV_HUGEPAGE)
}
