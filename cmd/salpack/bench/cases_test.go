//go:build unix

package bench

import (
	"slices"
	"strings"

	"github.com/salpack/salpack/audit"
	"github.com/salpack/salpack/convert"
	"github.com/salpack/salpack/formats/fixture"
	"github.com/salpack/salpack/ingest"
	"github.com/salpack/salpack/ingest/training"
	"github.com/salpack/salpack/internal/download/archivetest"
	"github.com/salpack/salpack/schema"
)

func photos(items, frames, width, height int) fixture.Size {
	return fixture.Size{Items: items, Frames: frames, Width: width, Height: height, Grain: true}
}

const dhf1kNumber = `(?:video/|annotation/|Trail)(\d+)`

var (
	tiny = fixture.Size{Items: 2}

	mouseTracks = salicon("1,000 pictures, 6,000 points each", 100)
	eyeData     = generated("100 pictures of 1024x768, 15 MAT files each", "mit1003", byItems, photos(10, 0, 1024, 768))
	matrices    = linked("100 pictures, MAT files of 1920x1080", "cat2000/matrices", photos(2, 0, 1920, 1080), 5, `/(\d{3})[._]`)
	fixations   = generated("200 pictures of 800x600", "osie", byItems, photos(20, 0, 800, 600))

	gazeVideos = linked("10 videos of 100 frames at 640x360", "dhf1k/download", photos(1, 100, 640, 360), 1, dhf1kNumber)
	longVideo  = generated("1 video of 1,500 frames at 640x360", "diem/download", byFrames, photos(1, 150, 640, 360))
	gazeTables = generated("900,000 gaze samples, 30,000 tiny frames", "own-videos", byFrames, fixture.Size{Items: 3, Frames: 1000, Width: 48, Height: 32})
	hugeTree   = linked("1.2 million files of 700 clips", "dhf1k/frames", fixture.Size{Items: 1, Frames: 430, Width: 32, Height: 18}, 70, dhf1kNumber)

	panoramas = linked("20 panoramas of 4096x2048", "salient360-images/scanpaths", photos(1, 0, 4096, 2048), 2, `(?:/P|scanpath_)(\d+)`)
	video4K   = generated("1 video of 50 frames at 3840x1920", "salient360-videos/scanpaths", byFrames, photos(1, 5, 3840, 1920))
	pickles   = linked("30 pickles of 35 runs of 3,600 samples", "svr", fixture.Size{Items: 1, Height: 512, Observers: 35, Fixations: 144}, 1, `(?:cubemap_|browser/)(\d+)`)

	pngFrames = linked("10 clips of 30 frames at 640x360", "davsod/download", photos(1, 30, 640, 360), 1, `select_(\d+)`)
	objects   = generated("1,000 pictures of 500x375", "cosal2015/download", byItems, photos(100, 0, 500, 375))
)

func features() []feature {
	return slices.Concat([]feature{{name: "start/help", job: job{command: "--help"}}, {name: "start/datasets", job: job{command: "datasets"}}},
		adapters(), archives(), outputs(), shapes(), readers(), metrics(), cores(), withoutVectors(), trees(), crowds())
}

func adapters() []feature {
	return []feature{
		{name: "ingest/salicon", in: mouseTracks, job: ingesting},
		{name: "ingest/salicon-full", in: salicon("10,000 pictures, 6,000 points each", 1000), job: ingesting, onRequest: true},
		{name: "ingest/mit1003", in: eyeData, job: ingesting},
		{name: "ingest/osie", in: fixations, job: ingesting},
		{name: "ingest/cat2000", in: matrices, job: ingesting},
		{name: "ingest/dhf1k", in: gazeVideos, job: ingesting},
		{name: "ingest/diem", in: longVideo, job: ingesting},
		{name: "ingest/gaze-tables", in: gazeTables, job: ingestingOwn},
		{name: "ingest/salient360-images", in: panoramas, job: ingesting},
		{name: "ingest/salient360-videos", in: video4K, job: ingesting},
		{name: "ingest/svr", in: pickles, job: ingesting},
		{name: "ingest/davsod", in: pngFrames, job: ingesting},
		{name: "ingest/cosal2015", in: objects, job: ingesting},
	}
}

func archives() []feature {
	const folder = "archive/folder"
	return []feature{
		{name: folder, in: objects, job: ingesting},
		{name: "archive/zip", in: objects.zipped(), job: ingesting, against: folder},
		{name: "archive/tar", in: objects.packedBy("download.tar", "tar", "-cf"), job: ingesting, against: folder},
		{name: "archive/tar.gz", in: objects.packedBy("download.tar.gz", "tar", "-czf"), job: ingesting, against: folder},
		{name: "archive/7z", in: objects.packedBy("download.7z", "7z", "a", "-mx1"), job: ingesting, against: folder},
		{name: "archive/rar", in: objects.inRar("download.rar", archivetest.Rar{Compressed: true}), job: ingesting, against: folder},
		{name: "archive/rar-solid", in: objects.inRar("solid.rar", archivetest.Rar{Compressed: true, Solid: true}), job: ingesting, against: folder},
		{name: "archive/salicon-folder", in: mouseTracks, job: ingesting},
		{name: "archive/salicon-zip", in: mouseTracks.zipped(), job: ingesting, against: "archive/salicon-folder"},
	}
}

var square, wide = training.Size{X: 256, Y: 256}, training.Size{X: 384, Y: 224}

func outputs() []feature {
	const store = "output/store-parquet"
	all := []feature{
		{name: store, in: pngFrames, job: ingesting},
		{name: "output/store-arrow", in: pngFrames, job: converting("ingest --format arrow", ingest.Options{Format: schema.Arrow}), against: store},
		{name: "output/store-s3", in: pngFrames, job: ingesting, toS3: true, against: store},
	}
	for _, format := range []schema.Format{schema.Parquet, schema.Arrow, schema.WebDataset} {
		all = append(all, feature{name: "output/shards-" + string(format), in: objects, job: sharding(format, "", training.Options{Size: square})})
	}
	return all
}

func shapes() []feature {
	shard := func(name string, in *input, flags string, options training.Options) feature {
		return feature{name: "shard/" + name, in: in, job: sharding(schema.Parquet, flags, options)}
	}
	views := func(projection convert.Unfolding) feature {
		return shard("4k-"+string(projection), video4K, "--projection "+string(projection),
			training.Options{Size: square, SphereLayout: convert.SphereLayout{Projection: projection}})
	}
	return []feature{
		shard("frames", gazeVideos, "", training.Options{Size: wide}),
		shard("clips", gazeVideos, "--clip 16 --stride 8", training.Options{Size: wide, Clip: 16, Stride: 8}),
		shard("clips-step", gazeVideos, "--clip 5 --step 4", training.Options{Size: wide, Clip: 5, Step: 4}),
		shard("groups", objects, "--group 5", training.Options{Size: square, Group: 5}),
		shard("shuffled-store", objects.store(), "--shuffle", training.Options{Size: square, Shuffle: true}),
		shard("png-frames", pngFrames, "", training.Options{Size: wide}),
		shard("4k", video4K, "", training.Options{Size: training.Size{X: 1024, Y: 512}}),
		views(convert.Cubemap),
		views(convert.Viewports),
	}
}

func readers() (all []feature) {
	for _, f := range []feature{
		{name: "validate", job: validating("", audit.Options{})},
		{name: "validate-deep", job: validating("--deep", audit.Options{Deep: true})},
		{name: "inspect", job: inspecting},
		{name: "view", job: viewing},
	} {
		all = append(all, feature{name: f.name + "/download", in: objects, job: f.job}, feature{name: f.name + "/store", in: objects.store(), job: f.job})
	}
	return append(all,
		feature{name: "validate-deep/gaze-store", in: fixations.store(), job: validating("--deep", audit.Options{Deep: true})},
		feature{name: "baseline", in: fixations.store(), job: predicting})
}

func metrics() (all []feature) {
	add := func(in, with *input, keys string) {
		for key := range strings.FieldsSeq(keys) {
			all = append(all, feature{name: "eval/" + key, in: in, with: with, job: scoring(key)})
		}
	}
	add(fixations.store(), fixations.predictedMaps(), "cc sim kl nss auc_judd auc_borji sauc auc_zhao emd ig")
	add(pngFrames, pngFrames.predictedMaps(), `mae precision recall max_f mean_f adaptive_f weighted_f s_measure max_e mean_e adaptive_e auc ap
		j_and_f j j_recall j_decay boundary_f boundary_f_recall boundary_f_decay t pixel_error`)
	add(fixations.store(), fixations.predictedScanpaths(), "shape direction length position duration")
	return all
}

func cores() (all []feature) {
	for _, f := range []feature{
		{name: "cores/salicon", in: mouseTracks, job: ingesting},
		{name: "cores/long-clip", in: longVideo, job: ingesting},
		{name: "cores/shard", in: objects, job: sharding(schema.Parquet, "", training.Options{Size: square})},
	} {
		two, one := f, f
		two.name, two.cpus = f.name+"-2", "0,1"
		one.name, one.cpus, one.against = f.name+"-1", "0", two.name
		all = append(all, two, one)
	}
	return all
}

func withoutVectors() (all []feature) {
	for _, f := range []feature{
		{name: "vectors/salicon", in: mouseTracks, job: ingesting},
		{name: "vectors/sphere", in: panoramas, job: ingesting},
		{name: "vectors/dhf1k", in: gazeVideos, job: ingesting},
		{name: "vectors/shard", in: objects, job: sharding(schema.Parquet, "", training.Options{Size: square})},
		{name: "vectors/eval", in: fixations.store(), with: fixations.predictedMaps(), job: scoring("cc,sim,kl,nss,auc_judd")},
	} {
		off := f
		off.name, off.plain, off.against = f.name+"-off", true, f.name
		all = append(all, f, off)
	}
	return all
}

func trees() []feature {
	return []feature{
		{name: "tree/detect", in: hugeTree, job: detecting, onRequest: true},
		{name: "tree/dry-run", in: hugeTree, job: planning, onRequest: true},
		{name: "tree/rerun", in: hugeTree, with: hugeTree.store(), job: rerunning, onRequest: true},
		{name: "tree/zip-dry-run", in: hugeTree.zipped(), job: planning, onRequest: true},
	}
}

// crowds shows how memory follows the number of items. Its shards are small, so that they have as many rows as those of real pictures.
func crowds() (all []feature) {
	const flag, size = "--shard-size 16MB", 16e6
	stills, copying := thumbnails("1,000,000 pictures of 64x48", 100_000), converting("ingest "+flag, ingest.Options{ShardSize: size})
	store := stills.storeWith(ingest.Options{ShardSize: size})
	shuffling := converting("shard --size 16x16 --shuffle --holdout 0.1 "+flag,
		ingest.Options{ShardSize: size, Training: &training.Options{Size: training.Size{X: 16, Y: 16}, Shuffle: true, Holdout: 0.1}})
	for _, f := range []feature{
		{name: "ingest", in: stills, job: copying},
		{name: "zip-dry-run", in: stills.packedBy("Cosal2015.zip", "zip", "-qr0D"), job: planning},
		{name: "shard", in: store, job: shuffling},
		{name: "validate", in: store, job: validating("", audit.Options{})},
		{name: "validate-deep", in: stills, job: validating("--deep", audit.Options{Deep: true})},
		{name: "eval", in: store, with: stills.ownMasks(), job: scoring("mae")},
	} {
		f.name, f.onRequest = "crowd/"+f.name, true
		all = append(all, f)
	}
	return all
}
