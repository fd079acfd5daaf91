// Package formats reads datasets as they were downloaded. It holds the Adapter
// interface, detection, and what adapters share; the adapters themselves are
// in its sub-packages, and formats/all lists them.
package formats

import (
	"context"

	"github.com/salpack/salpack/schema"
)

// Adapter knows one dataset's files. It states facts: it renders, resizes and
// writes nothing, decodes no video and leaves no goroutine running.
type Adapter interface {
	Info() Info
	// Detect finds the dataset's parts, at any depth, by names alone if it can.
	// Every adapter sees every tree, so it must be quick on a million files.
	Detect(tree *Tree) []Part
	// List names the items in the given parts, in the dataset's natural order,
	// without decoding pictures. It may scan a shared annotation file once.
	List(ctx context.Context, tree *Tree, parts []Part, options ListOptions) (*Listing, error)
	// Open prepares one listed item for reading, perhaps in another process.
	// Layers outside want may be left out.
	Open(ctx context.Context, tree *Tree, item Item, want schema.Layers) (*Content, error)
}

// Info describes a dataset and its adapter.
type Info struct {
	schema.Description
	// Version grows whenever the adapter gives other rows for the same files.
	Version int `json:"adapter_version"`
	// Layout shows the accepted files, a line for each pattern.
	Layout string `json:"layout"`
	// Notes tell users what is guessed, and which known faults are handled how.
	Notes []string `json:"notes,omitempty"`
	// Folds is the number of published folds, or 0.
	Folds int `json:"folds,omitempty"`
	// SizesDiffer allows masks, instances and depth of another size than their picture.
	SizesDiffer bool `json:"-"`
}

// What stands for the licence of a dataset that has none on record.
const (
	// NoLicence is for one whose authors' description names none.
	NoLicence = "None stated; ask the authors"
	// UnknownLicence is for one whose authors' terms have not been seen.
	UnknownLicence = "Not known; ask the authors"
)

// Part is a folder or file that an adapter claims, with everything below it.
// Where the claims of two adapters overlap, the more certain one wins, so a
// claim should be as narrow as it can be.
type Part struct {
	// Role is the adapter's own word for what the part holds.
	Role string
	Path string
	// Root is the folder in which the dataset's layout begins. Stored paths are relative to it.
	Root      string
	Certainty Certainty
	// Lacks says what is missing from a NearMiss.
	Lacks string
}

// Certainty ranks the reasons for believing that files are of a dataset.
type Certainty int

const (
	// NearMiss is not readable; it only feeds the message when nothing fits.
	NearMiss Certainty = iota
	// IfNamed is readable, but only taken when the user names the dataset.
	IfNamed
	// ByShape fits a layout that other datasets share.
	ByShape
	// ByFolderName fits such a layout, in a folder or archive named after the dataset.
	ByFolderName
	// ByKnownNames has clip, group or file names that only this dataset has.
	ByKnownNames
)

// ListOptions are the user's choices that concern a listing.
type ListOptions struct {
	// Fold counts from 1. Zero is the first.
	Fold int
	// Cores is how many a scan of a large file may use. Zero is one. The listing must not depend on it.
	Cores int
}

// Listing is what a download holds.
type Listing struct {
	Items Items
	// Warnings say what is missing, unpaired or assumed; see Warn.
	Warnings []schema.Finding
	// Release, Recipe and HeadRecipe, where set, replace those of Info for this packaging.
	Release            string
	Recipe, HeadRecipe *schema.Recipe
	// Expected, unless nil, does the same for a packaging of another size.
	Expected []schema.Count
}

// Content is an opened item.
type Content struct {
	// Frames lists a clip's frames by rising position; a still has none.
	// For an item with a Video it lists only the frames that the video must
	// have, and Sample is called for every frame that the video does have.
	Frames []Frame
	// Slack is how many of the last Frames a Video may lack, where annotations are known to overrun it.
	Slack int
	// FrameName, if set, names the frames that have no Name, in place of the function FrameName.
	FrameName func(position int) string
	// Sample reads the pictures, points, attributes and hints of the frame at a
	// position (0 for a still). It is called from many goroutines, in any order.
	// The caller owns the sample and its pictures, and recycles their Pixels and
	// Density; it only reads Bytes, points and attributes, which may be shared.
	// The caller fills in ids, times and sizes, adds the item's attributes and
	// the video's frame, and drops and counts points that are off the picture.
	Sample func(position int) (*schema.Sample, error)
	// Timeline, if set, holds points that the caller deals to the frames by their times.
	Timeline *schema.Timeline
	// Dropped, if set, counts what the adapter left out of an item that turned out to have so many frames.
	Dropped func(frames int) schema.Tally
	// Close, if set, releases what Open took.
	Close func() error
}

// Frame is one frame of a clip.
type Frame struct {
	Position int
	// Name ends the frame's id. If empty, see Content.FrameName.
	Name string
}
