package layout

import (
	"slices"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/schema"
)

// kind is a key of a packaging that names files, and the way in which they become layers.
// A new one is a field of packagingSpec and an entry of kinds.
type kind struct {
	key string
	// gives holds the layers that its files can fill.
	gives      schema.Layers
	extensions []string
	// stimulus is true for what annotations pair with.
	stimulus bool
	// wholeItem is true if one file covers a clip, where others have a file a frame.
	wholeItem bool
	// labels is true if its files mark objects, and so take an encoding.
	labels bool
	specs  func(*packagingSpec) []sourceSpec
	// read puts one frame's files of this kind, of which there is at least one, into the sample.
	read func(r *reader, files []file, into *schema.Sample) error
}

func (k *kind) isVideo() bool { return k.stimulus && k.wholeItem }

// kinds is in the order of reading: masks come before the instances that stand in for missing ones.
var kinds = []*kind{
	{key: "image", gives: schema.ImageLayer, extensions: formats.PictureExtensions, stimulus: true,
		specs: func(p *packagingSpec) []sourceSpec { return p.Image }, read: readPicture},
	{key: "video", gives: schema.ImageLayer, extensions: formats.VideoExtensions, stimulus: true, wholeItem: true,
		specs: func(p *packagingSpec) []sourceSpec { return p.Video }},
	{key: "mask", gives: schema.MaskLayer, extensions: formats.PictureExtensions, labels: true,
		specs: func(p *packagingSpec) []sourceSpec { return p.Mask }, read: readMask},
	{key: "instances", gives: schema.InstancesLayer | schema.MaskLayer, extensions: formats.PictureExtensions, labels: true,
		specs: func(p *packagingSpec) []sourceSpec { return p.Instances }, read: readInstances},
	{key: "depth", gives: schema.DepthLayer, extensions: append(slices.Clip(formats.PictureExtensions), ".mat"),
		specs: func(p *packagingSpec) []sourceSpec { return p.Depth }, read: readDepth},
	{key: "saliency", gives: schema.SaliencyLayer, extensions: formats.PictureExtensions,
		specs: func(p *packagingSpec) []sourceSpec { return p.Saliency }, read: readPicture},
	{key: "head_saliency", gives: schema.HeadSaliencyLayer, extensions: formats.PictureExtensions,
		specs: func(p *packagingSpec) []sourceSpec { return p.HeadSaliency }, read: readPicture},
	{key: "fixation_map", gives: schema.FixationsLayer, extensions: formats.PictureExtensions,
		specs: func(p *packagingSpec) []sourceSpec { return p.FixationMap }, read: readFixationMap},
	tableKind("fixations", schema.FixationsLayer, func(p *packagingSpec) []tableSpec { return p.Fixations }),
	tableKind("gaze", schema.GazeLayer, func(p *packagingSpec) []tableSpec { return p.Gaze }),
	tableKind("head", schema.HeadLayer, func(p *packagingSpec) []tableSpec { return p.Head }),
}

func tableKind(key string, gives schema.Layers, tables func(*packagingSpec) []tableSpec) *kind {
	return &kind{key: key, gives: gives, extensions: tableExtensions, wholeItem: true, specs: func(p *packagingSpec) (specs []sourceSpec) {
		for _, written := range tables(p) {
			specs = append(specs, sourceSpec{Path: written.Path, table: &written})
		}
		return specs
	}}
}

func kindNamed(key string) *kind {
	return kinds[slices.IndexFunc(kinds, func(k *kind) bool { return k.key == key })]
}

func readPicture(r *reader, files []file, into *schema.Sample) (err error) {
	*into.Picture(files[0].source.kind.gives), err = formats.ReadPicture(r.tree, files[0].path())
	return err
}

func readFixationMap(r *reader, files []file, into *schema.Sample) (err error) {
	into.Fixations, into.Hints.Canvas, err = formats.FixatedPixels(r.tree, files[0].path())
	return err
}
