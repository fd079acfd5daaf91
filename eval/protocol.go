package eval

import (
	"slices"

	"github.com/salpack/salpack/eval/gaze"
	"github.com/salpack/salpack/eval/objects"
	"github.com/salpack/salpack/eval/plane"
)

// Average says what counts equally in a dataset's score.
type Average string

// The averages. Within an item or a group, all frames count equally.
const (
	ByFrame Average = "frame"
	ByItem  Average = "item"
	ByGroup Average = "group"
)

// kind is what a protocol compares.
type kind int

const (
	gazeMaps kind = iota
	objectMaps
	scanpaths
)

// protocol is one benchmark's conventions.
type protocol struct {
	name string
	kind kind
	// measures are reported unless others are asked for, and main ranks single rows.
	measures []string
	main     string
	average  Average
	// resize brings a prediction to the size of the truth; resizeClips, if set, does so for video.
	resize      plane.Filter
	resizeClips *plane.Filter
	// firstChannel takes the red of a tinted prediction, and not its luma.
	firstChannel bool
	// dropsEnds leaves out the first and the last labelled frame of each clip.
	dropsEnds bool

	gaze gaze.Conventions
	// repeats counts a pixel as often as it was fixated.
	repeats bool
	// rankAUC takes each AUC in the rank form. Otherwise Borji's and the shuffled one have so many steps.
	rankAUC bool
	steps   int
	shuffle shuffle
	// uniformBaseline measures information gain from a uniform density, and not from a centre Gaussian.
	uniformBaseline bool
	// byLatitude weights CC, SIM and KL by the area that a row covers on the sphere.
	byLatitude bool
	// thumbnail, unless 0, is the height to which both maps are brought, at twice that width.
	// The fixations are then the outliers of the true map.
	thumbnail int

	objects objects.Conventions
	// openROC takes the ROC area without the stretch from (0, 0) to the first point.
	openROC bool
	// tracksObjects scores each object by itself where a dataset tells them apart.
	tracksObjects bool
}

var videoGazeMeasures = []string{"cc", "sim", "nss", "auc_judd", "sauc"}

var protocols = []protocol{
	{
		name: "mit", measures: []string{"cc", "sim", "kl", "nss", "auc_judd", "auc_borji", "sauc", "emd", "ig"}, main: "cc",
		average: ByFrame, resize: plane.MATLABBicubic, steps: 10,
	}, {
		name: "tuebingen", measures: []string{"cc", "sim", "kl", "nss", "auc_judd", "sauc", "ig"}, main: "cc",
		average: ByFrame, resize: plane.CornerBilinear, gaze: gaze.Conventions{PopulationDeviation: true, Densities: true},
		repeats: true, rankAUC: true, steps: 10, uniformBaseline: true,
	}, {
		name: "dhf1k", measures: videoGazeMeasures, main: "cc",
		average: ByFrame, resize: plane.MATLABBicubic, firstChannel: true, steps: 10, shuffle: allRows,
	}, {
		name: "stavis", measures: videoGazeMeasures, main: "cc",
		average: ByItem, resize: plane.MATLABBicubic, firstChannel: true, steps: 10, shuffle: sameClip,
	}, {
		name: "salient360", measures: []string{"cc", "sim", "kl", "nss", "auc_judd"}, main: "cc",
		average: ByItem, resize: plane.MATLABBicubic, gaze: gaze.Conventions{PopulationDeviation: true, EmptyIsUndefined: true},
		steps: 10, byLatitude: true,
	}, {
		name: "wild360", measures: []string{"cc", "sim", "auc_judd", "auc_borji"}, main: "cc",
		average: ByFrame, resize: plane.OpenCVBilinear, gaze: gaze.Conventions{EmptyIsUndefined: true}, steps: 100, thumbnail: 120,
	}, {
		name: "pysodmetrics", kind: objectMaps, main: "s_measure",
		measures: []string{"mae", "max_f", "mean_f", "adaptive_f", "weighted_f", "s_measure", "max_e", "mean_e", "adaptive_e"},
		average:  ByItem, resize: plane.OpenCVBilinear, resizeClips: &plane.OpenCVBicubic, objects: objects.PySODMetrics,
	}, {
		name: "cosod", kind: objectMaps, measures: []string{"mae", "max_f", "mean_f", "s_measure", "max_e", "mean_e", "auc", "ap"}, main: "s_measure",
		average: ByFrame, resize: plane.PillowBilinear, objects: objects.CoSOD, openROC: true,
	}, {
		name: "davsod", kind: objectMaps, measures: []string{"mae", "max_f", "mean_f", "s_measure", "max_e"}, main: "s_measure",
		average: ByItem, resize: plane.MATLABBicubic, dropsEnds: true, objects: objects.DAVSOD,
	}, {
		name: "davis", kind: objectMaps, main: "j",
		measures: []string{"j_and_f", "j", "j_recall", "j_decay", "boundary_f", "boundary_f_recall", "boundary_f_decay", "t"},
		average:  ByItem, resize: plane.OpenCVBilinear, dropsEnds: true, objects: objects.PySODMetrics, tracksObjects: true,
	},
}

// multiMatch is the only protocol for scanpaths, so it is never chosen by name.
var multiMatch = protocol{
	name: "multimatch", kind: scanpaths, measures: []string{"shape", "direction", "length", "position", "duration"}, average: ByFrame,
}

// unstableClips are the sequences of DAVIS 2016 that its tables leave out of T.
var unstableClips = []string{
	"bmx-bumps", "bmx-trees", "breakdance", "breakdance-flare", "dance-twirl", "dog", "dog-agility", "drift-chicane", "goat",
	"horsejump-high", "horsejump-low", "libby", "lucia", "mallard-fly", "motocross-jump", "motorbike", "paragliding", "parkour",
	"rollerblade", "scooter-gray", "soccerball", "swing", "tennis",
}

// Protocols returns the names of the protocols.
func Protocols() (names []string) {
	for _, p := range protocols {
		names = append(names, p.name)
	}
	return names
}

func protocolNamed(name string) (protocol, bool) {
	if index := slices.Index(Protocols(), name); index >= 0 {
		return protocols[index], true
	}
	return protocol{}, false
}
