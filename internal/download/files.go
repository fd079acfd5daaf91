package download

import (
	"io"
	"io/fs"
	"path"

	"github.com/salpack/salpack/internal/download/scratch"
	"github.com/salpack/salpack/internal/fault"
)

// MaxWholeFile is the size of the largest file that ReadFile reads.
const MaxWholeFile = 1 << 30

// Open implements fs.FS. A file is an io.ReaderAt unless it is being decompressed.
func (f *FS) Open(name string) (fs.File, error) {
	d, base, err := f.find(name)
	if err != nil {
		return nil, err
	}
	if base == "" {
		return f.openFolder(d, name)
	}
	holder, err := d.layers.holder(base)
	if err != nil {
		return nil, err
	}
	return holder.open(base)
}

// Stat implements fs.StatFS. It gives no times; see Stamp.
func (f *FS) Stat(name string) (fs.FileInfo, error) {
	d, base, err := f.find(name)
	if err != nil {
		return nil, err
	}
	if base == "" {
		return facts{name: path.Base(name), isDir: true}, nil
	}
	return d.layers.stat(base)
}

// ReadFile implements fs.ReadFileFS.
func (f *FS) ReadFile(name string) ([]byte, error) {
	file, err := f.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, errIsFolder
	case info.Size() > MaxWholeFile:
		return nil, fault.Dataf(fault.OverLimit, "it has %d bytes, and the limit for this kind of file is %d", info.Size(), MaxWholeFile)
	}
	data := make([]byte, info.Size())
	if _, err := io.ReadFull(file, data); err != nil {
		return nil, err
	}
	return data, nil
}

// Local returns a file's path on the local disk. A file that is packed or
// remote is copied to scratch space, where it stays until release is called.
func (f *FS) Local(name string) (path string, release func(), err error) {
	d, base, err := f.locate(name)
	if err != nil {
		return "", nil, err
	}
	holder, err := d.layers.holder(base)
	if err != nil {
		return "", nil, err
	}
	if found, err := holder.stat(base); err != nil || found.diskPath != "" {
		return found.diskPath, func() {}, err
	}
	copied, err := f.copyToScratch(holder, base)
	if err != nil {
		return "", nil, err
	}
	return copied.Path(), func() { copied.Close() }, nil
}

func (f *FS) copyToScratch(holder layer, name string) (*scratch.File, error) {
	file, err := holder.open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	return f.scratch.Copy(name, info.Size(), file)
}
