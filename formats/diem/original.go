package diem

import (
	"cmp"
	"context"
	"regexp"
	"strings"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/schema"
)

// The roles of the original's parts.
const (
	videoRole = "video"
	gazeRole  = "event_data"
)

var (
	clipName = regexp.MustCompile(`(?i)^.+_([1-9]\d{1,3})x([1-9]\d{1,3})$`)
	// Observers' numbers repeat across series, so the whole of "diem5s01" names one.
	logName = regexp.MustCompile(`(?i)^(diem[^.]*)\.asc_\d+_(.+)\.txt$`)
)

func parseLogName(file string) (observer, clip string, ok bool) {
	match := logName.FindStringSubmatch(file)
	if match == nil || !clipName.MatchString(match[2]) {
		return "", "", false
	}
	return match[1], match[2], true
}

func isOriginal(part formats.Part) bool { return part.Role == videoRole || part.Role == gazeRole }

// detectOriginal finds a folder for each clip, and also the viewer's layout, with one folder of each kind for all clips.
func detectOriginal(tree *formats.Tree) (parts []formats.Part) {
	claim := func(role, path string, dir *formats.Dir) {
		root := dir.Parent()
		for root != root.Parent() && clipName.MatchString(formats.Stem(root.Name())) {
			root = root.Parent()
		}
		parts = append(parts, formats.Part{Role: role, Path: path, Root: root.Path, Certainty: formats.ByKnownNames})
	}
	withLogs := map[*formats.Dir]bool{}
	for _, dir := range tree.Named(gazeRole) {
		for file := range dir.Files(".txt") {
			if _, _, ok := parseLogName(file); ok {
				claim(gazeRole, dir.Path, dir)
				withLogs[dir.Parent()] = true
				break
			}
		}
	}
	for _, dir := range tree.Named(videoRole) {
		for file := range dir.Files(formats.VideoExtensions...) {
			stem := formats.Stem(file)
			if clipName.MatchString(stem) && (withLogs[dir.Parent()] || strings.EqualFold(stem, formats.Stem(dir.Parent().Name()))) {
				claim(videoRole, dir.Join(file), dir)
			}
		}
	}
	return parts
}

// originals gathers items by lower-case clip name.
type originals struct {
	*formats.ItemSet
	logs map[string]string // paths by lower-case file name
}

// listOriginal adds the clips that the listing does not have yet.
func listOriginal(ctx context.Context, tree *formats.Tree, parts []formats.Part, listing *formats.Listing) (*formats.Listing, error) {
	found := originals{&formats.ItemSet{Listing: *listing}, map[string]string{}}
	for _, part := range parts {
		if err := found.add(tree, part); err != nil {
			return nil, err
		}
	}
	for repackaged := range listing.Items.Values() {
		if item := found.Known(repackaged.Name); item != nil && !found.IsFirst(repackaged.Files[0].Path, cmp.Or(item.Video, item.File(gazeRole))) {
			*item = formats.Item{Key: item.Key} // without layers it is not listed
		}
	}
	return found.Finish(func(item *formats.Item) error {
		item.Clip, item.Rate = true, rate
		logs := item.FilesOf(gazeRole)
		if item.Video != "" {
			logs = logs[:min(len(logs), 1)] // enough for a forecast
		}
		gaze, err := readGaze(ctx, tree, item.Name, logs)
		if err == nil {
			item.Frames = len(gaze.frames)
		}
		return formats.LeaveToOpen(err)
	})
}

func (o originals) add(tree *formats.Tree, part formats.Part) error {
	switch part.Role {
	case videoRole:
		o.AttachVideo(formats.Stem(part.Path), part.Path)
	case gazeRole:
		dir, err := tree.Dir(part.Path)
		if err != nil {
			return err
		}
		for file := range dir.Files(".txt") {
			o.addLog(dir, file)
		}
	}
	return nil
}

func (o originals) addLog(dir *formats.Dir, file string) {
	switch _, clip, ok := parseLogName(file); {
	case !ok:
		o.Warn(formats.UnpairedFile, dir.Join(file), "remove or rename it", "is left out: it is not named like diem5s01.asc_15_<clip>.txt")
	case o.IsFirst(o.logs[strings.ToLower(file)], dir.Join(file)):
		o.logs[strings.ToLower(file)] = dir.Join(file)
		item := o.Item(clip)
		item.Add(gazeRole, dir.Join(file))
		item.Has |= schema.FixationsLayer
	}
}
