package download

import (
	"io"
	"io/fs"
	"time"

	"github.com/salpack/salpack/internal/storage"
)

// layer is one real folder: on disk, in S3 or in an archive. Names are single path elements.
type layer interface {
	// list visits the name of each file, and returns those of the folders.
	list(file func(name string)) (folders []string, err error)
	// sub returns a folder in this one. If there is none, it is empty.
	sub(name string) layer
	stat(name string) (facts, error)
	// statAll visits every file.
	statAll(visit func(facts)) error
	open(name string) (fs.File, error)
	// openVolume opens a file that is itself an archive.
	openVolume(name string) (storage.Reader, error)
	// display returns a file's path for the user, or the folder's own for "".
	display(name string) string
	// container returns the archive that the folder is in, or nil.
	container() *mount
}

// facts describes a file or a folder, and is its fs.FileInfo.
type facts struct {
	name     string
	size     int64
	isDir    bool
	mark     string // changes with the content: a time, an ETag or a CRC
	isCRC    bool
	diskPath string // if it lies on the local disk
}

func (f facts) Name() string       { return f.name }
func (f facts) Size() int64        { return f.size }
func (f facts) IsDir() bool        { return f.isDir }
func (f facts) ModTime() time.Time { return time.Time{} }
func (f facts) Sys() any           { return nil }

func (f facts) Mode() fs.FileMode {
	if f.isDir {
		return fs.ModeDir | 0o555
	}
	return 0o444
}

// newFile keeps a reader's random access, if it has it.
func newFile(r io.ReadCloser, info facts) fs.File {
	if at, ok := r.(io.ReaderAt); ok {
		return randomFile{streamFile{r, info}, at}
	}
	return streamFile{r, info}
}

type streamFile struct {
	io.ReadCloser
	info facts
}

func (f streamFile) Stat() (fs.FileInfo, error) { return f.info, nil }

type randomFile struct {
	streamFile
	io.ReaderAt
}

// section is a storage.Reader that can also be read in order.
type section struct {
	*io.SectionReader
	io.Closer
}

func newSection(r io.ReaderAt, size int64, closer io.Closer) section {
	return section{io.NewSectionReader(r, 0, size), closer}
}
