//go:build !linux

package buffer

func askForHugePages([]byte) {}
