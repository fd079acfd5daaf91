package transport

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// cheapest tries every way to give each unit of supply a unit of demand.
func cheapest(costs [][]float64, supplies, demands []int64) float64 {
	least := 0.0
	for source, supply := range supplies {
		if supply == 0 {
			continue
		}
		least = math.Inf(1)
		for sink, demand := range demands {
			if demand > 0 {
				supplies[source], demands[sink] = supply-1, demand-1
				least = min(least, costs[source][sink]+cheapest(costs, supplies, demands))
				supplies[source], demands[sink] = supply, demand
			}
		}
		break
	}
	return least
}

func TestNoPlanIsCheaper(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	amounts := func(count int, least int64) (drawn []int64) {
		for range count {
			drawn = append(drawn, least+random.Int64N(2))
		}
		return drawn
	}
	for range 3000 {
		supplies := amounts(1+random.IntN(3), 1)
		demands := amounts(len(supplies)+random.IntN(2), 2)
		costs := make([][]float64, len(supplies))
		for source := range costs {
			for range demands {
				costs[source] = append(costs[source], float64(random.IntN(6)))
			}
		}
		want, got := cheapest(costs, supplies, demands), 0.0
		for _, flow := range (Problem{supplies, demands, func(source int, into []float64) { copy(into, costs[source]) }, 5}).Solve() {
			got += float64(flow.Amount) * costs[flow.Source][flow.Sink]
			supplies[flow.Source] -= flow.Amount
			demands[flow.Sink] -= flow.Amount
		}
		if got != want || slices.Min(demands) < 0 || slices.Min(supplies) != 0 || slices.Max(supplies) != 0 {
			t.Fatalf("with the costs %v the plan costs %v, not %v, and leaves %v and %v", costs, got, want, supplies, demands)
		}
	}
}

func TestASurplusStaysWhereThatIsCheapest(t *testing.T) {
	costs := [][]float64{{0, 0, 0}, {1, 0, 1}, {1, 0, 0}}
	var sent int64
	for _, flow := range (Problem{[]int64{1, 2, 2}, []int64{2, 3, 2}, func(source int, into []float64) { copy(into, costs[source]) }, 5}).Solve() {
		if sent += flow.Amount; costs[flow.Source][flow.Sink] != 0 {
			t.Errorf("%+v is not free, though a free plan exists", flow)
		}
	}
	if sent != 5 {
		t.Errorf("%d of 5 units are sent", sent)
	}
}
