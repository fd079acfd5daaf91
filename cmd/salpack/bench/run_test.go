//go:build unix

package bench

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/salpack/salpack/internal/storage/storagetest"
	"github.com/salpack/salpack/internal/testenv"
)

var (
	salpack = flag.String("salpack", "", "the `program` to time")
	only    = flag.String("only", "", "time the cases whose names match this `regexp`")
)

// scales are those of the small input and the large one.
var scales = [2]int{1, 10}

// feature is one case.
type feature struct {
	name string
	// in and with are its inputs, if it has any.
	in, with *input
	job
	// toS3 writes to a fake S3 on loopback, whose own work is not counted as CPU time.
	toS3 bool
	// cpus holds the run to these cores, as taskset lists them.
	cpus string
	// plain runs salpack and libjpeg-turbo as on a processor without AVX2.
	plain bool
	// against names an earlier case with which to compare the wall time.
	against string
	// onRequest leaves it out unless it is picked by name.
	onRequest bool
}

// job is the same work as a command line, in which IN, WITH and OUT stand for places, and as calls of the API.
type job struct {
	command string
	api     func(context.Context, places) error
}

type places struct{ in, with, out string }

const rowFormat = "%-28s %-4s  %22s  %22s  %6s  %s\n"

func TestFeatures(t *testing.T) {
	if *salpack == "" {
		t.Skip("run `make bench`")
	}
	picked, err := regexp.Compile(*only)
	check(t, err)
	cache, err := os.UserCacheDir()
	check(t, err)
	inputs := shelf{kept: filepath.Join(cache, "salpack", "bench"), fresh: t.TempDir()}
	fmt.Printf("%s/%s, %d cores. Inputs are kept in %s.\n\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), inputs.kept)
	const units = " wall s   CPU s     MB"
	fmt.Printf(rowFormat, "", "", "SMALL", "LARGE (10x)", "", "")
	fmt.Printf(rowFormat, "CASE", "VIA", units, units, "GROWTH", "LARGE INPUT")
	walls := map[[2]string]time.Duration{} // by case and route
	for _, f := range features() {
		if picked.MatchString(f.name) && (*only != "" || !f.onRequest) {
			t.Run(f.name, func(t *testing.T) {
				defer func() {
					if t.Skipped() {
						fmt.Printf("%-28s skipped: a program that it needs is missing\n", f.name)
					}
				}()
				f.report(t, inputs, walls)
			})
		}
	}
	if len(walls) == 0 {
		t.Fatalf("no case that matches %q ran", *only)
	}
}

// report prints a row for each route.
func (f feature) report(t *testing.T, inputs shelf, walls map[[2]string]time.Duration) {
	for _, route := range []string{"cli", "api"} {
		if route == "api" && f.api == nil {
			continue
		}
		small, large := f.run(t, inputs, route, scales[0]), f.run(t, inputs, route, scales[1])
		walls[[2]string{f.name, route}] = large.Wall
		var note string
		if other, ran := walls[[2]string{f.against, route}]; ran {
			note = fmt.Sprintf("%.2f times as long as %s", float64(large.Wall)/float64(other), f.against)
		} else if f.in != nil && route == "cli" {
			note = f.in.about
		}
		fmt.Printf(rowFormat, f.name, route, small, large, fmt.Sprintf("%.1f", float64(large.Wall)/float64(small.Wall)), note)
	}
}

func (u usage) String() string {
	return fmt.Sprintf("%7.3f %7.2f %6d", u.Wall.Seconds(), u.CPU.Seconds(), u.Peak/1e6)
}

func (f feature) run(t *testing.T, inputs shelf, route string, scale int) usage {
	at := places{inputs.path(t, f.in, scale), inputs.path(t, f.with, scale), filepath.Join(t.TempDir(), "out")}
	defer os.RemoveAll(at.out)
	if f.toS3 {
		at.out = storagetest.FakeS3(t) + "/out"
	}
	var command []string
	if f.cpus != "" {
		command = []string{testenv.Program(t, "taskset"), "-c", f.cpus}
	}
	if f.plain {
		command = append(command, "env", "GODEBUG=cpu.avx2=off", "JSIMD_FORCESSE2=1")
	}
	if route == "api" {
		return measure(t, append(command, os.Args[0], "api", f.name, at.in, at.with, at.out))
	}
	command = append(command, *salpack)
	fill := strings.NewReplacer("IN", at.in, "WITH", at.with, "OUT", at.out)
	for word := range strings.FieldsSeq(f.command) {
		command = append(command, fill.Replace(word))
	}
	return measure(t, command)
}

func TestARunIsMeasured(t *testing.T) {
	f := feature{name: "inspect/download", in: generated("", "cosal2015", byItems, tiny)}
	if used := f.run(t, shelf{kept: t.TempDir()}, "api", 1); used.Wall <= 0 || used.CPU <= 0 || used.Peak < 1e6 || used.Peak > 1e9 {
		t.Errorf("the usage is %v", used)
	}
}
