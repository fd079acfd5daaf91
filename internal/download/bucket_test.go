package download

import (
	"archive/zip"
	"fmt"
	"net/http"
	"path"
	"slices"
	"testing"
	"time"

	"github.com/salpack/salpack/internal/download/archivetest"
	"github.com/salpack/salpack/internal/storage"
	"github.com/salpack/salpack/internal/storage/storagetest"
)

func upload(t *testing.T, location string, given files) {
	store, err := storage.Open(t.Context(), location)
	check(t, err)
	for key, content := range given {
		check(t, storage.Put(t.Context(), store, key, []byte(content)))
	}
}

func TestBucketAsSource(t *testing.T) {
	bucket := storagetest.FakeS3(t)
	volumes := files{"video/1": "one", "video/2": "two"}.Rar(archivetest.Rar{VolumeData: 4})
	upload(t, bucket, files{
		"in/dl/a/01": "a", "in/dl/a/1": "b", "in/dl/empty": "", "in/dl/m.zip": files{"maps/1": "map"}.Zip(t, zip.Deflate),
		"in/dl2/other": "", "in/v.part1.rar": volumes[0], "in/v.part2.rar": volumes[1],
	})
	f := open(t, bucket+"/in/dl/", bucket+"/in/v.part1.rar")
	wantFiles(t, f, files{"dl/a/01": "a", "dl/a/1": "b", "dl/empty": "", "dl/maps/1": "map", "video/1": "one", "video/2": "two"})
	if got := f.Display("dl/maps/1"); got != bucket+"/in/dl/m.zip/maps/1" {
		t.Errorf("Display = %q", got)
	}
	_, err := Open(t.Context(), []string{bucket + "/in/d"})
	wantFault(t, err, "", "no such object")
}

func TestBucketFetchesAhead(t *testing.T) {
	const count = 3 * filesAhead
	for name, c := range map[string]struct {
		act  func(f *FS)
		want int // requests, though at most two files are read
	}{
		"read in order":  {func(f *FS) { f.ReadFile("dl/8"); f.ReadFile("dl/9") }, 1 + filesAhead},
		"read at random": {func(f *FS) { f.ReadFile("dl/8"); f.ReadFile("dl/50") }, 2},
		"hint of folder": {func(f *FS) { f.Prefetch(slices.Values([]string{"dl"})) }, filesAhead},
		"hint of a chain": {func(f *FS) {
			f.Prefetch(slices.Values([]string{"dl/70", "dl/5", "dl/70", fmt.Sprint("dl/", count-1)}))
			f.ReadFile("dl/5")
		}, 3},
	} {
		t.Run(name, func(t *testing.T) {
			fetched := make(chan string, 2*count)
			location := storagetest.FakeS3(t, func(server http.Handler) http.Handler {
				return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
					if r.Header.Get("Range") != "" {
						fetched <- path.Base(r.URL.Path)
					}
					server.ServeHTTP(w, r)
				})
			}) + "/dl"
			frames := files{}
			for i := range count {
				frames[fmt.Sprint(i)] = "frame"
			}
			upload(t, location, frames)
			c.act(open(t, location))
			for n := range c.want {
				select {
				case <-fetched:
				case <-time.After(time.Minute):
					t.Fatalf("only %d files were fetched", n)
				}
			}
			if len(fetched) > 0 {
				t.Fatalf("%s was fetched too", <-fetched)
			}
		})
	}
}
