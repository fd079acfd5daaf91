package eval

import (
	"context"
	"image"
	"slices"

	"github.com/salpack/salpack/eval/gaze"
	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/internal/cache"
	"github.com/salpack/salpack/internal/pool"
	"github.com/salpack/salpack/schema"
)

// shuffle says whose fixations are the negatives of the shuffled AUC.
type shuffle int

const (
	otherRows shuffle = iota
	allRows           // the row's own too
	sameClip          // each pixel that is fixated in any frame of the clip but this one, once
)

// census counts how often each pixel is fixated in a set of rows. It grows with the sizes of
// their pictures, and not with their number. Once taken, it is safe for concurrent use.
type census struct {
	counts map[image.Point]map[int32]int32
	scaled *cache.Recent[image.Point, gaze.Pixels]
}

// takeCensus reads the rows' points, and no more of their maps than the size.
func (s *scorer) takeCensus(ctx context.Context, items formats.Items) (*census, error) {
	type fixated struct {
		size image.Point
		gaze.Pixels
	}
	c := &census{counts: map[image.Point]map[int32]int32{}, scaled: cache.New[image.Point, gaze.Pixels](keptSizes)}
	return c, source.Stream(ctx, s.dataset, items, s.reading(), source.Consumer[fixated]{
		Work: func(sample *schema.Sample) (fixated, error) {
			if s.truthOf(sample) == nil {
				return fixated{}, nil
			}
			size, err := source.Size(s.truthOf(sample))
			return fixated{size, s.pixelsOf(s.pointsOf(sample), size)}, err
		},
		Take: func(row fixated) error {
			if c.counts[row.size] == nil {
				c.counts[row.size] = map[int32]int32{}
			}
			counts := c.counts[row.size]
			for _, place := range row.Places {
				counts[place]++
			}
			return nil
		},
	})
}

// negatives returns those of a row of the census, given its size and its own fixations.
func (c *census) negatives(from shuffle, size image.Point, own gaze.Pixels) ([]gaze.Pixels, error) {
	all, err := c.scaled.Load(size, func() (gaze.Pixels, error) { return c.scale(size), nil })
	switch from {
	case allRows:
		return []gaze.Pixels{all}, err
	case sameClip:
		all.Weights = nil
	}
	own.Weights = slices.Repeat([]float64{-1}, len(own.Places))
	return []gaze.Pixels{all, own}, err
}

var pixelCounts pool.Pool[int64]

// scale moves every fixation to a picture of the given size.
func (c *census) scale(size image.Point) (all gaze.Pixels) {
	grid := pixelCounts.Zeroed(size.X * size.Y)
	defer pixelCounts.Put(grid)
	for from, counts := range c.counts {
		for place, count := range counts {
			x, y := int(place)%from.X*size.X/from.X, int(place)/from.X*size.Y/from.Y
			grid[y*size.X+x] += int64(count)
		}
	}
	for place, count := range grid {
		if count > 0 {
			all.Places, all.Weights = append(all.Places, int32(place)), append(all.Weights, float64(count))
		}
	}
	return all
}
