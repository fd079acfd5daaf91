package dhf1k

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/formats/framefiles"
	"github.com/salpack/salpack/schema"
)

// video is what the parts of a download hold of one video.
type video struct {
	file    string
	folders framefiles.Folders
	// lastPicture is the annotation's copy of the last frame, whose name tells the video's length.
	lastPicture string
	// logs holds the raw gaze by observer number.
	logs map[int]string
}

// download gathers the parts by video number, which each spells its own way.
type download struct {
	formats.Listing
	tree       *formats.Tree
	videos     [videoCount + 1]video
	attributes map[int]map[string]any
}

func (adapter) List(ctx context.Context, tree *formats.Tree, parts []formats.Part, _ formats.ListOptions) (*formats.Listing, error) {
	d := &download{tree: tree}
	for _, part := range parts {
		if err := d.add(part); err != nil {
			return nil, err
		}
	}
	var items formats.ItemWriter
	for number := 1; number <= videoCount; number++ {
		item, err := d.item(ctx, number)
		if err != nil {
			return nil, err
		}
		if item.Has != 0 {
			items.Add(item)
		}
	}
	d.Items = items.Finish()
	return &d.Listing, nil
}

func (d *download) add(part formats.Part) (err error) {
	switch part.Role {
	case attributesRole:
		d.attributes, err = readAttributes(d.tree, part.Path)
		return err
	case videoRole:
		number, _ := videoNumber(formats.Stem(part.Path))
		if v := &d.videos[number]; d.IsFirst(v.file, part.Path) {
			v.file = part.Path
		}
		return nil
	}
	dir, err := d.tree.Dir(part.Path)
	if err != nil {
		return err
	}
	if part.Role == gazeRole {
		d.addLogs(dir)
		return nil
	}
	number, _ := videoNumber(dir.Name())
	v := &d.videos[number]
	if part.Role == clipRole && v.lastPicture == "" {
		v.lastPicture = findLastPicture(dir)
	}
	v.folders.Merge(foldersOf(part.Role, dir), &d.Listing)
	return nil
}

func foldersOf(role string, dir *formats.Dir) framefiles.Folders {
	switch role {
	case framesRole:
		return framefiles.Folders{Images: dir}
	case mapsRole:
		return framefiles.Folders{Maps: dir}
	case fixationsRole:
		return framefiles.Folders{Fixations: dir}
	}
	return framefiles.Below(dir)
}

func (d *download) addLogs(dir *formats.Dir) {
	for file := range dir.Files(".txt") {
		observer, number, ok := parseLogName(file)
		switch v := &d.videos[number]; {
		case !ok:
			d.Warn(formats.UnpairedFile, dir.Join(file), "remove or rename it", "is left out: it is not named like P01_Trail001.txt")
		case v.logs == nil:
			v.logs = map[int]string{observer: dir.Join(file)}
		case d.IsFirst(v.logs[observer], dir.Join(file)):
			v.logs[observer] = dir.Join(file)
		}
	}
}

func (d *download) item(ctx context.Context, number int) (formats.Item, error) {
	v, key := d.videos[number], fmt.Sprintf("%04d", number)
	item := formats.Item{
		Key: key, Name: key, Origin: name + "/" + key, Split: splitOf(number),
		Clip: true, Rate: rate, Video: v.file, Attributes: d.attributes[number],
	}
	if v.file != "" {
		item.Has |= schema.ImageLayer
		v.folders.Images = nil // extracted frames may be resized, or miss or repeat some
	}
	if err := v.folders.Describe(&item, framefiles.Numbering{}, &d.Listing); err != nil {
		return item, err
	}
	d.noteLength(&item, v.lastPicture)
	if v.logs == nil {
		return item, nil
	}
	item.Has |= schema.GazeLayer | schema.FixationsLayer
	for _, observer := range slices.Sorted(maps.Keys(v.logs)) {
		item.Add(gazeRole, v.logs[observer])
	}
	if len(v.logs) < observerCount {
		d.Warn(formats.MissingPart, item.File(gazeRole), "extract all of exportdata_train.rar",
			"video %d has the raw gaze of %d of the %d observers", number, len(v.logs), observerCount)
	}
	if item.Video == "" && item.Frames == 0 {
		return item, d.measureByGaze(ctx, &item)
	}
	return item, nil
}

// measureByGaze sets the length of a clip that has nothing but raw gaze.
func (d *download) measureByGaze(ctx context.Context, item *formats.Item) error {
	gaze, err := readGaze(ctx, d.tree, item.FilesOf(gazeRole))
	if err != nil {
		return formats.LeaveToOpen(err)
	}
	item.Frames = len(gaze.frames)
	d.Warn(formats.Assumed, item.File(gazeRole), "add video.rar or annotation.rar",
		"video %s is taken to last as long as its raw gaze, which runs about a second past the end", item.Name)
	return nil
}

func splitOf(number int) string {
	switch {
	case number <= lastTrain:
		return schema.Train
	case number <= lastValidation:
		return schema.Validation
	}
	return schema.Test
}
