// Package diem reads DIEM, as its authors publish it and in the STAViS packaging.
package diem

import (
	"context"
	"slices"
	"strings"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/formats/stavis"
	"github.com/salpack/salpack/schema"
)

const (
	name = "diem"
	rate = 30

	originalClips   = 84
	repackagedClips = 81
)

// Some clips are another's pictures with a different sound track.
const soundVariant = "_no_voices"

// Adapters returns the adapter of DIEM.
func Adapters() []formats.Adapter { return []formats.Adapter{adapter{stavis.DIEM()}} }

type adapter struct{ repackaged formats.Adapter }

func (a adapter) Info() formats.Info {
	repackaged := a.repackaged.Info()
	return formats.Info{
		Description: schema.Description{
			Name: name, Title: "DIEM (Dynamic Images and Eye Movements)", Family: schema.VideoGaze, Evidence: schema.RealFiles,
			Release: "original", Creator: "Parag K. Mital, Tim J. Smith, Robin L. Hill and John M. Henderson", Year: 2011,
			Citation: "P. K. Mital, T. J. Smith, R. L. Hill and J. M. Henderson. " +
				"Clustering of Gaze During Dynamic Scene Viewing is Predicted by Motion. Cognitive Computation 3(1), 2011.",
			Licence: "CC BY-NC-SA 3.0", URL: "https://thediemproject.wordpress.com/",
			Projection: schema.Flat, Protocol: repackaged.Protocol,
		},
		Version: 1,
		Layout: `<clip>/video/<clip>.mp4                        <clip> ends in its size, such as _1280x720
<clip>/event_data/diem5s01.asc_15_<clip>.txt
or, in the STAViS packaging:
` + repackaged.Layout,
		Notes: append([]string{
			"Tested on real gaze files; no real video was at hand.",
			"A fixation is the mean of the two eyes in a frame in which both fixate, as in the authors' viewer.",
			"The original has no maps, recipe or split. The STAViS packaging has maps, and 64 clips for training and 17 for testing.",
			"Where a clip is there in both packagings, the STAViS one is read.",
		}, repackaged.Notes...),
	}
}

func (a adapter) Detect(tree *formats.Tree) []formats.Part {
	return append(detectOriginal(tree), a.repackaged.Detect(tree)...)
}

func (a adapter) List(ctx context.Context, tree *formats.Tree, parts []formats.Part, options formats.ListOptions) (listing *formats.Listing, err error) {
	listing = &formats.Listing{}
	published := originalClips
	if others := slices.DeleteFunc(slices.Clone(parts), isOriginal); len(others) > 0 {
		if listing, err = a.repackaged.List(ctx, tree, others, options); err != nil {
			return nil, err
		}
		published = repackagedClips
	}
	if listing, err = listOriginal(ctx, tree, parts, listing); err != nil {
		return nil, err
	}
	listing.Items = listing.Items.Changed(func(item *formats.Item) {
		item.Origin = name + "/" + strings.Replace(item.Name, soundVariant, "", 1)
	})
	if listing.Items.Len() < published {
		listing.Warn(formats.MissingPart, parts[0].Root, "download the other clips", "only %d of DIEM's %d clips are here", listing.Items.Len(), published)
	}
	return listing, nil
}

func (a adapter) Open(ctx context.Context, tree *formats.Tree, item formats.Item, want schema.Layers) (*formats.Content, error) {
	if item.Video == "" && item.File(gazeRole) == "" {
		return a.repackaged.Open(ctx, tree, item, want)
	}
	if item.Video != "" && !want.Has(schema.FixationsLayer) {
		item.Files = nil // the video alone gives the frames
	}
	gaze, err := readGaze(ctx, tree, item.Name, item.FilesOf(gazeRole))
	if err != nil {
		return nil, err
	}
	content := &formats.Content{Sample: gaze.sample, Dropped: gaze.dropped}
	if item.Video == "" {
		content.Frames = formats.NumberedFrames(len(gaze.frames))
	}
	return content, nil
}
