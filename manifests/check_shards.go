package manifests

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/ordered"
	"github.com/salpack/salpack/internal/spool"
	"github.com/salpack/salpack/schema"
)

// shardChecker checks the shards of one manifest, several at once.
type shardChecker struct {
	files    Files
	manifest *Manifest
	sizes    map[string]int64 // of the files that are there
	// listed holds the shards by their size, which a file must have to be one of them.
	listed map[int64][]Shard

	mu          sync.Mutex
	done, total int64
	progress    func(done, total int64)

	idsMutex sync.Mutex
	ids      *spool.Sorter[place]
}

// place is the number of a shard, and of a row in it.
type place struct{ shard, row int }

func codePlace(c *spool.Coder, p *place) {
	spool.Number(c, &p.shard)
	spool.Number(c, &p.row)
}

// verdict is what was learnt of one shard.
type verdict struct {
	problem *fault.Error
	intact  bool
}

func (r *Report) checkShards(ctx context.Context, files Files, sizes map[string]int64, options CheckOptions) error {
	shards := r.Manifest.Shards
	c := &shardChecker{files: files, manifest: r.Manifest, sizes: sizes, listed: map[int64][]Shard{}, progress: options.Progress, ids: spool.NewSorter(codePlace)}
	for _, shard := range shards {
		c.listed[shard.Bytes] = append(c.listed[shard.Bytes], shard)
	}
	for _, shard := range shards {
		if size := sizes[shard.Path]; c.listed[size] != nil {
			c.total += size
		}
	}
	verdicts := make([]verdict, len(shards))
	if err := ordered.Each(ctx, len(shards), ordered.NewCores(options.Jobs).Count(), func(ctx context.Context, i int) (err error) {
		verdicts[i], err = c.check(ctx, i)
		return err
	}); err != nil {
		return err
	}
	for i, shard := range shards {
		if verdicts[i].intact {
			r.Intact = append(r.Intact, shard)
		}
		if problem := verdicts[i].problem; problem != nil {
			r.add(schema.SeverityError, shard.Path, problem)
		}
	}
	r.checkIDs(c.ids.Finish(), verdicts)
	return nil
}

// Write counts bytes that have been hashed.
func (c *shardChecker) Write(data []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.done += int64(len(data)); c.progress != nil {
		c.progress(c.done, c.total)
	}
	return len(data), nil
}

func (c *shardChecker) check(ctx context.Context, number int) (verdict, error) {
	shard := c.manifest.Shards[number]
	if problem, err := c.compare(ctx, shard); problem != nil || err != nil {
		return verdict{problem: problem}, err
	}
	v, err := c.readRows(ctx, number)
	if err == nil || fault.KindOf(err) != fault.Data {
		return v, err
	}
	problem := *fault.Describe(err)
	if problem.Code != WrongRowCount {
		problem.Code = UnreadableShard
	}
	return verdict{problem: &problem}, nil
}

// compare says how a file differs from the shard that is listed, without decoding it.
func (c *shardChecker) compare(ctx context.Context, shard Shard) (*fault.Error, error) {
	size, exists := c.sizes[shard.Path]
	if !exists {
		return missingShard(), nil
	}
	if c.listed[size] == nil {
		return changedShard(shard, size), nil
	}
	sum, err := hashKey(ctx, c.files, shard.Path, c)
	if err != nil || sum == shard.SHA256 && size == shard.Bytes {
		return nil, err
	}
	if at := slices.IndexFunc(c.listed[size], func(other Shard) bool { return other.SHA256 == sum }); at >= 0 {
		return shardFault(SwappedShard, "the file holds the shard that belongs at %s", c.listed[size][at].Path), nil
	}
	return changedShard(shard, size), nil
}

// readRows gathers a shard's ids, and compares each row's dataset and split with the shard's.
func (c *shardChecker) readRows(ctx context.Context, number int) (verdict, error) {
	shard, at := c.manifest.Shards[number], place{shard: number}
	reader, release, err := OpenShard(ctx, c.files, c.manifest, shard)
	if err != nil {
		return verdict{}, err
	}
	defer release()
	v := verdict{intact: true}
	want := map[string]string{"dataset": shard.Dataset, "split": shard.Split}
	names := slices.DeleteFunc([]string{"id", "dataset", "split"}, func(name string) bool { return schema.ColumnIndex(c.manifest.Columns, name) < 0 })
	if len(names) == 0 {
		return v, nil
	}
	for row, err := range reader.Rows(0, reader.Len(), names...) {
		if err != nil {
			return v, err
		}
		for i, name := range names {
			if text, isText := row[i].(string); isText && name == "id" {
				c.idsMutex.Lock()
				c.ids.Add(text, at)
				c.idsMutex.Unlock()
				at.row++
			} else if isText && text != want[name] && v.problem == nil {
				v.problem = shardFault(MisplacedRows, "the shard is listed under the %s %s, but has rows of %q", name, want[name], text)
			}
		}
	}
	return v, nil
}

// checkIDs gives one finding for each shard that repeats ids of its own or of an earlier shard.
func (r *Report) checkIDs(ids spool.Index[place], verdicts []verdict) {
	type repeats struct {
		count int
		// The first in the shard is of this id, at this row, and is also in the other shard.
		id         string
		row, other int
	}
	shards := r.Manifest.Shards
	found := make([]repeats, len(shards))
	for id, places := range ids.Groups() {
		places = slices.DeleteFunc(places, func(p place) bool { return !verdicts[p.shard].intact })
		slices.SortFunc(places, func(a, b place) int { return cmp.Or(a.shard-b.shard, a.row-b.row) })
		for _, p := range places[min(1, len(places)):] {
			if own := &found[p.shard]; own.count == 0 || p.row < own.row {
				*own = repeats{own.count + 1, id, p.row, places[0].shard}
			} else {
				own.count++
			}
		}
	}
	for i, own := range found {
		if own.count > 0 {
			r.add(schema.SeverityError, shards[i].Path, fault.Dataf(DuplicateID,
				"ids are used twice, by %d of its rows: %q is also in %s", own.count, own.id, shards[own.other].Path).
				WithHint("write the dataset again with --replace"))
		}
	}
}
