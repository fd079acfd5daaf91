package source

import (
	"cmp"
	"context"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/internal/ordered"
	"github.com/salpack/salpack/schema"
)

// span is a run of rows of one shard. The Facts of a stored item are its spans.
type span struct {
	// Shard counts the manifest's shards from 0.
	Shard int `json:"shard"`
	First int `json:"first"`
	Count int `json:"count"`
}

// storedListing joins the parts of items, which are rows or what one shard holds of a clip.
type storedListing struct {
	items formats.ItemWriter
	// last is the item under way, if it has spans.
	last  formats.Item
	spans []span
}

func (l *storedListing) start(item formats.Item) {
	if len(l.spans) > 0 {
		l.last.Facts, _ = json.Marshal(l.spans)
		l.items.Add(l.last)
	}
	l.last, l.spans = item, l.spans[:0]
}

func (l *storedListing) continues(key string) bool { return len(l.spans) > 0 && l.last.Key == key }

func (l *storedListing) finish() formats.Items {
	l.start(formats.Item{})
	return l.items.Finish()
}

// addShard takes the items of the next shard, whose first may be the rest of a clip.
func (l *storedListing) addShard(parts formats.Items) error {
	for position, part := range parts.All() {
		if position > 0 && position < parts.Len()-1 {
			l.start(formats.Item{})
			l.items.Add(part)
			continue
		}
		spans, err := spansOf(part)
		if err != nil {
			return err
		}
		if l.continues(part.Key) {
			l.last.Frames += part.Frames
		} else {
			l.start(part)
		}
		l.spans = append(l.spans, spans...)
	}
	return nil
}

func (s *Source) listStore(ctx context.Context, store *store) ([]*Dataset, error) {
	listings := map[string]*storedListing{}
	for _, stored := range store.manifest.Datasets {
		if len(s.options.Datasets) == 0 || slices.Contains(s.options.Datasets, stored.Name) {
			listings[stored.Name] = &storedListing{}
		}
	}
	err := ordered.Map(ctx, ordered.NewCores(2*s.Jobs()), func(ctx context.Context, submit func(func() func() error) bool) {
		for index, shard := range store.manifest.Shards {
			list := func() func() error {
				parts, err := store.listShard(ctx, index)
				return func() error { return cmp.Or(err, listings[shard.Dataset].addShard(parts)) }
			}
			if listings[shard.Dataset] != nil && !slices.Contains(s.options.Omit, shard.Path) && !submit(list) {
				return
			}
		}
	}, func(add func() error) error { return add() })
	if err != nil {
		return nil, err
	}
	var datasets []*Dataset
	for _, stored := range store.manifest.Datasets {
		if listing := listings[stored.Name]; listing != nil {
			datasets = append(datasets, &Dataset{source: s, store: store, Info: store.info(stored.Name), Items: listing.finish()})
		}
	}
	return datasets, nil
}

// listShard reads only the small columns, so an item is said to have every layer that its shard has.
func (s *store) listShard(ctx context.Context, index int) (formats.Items, error) {
	shard := s.manifest.Shards[index]
	has := schema.LayersNamed(shard.Layers...)
	var listing storedListing
	row, shards := 0, &shardReader{store: s}
	defer shards.close()
	err := shards.rows(ctx, shard, 0, int(shard.Rows), []string{"id", "item", "group", "frame", "time_s", "attributes"}, func(sample *schema.Sample) bool {
		key := strings.TrimPrefix(sample.ID, shard.Dataset+"/")
		if sample.Frame.Known {
			key = path.Dir(key)
		}
		if !listing.continues(key) {
			origin, _ := sample.Attributes[OriginAttribute].(string)
			listing.start(formats.Item{
				Key: key, Name: sample.Item, Group: sample.Group, Split: shard.Split, Origin: origin, Clip: sample.Frame.Known, Has: has,
			})
			listing.spans = append(listing.spans, span{Shard: index, First: row})
		}
		item := &listing.last
		if listing.spans[0].Count++; item.Clip {
			item.Frames++
		}
		if sample.Frame.Value > 0 && sample.Time.Value > 0 {
			item.Rate = float64(sample.Frame.Value) / sample.Time.Value
		}
		row++
		return true
	})
	return listing.finish(), err
}

func spansOf(item formats.Item) (spans []span, err error) {
	err = json.Unmarshal(item.Facts, &spans)
	return spans, err
}
