// Package omniattention reads omniAttention: head directions during six 360° videos.
package omniattention

import (
	"cmp"
	"context"
	"math"
	"path"
	"strings"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/table"
	"github.com/salpack/salpack/schema"
)

// Adapters returns the adapter of omniAttention.
func Adapters() []formats.Adapter { return []formats.Adapter{adapter{}} }

type adapter struct{}

func (adapter) Info() formats.Info {
	return formats.Info{
		Description: schema.Description{
			Name: "omniattention", Title: "omniAttention", Family: schema.Omnidirectional, Evidence: schema.RealFiles,
			Release: "2018", Creator: "Cagri Ozcinar and Aljosa Smolic", Year: 2018,
			Citation: "C. Ozcinar and A. Smolic. Visual Attention in Omnidirectional Video for Virtual Reality Applications. QoMEX 2018.",
			Licence:  formats.NoLicence, URL: "https://github.com/cozcinar/omniAttention", Projection: schema.Equirectangular,
			Expected: []schema.Count{{Split: schema.Unsplit, Items: int64(len(nominalRates))}},
		},
		Version: 1,
		Layout: `dataSet/user_<n>/<Video>/uvParameters.csv
videos/<Video>.mp4    beside dataSet; not in the download`,
		Notes: []string{
			"The logs' v is taken to point up. The authors do not say so, and no video was at hand: it is so in their earlier recorder, and only so do the viewport corners that their notebook prints run as they do there.",
			"The authors' scripts use v as a row without turning it over, so maps made with them are upside down beside these.",
			"Without its video, a clip has the rate that the authors' code lists (60 frames a second for Train, else 30), and lasts as long as its longest log.",
		},
	}
}

// Roles of files.
const (
	log   = "log"
	video = "video"
)

var nominalRates = map[string]float64{
	"basketball": 30, "gaslamp": 30, "lrrh": 30, "train": 60, "stitched_left_dancing360_8k": 30, "stitched_left_driving360_8k": 30,
}

const assumedRate = 30

func (adapter) Detect(tree *formats.Tree) (parts []formats.Part) {
	claim := func(role, path string, root *formats.Dir) {
		parts = append(parts, formats.Part{Role: role, Path: path, Root: root.Path, Certainty: formats.ByKnownNames})
	}
	var roots []*formats.Dir
	clips := map[string]bool{}
	for _, user := range tree.Dirs() {
		if !strings.HasPrefix(strings.ToLower(user.Name()), "user_") {
			continue
		}
		for _, clip := range user.Subs() {
			if file, root := clip.File("uvParameters.csv"), user.Parent().Parent(); file != "" {
				claim(log, file, root)
				if clips[strings.ToLower(clip.Name())] = true; len(roots) == 0 || roots[len(roots)-1] != root {
					roots = append(roots, root)
				}
			}
		}
	}
	for _, root := range roots {
		videos := root.Sub("videos", "video")
		for name := range videos.Files(formats.VideoExtensions...) {
			if clips[strings.ToLower(formats.Stem(name))] {
				claim(video, videos.Join(name), root)
			}
		}
	}
	return parts
}

func clipOf(log string) string { return path.Base(path.Dir(log)) }

func observerOf(log string) string { return strings.ToLower(path.Base(path.Dir(path.Dir(log)))) }

func (adapter) List(ctx context.Context, tree *formats.Tree, parts []formats.Part, _ formats.ListOptions) (*formats.Listing, error) {
	var set formats.ItemSet
	for _, part := range parts {
		if part.Role == video {
			set.AttachVideo(formats.Stem(part.Path), part.Path)
		} else {
			set.Attach(clipOf(part.Path), observerOf(part.Path), part.Path, schema.HeadLayer)
		}
	}
	set.Warn(formats.Assumed, parts[0].Root, "check a clip against its video with `salpack view`", "v in the logs is taken to point up; the authors do not say")
	return set.Finish(func(item *formats.Item) error {
		nominal := nominalRates[strings.ToLower(item.Name)]
		if item.Clip, item.Rate = true, cmp.Or(nominal, assumedRate); item.Video == "" {
			set.Warn(formats.Assumed, item.Files[0].Path, "add videos/"+item.Name+".mp4", "without its video, %s is taken to have %g frames a second", item.Name, item.Rate)
		}
		points, err := readLogs(tree, *item)
		item.Frames = framesCovering(points, item.Rate)
		return cmp.Or(formats.LeaveToOpen(err), ctx.Err())
	})
}

// framesCovering allows for a time that rounding has put just before the start of its frame.
func framesCovering(points []schema.Point, rate float64) int {
	var last float32
	for _, point := range points {
		last = max(last, point.Start.Value)
	}
	return int(float64(math.Nextafter32(last, math.MaxFloat32))*rate) + 1
}

func (adapter) Open(_ context.Context, tree *formats.Tree, item formats.Item, _ schema.Layers) (*formats.Content, error) {
	points, err := readLogs(tree, item)
	if err != nil {
		return nil, err
	}
	content := &formats.Content{Timeline: &schema.Timeline{Head: points}, Sample: func(int) (*schema.Sample, error) { return &schema.Sample{}, nil }}
	if item.Video == "" {
		content.Frames = formats.NumberedFrames(item.Frames)
	}
	return content, nil
}

const timeColumn, uColumn, vColumn = 0, 1, 2

var logTable = table.Format{NeedsHeader: true, Columns: []table.Column{table.Number("time"), table.Number("u"), table.Number("v")}}

// readLogs reads an item's files, whose roles are their observers.
func readLogs(tree *formats.Tree, item formats.Item) ([]schema.Point, error) {
	points := []schema.Point{}
	for _, file := range item.Files {
		before := len(points)
		err := table.ReadFile(tree, file.Path, logTable, func(row *table.Row) error {
			time := row.Float(timeColumn)
			if time*item.Rate >= formats.MaxFrames {
				return fault.Dataf(fault.OverLimit, "%g s is past the limit of %d frames", time, formats.MaxFrames).At("line %d", row.Line)
			}
			points = append(points, schema.Point{
				Observer: file.Role, X: float32(row.Float(uColumn)), Y: float32(1 - row.Float(vColumn)), Start: schema.Some(float32(time)),
			})
			return nil
		})
		if err != nil {
			return nil, err
		}
		if len(points) == before {
			return nil, fault.Dataf(fault.Truncated, "the file has no rows").In(file.Path)
		}
	}
	return points, nil
}
