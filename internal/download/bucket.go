package download

import (
	"context"
	"io/fs"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/fvbommel/sortorder"
	"github.com/salpack/salpack/internal/spool"
	"github.com/salpack/salpack/internal/storage"
)

// bucketListing is the objects below one location in S3.
type bucketListing struct {
	ctx    context.Context
	bucket *storage.Bucket
	// objects holds each under the mark of its folder and its name, in natural order.
	objects spool.Index[storage.Object]
	guesses guesses
}

// bucketFolder is a folder of a listing.
type bucketFolder struct {
	*bucketListing
	shown, mark string
	subs        map[string]*bucketFolder
}

func codeObject(c *spool.Coder, object *storage.Object) {
	spool.Texts(c, &object.Key, &object.Stamp)
	spool.Number(c, &object.Size)
}

func markOf(key string) string { return key[:spool.NumberKeyBytes] }
func nameOf(key string) string { return key[spool.NumberKeyBytes:] }

func byFolderAndName(a, b string) int {
	if order := strings.Compare(markOf(a), markOf(b)); order != 0 {
		return order
	}
	return sortorder.NaturalCompare(nameOf(a), nameOf(b))
}

// listBucket returns the top folder of the objects that a function visits, or nil if it visits none.
func listBucket(ctx context.Context, bucket *storage.Bucket, each func(visit func(storage.Object)) error) (*bucketFolder, error) {
	top := &bucketFolder{bucketListing: &bucketListing{ctx: ctx, bucket: bucket}, shown: bucket.String(), mark: spool.NumberKey(0)}
	objects, folders, empty := spool.NewSorterFunc(codeObject, byFolderAndName), 0, true
	err := each(func(object storage.Object) {
		if empty = false; !fs.ValidPath(object.Key) {
			return // no file on a disk could have this name
		}
		folder := top
		name, rest, deeper := strings.Cut(object.Key, "/")
		for ; deeper; name, rest, deeper = strings.Cut(rest, "/") {
			if folder.subs == nil {
				folder.subs = map[string]*bucketFolder{}
			}
			if folder.subs[name] == nil {
				folders++
				folder.subs[name] = folder.newSub(name, folders)
			}
			folder = folder.subs[name]
		}
		objects.Add(folder.mark+name, object)
	})
	if err != nil || empty {
		return nil, err
	}
	top.objects = objects.Finish()
	return top, nil
}

func (b *bucketFolder) newSub(name string, number int) *bucketFolder {
	return &bucketFolder{bucketListing: b.bucketListing, shown: b.display(name), mark: spool.NumberKey(number)}
}

func (b *bucketFolder) container() *mount          { return nil }
func (b *bucketFolder) display(name string) string { return strings.TrimSuffix(b.shown+"/"+name, "/") }

func (b *bucketFolder) list(file func(string)) (folders []string, err error) {
	return slices.Collect(maps.Keys(b.subs)), b.statAll(func(found facts) { file(found.name) })
}

func (b *bucketFolder) sub(name string) layer {
	if sub := b.subs[name]; sub != nil {
		return sub
	}
	return b.newSub(name, math.MaxInt) // which marks no file
}

// find returns the position of a file in the listing.
func (b *bucketFolder) find(name string) (position int, found bool) {
	return b.objects.Search(b.mark + name)
}

// first is find for the folder's first file.
func (b *bucketFolder) first() (position int, found bool) {
	position, _ = b.find("")
	return position, b.isIn(position, b.mark)
}

// isIn reports whether there is a file at a position, in the folder of a mark.
func (l *bucketListing) isIn(position int, mark string) bool {
	if position >= l.objects.Len() {
		return false
	}
	key, _ := l.objects.At(position)
	return markOf(key) == mark
}

func remoteFacts(key string, object storage.Object) facts {
	return facts{name: nameOf(key), size: object.Size, mark: object.Stamp}
}

func (b *bucketFolder) stat(name string) (facts, error) {
	if position, found := b.find(name); found {
		return remoteFacts(b.objects.At(position)), nil
	}
	return facts{}, fs.ErrNotExist
}

func (b *bucketFolder) statAll(visit func(facts)) error {
	first, _ := b.first()
	previous := "" // a server may list an object twice
	for key, object := range b.objects.From(first) {
		if markOf(key) != b.mark {
			break
		} else if key != previous {
			visit(remoteFacts(key, object))
		}
		previous = key
	}
	return nil
}

func (b *bucketFolder) open(name string) (fs.File, error) {
	position, found := b.find(name)
	if !found {
		return nil, fs.ErrNotExist
	}
	b.noteRead(position)
	key, object := b.objects.At(position)
	reader := b.bucket.OpenListed(b.ctx, object)
	return newFile(newSection(reader, reader.Size(), reader), remoteFacts(key, object)), nil
}

func (b *bucketFolder) openVolume(name string) (storage.Reader, error) { return openInPlace(b, name) }
