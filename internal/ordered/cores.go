package ordered

import "runtime"

// Cores is a budget of cores, which any number of calls of Map may share.
type Cores chan struct{}

// NewCores returns a budget of n cores, or of all if n is 0.
func NewCores(n int) Cores {
	if n <= 0 {
		n = AllCores()
	}
	return make(Cores, n)
}

// Count returns the size of the budget.
func (c Cores) Count() int { return cap(c) }

func (c Cores) tryTake() bool {
	select {
	case c <- struct{}{}:
		return true
	default:
		return false
	}
}

// AllCores returns how many cores this process may use.
func AllCores() int { return min(runtime.GOMAXPROCS(0), runtime.NumCPU()) }

// UseCores sets the Go runtime to n cores. It is for a program, not a library.
func UseCores(n int) {
	if n >= runtime.NumCPU() {
		// A goroutine keeps its processor while it is in libjpeg-turbo or a read. Unless some are spare,
		// the runtime takes each back by force, which costs a tenth of a run.
		const spare = 3
		n = runtime.NumCPU() + spare
	}
	runtime.GOMAXPROCS(n)
}
