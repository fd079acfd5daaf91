package download

import (
	"context"
	"io/fs"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/fvbommel/sortorder"
	"github.com/salpack/salpack/internal/storage"
)

const (
	// Read-ahead stops at whichever of these comes first.
	filesAhead = 32
	bytesAhead = 8 << 20
	// A file counts as read in order if one of this many before it has been read.
	orderSlack = 4
)

// bucketFolder is a folder of one listing of S3.
type bucketFolder struct {
	ctx    context.Context
	bucket *storage.Bucket
	shown  string
	files  []*remoteFile // in natural order
	subs   map[string]*bucketFolder
}

type remoteFile struct {
	object storage.Object
	folder *bucketFolder
	// next is the file likely to be read after this one: its neighbour, unless a hint says otherwise.
	next     atomic.Pointer[remoteFile]
	expected atomic.Bool
}

func (r *remoteFile) name() string { return r.object.Key[strings.LastIndexByte(r.object.Key, '/')+1:] }

func (r *remoteFile) facts() facts {
	return facts{name: r.name(), size: r.object.Size, mark: r.object.Stamp}
}

func newBucketFolder(ctx context.Context, bucket *storage.Bucket, objects []storage.Object) *bucketFolder {
	top := &bucketFolder{ctx: ctx, bucket: bucket, shown: bucket.String(), subs: map[string]*bucketFolder{}}
	for _, object := range objects {
		if !fs.ValidPath(object.Key) {
			continue // no file on a disk could have this name
		}
		folder := top
		for name, rest, deeper := strings.Cut(object.Key, "/"); deeper; name, rest, deeper = strings.Cut(rest, "/") {
			if folder.subs[name] == nil {
				folder.subs[name] = folder.emptySub(name)
			}
			folder = folder.subs[name]
		}
		folder.files = append(folder.files, &remoteFile{object: object, folder: folder})
	}
	top.order()
	return top
}

func (b *bucketFolder) emptySub(name string) *bucketFolder {
	return &bucketFolder{ctx: b.ctx, bucket: b.bucket, shown: b.display(name), subs: map[string]*bucketFolder{}}
}

func (b *bucketFolder) order() {
	slices.SortFunc(b.files, func(x, y *remoteFile) int { return sortorder.NaturalCompare(x.name(), y.name()) })
	chain(b.files)
	for _, sub := range b.subs {
		sub.order()
	}
}

func chain(files []*remoteFile) {
	for i := 1; i < len(files); i++ {
		files[i-1].next.Store(files[i])
	}
}

func (b *bucketFolder) container() *mount          { return nil }
func (b *bucketFolder) display(name string) string { return strings.TrimSuffix(b.shown+"/"+name, "/") }

func (b *bucketFolder) list(file func(string)) (folders []string, err error) {
	for _, remote := range b.files {
		file(remote.name())
	}
	return slices.Collect(maps.Keys(b.subs)), nil
}

func (b *bucketFolder) sub(name string) layer {
	if sub := b.subs[name]; sub != nil {
		return sub
	}
	return b.emptySub(name)
}

func (b *bucketFolder) find(name string) *remoteFile {
	at, found := slices.BinarySearchFunc(b.files, name, func(f *remoteFile, name string) int { return sortorder.NaturalCompare(f.name(), name) })
	if !found {
		return nil
	}
	return b.files[at]
}

func (b *bucketFolder) stat(name string) (facts, error) {
	if file := b.find(name); file != nil {
		return file.facts(), nil
	}
	return facts{}, fs.ErrNotExist
}

func (b *bucketFolder) statAll(visit func(facts)) error {
	for _, file := range b.files {
		visit(file.facts())
	}
	return nil
}

func (b *bucketFolder) open(name string) (fs.File, error) {
	file := b.find(name)
	if file == nil {
		return nil, fs.ErrNotExist
	}
	if file.expected.Swap(false) {
		file.fetchAhead()
	}
	for next, n := file.next.Load(), 0; next != nil && n < orderSlack; next, n = next.next.Load(), n+1 {
		next.expected.Store(true)
	}
	reader := b.bucket.OpenListed(b.ctx, file.object)
	return newFile(newSection(reader, reader.Size(), reader), file.facts()), nil
}

func (b *bucketFolder) openVolume(name string) (storage.Reader, error) { return openInPlace(b, name) }

// fetchAhead starts to fetch a file and those likely to follow it.
func (r *remoteFile) fetchAhead() {
	for files, bytes := 0, int64(0); r != nil && files < filesAhead && bytes < bytesAhead; r = r.next.Load() {
		r.folder.bucket.Prefetch(r.folder.ctx, r.object)
		files, bytes = files+1, bytes+r.object.Size
	}
}

// maxHintedFolders bounds what one hint fetches. Later folders are fetched ahead once they are read in order.
const maxHintedFolders = 4

// Prefetch hints that files will be read soon in the given order, or the files
// of folders in natural order. Only S3 makes use of it, and it does not wait.
func (f *FS) Prefetch(names iter.Seq[string]) {
	if !f.remote {
		return
	}
	var files, firsts []*remoteFile
	seen := map[*remoteFile]bool{} // items may share a file, which can have only one successor
	for name := range names {
		d, base, err := f.locate(name)
		if err != nil {
			continue // reading it will say so
		}
		for _, l := range d.layers {
			if folder, ok := l.(*bucketFolder); !ok {
				continue
			} else if base == "" && len(folder.files) > 0 && len(firsts) < maxHintedFolders {
				firsts = append(firsts, folder.files[0])
			} else if file := folder.find(base); file != nil && !seen[file] {
				files, seen[file] = append(files, file), true
			}
		}
	}
	chain(files)
	for _, first := range append(firsts, files[:min(1, len(files))]...) {
		first.fetchAhead()
	}
}
