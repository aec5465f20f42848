//go:build gpu && cgo

// Command card times card 0, and prints a Markdown table. `make gpu-check` packs
// it with the script run, which calls it once for each of these:
//
//	describe  the card's name
//	jobs      whole runs of topolearn, on the CPU and on the card
//	epochs    an epoch with each search, beside the CPU backend
//	pytorch   an epoch beside PyTorch's
//
// A row that fails leaves the others to be timed, and the exit status is then 1.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/topolearn/topolearn/gpu"
)

func main() {
	log.SetFlags(0)
	size := flag.String("size", "full", "full, or tiny for a few rows")
	program := flag.String("program", "bin/topolearn", "the topolearn that runs the jobs")
	python := flag.String("python", "python3", "a Python with PyTorch")
	script := flag.String("peer", "bench/card/with_pytorch.py", "the script that it runs")
	flag.Parse()
	cards, err := gpu.Cards()
	if err != nil {
		log.Fatal(err)
	}
	if flag.Arg(0) == "describe" {
		fmt.Println(cards[0])
		return
	}
	emulated := strings.HasPrefix(cards[0], "Emulated")
	if emulated {
		fmt.Println("These times are the emulator's, and say nothing about a card.")
	}
	ctx := context.Background()
	tiny := *size == "tiny"
	switch flag.Arg(0) {
	case "jobs":
		err = timeJobs(ctx, os.Stdout, *program, jobs(tiny))
	case "epochs":
		err = timeEpochs(ctx, os.Stdout, workloads(tiny))
	case "pytorch":
		err = peer{python: *python, script: *script, onCPU: emulated}.compare(ctx, os.Stdout, workloads(tiny))
	default:
		log.Fatal("say what to time: jobs, epochs or pytorch")
	}
	if err != nil {
		log.Fatalf("\n%v", err)
	}
}
