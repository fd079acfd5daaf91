package download

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/salpack/salpack/internal/download/archive"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/storage"
)

// source is what one location names: a folder, or some files of it.
type source struct {
	folder layer
	name   string   // of the folder or the file
	files  []string // the file, or every volume of its archive; nil for a folder
	stem   string   // the start of their names
	origin string   // tells apart the folders that the user named in different ways
}

const sourceHint = "give a folder, an archive or s3://bucket/prefix"

func (f *FS) findSource(location string) (source, error) {
	if storage.IsRemote(location) {
		f.remote = true
		return f.findInBucket(location)
	}
	if err := storage.CheckLocal(location); err != nil {
		return source{}, err
	}
	absolute, err := filepath.Abs(location)
	if err != nil {
		return source{}, err
	}
	info, err := os.Stat(absolute)
	switch name := filepath.Base(absolute); {
	case errors.Is(err, fs.ErrPermission):
		return source{}, unreadable(err).In(location)
	case err != nil:
		return source{}, fault.Usagef("there is no such file or folder").In(location).WithHint(sourceHint)
	case info.IsDir():
		folder := diskFolder{absolute, location}
		if err := folder.checkReadable(); err != nil {
			return source{}, unreadable(err).In(location)
		}
		return source{folder: folder, name: name, origin: absolute}, nil
	case !isFile(info.Mode()):
		return source{}, fault.Usagef("it is a pipe or a device").In(location).WithHint(sourceHint)
	default:
		parent := diskFolder{filepath.Dir(absolute), filepath.Dir(location)}
		return fileSource(parent, parent.path, name), nil
	}
}

func (f *FS) findInBucket(location string) (source, error) {
	bucket, err := storage.OpenBucket(f.ctx, location)
	if err != nil {
		return source{}, err
	}
	folder, err := listBucket(f.ctx, bucket, func(visit func(storage.Object)) error { return bucket.Each(f.ctx, visit) })
	if err != nil {
		return source{}, err
	}
	parent, name := bucket.Parent()
	if folder != nil {
		return source{folder: folder, name: name, origin: bucket.String()}, nil
	}
	if parent != nil {
		start := name
		if sets := archive.Sets([]string{name}); len(sets) > 0 {
			start = sets[0].Stem
		}
		if folder, err = listBucket(f.ctx, parent, func(visit func(storage.Object)) error { return parent.EachAtTop(f.ctx, start, visit) }); err != nil {
			return source{}, err
		}
	}
	if folder != nil {
		if _, found := folder.find(name); found {
			return fileSource(folder, parent.String(), name), nil
		}
	}
	return source{}, fault.Usagef("there is no such object, nor any below it").In(location).WithHint(sourceHint)
}

// fileSource takes the other volumes of an archive along.
func fileSource(folder layer, origin, name string) source {
	s := source{folder: folder, name: name, files: []string{name}, stem: strings.TrimSuffix(name, filepath.Ext(name))}
	if archive.IsVolume(name) {
		var siblings []string
		if _, err := folder.list(func(sibling string) { siblings = withVolume(siblings, sibling) }); err != nil {
			siblings = s.files
		}
		for _, set := range archive.Sets(siblings) {
			if slices.Contains(set.Files, name) {
				s.files, s.stem = set.Files, set.Stem
			}
		}
	}
	s.origin = origin + "/" + s.files[0]
	return s
}

// topView mounts each source once, under a name that no other has.
func topView(sources []source) view {
	top := view{subs: map[string]*dir{}}
	origins, taken := map[string]bool{}, map[string]bool{}
	for _, s := range sources {
		if origins[s.origin] {
			continue
		}
		origins[s.origin] = true
		stem, first := s.name, s.name
		if s.files != nil {
			stem, first = s.stem, s.files[0]
		}
		// A hidden name would pass for litter, and the root of a disk has none.
		plain := cmp.Or(strings.TrimLeft(stem, `./\`), "source")
		unique, rest := plain, first[len(stem):]
		for n := 2; taken[unique+rest]; n++ {
			unique = fmt.Sprintf("%s-%d", plain, n)
		}
		taken[unique+rest] = true
		if s.files != nil {
			top.layers = append(top.layers, pick(s, unique))
			continue
		}
		top.subs[unique] = &dir{given: view{layers: stack{s.folder}}}
		if unique != plain {
			top.subs[unique].aliases = []string{plain}
		}
	}
	return top
}

// picked is the files of a folder that the user named, perhaps under another stem.
type picked struct {
	layer
	real map[string]string
}

func pick(s source, stem string) picked {
	p := picked{s.folder, map[string]string{}}
	for _, file := range s.files {
		p.real[stem+file[len(s.stem):]] = file
	}
	return p
}

func (p picked) list(file func(string)) (folders []string, err error) {
	for name := range p.real {
		file(name)
	}
	return nil, nil
}

func (p picked) stat(name string) (facts, error) {
	if p.real[name] == "" {
		return facts{}, fs.ErrNotExist
	}
	found, err := p.layer.stat(p.real[name])
	found.name = name
	return found, err
}

func (p picked) statAll(visit func(facts)) error {
	for name := range p.real {
		found, err := p.stat(name)
		if err != nil {
			return err
		}
		visit(found)
	}
	return nil
}

func (p picked) open(name string) (fs.File, error) {
	if p.real[name] == "" {
		return nil, fs.ErrNotExist
	}
	return p.layer.open(p.real[name])
}

func (p picked) openVolume(name string) (storage.Reader, error) { return openInPlace(p, name) }
func (p picked) display(name string) string                     { return p.layer.display(cmp.Or(p.real[name], name)) }
