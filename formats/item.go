package formats

import (
	"encoding/json"
	"fmt"

	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/schema"
)

// MaxFrames is the highest frame number that a clip may have: nine hours at 30 a second.
const MaxFrames = 1_000_000

// ScaleAttribute holds a row's own pixels in a degree, where stimuli were shown at different scales.
const ScaleAttribute = "pixels_per_degree"

// Item is one picture or clip of a download. It travels as JSON, so it
// names a clip's folders and not each frame's files.
type Item struct {
	// Key is the id without dataset and frame: "0601", "apple/apple_001", "10s/Ski".
	Key string `json:"key"`
	// Name is the item column: "0601", "apple_001", "Ski".
	Name  string `json:"name"`
	Group string `json:"group,omitempty"`
	Split string `json:"split"`
	// Origin is "<dataset>/<item>" of the video or picture that this was cut or
	// copied from, where other items or datasets share it. Items of one origin
	// must not be on both sides of a split.
	Origin string `json:"origin,omitempty"`
	// Clip is true for a video, as frames or as a file.
	Clip bool `json:"clip,omitempty"`
	// Frames is the number of a clip's rows. With a Video it is only a forecast, and may be 0.
	Frames int `json:"frames,omitempty"`
	// Rate is frames a second, or 0 if unknown. A Video's own rate replaces it.
	Rate float64 `json:"rate,omitempty"`
	// Video is the video file from which the caller takes the pictures.
	Video string `json:"video,omitempty"`
	// Has holds the layers that the download gives for at least one frame. It leaves out maps that must be rendered.
	Has schema.Layers `json:"has"`
	// Files names everything but Video that Open reads, so that a change is noticed.
	Files []File `json:"files,omitempty"`
	// Attributes are added to those of each row. A value may come back as JSON would give it.
	Attributes map[string]any `json:"attributes,omitempty"`
	// Facts is whatever else the adapter wants back in Open.
	Facts json.RawMessage `json:"facts,omitempty"`
}

// File is a file that an item reads, or a folder of whose own files it may read any.
type File struct {
	// Role is the adapter's own word for what the file holds.
	Role string `json:"role"`
	Path string `json:"path"`
}

// Add records a file or folder. An empty path is ignored.
func (i *Item) Add(role, path string) {
	if path != "" {
		i.Files = append(i.Files, File{role, path})
	}
}

// File returns the first path of a role, or "".
func (i Item) File(role string) string {
	for _, file := range i.Files {
		if file.Role == role {
			return file.Path
		}
	}
	return ""
}

// FilesOf returns every path of a role.
func (i Item) FilesOf(role string) []string {
	var paths []string
	for _, file := range i.Files {
		if file.Role == role {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

// FrameName is the name of a frame that has no file: its number from 1, in four digits.
func FrameName(position int) string { return fmt.Sprintf("%04d", position+1) }

// NumberedFrames returns frames at positions 0 to count-1.
func NumberedFrames(count int) []Frame {
	frames := make([]Frame, count)
	for position := range frames {
		frames[position].Position = position
	}
	return frames
}

// LeaveToOpen returns nil for bad data that List meets in one item's own files.
// Open will meet it again, where the item can be skipped.
func LeaveToOpen(err error) error { return fault.UnlessData(err) }
