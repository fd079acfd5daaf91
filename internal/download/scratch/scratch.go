// Package scratch keeps temporary files in a private folder. The folder goes
// when its owner closes it or, if the owner was killed, when the next one starts.
package scratch

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gofrs/flock"
	"github.com/salpack/salpack/internal/diskspace"
	"github.com/salpack/salpack/internal/fault"
)

// Variable names the environment variable that says where scratch space is.
const Variable = "SALPACK_SCRATCH"

const (
	folderPrefix = "salpack-scratch-"
	lockSuffix   = ".lock"
	hint         = "set " + Variable + " to a writable folder with more room, or extract the archive yourself"
)

// Space is one process's scratch folder, made on first need. It is safe for concurrent use.
type Space struct {
	parent   string
	promised atomic.Int64 // bytes that open files have yet to write

	mu     sync.Mutex
	folder string
	lock   *flock.Flock // held for as long as the folder is in use
	closed bool
}

// New returns an empty space, after removing those of dead processes.
func New() *Space {
	parent := parentFolder()
	entries, _ := os.ReadDir(parent) // Create reports a folder that cannot be used
	for _, entry := range entries {
		if entry.IsDir() && strings.HasPrefix(entry.Name(), folderPrefix) {
			folder := filepath.Join(parent, entry.Name())
			lock := flock.New(folder+lockSuffix, flock.SetFlag(os.O_RDWR))
			if dead, _ := lock.TryLock(); dead {
				_ = discard(folder, lock) // the next run tries again
			}
		}
	}
	return &Space{parent: parent}
}

func parentFolder() string { return cmp.Or(os.Getenv(Variable), os.TempDir()) }

// Unnamed returns an empty file that is in no folder, and so goes when it is closed or its process ends.
func Unnamed() (*os.File, error) {
	if err := os.MkdirAll(parentFolder(), 0o777); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(parentFolder()) // Windows can remove an open file only if a Root opened it
	if err != nil {
		return nil, err
	}
	defer root.Close()
	name := folderPrefix + rand.Text()
	file, err := root.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	if err := root.Remove(name); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

func discard(folder string, lock *flock.Flock) error {
	if err := errors.Join(os.RemoveAll(folder), lock.Unlock()); err != nil {
		return err
	}
	return os.Remove(lock.Path())
}

// Close removes every file of the space.
func (s *Space) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	wasClosed := s.closed
	if s.closed = true; wasClosed || s.lock == nil {
		return nil
	}
	return discard(s.folder, s.lock)
}

// makeFolder locks first, so that New never sees a live folder without its lock.
func (s *Space) makeFolder() error {
	parent, err := filepath.Abs(s.parent)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(parent, 0o777); err != nil {
		return err
	}
	folder := filepath.Join(parent, folderPrefix+rand.Text())
	lock := flock.New(folder+lockSuffix, flock.SetFlag(os.O_RDWR|os.O_CREATE))
	if err := lock.Lock(); err != nil {
		return err
	}
	if err := os.Mkdir(folder, 0o700); err != nil {
		return errors.Join(err, discard(folder, lock))
	}
	s.folder, s.lock = folder, lock
	return nil
}

var plainExtension = regexp.MustCompile(`\.[A-Za-z0-9]{1,8}$`)

// Create returns a file that will hold size bytes, if there is room for them.
// Of the name it keeps only a plain extension, by which programs tell formats apart.
func (s *Space) Create(name string, size int64) (*File, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil, fs.ErrClosed
	}
	if s.lock == nil {
		if err := s.makeFolder(); err != nil {
			return nil, s.unusable(err)
		}
	}
	if free, known := diskspace.Free(s.folder); known && size > free-s.promised.Load() {
		return nil, fault.New(fault.Setup, "it needs %d MB of scratch space, and %s has %d MB free",
			size/1e6+1, s.parent, max(0, free-s.promised.Load())/1e6).WithHint(hint)
	}
	file, err := os.CreateTemp(s.folder, "*"+plainExtension.FindString(name))
	if err != nil {
		return nil, s.unusable(err)
	}
	s.promised.Add(size)
	return &File{space: s, file: file, size: size}, nil
}

// Copy returns a file that holds the size bytes of r.
func (s *Space) Copy(name string, size int64, r io.Reader) (*File, error) {
	file, err := s.Create(name, size)
	if err != nil {
		return nil, err
	}
	if _, err := io.CopyN(io.NewOffsetWriter(file, 0), r, size); err != nil {
		file.Close()
		return nil, err
	}
	return file, nil
}

// unusable does not wrap its cause, which would pass for a fault of the file being read.
func (s *Space) unusable(err error) error {
	return fault.New(fault.Setup, "the scratch space in %s cannot be written: %v", s.parent, err).WithHint(hint)
}

// File is written from its start by one goroutine, and read by any.
type File struct {
	space         *Space
	file          *os.File
	size, written int64
}

// Path returns the file's absolute path.
func (f *File) Path() string { return f.file.Name() }

// Size returns the size that the file has once it is written.
func (f *File) Size() int64 { return f.size }

// WriteAt implements io.WriterAt.
func (f *File) WriteAt(p []byte, offset int64) (int, error) {
	n, err := f.file.WriteAt(p, offset)
	grown := max(0, offset+int64(n)-f.written)
	f.written += grown
	f.space.promised.Add(-grown)
	if err != nil {
		return n, f.space.unusable(err)
	}
	return n, nil
}

// ReadAt implements io.ReaderAt.
func (f *File) ReadAt(p []byte, offset int64) (int, error) { return f.file.ReadAt(p, offset) }

// Close removes the file.
func (f *File) Close() error {
	if err := f.file.Close(); errors.Is(err, fs.ErrClosed) {
		return nil
	}
	f.space.promised.Add(f.written - f.size)
	return os.Remove(f.Path())
}
