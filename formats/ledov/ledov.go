// Package ledov reads LEDOV: a video and a table of fixations for each clip, and the lists of its splits.
package ledov

import (
	"cmp"
	"context"
	"math"
	"regexp"
	"strings"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/schema"
)

// The roles of parts and files.
const (
	clipRole  = "clip"
	indexRole = "index"
	dataRole  = "data"
)

const dataFile = "Data.mat"

var clipName = regexp.MustCompile(`(?i)^(animal|human|manmade)_.*\d$`)

// Adapters returns the adapter of LEDOV.
func Adapters() []formats.Adapter { return []formats.Adapter{adapter{}} }

type adapter struct{}

func (adapter) Info() formats.Info {
	return formats.Info{
		Description: schema.Description{
			Name: "ledov", Title: "LEDOV", Family: schema.VideoGaze, Evidence: schema.Documented,
			Release: "2018", Creator: "Lai Jiang, Mai Xu, Tie Liu, Minglang Qiao and Zulin Wang", Year: 2018,
			Citation: "L. Jiang, M. Xu, T. Liu, M. Qiao and Z. Wang. DeepVS: A Deep Learning Based Video Saliency Prediction Approach. ECCV 2018.",
			Licence:  "Free to use, with citation", URL: repository, Projection: schema.Flat,
			Expected: []schema.Count{{Split: schema.Train, Items: 461}, {Split: schema.Validation, Items: 36}, {Split: schema.Test, Items: 41}},
			// A Gaussian 80 pixels wide at half its height, at every resolution.
			Recipe: &schema.Recipe{
				Kernel: schema.FlatGaussian, Author: schema.ByDataset, Snap: true, Radius: 100,
				Sigma: schema.Sigma{Value: 80 / math.Sqrt(8*math.Ln2), Unit: schema.Pixels},
			},
		},
		Version: 1,
		Layout: `animal_alpaca01/animal_alpaca01.mp4
animal_alpaca01/Data.mat
VideoNameList.mat, namelist.mat        the splits, from the authors' repository`,
		Notes: []string{
			"The format of Data.mat and the recipe are taken from the authors' code; no real Data.mat was tested.",
			"As in that code, maps leave out each observer's first fixations, until one is away from the centre. The fixations column keeps them.",
			"The splits are those of namelist.mat, which differ from the paper's 456, 41 and 41.",
		},
	}
}

const repository = "https://github.com/remega/LEDOV-eye-tracking-database"

func (adapter) Detect(tree *formats.Tree) (parts []formats.Part) {
	for _, dir := range tree.Dirs() {
		if clipName.MatchString(dir.Name()) && (dir.File(dataFile) != "" || videoOf(dir) != "") {
			parts = append(parts, formats.Part{Role: clipRole, Path: dir.Path, Root: dir.Parent().Path, Certainty: formats.ByKnownNames})
		}
	}
	certainty := formats.NearMiss
	if parts != nil {
		certainty = formats.ByKnownNames
	}
	for _, dir := range tree.Dirs() {
		if names := dir.File(namesFile); names != "" && dir.File(splitsFile) != "" {
			parts = append(parts, formats.Part{Role: indexRole, Path: names, Root: dir.Path, Certainty: certainty, Lacks: "the clips' folders, with their videos and Data.mat"})
		}
	}
	return parts
}

func videoOf(clip *formats.Dir) string {
	return clip.ByStem(formats.VideoExtensions...)[strings.ToLower(clip.Name())]
}

func (adapter) List(ctx context.Context, tree *formats.Tree, parts []formats.Part, _ formats.ListOptions) (*formats.Listing, error) {
	listing := &formats.Listing{}
	splits, err := readSplits(tree, parts)
	if err != nil {
		return nil, err
	}
	if splits == nil {
		listing.Warn(formats.MissingPart, parts[0].Root, "put them beside the clips; they are at "+repository,
			"%s and %s are not here, so the clips have no split", namesFile, splitsFile)
	}
	var items formats.ItemWriter
	for _, part := range parts {
		if part.Role != clipRole {
			continue
		}
		item, err := listClip(tree, part.Path)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		if item.Split = cmp.Or(splits[strings.ToLower(item.Name)], schema.Unsplit); splits != nil && item.Split == schema.Unsplit {
			listing.Warn(formats.UnpairedFile, part.Path, "give it a split with --split-file", "is in none of the lists of %s, so it is unsplit", splitsFile)
		}
		items.Add(item)
	}
	listing.Items = items.Finish()
	return listing, nil
}

func listClip(tree *formats.Tree, path string) (formats.Item, error) {
	dir, err := tree.Dir(path)
	if err != nil {
		return formats.Item{}, err
	}
	category, _, _ := strings.Cut(strings.ToLower(dir.Name()), "_")
	item := formats.Item{Key: dir.Name(), Name: dir.Name(), Clip: true, Video: videoOf(dir), Attributes: map[string]any{"category": category}}
	if item.Video != "" {
		item.Has |= schema.ImageLayer
	}
	data := dir.File(dataFile)
	if data == "" {
		return item, nil
	}
	item.Add(dataRole, data)
	item.Has |= schema.FixationsLayer
	gaze, err := readMAT(tree, data, parseGaze)
	if err == nil {
		item.Frames, item.Rate = gaze.frames, gaze.rate
	}
	return item, formats.LeaveToOpen(err)
}

func (adapter) Open(_ context.Context, tree *formats.Tree, item formats.Item, _ schema.Layers) (*formats.Content, error) {
	data := item.File(dataRole)
	if data == "" {
		return &formats.Content{Sample: func(int) (*schema.Sample, error) { return &schema.Sample{}, nil }}, nil
	}
	gaze, err := readMAT(tree, data, parseGaze)
	if err != nil {
		return nil, err
	}
	content := &formats.Content{Sample: gaze.sample, Dropped: gaze.dropped}
	if item.Video == "" {
		content.Frames = formats.NumberedFrames(gaze.frames)
	}
	return content, nil
}
