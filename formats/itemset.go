package formats

import (
	"maps"
	"slices"
	"strings"

	"github.com/fvbommel/sortorder"
	"github.com/salpack/salpack/schema"
)

// ItemSet builds a listing from files that arrive in any order, and that spell
// an item's key in any letter case. Its zero value is ready.
type ItemSet struct {
	Listing
	byLowerKey map[string]*Item
}

// Known returns the item of a key, or nil.
func (s *ItemSet) Known(key string) *Item { return s.byLowerKey[strings.ToLower(key)] }

// Item returns the item of a key. A new one is unsplit, and has the key as its name.
func (s *ItemSet) Item(key string) *Item {
	item := s.Known(key)
	if item == nil {
		if s.byLowerKey == nil {
			s.byLowerKey = map[string]*Item{}
		}
		item = &Item{Key: key, Name: key, Split: schema.Unsplit}
		s.byLowerKey[strings.ToLower(key)] = item
	}
	return item
}

// Attach gives an item its one file of a role, and the layers that come from it.
func (s *ItemSet) Attach(key, role, path string, layers schema.Layers) {
	if item := s.Item(key); s.IsFirst(item.File(role), path) {
		item.Add(role, path)
		item.Has |= layers
	}
}

// AttachVideo gives an item its video.
func (s *ItemSet) AttachVideo(key, path string) {
	if item := s.Item(key); s.IsFirst(item.Video, path) {
		item.Video = path
		item.Has |= schema.ImageLayer
	}
}

// Finish lets complete fill in each item, and lists those that then have any layer, in natural order.
func (s *ItemSet) Finish(complete func(*Item) error) (*Listing, error) {
	byKey := func(a, b *Item) int { return sortorder.NaturalCompare(a.Key, b.Key) }
	var listed ItemWriter
	for _, item := range slices.SortedFunc(maps.Values(s.byLowerKey), byKey) {
		if err := complete(item); err != nil {
			return nil, err
		}
		if item.Has != 0 {
			listed.Add(*item)
		}
	}
	s.Items = s.Items.Concat(listed.Finish())
	return &s.Listing, nil
}
