package download

import (
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/salpack/salpack/internal/download/archive"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/litter"
	"github.com/salpack/salpack/internal/spool"
	"golang.org/x/sync/errgroup"
)

// concurrentArchives is how many archives of one folder are listed at a time.
const concurrentArchives = 4

// expansion works out the view of one folder.
type expansion struct {
	view
	fs    *FS
	files *spool.Writer[string]
	// volumes holds the archives among the files of the latest layers.
	volumes  []string
	problems []error
}

func (e *expansion) run(given view) error {
	for name, sub := range given.subs {
		e.subs[name] = &dir{aliases: sub.aliases, given: view{layers: slices.Clone(sub.given.layers)}}
	}
	// An archive that spills out into this folder may bring more archives.
	for fresh := given.layers; len(fresh) > 0; {
		e.volumes = nil
		for _, l := range fresh {
			if err := e.add(l); err != nil {
				return err
			}
		}
		mounts, err := e.openArchives()
		if err != nil {
			return err
		}
		fresh = e.place(mounts)
	}
	return nil
}

func (e *expansion) add(l layer) error {
	folders, err := l.list(func(name string) {
		e.files.Add(name)
		e.volumes = withVolume(e.volumes, name)
	})
	if errors.Is(err, fs.ErrPermission) { // such as lost+found, which must not stop a search of its disk
		if shown := l.display(""); !strings.HasSuffix(shown, "lost+found") && !litter.Is(filepath.Base(shown)) {
			e.problems = append(e.problems, unreadable(err).In(shown))
		}
	} else if err != nil {
		return err
	}
	e.layers = append(e.layers, l)
	for _, name := range folders {
		e.addSub(name, l.sub(name))
	}
	return nil
}

func withVolume(volumes []string, name string) []string {
	if archive.IsVolume(name) {
		return append(volumes, name)
	}
	return volumes
}

func (e *expansion) addSub(name string, l layer) {
	sub := e.sub(name)
	sub.given.layers = append(sub.given.layers, l)
}

func (e *expansion) sub(name string) *dir {
	if e.subs[name] == nil {
		e.subs[name] = &dir{}
	}
	return e.subs[name]
}

// openArchives opens the latest archives, and notes the bad ones as problems.
func (e *expansion) openArchives() ([]*mount, error) {
	unopened := map[string]bool{}
	for _, name := range e.volumes {
		if !e.archives[name] {
			unopened[name] = true
		}
	}
	sets := archive.Sets(slices.Collect(maps.Keys(unopened)))
	mounts, errs := make([]*mount, len(sets)), make([]error, len(sets))
	var group errgroup.Group
	group.SetLimit(concurrentArchives)
	for i, set := range sets {
		for _, name := range set.Files {
			e.archives[name] = true
		}
		group.Go(func() error {
			mounts[i], errs[i] = e.fs.mountArchive(set, e.layers)
			return fault.UnlessData(errs[i])
		})
	}
	err := group.Wait()
	e.problems = append(e.problems, slices.DeleteFunc(errs, func(err error) bool { return err == nil })...)
	return slices.DeleteFunc(mounts, func(m *mount) bool { return m == nil }), err
}

// place gives archives their folders, and returns those that spill out into this one.
func (e *expansion) place(mounts []*mount) (spilled stack) {
	spills := make([]bool, len(mounts))
	for i, m := range mounts { // first for all, so that one archive is not taken for another's extracted copy
		spills[i] = m.spillsOut(e.statBelow)
	}
	for i, m := range mounts {
		if !spills[i] {
			e.addSub(m.stem, m.top())
			continue
		}
		spilled = append(spilled, m.top())
		for _, name := range m.Top.Subs() {
			if sub := e.sub(name); name != m.stem {
				sub.aliases = append(sub.aliases, m.stem)
			}
		}
	}
	return spilled
}

// statBelow looks for a file at a path below the folder, without opening any more archives.
func (e *expansion) statBelow(name string) (facts, error) {
	elements, layers := strings.Split(name, "/"), e.layers
	if len(elements) > 1 {
		sub := e.subs[elements[0]]
		if sub == nil {
			return facts{}, fs.ErrNotExist
		}
		elements, layers = elements[1:], sub.given.layers
	}
	for _, l := range layers {
		for _, folder := range elements[:len(elements)-1] {
			l = l.sub(folder)
		}
		if found, err := l.stat(elements[len(elements)-1]); err == nil {
			return found, nil
		}
	}
	return facts{}, fs.ErrNotExist
}
