// Package pvshm reads PVS-HM: the head directions of 58 people during 76 panoramic videos.
package pvshm

import (
	"context"
	"fmt"
	"strings"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/matfile"
	"github.com/salpack/salpack/schema"
)

// Adapters returns the adapter of PVS-HM.
func Adapters() []formats.Adapter { return []formats.Adapter{adapter{}} }

type adapter struct{}

func (adapter) Info() formats.Info {
	return formats.Info{
		Description: schema.Description{
			Name: "pvs-hm", Title: "PVS-HM", Family: schema.Omnidirectional, Evidence: schema.Documented,
			Release: "2018", Creator: "Mai Xu and others", Year: 2018,
			Citation: "M. Xu, Y. Song, J. Wang, M. Qiao, L. Huo and Z. Wang. Predicting Head Movement in Panoramic Video: A Deep Reinforcement Learning Approach. IEEE TPAMI, 2018.",
			Licence:  formats.UnknownLicence, URL: "https://github.com/YuhangSong/DHP",
			Projection: schema.Equirectangular, Expected: []schema.Count{{Split: schema.Unsplit, Items: 76}},
			HeadRecipe: &schema.Recipe{Kernel: schema.ArcGaussian, Sigma: schema.Sigma{Value: 7, Unit: schema.Degrees}, Author: schema.ByDataset},
		},
		Version: 1,
		Layout:  logName + "\n<Video>.mp4    beside it, or in a folder named videos",
		Notes: []string{
			"Built from the authors' code and README. No file of the download, which they give on request, was at hand.",
			"Each frame takes two rows of the log. The log has no times, so points have none, nor have frames without their video.",
			"Longitude grows to the left, as the authors have it; some other loaders mirror it.",
			"The older release, a text file for each person and video, is not read.",
		},
	}
}

const (
	logName      = "FULLdata_per_video_frame.mat"
	rowsPerFrame = 2
	// frameSlack is how far a video may fall short of its log: about a second.
	frameSlack = 30
	// maxObservers bounds the points of a frame; the download has 58.
	maxObservers = 10_000
)

// Roles of files.
const (
	log   = "log"
	video = "video"
)

func (adapter) Detect(tree *formats.Tree) (parts []formats.Part) {
	logs := map[*formats.Dir]bool{}
	for _, dir := range tree.Dirs() {
		if file := dir.File(logName); file != "" {
			logs[dir] = true
			parts = append(parts, formats.Part{Role: log, Path: file, Root: dir.Path, Certainty: formats.ByKnownNames})
		}
		if dir.First(formats.VideoExtensions...) == "" {
			continue
		}
		root := dir
		if !logs[dir] && formats.Squash(dir.Name()) == "videos" {
			root = dir.Parent()
		}
		certainty := formats.ByShape
		if dir.Under("PVS-HM") {
			certainty = formats.ByFolderName
		} else if !logs[root] {
			continue
		}
		for name := range dir.Files(formats.VideoExtensions...) {
			parts = append(parts, formats.Part{Role: video, Path: dir.Join(name), Root: root.Path, Certainty: certainty})
		}
	}
	return parts
}

func (adapter) List(_ context.Context, tree *formats.Tree, parts []formats.Part, _ formats.ListOptions) (*formats.Listing, error) {
	var set formats.ItemSet
	var logPath string
	for _, part := range parts {
		if part.Role == log && set.IsFirst(logPath, part.Path) {
			logPath = part.Path
		}
	}
	if err := listLog(&set, tree, logPath); err != nil {
		return nil, err
	}
	for _, part := range parts {
		switch stem := formats.Stem(part.Path); {
		case part.Role != video:
		case logPath == "" || set.Known(stem) != nil:
			set.AttachVideo(stem, part.Path)
		default:
			set.Warn(formats.UnpairedFile, part.Path, "give it the name of its variable", "left out: %s has no variable of that name", logName)
		}
	}
	return set.Finish(func(item *formats.Item) error {
		item.Clip = true
		return nil
	})
}

// listLog adds an item for each variable.
func listLog(set *formats.ItemSet, tree *formats.Tree, path string) error {
	if path == "" {
		return nil
	}
	file, err := readLog(tree, path)
	if err != nil {
		return err
	}
	for _, name := range file.Names() {
		if name == "" || strings.ContainsAny(name, `/\.`) {
			return fault.Dataf(fault.Unreadable, "%.40q is not the name of a variable", name).In(path)
		}
		set.Attach(name, log, path, schema.HeadLayer)
		set.Item(name).Frames = framesOf(file.Var(name).Dims()[0])
	}
	return nil
}

func framesOf(rows int) int { return (rows + rowsPerFrame - 1) / rowsPerFrame }

func readLog(tree *formats.Tree, path string) (*matfile.File, error) {
	return formats.Shared(tree, path, func() (*matfile.File, error) {
		data, err := tree.ReadFile(path)
		if err != nil {
			return nil, err
		}
		return matfile.Read(data)
	})
}

func (adapter) Open(_ context.Context, tree *formats.Tree, item formats.Item, _ schema.Layers) (*formats.Content, error) {
	var heads trajectories
	if path := item.File(log); path != "" {
		file, err := readLog(tree, path)
		if err != nil {
			return nil, err
		}
		if heads, err = trajectoriesOf(file.Var(item.Name)); err != nil {
			return nil, fault.InFile(path, err)
		}
	}
	return &formats.Content{
		Frames: formats.NumberedFrames(framesOf(heads.Rows)),
		Slack:  frameSlack,
		Sample: func(position int) (*schema.Sample, error) { return &schema.Sample{Head: heads.during(position)}, nil },
		Dropped: func(frames int) (tally schema.Tally) {
			tally.Count(formats.PastClip.Of(schema.HeadLayer), int64(max(heads.Rows-frames*rowsPerFrame, 0)*len(heads.observers)))
			return tally
		},
	}, nil
}

// trajectories has two columns for each observer: latitude and longitude in
// degrees from the middle of the picture, growing up and to the left.
type trajectories struct {
	matfile.Matrix
	observers []string
}

func trajectoriesOf(variable matfile.Value) (trajectories, error) {
	matrix, err := variable.Matrix()
	if err != nil || matrix.Rows == 0 || matrix.Cols == 0 || matrix.Cols%2 != 0 {
		return trajectories{}, variable.Errorf("is %d by %d, not rows of a latitude and a longitude for each person", matrix.Rows, matrix.Cols)
	}
	if framesOf(matrix.Rows) > formats.MaxFrames || matrix.Cols/2 > maxObservers {
		return trajectories{}, fault.Dataf(fault.OverLimit, "a variable is over the limit of %d frames or %d people", formats.MaxFrames, maxObservers)
	}
	heads := trajectories{Matrix: matrix}
	for number := range matrix.Cols / 2 {
		heads.observers = append(heads.observers, fmt.Sprintf("%02d", number+1))
	}
	return heads, nil
}

// during returns the points of a frame, or nil after the log's end.
func (t trajectories) during(position int) (points []schema.Point) {
	for person, observer := range t.observers {
		for row := position * rowsPerFrame; row < min((position+1)*rowsPerFrame, t.Rows); row++ {
			latitude, longitude := t.At(row, 2*person), t.At(row, 2*person+1)
			points = append(points, schema.Point{Observer: observer, X: float32(0.5 - longitude/360), Y: float32(0.5 - latitude/180)})
		}
	}
	return points
}
