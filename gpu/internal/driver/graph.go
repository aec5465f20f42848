//go:build gpu && cgo

package driver

import (
	"errors"
	"slices"
)

// ErrNoGraph marks work that the driver would not make into a graph. None of it
// has run, and the queue stays usable.
var ErrNoGraph = errors.New("the driver made no CUDA graph")

// LargestGraphCopy is the most bytes that one copy in a graph may have, which is
// half of the limit on a copy's pitch.
const LargestGraphCopy = 1 << 30

// Graph is some launches and copies that the card takes as one submission. It is
// used with one Queue, which frees it, and must not be copied.
type Graph struct {
	// executable was built from nodes, when the queue had made so many frees.
	executable executable
	nodes      []node
	frees      int
	// Copies from and to the host pass through these.
	sent, received Staging[uint8]
}

type nodeKind int

const (
	launchNode nodeKind = iota
	fillNode
	copyNode
	writeNode
	readNode
)

// node is one launch or copy. While it is being recorded, the host's end of a copy
// is an offset into the graph's pinned memory.
type node struct {
	kind      nodeKind
	kernel    string
	blocks    int
	arguments []uint64

	to, from Address
	bytes    int64
	value    byte
}

func (n node) equal(other node) bool {
	return n.kind == other.kind && n.kernel == other.kernel && n.blocks == other.blocks &&
		slices.Equal(n.arguments, other.arguments) &&
		n.to == other.to && n.from == other.from && n.bytes == other.bytes && n.value == other.value
}

// recording is the work that a queue holds back for a graph.
type recording struct {
	nodes []node
	sent  []byte
	// results are the destinations of the reads, whose lengths add up to receivedBytes.
	results       [][]byte
	receivedBytes int
}

func (r *recording) write(to Address, values []byte) {
	r.nodes = append(r.nodes, node{kind: writeNode, to: to, from: Address(len(r.sent)), bytes: int64(len(values))})
	r.sent = append(r.sent, values...)
}

func (r *recording) read(dst []byte, from Address) {
	r.nodes = append(r.nodes, node{kind: readNode, to: Address(r.receivedBytes), from: from, bytes: int64(len(dst))})
	r.results = append(r.results, dst)
	r.receivedBytes += len(dst)
}

// Submit runs what work asks of the queue as one graph, and waits for it. The
// graph is built again only if the work differs from the last in more than the
// values that it writes.
//
// Every allocation comes before anything runs. work may be called more than
// once. It must not wait or free, and its reads arrive only when Submit returns.
func (q *Queue) Submit(g *Graph, work func()) error {
	r := q.record(work)
	g.sent.Reserve(q, len(r.sent))
	g.received.Reserve(q, r.receivedBytes)
	if q.Failed() {
		return q.Wait()
	}
	copy(g.sent.Values(), r.sent)
	g.placeCopies(r.nodes)
	// A new buffer may have the address of a freed one, to which a graph is still bound.
	if g.frees != q.frees || !slices.EqualFunc(g.nodes, r.nodes, node.equal) {
		q.rebuild(g, r.nodes)
	}
	q.do(g.executable.launch)
	if err := q.Wait(); err != nil {
		return err
	}
	received := g.received.Values()
	for _, dst := range r.results {
		received = received[copy(dst, received):]
	}
	return nil
}

func (q *Queue) record(work func()) *recording {
	defer func() { q.recording = nil }()
	for {
		q.recording = new(recording)
		frees := q.frees
		work()
		// A buffer that grew has moved, so an earlier node may hold its old address.
		if q.frees == frees || q.Failed() {
			return q.recording
		}
	}
}

// placeCopies turns the offsets of recorded copies into addresses.
func (g *Graph) placeCopies(nodes []node) {
	for i := range nodes {
		switch nodes[i].kind {
		case writeNode:
			nodes[i].from += Address(uintptr(g.sent.memory.host))
		case readNode:
			nodes[i].to += Address(uintptr(g.received.memory.host))
		}
	}
}

func (q *Queue) rebuild(g *Graph, nodes []node) {
	if !slices.Contains(q.graphs, g) {
		q.graphs = append(q.graphs, g)
	}
	g.nodes = nil
	q.do(g.executable.destroy)
	q.do(func() error { return g.executable.build(q.device, nodes) })
	if !q.Failed() {
		g.nodes = nodes
		g.frees = q.frees
	}
}

// Free gives back the graph and its pinned memory.
func (g *Graph) Free(q *Queue) {
	g.nodes = nil
	q.do(g.executable.destroy)
	g.sent.Free(q)
	g.received.Free(q)
}
