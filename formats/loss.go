package formats

import (
	"strings"

	"github.com/salpack/salpack/schema"
)

// Loss is a reason to leave out points that may show a fault of the download, so that validation reports it.
// Reasons that any recording has, such as blinks, are free text.
type Loss string

// The losses.
const (
	OffPicture  Loss = "off the picture"
	OutsideClip Loss = "outside the clip's frames"
	PastClip    Loss = "after the last frame"
)

// Of returns the reason under which a tally counts the lost points of a layer.
func (l Loss) Of(layer schema.Layers) string { return layer.String() + " " + string(l) }

// Explains reports whether a tally's reason is this loss, of any layer.
func (l Loss) Explains(reason string) bool { return strings.HasSuffix(reason, " "+string(l)) }
