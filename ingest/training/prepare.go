package training

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/picture"
	"github.com/salpack/salpack/internal/units"
	"github.com/salpack/salpack/schema"
)

// KnownLeak is the code of the warning about training items that another source validates or tests on.
const KnownLeak = "known-leak"

// Selection says what Prepare did to a dataset's items.
type Selection struct {
	Dropped  schema.Tally
	Warnings []schema.Finding
	// Origins names, in order, the collections that the items were cut or copied from.
	Origins []string
	// Divided has all the items with their new splits, if a validation split was held out.
	Divided formats.Items
}

// Prepare refuses options that cannot work with the datasets, and returns them with
// what depends on those settled. It holds out validation splits and takes the items
// that will give no rows off the datasets, with a Selection for each.
func (c *Conversion) Prepare(datasets []*source.Dataset) (Options, []Selection, error) {
	for _, dataset := range datasets {
		if err := c.options.checkDataset(dataset); err != nil {
			return Options{}, nil, err
		}
	}
	selections := make([]Selection, len(datasets))
	if err := cmp.Or(c.settleTargets(datasets), c.settleExtras(datasets), c.checkRowSize(), c.options.holdOut(datasets, selections)); err != nil {
		return Options{}, nil, err
	}
	leaks := source.KnownLeaks(datasets)
	for index, dataset := range datasets {
		own := slices.DeleteFunc(slices.Clone(leaks), func(leak source.Leak) bool { return leak.Dataset != dataset })
		selections[index].Origins = originsOf(dataset)
		c.options.dropLeaks(own, &selections[index])
		c.dropUnlabelledSplits(dataset, &selections[index].Dropped)
	}
	return c.options, selections, nil
}

func (o *Options) checkDataset(d *source.Dataset) error {
	name := d.Info.Name
	clips := d.Any(func(kind formats.Kind) bool { return kind.Clip })
	switch {
	case !d.Layers().Has(schema.ImageLayer):
		return fault.Dataf(source.NoStimuli, "%s is here without its pictures or videos, and training rows need them", name).In(d.Display("")).
			WithHint("add them to the sources; `salpack datasets %s` says where to get them", name)
	case (o.Projection != "" || o.YawShifts > 0) && d.Info.Projection != schema.Equirectangular:
		return fault.Usagef("--projection and --yaw-shifts need 360° sources, and the pictures of %s are flat", name).WithHint("leave out the flag or the source")
	case o.Clip > 0 && !clips:
		return fault.Usagef("--clip needs videos, and %s has only stills", name).WithHint("leave out --clip, or write the stills to another --out")
	case o.TimeSlices > 0 && clips:
		return fault.Usagef("--time-slices divides the viewing of a still, and %s has videos", name).WithHint("use --clip for maps over the time of a video")
	case o.Group != 0 && !d.Any(func(kind formats.Kind) bool { return kind.Grouped }):
		return fault.Usagef("--group needs groups of pictures, and %s has none", name).WithHint("leave out the flag or the source")
	}
	return nil
}

// annotations returns what any split of a dataset has, so that a test split alone gets the columns of the others.
func annotations(d *source.Dataset) schema.Layers {
	layers := d.Layers()
	for _, kind := range d.Unselected.Kinds() {
		layers |= source.LayersOf(kind.Traits)
	}
	return layers &^ schema.ImageLayer
}

func (c *Conversion) settleTargets(datasets []*source.Dataset) error {
	o := &c.options
	annotated := slices.DeleteFunc(each(datasets, annotations), func(layers schema.Layers) bool { return layers == 0 })
	var chosen []string
	for _, target := range allTargets {
		lacking := len(slices.DeleteFunc(slices.Clone(annotated), func(layers schema.Layers) bool { return layers.Has(target.from) }))
		named := slices.Contains(o.Targets, target.name) || target.name == saliencyVolume && o.TimeSlices > 0
		// Unlabelled data may be given the columns of labelled data that is not among the sources.
		if named && lacking == len(annotated) && (lacking > 0 || !o.KeepUnlabelled) {
			return fault.Usagef("no source has what the target %s is made from", target.name).WithHint("%s", offers(datasets))
		}
		if named || len(o.Targets) == 0 && target.usual && len(annotated) > 0 && lacking == 0 {
			chosen = append(chosen, target.name)
		}
	}
	switch {
	case chosen == nil && len(annotated) > 0:
		return fault.Usagef("the sources have no target in common").WithHint("name some with --targets, and add --keep-unlabelled; %s", offers(datasets))
	case chosen == nil && !o.KeepUnlabelled:
		return fault.Dataf(source.NoAnnotations, "the sources have no annotations, so every row is unlabelled").WithHint("add --keep-unlabelled to write the pictures alone")
	case o.SoftMasks && !slices.Contains(chosen, "mask"):
		return fault.Usagef("--soft-masks needs the target mask").WithHint("%s", offers(datasets))
	}
	o.Targets = chosen
	c.targets = o.targets()
	return nil
}

func (c *Conversion) checkRowSize() error {
	if bytes := c.memberBytes() * int64(max(1, c.options.Clip, c.options.Group)); bytes > schema.MaxRowBytes {
		return fault.Usagef("a row would take about %s, and the limit of a row is %s", units.Bytes(bytes), units.Bytes(schema.MaxRowBytes)).
			WithHint("give a smaller --size, or put fewer pictures in a row")
	}
	return nil
}

// offers says which targets each dataset has.
func offers(datasets []*source.Dataset) string {
	return strings.Join(each(datasets, func(d *source.Dataset) string {
		var names []string
		for _, target := range allTargets {
			if annotations(d).Has(target.from) && target.name != saliencyVolume {
				names = append(names, target.name)
			}
		}
		return d.Info.Name + " has " + cmp.Or(strings.Join(names, ", "), "no target, and needs --keep-unlabelled")
	}), "; ")
}

// settleExtras gives each extra column the channels and the format of its first file.
func (c *Conversion) settleExtras(datasets []*source.Dataset) error {
	c.options.Extras = slices.Clone(c.options.Extras)
	for index, files := range c.extras {
		extra := &c.options.Extras[index]
		example, err := firstPaired(files, datasets)
		if err != nil {
			return err
		} else if example == "" {
			first := datasets[0].Items.At(0)
			if first.Clip {
				first.Key += "/<frame>"
			}
			return fault.Usagef("no file of --extra %s is named after a row", extra.Name).In(extra.Location).WithHint("name them as in %s.png", first.Key)
		}
		file, err := files.Load(example)
		header := picture.Header{Grey: true} // of a .npy file
		if err != nil {
			return err
		} else if file.Bytes != nil {
			if header, err = picture.Inspect(file.Bytes); err != nil {
				return fault.InFile(file.Path, err)
			}
		}
		extra.Grey, extra.PNG = header.Grey, header.Format != picture.JPEG || c.encoding.PNG
	}
	return nil
}

func firstPaired(files *source.Paired, datasets []*source.Dataset) (string, error) {
	for _, dataset := range datasets {
		for item := range dataset.Items.Values() {
			if example, _, err := files.Survey(dataset.ID(item), item.Clip); example != "" || err != nil {
				return example, err
			}
		}
	}
	return "", nil
}

func originsOf(d *source.Dataset) []string {
	collections := map[string]bool{}
	for item := range d.Items.Values() {
		if collection, _, _ := strings.Cut(item.Origin, "/"); collection != "" && collection != d.Info.Name {
			collections[collection] = true
		}
	}
	return slices.Sorted(maps.Keys(collections))
}

// dropLeaks takes the leaks of one dataset.
func (o *Options) dropLeaks(leaks []source.Leak, selection *Selection) {
	if len(leaks) == 0 {
		return
	}
	first, hint := leaks[0], "they are kept, so scores on that split will flatter the model"
	if dataset, leaked := first.Dataset, map[string]bool{}; !o.KeepLeaks {
		for _, leak := range leaks {
			leaked[leak.Item.Key] = true
		}
		dataset.Items = dataset.Items.Where(func(item formats.Item) bool { return !leaked[item.Key] })
		selection.Dropped.Count(Leaked, int64(len(leaks)))
		hint = "they are left out; --keep-leaks keeps them"
	}
	selection.Warnings = append(selection.Warnings, schema.Warning(KnownLeak, "", hint, "%s: another source validates or tests on %s, such as %s, which is from %s (%s)",
		first.Dataset.Info.Name, units.Count(len(leaks), "training item"), first.Item.Key, first.Other.ID(first.OtherItem), first.OtherItem.Split))
}

// dropUnlabelledSplits spares the decoding of a test split whose annotations are withheld.
func (c *Conversion) dropUnlabelledSplits(d *source.Dataset, dropped *schema.Tally) {
	labelled := map[string]bool{}
	for _, kind := range d.Items.Kinds() {
		labelled[kind.Split] = labelled[kind.Split] || c.options.KeepUnlabelled || c.hasTargets(source.LayersOf(kind.Traits))
	}
	d.Items = d.Items.Where(func(item formats.Item) bool {
		switch {
		case labelled[item.Split]:
			return true
		case item.Clip:
			dropped.Count(UnlabelledClips, 1)
		default:
			dropped.Count(Unlabelled, int64(c.options.Shifts()))
		}
		return false
	})
}
