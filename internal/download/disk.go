package download

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"github.com/salpack/salpack/internal/folders"
	"github.com/salpack/salpack/internal/storage"
)

type diskFolder struct {
	path  string // absolute
	shown string // as the user wrote it
}

func (d diskFolder) container() *mount          { return nil }
func (d diskFolder) display(name string) string { return filepath.Join(d.shown, name) }
func (d diskFolder) join(name string) string    { return filepath.Join(d.path, name) }
func (d diskFolder) sub(name string) layer      { return diskFolder{d.join(name), d.display(name)} }

func (d diskFolder) list(file func(string)) (subs []string, err error) {
	folder, err := os.Open(d.path)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	err = folders.Read(folder, func(entry fs.DirEntry) {
		if kind, listed := d.kindOf(entry); listed && kind.IsDir() {
			subs = append(subs, entry.Name())
		} else if listed && isFile(kind) {
			file(entry.Name())
		}
	})
	return subs, err
}

// kindOf follows a link. A broken one is listed as a file, so that reading it fails aloud.
func (d diskFolder) kindOf(entry fs.DirEntry) (kind fs.FileMode, listed bool) {
	if entry.Type() != fs.ModeSymlink {
		return entry.Type(), true
	}
	if target, err := os.Stat(d.join(entry.Name())); err == nil {
		kind = target.Mode().Type()
	}
	return kind, !kind.IsDir() || !d.leadsBack(entry.Name())
}

// isFile is false for pipes and devices, which could block for ever. Windows calls files in cloud folders irregular.
func isFile(mode fs.FileMode) bool { return mode.Type()&^fs.ModeIrregular == 0 }

// leadsBack reports whether a link's target holds a folder that was passed on the way here.
func (d diskFolder) leadsBack(link string) bool {
	const separator = string(filepath.Separator)
	resolve := func(path string) string {
		resolved, _ := filepath.EvalSymlinks(path)
		return strings.TrimSuffix(resolved, separator) + separator
	}
	target := resolve(d.join(link))
	for passed := d.path; !strings.HasPrefix(resolve(passed), target); passed = filepath.Dir(passed) {
		if passed == filepath.Dir(passed) {
			return false
		}
	}
	return true
}

func diskFacts(info fs.FileInfo) facts {
	return facts{name: info.Name(), size: info.Size(), mark: strconv.FormatInt(info.ModTime().UnixNano(), 10)}
}

func (d diskFolder) stat(name string) (facts, error) {
	path := d.join(name)
	info, err := os.Stat(path)
	if err != nil {
		return facts{}, err
	}
	if !isFile(info.Mode()) {
		return facts{}, fs.ErrNotExist
	}
	found := diskFacts(info)
	found.diskPath = path
	return found, nil
}

func (d diskFolder) statAll(visit func(facts)) error {
	const batch = 256
	folder, err := os.Open(d.path)
	if err != nil {
		return err
	}
	defer folder.Close()
	for {
		infos, err := folder.Readdir(batch)
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		for _, info := range infos {
			if isFile(info.Mode()) {
				visit(diskFacts(info))
			} else if info.Mode().Type() == fs.ModeSymlink {
				if target, err := d.stat(info.Name()); err == nil {
					visit(target)
				}
			}
		}
	}
}

func (d diskFolder) open(name string) (fs.File, error) {
	found, err := d.stat(name)
	if err != nil {
		return nil, err
	}
	// The flag means nothing for a regular file, but spares Go four system calls to set and clear it.
	file, err := os.OpenFile(found.diskPath, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	return newFile(file, found), nil
}

func (d diskFolder) openVolume(name string) (storage.Reader, error) { return openInPlace(d, name) }

// openInPlace is openVolume for a layer whose files all have random access.
func openInPlace(l layer, name string) (storage.Reader, error) {
	file, err := l.open(name)
	if err != nil {
		return nil, err
	}
	random := file.(randomFile)
	return newSection(random, random.info.size, file), nil
}

func (d diskFolder) checkReadable() error {
	folder, err := os.Open(d.path)
	if err != nil {
		return err
	}
	return folder.Close()
}
