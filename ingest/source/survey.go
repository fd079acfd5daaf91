package source

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/internal/cache"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/ordered"
	"github.com/salpack/salpack/internal/spool"
)

// Survey is what a plan needs to know of an item's files.
type Survey struct {
	// Files is a hash of their relative paths, sizes and times, and Item one of
	// what the adapter made of them. Neither depends on where the source lies.
	Files, Item [sha256.Size]byte
	// Bytes is the item's share of the size of its files but the video's, and VideoBytes that of the video.
	Bytes, VideoBytes int64
}

// Asking for a file's size mostly waits, on a disk or a network.
const concurrentStats = 16

// largestSurveyBatch is enough stills to be worth a goroutine's turn.
const largestSurveyBatch = 128

// Survey looks at the files of each of the dataset's items, without reading them, and visits the items in order.
func (d *Dataset) Survey(ctx context.Context, visit func(formats.Item, Survey) error) error {
	survey := d.surveyStored
	if d.store == nil {
		survey = (&surveyor{Dataset: d, unroot: d.unrooter(), readers: sharedPaths(d.Items)}).survey
	}
	type batch struct {
		items   []formats.Item
		surveys []Survey
		err     error
	}
	surveyAll := func(ctx context.Context, items formats.Items) batch {
		b := batch{items: slices.AppendSeq(make([]formats.Item, 0, items.Len()), items.Values()), surveys: make([]Survey, items.Len())}
		for index := 0; index < len(b.items) && b.err == nil && ctx.Err() == nil; index++ {
			b.surveys[index], b.err = survey(b.items[index])
		}
		return b
	}
	return ordered.Map(ctx, ordered.NewCores(concurrentStats), func(ctx context.Context, submit func(func() batch) bool) {
		for items := range d.Items.Chunks(min(d.Items.Len()/(4*concurrentStats)+1, largestSurveyBatch)) {
			if !submit(func() batch { return surveyAll(ctx, items) }) {
				return
			}
		}
	}, func(b batch) error {
		for index := 0; index < len(b.items) && b.err == nil; index++ {
			b.err = visit(b.items[index], b.surveys[index])
		}
		return b.err
	})
}

// surveyor surveys the items of a download. It is safe for concurrent use.
type surveyor struct {
	*Dataset
	unroot  *strings.Replacer
	readers map[string]int64 // of each path that has several
	shared  cache.Once[string, fileSurvey]
}

// fileSurvey describes a file, or a folder's own files.
type fileSurvey struct {
	stamp string
	bytes int64
}

// sharedPaths counts the mentions of each path that has more than one.
func sharedPaths(items formats.Items) map[string]int64 {
	paths := spool.NewSorter(spool.Nothing)
	for item := range items.Values() {
		for _, path := range pathsOf(item) {
			paths.Add(path, struct{}{})
		}
	}
	readers := map[string]int64{}
	for path, mentions := range paths.Finish().Counts() {
		if mentions > 1 {
			readers[strings.Clone(path)] = int64(mentions)
		}
	}
	return readers
}

func (s *surveyor) survey(item formats.Item) (survey Survey, err error) {
	var stamps []byte
	for _, path := range pathsOf(item) {
		file, err := s.surveyFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			err = fault.Dataf(fault.Unreadable, "this is a broken link, or has just been removed").WithHint("mend the link, or delete it")
		}
		if err != nil {
			return survey, s.source.displayed(fault.InFile(path, err))
		}
		stamps = fmt.Appendf(stamps, "%s\x00%s\x00", s.Relative(path), file.stamp)
		if path == item.Video {
			survey.VideoBytes = file.bytes
		} else {
			survey.Bytes += file.bytes / max(s.readers[path], 1)
		}
	}
	described, err := json.Marshal(item)
	survey.Files, survey.Item = sha256.Sum256(stamps), sha256.Sum256([]byte(s.unroot.Replace(string(described))))
	return survey, err
}

func (s *surveyor) surveyFile(path string) (fileSurvey, error) {
	look := func() (file fileSurvey, err error) {
		file.stamp, file.bytes, err = s.source.files.Stamp(path)
		return file, err
	}
	if s.readers[path] == 0 {
		return look()
	}
	return s.shared.Load(path, look)
}

func pathsOf(item formats.Item) []string {
	paths := make([]string, 0, len(item.Files)+1)
	for _, file := range item.Files {
		paths = append(paths, file.Path)
	}
	if item.Video != "" {
		paths = append(paths, item.Video)
	}
	return paths
}

// unrooter takes the dataset's roots off the paths in a JSON text.
func (d *Dataset) unrooter() *strings.Replacer {
	roots := slices.SortedFunc(slices.Values(d.roots), func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, root := range roots {
		quoted, _ := json.Marshal(root)
		pairs = append(pairs, string(quoted[:len(quoted)-1])+"/", `"`)
	}
	return strings.NewReplacer(pairs...)
}

func (d *Dataset) surveyStored(item formats.Item) (survey Survey, err error) {
	spans, err := spansOf(item)
	var stamps []byte
	for _, span := range spans {
		shard := d.store.manifest.Shards[span.Shard]
		stamps = fmt.Appendf(stamps, "%s %d %d\x00", shard.SHA256, span.First, span.Count)
		survey.Bytes += shard.Bytes * int64(span.Count) / shard.Rows
	}
	survey.Files, survey.Item = sha256.Sum256(stamps), sha256.Sum256([]byte(item.Split))
	return survey, err
}
