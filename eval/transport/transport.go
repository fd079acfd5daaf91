// Package transport solves the transportation problem exactly, by the network simplex method.
package transport

import (
	"math"
	"math/rand/v2"
	"slices"
)

// Flow is an amount that one source sends to one sink.
type Flow struct {
	Source, Sink int
	Amount       int64
}

// Problem asks for the cheapest way to meet every demand from the supplies.
type Problem struct {
	// Supplies and Demands are positive. If their sums differ, the surplus stays where it is.
	Supplies, Demands []int64
	// Costs fills in the cost of one unit from a source to each sink, from 0 to MaxCost.
	// They are asked for again and again, so that no matrix of them has to be held.
	Costs   func(source int, toSinks []float64)
	MaxCost float64
}

const none = -1

// node is a source, a sink or the root, with the arc that ties it into the spanning tree.
// Arcs leave sources and enter sinks, so a node's kind gives the direction of its arc.
type node struct {
	parent, depth         int
	child, next, previous int
	flow                  int64
}

type tree struct {
	nodes      []node
	potentials []float64
	sources    int
}

// Solve returns the flows of a cheapest plan.
func (p Problem) Solve() []Flow {
	return slices.DeleteFunc(p.balanced().solve(), func(flow Flow) bool {
		return flow.Source == len(p.Supplies) || flow.Sink == len(p.Demands)
	})
}

// balanced gives any surplus a partner that costs nothing. An artificial arc that
// has left the tree never returns, so those could not find the best place for it.
func (p Problem) balanced() Problem {
	var surplus int64
	for _, supply := range p.Supplies {
		surplus += supply
	}
	for _, demand := range p.Demands {
		surplus -= demand
	}
	even := p
	if surplus > 0 {
		even.Demands = append(slices.Clip(p.Demands), surplus)
	} else if surplus < 0 {
		even.Supplies = append(slices.Clip(p.Supplies), -surplus)
	}
	even.Costs = func(source int, toSinks []float64) {
		if source == len(p.Supplies) {
			clear(toSinks)
			return
		}
		p.Costs(source, toSinks[:len(p.Demands)])
		clear(toSinks[len(p.Demands):])
	}
	return even
}

func (p Problem) solve() []Flow {
	t := p.artificialTree()
	costs, sinks := make([]float64, len(p.Demands)), t.potentials[t.sources:][:len(p.Demands)]
	tolerance := 1e-10 * (p.MaxCost + 1)
	// Sources take turns to offer their best arc, until none has one that saves anything.
	// Neighbours would offer much the same arc, so their order is mixed, which on large maps saves most turns.
	order := rand.New(rand.NewPCG(1, 2)).Perm(t.sources)
	for turn, idle := 0, 0; idle < t.sources; turn++ {
		source := order[turn%t.sources]
		p.Costs(source, costs)
		best, least := none, math.Inf(1)
		for sink, cost := range costs {
			if reduced := cost - sinks[sink]; reduced < least {
				best, least = sink, reduced
			}
		}
		if idle++; least+t.potentials[source] < -tolerance {
			t.pivot(source, t.sources+best, least+t.potentials[source])
			idle = 0
		}
	}
	return t.flows()
}

// artificialTree sends everything through the root, at a price above any real arc's.
func (p Problem) artificialTree() *tree {
	root := len(p.Supplies) + len(p.Demands)
	t := &tree{make([]node, root+1), make([]float64, root+1), len(p.Supplies)}
	t.nodes[root] = node{parent: none, child: none}
	for n := range root {
		t.nodes[n] = node{depth: 1, child: none}
		if n < t.sources {
			t.nodes[n].flow = p.Supplies[n]
		} else {
			t.nodes[n].flow, t.potentials[n] = p.Demands[n-t.sources], p.MaxCost+1
		}
		t.attach(n, root)
	}
	return t
}

func (t *tree) flows() (flows []Flow) {
	root := len(t.nodes) - 1
	for n, at := range t.nodes[:root] {
		if at.parent != root && at.flow > 0 {
			flows = append(flows, Flow{min(n, at.parent), max(n, at.parent) - t.sources, at.flow})
		}
	}
	return flows
}

// pivot brings the arc from source to sink into the tree.
func (t *tree) pivot(source, sink int, reducedCost float64) {
	apex := t.apex(source, sink)
	// Of the arcs that run dry first, the last one along the cycle leaves, which rules out cycling.
	leaving, amount := none, int64(math.MaxInt64)
	for n := source; n != apex; n = t.nodes[n].parent {
		if n < t.sources && t.nodes[n].flow < amount {
			leaving, amount = n, t.nodes[n].flow
		}
	}
	for n := sink; n != apex; n = t.nodes[n].parent {
		if n >= t.sources && t.nodes[n].flow <= amount {
			leaving, amount = n, t.nodes[n].flow
		}
	}
	t.push(source, apex, -amount)
	t.push(sink, apex, amount)
	if leaving < t.sources {
		t.rehang(source, sink, leaving, amount, -reducedCost)
	} else {
		t.rehang(sink, source, leaving, amount, reducedCost)
	}
}

func (t *tree) apex(a, b int) int {
	for a != b {
		if t.nodes[a].depth < t.nodes[b].depth {
			a, b = b, a
		}
		a = t.nodes[a].parent
	}
	return a
}

// push sends an amount from a node up to the apex.
func (t *tree) push(from, apex int, amount int64) {
	for n := from; n != apex; n = t.nodes[n].parent {
		if n < t.sources {
			t.nodes[n].flow += amount
		} else {
			t.nodes[n].flow -= amount
		}
	}
}

// rehang cuts off the subtree below leaving, and hangs it by its node top from a new parent.
func (t *tree) rehang(top, parent, leaving int, flow int64, shift float64) {
	for n := top; parent != leaving; {
		above := t.nodes[n].parent
		t.detach(n)
		t.attach(n, parent)
		flow, t.nodes[n].flow = t.nodes[n].flow, flow
		n, parent = above, n
	}
	for n := top; ; {
		t.nodes[n].depth = t.nodes[t.nodes[n].parent].depth + 1
		t.potentials[n] += shift
		if child := t.nodes[n].child; child != none {
			n = child
			continue
		}
		for n != top && t.nodes[n].next == none {
			n = t.nodes[n].parent
		}
		if n == top {
			return
		}
		n = t.nodes[n].next
	}
}

func (t *tree) attach(n, parent int) {
	first := t.nodes[parent].child
	t.nodes[n].parent, t.nodes[n].next, t.nodes[n].previous = parent, first, none
	if t.nodes[parent].child = n; first != none {
		t.nodes[first].previous = n
	}
}

func (t *tree) detach(n int) {
	at := t.nodes[n]
	if at.previous == none {
		t.nodes[at.parent].child = at.next
	} else {
		t.nodes[at.previous].next = at.next
	}
	if at.next != none {
		t.nodes[at.next].previous = at.previous
	}
}
