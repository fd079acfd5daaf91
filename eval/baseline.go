package eval

import (
	"cmp"
	"context"
	"crypto/sha256"
	"image"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/salpack/salpack/eval/plane"
	"github.com/salpack/salpack/eval/prior"
	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/internal/cache"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/picture"
	"github.com/salpack/salpack/internal/pool"
	"github.com/salpack/salpack/schema"
)

// Baseline is a model that does not look at the picture.
type Baseline string

// The baselines.
const (
	// Centre is a Gaussian in the middle, or along the equator.
	Centre Baseline = "centre"
	// Chance is uniform noise, seeded by the row's id.
	Chance Baseline = "chance"
	// Prior is the mean map of another split: the centre prior, or the equator bias.
	Prior Baseline = "prior"
	// Other is the true map of another item of the same split.
	Other Baseline = "other"
)

// BaselineOptions say which predictions WriteBaseline makes.
type BaselineOptions struct {
	Source source.Options
	Maps   source.Maps
	// Kind is Centre if empty, and Target what Evaluate would take.
	Kind   Baseline
	Target Target
	// FitSplit is the split that Prior is fitted on; train if empty.
	FitSplit string
	// Replace writes into a folder that holds files.
	Replace  bool
	Progress func(done, total int64)
}

// BaselineReport says what WriteBaseline wrote.
type BaselineReport struct {
	Dataset  string           `json:"dataset"`
	Kind     Baseline         `json:"kind"`
	Splits   []string         `json:"splits"`
	Rows     int64            `json:"rows"`
	Warnings []schema.Finding `json:"warnings,omitempty"`
}

// painter returns the PNG file of a row's prediction.
type painter func(sample *schema.Sample, size image.Point) ([]byte, error)

type baselineRun struct {
	BaselineOptions
	dataset *source.Dataset
	// layer is the truth, or 0 if there is none.
	layer                schema.Layers
	save                 saver
	read, expected, rows int64
}

// WriteBaseline writes a baseline's prediction for each chosen row of the download or store at a path, at the size of its truth.
func WriteBaseline(ctx context.Context, path, out string, options BaselineOptions) (*BaselineReport, error) {
	r := &baselineRun{BaselineOptions: options}
	if r.Kind = cmp.Or(r.Kind, Centre); r.FitSplit != "" && r.Kind != Prior {
		return nil, fault.Usagef("--fit-split needs --kind %s", Prior)
	}
	opened, dataset, err := openOne(ctx, path, options.Source)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	if r.save, err = openOutput(ctx, out, []string{path}, r.Replace); err != nil {
		return nil, err
	}
	r.dataset, r.layer, r.expected = dataset, truthLayer(dataset, r.Target), forecastRows(dataset.Items)
	if err := r.writeAll(ctx, path); err != nil {
		return nil, err
	}
	return &BaselineReport{dataset.Info.Name, r.Kind, dataset.Splits(), r.rows, append(dataset.Warnings(dataset.Display), dataset.Unheeded(r.Maps)...)}, nil
}

func openOne(ctx context.Context, path string, options source.Options) (*source.Source, *source.Dataset, error) {
	opened, err := source.Open(ctx, []string{path}, options)
	if err != nil {
		return nil, nil, err
	}
	datasets, err := opened.List(ctx)
	if err == nil && len(datasets) == 1 {
		return opened, datasets[0], nil
	}
	opened.Close()
	return nil, nil, cmp.Or(err, error(fault.Usagef("it holds %d datasets, and a baseline is for one", len(datasets)).In(path).WithHint("%s", datasetHint(datasets))))
}

func datasetHint(datasets []*source.Dataset) string {
	var names []string
	for _, dataset := range datasets {
		names = append(names, dataset.Info.Name)
	}
	return "choose with --dataset among " + strings.Join(names, ", ")
}

func truthLayer(dataset *source.Dataset, wanted Target) schema.Layers {
	for _, target := range targetsFor(dataset.Info.Protocol, Rules{Target: wanted}) {
		if target != Instances && dataset.Layers().Has(target.Layer()) {
			return target.Layer()
		}
	}
	return wanted.Layer()
}

func (r *baselineRun) writeAll(ctx context.Context, path string) error {
	sphere := r.dataset.Info.Projection == schema.Equirectangular
	switch r.Kind {
	case Chance:
		return r.write(ctx, r.dataset.Items, noise)
	case Centre:
		return r.write(ctx, r.dataset.Items, bySize(func(size image.Point) plane.Plane { return prior.Gaussian(size, sphere) }))
	case Prior:
		mean, err := r.fit(ctx, path)
		if err != nil {
			return err
		}
		return r.write(ctx, r.dataset.Items, bySize(func(size image.Point) plane.Plane { return mean.Map(size, sphere) }))
	case Other:
		return r.writeOthers(ctx)
	}
	return fault.Usagef("there is no baseline %q", r.Kind)
}

func (r *baselineRun) reading() source.Reading { return source.Reading{Want: r.layer, Maps: r.Maps} }

func (r *baselineRun) write(ctx context.Context, items formats.Items, paint painter) error {
	return source.Stream(ctx, r.dataset, items, r.reading(), source.Consumer[bool]{
		Work: func(sample *schema.Sample) (bool, error) { return r.writeRow(sample, paint) },
		Take: func(written bool) error {
			if written {
				r.rows++
			}
			if r.read++; r.Progress != nil {
				r.Progress(r.read, r.expected)
			}
			return nil
		},
	})
}

// writeRow passes over a row whose size is unknown. That is a frame between sparse labels, which is never scored.
func (r *baselineRun) writeRow(sample *schema.Sample, paint painter) (written bool, err error) {
	size := source.Canvas(sample)
	if sample.Layers().Has(r.layer) {
		size, err = source.Size(*sample.Picture(r.layer))
	}
	if err != nil || size == (image.Point{}) {
		return false, err
	}
	file, err := paint(sample, size)
	if err != nil {
		return false, err
	}
	return true, r.save(sample.ID, file)
}

func noise(sample *schema.Sample, size image.Point) ([]byte, error) {
	grey := pool.Gray(size.X, size.Y)
	defer pool.Release(grey)
	rand.NewChaCha8(sha256.Sum256([]byte(sample.ID))).Read(grey.Pix)
	return picture.EncodePNG(grey)
}

// bySize paints a map that depends on the size alone.
func bySize(build func(image.Point) plane.Plane) painter {
	files := cache.New[image.Point, []byte](keptSizes)
	return func(_ *schema.Sample, size image.Point) ([]byte, error) {
		return files.Load(size, func() ([]byte, error) { return encodeAtPeak(build(size)) })
	}
}

// encodeAtPeak returns a plane as an 8-bit file whose greatest level is 255, and releases it.
func encodeAtPeak(p plane.Plane) ([]byte, error) {
	defer p.Release()
	grey := p.Rounded(255 / cmp.Or(slices.Max(p.Values), 1))
	defer pool.Release(grey)
	return picture.EncodePNG(grey)
}
