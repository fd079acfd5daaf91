package source

import (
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

// storedItem is an item, or the part of a clip that one shard holds.
type storedItem struct {
	formats.Item
	spans []span
}

func (s *Source) listStore(ctx context.Context, store *store) ([]*Dataset, error) {
	wanted := func(name string) bool {
		return len(s.options.Datasets) == 0 || slices.Contains(s.options.Datasets, name)
	}
	shards := store.manifest.Shards
	parts := make([][]storedItem, len(shards))
	if err := ordered.Each(ctx, len(shards), 2*s.Jobs(), func(ctx context.Context, index int) (err error) {
		if shard := shards[index]; wanted(shard.Dataset) && !slices.Contains(s.options.Omit, shard.Path) {
			parts[index], err = store.listShard(ctx, index)
		}
		return err
	}); err != nil {
		return nil, err
	}
	items := map[string][]storedItem{}
	for index, shard := range shards {
		for _, part := range parts[index] {
			listed := items[shard.Dataset]
			if last := len(listed) - 1; last >= 0 && listed[last].Key == part.Key {
				listed[last].Frames += part.Frames
				listed[last].spans = append(listed[last].spans, part.spans...)
				continue
			}
			items[shard.Dataset] = append(listed, part)
		}
	}
	var datasets []*Dataset
	for _, stored := range store.manifest.Datasets {
		if !wanted(stored.Name) {
			continue
		}
		dataset := &Dataset{source: s, store: store, Info: store.info(stored.Name), Items: make([]formats.Item, 0, len(items[stored.Name]))}
		for _, item := range items[stored.Name] {
			item.Facts, _ = json.Marshal(item.spans)
			dataset.Items = append(dataset.Items, item.Item)
		}
		datasets = append(datasets, dataset)
	}
	return datasets, nil
}

// listShard reads only the small columns, so an item is said to have every layer that its shard has.
func (s *store) listShard(ctx context.Context, index int) ([]storedItem, error) {
	shard := s.manifest.Shards[index]
	has := schema.LayersNamed(shard.Layers...)
	var items []storedItem
	row := 0
	err := s.rows(ctx, shard, 0, int(shard.Rows), []string{"id", "item", "group", "frame", "time_s", "attributes"}, func(sample *schema.Sample) bool {
		key := strings.TrimPrefix(sample.ID, shard.Dataset+"/")
		if sample.Frame.Known {
			key = path.Dir(key)
		}
		if len(items) == 0 || items[len(items)-1].Key != key {
			origin, _ := sample.Attributes[OriginAttribute].(string)
			items = append(items, storedItem{formats.Item{
				Key: key, Name: sample.Item, Group: sample.Group, Split: shard.Split, Origin: origin, Clip: sample.Frame.Known, Has: has,
			}, []span{{Shard: index, First: row}}})
		}
		item := &items[len(items)-1]
		if item.spans[0].Count++; item.Clip {
			item.Frames++
		}
		if sample.Frame.Value > 0 && sample.Time.Value > 0 {
			item.Rate = float64(sample.Frame.Value) / sample.Time.Value
		}
		row++
		return true
	})
	return items, err
}

func spansOf(item formats.Item) (spans []span, err error) {
	err = json.Unmarshal(item.Facts, &spans)
	return spans, err
}
