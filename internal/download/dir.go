package download

import (
	"errors"
	"io/fs"
	"sync"
	"sync/atomic"

	"github.com/salpack/salpack/internal/spool"
)

// dir is a folder as it would be with every archive extracted. It keeps its
// subfolders but not the names of its files, of which there may be millions.
type dir struct {
	aliases []string
	given   view // what the folder above, or the user, put here

	mu       sync.Mutex
	expanded atomic.Bool
	view     // with the archives opened; set once
}

type view struct {
	layers   stack
	subs     map[string]*dir
	archives map[string]bool // the names of their files, which are not listed
}

// files returns the names of the folder's files, in any order.
// The first call also finds the subfolders and opens the archives.
func (d *dir) files(f *FS) (spool.List[string], error) {
	files, first, err := d.expandOnce(f)
	if !first {
		files, err = d.listAgain()
	}
	if err != nil || len(d.layers) == 1 {
		return files, err
	}
	repeated := spool.NewSorter(spool.Nothing)
	for name := range files.Values() {
		repeated.Add(name, struct{}{})
	}
	return spool.Collect(repeated.Finish().Keys(), spool.Text), nil
}

func (d *dir) listAgain() (spool.List[string], error) {
	files := spool.NewWriter(spool.Text)
	for _, l := range d.layers {
		if _, err := l.list(files.Add); err != nil && !errors.Is(err, fs.ErrPermission) {
			return spool.List[string]{}, err
		}
	}
	return files.Finish(), nil
}

func (d *dir) expandOnce(f *FS) (files spool.List[string], first bool, err error) {
	if d.expanded.Load() {
		return files, false, nil
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.expanded.Load() {
		return files, false, nil
	}
	e := &expansion{fs: f, files: spool.NewWriter(spool.Text), view: view{subs: map[string]*dir{}, archives: map[string]bool{}}}
	if err := e.run(d.given); err != nil {
		return files, true, err // it may work next time
	}
	d.view = e.view
	d.expanded.Store(true)
	f.mu.Lock()
	defer f.mu.Unlock()
	f.problems = append(f.problems, e.problems...)
	return e.files.Finish(), true, nil
}
