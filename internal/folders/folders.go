// Package folders reads folders that may be too large to hold.
package folders

import (
	"io"
	"io/fs"
)

const entriesAtOnce = 256

// Each visits the entries of a folder, in any order.
func Each(fsys fs.FS, name string, visit func(fs.DirEntry)) error {
	file, err := fsys.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	opened, ok := file.(fs.ReadDirFile)
	if !ok {
		return fs.ErrNotExist
	}
	return Read(opened, visit)
}

// Read is Each for a folder that is open.
func Read(folder fs.ReadDirFile, visit func(fs.DirEntry)) error {
	for {
		entries, err := folder.ReadDir(entriesAtOnce)
		for _, entry := range entries {
			visit(entry)
		}
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
	}
}
