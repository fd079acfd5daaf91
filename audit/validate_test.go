package audit_test

import (
	"archive/zip"
	"bytes"
	"image"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/salpack/salpack/audit"
	"github.com/salpack/salpack/formats/fixture"
	"github.com/salpack/salpack/formats/fixture/catalog"
	"github.com/salpack/salpack/ingest"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/ingest/training"
	"github.com/salpack/salpack/internal/download/archivetest"
	"github.com/salpack/salpack/internal/picture"
	"github.com/salpack/salpack/internal/storage/storagetest"
	"github.com/salpack/salpack/internal/testenv"
	"github.com/salpack/salpack/manifests"
	"github.com/salpack/salpack/schema"
)

func TestIntactRealSamplesRaiseNoError(t *testing.T) {
	// These hold lists of names, or files for testing a parser, and no dataset.
	noDataset := []string{"_matfiles", "coca", "davsod", "ledov", "wild360"}
	// The widths of the authors' own filters.
	sigmas := map[string]float64{"dhf1k": 12.74, "mit1003": 24.0, "ucf-sports": 20}
	for _, folder := range files(t, testenv.Sample(t), "*/SOURCE.md") {
		name := filepath.Base(filepath.Dir(folder))
		if slices.Contains(noDataset, name) {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			report := validate(t, audit.Options{Deep: true}, filepath.Dir(folder))
			if alarms := withCode(report, audit.WrongBlur, audit.UnrelatedMap, audit.NearDuplicate, audit.ExactDuplicate); !report.OK || len(alarms) > 0 {
				t.Errorf("got %+v", report.Findings)
			}
			if want := sigmas[name]; want > 0 && (len(report.Maps) == 0 || !near(report.Maps[0].Sigma.Value, want, 0.02*want)) {
				t.Errorf("σ is %g, but got %+v", want, report.Maps)
			}
		})
	}
}

func TestRealMapsThatAreOneFrameLateAreFound(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "dhf1k")
	testenv.Check(t, os.CopyFS(folder, os.DirFS(testenv.Sample(t, "dhf1k", "annotation"))))
	maps := files(t, folder, "0601/maps/*.png")
	for index := len(maps) - 1; index > 0; index-- {
		write(t, maps[index], read(t, maps[index-1]))
	}
	report := validate(t, audit.Options{Deep: true}, folder)
	if found := withCode(report, audit.FrameOffset); report.Errors != 1 || len(found) != 1 || !strings.Contains(found[0].Message, "1 frame earlier") {
		t.Errorf("got %+v", report.Findings)
	}
}

func TestARealMapThatIsUpsideDownIsFound(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "dhf1k")
	testenv.Check(t, os.CopyFS(folder, os.DirFS(testenv.Sample(t, "dhf1k", "annotation"))))
	path := files(t, folder, "0601/maps/*.png")[7]
	pixels, err := picture.Decode(read(t, path))
	testenv.Check(t, err)
	const flippedVertically = 4
	write(t, path, encoded(picture.Orient(pixels, flippedVertically))(t))
	if report := validate(t, audit.Options{Deep: true}, folder); report.Errors != 1 || report.Findings[0].Code != audit.FlippedMap || report.Findings[0].Path != path {
		t.Errorf("got %+v", report.Findings)
	}
}

func TestOneFaultHidesNoOther(t *testing.T) {
	masks, sphere := catalog.Generate(t, "cosal2015", fixture.Size{Items: 9}), generate(t, "salient360-images")
	for _, path := range files(t, masks, "Image/*/*") {
		cutShort(t, path)
	}
	broken := archivetest.Files{"a": "b"}.Zip(t, zip.Store)[:40]
	write(t, filepath.Join(masks, "inner.zip"), []byte(broken))
	named := filepath.Join(archivetest.Files{"named.zip": broken}.Write(t, "other"), "named.zip")

	report := validate(t, audit.Options{}, named, masks, sphere)
	if report.OK || report.Errors != 11 || len(report.Checked) != 2 || report.Findings[0].Severity != schema.SeverityError {
		t.Fatalf("got %+v", report)
	}
	truncated := withCode(report, "truncated-file")
	if last := truncated[len(truncated)-1]; !strings.HasSuffix(last.Message, "(and 4 more of this kind)") {
		t.Errorf("the flood ends with %+v", last)
	}
	if all := validate(t, audit.Options{All: true}, named, masks, sphere); len(all.Findings) != all.Errors+all.Warnings {
		t.Errorf("%d findings are listed, of %d errors and %d warnings", len(all.Findings), all.Errors, all.Warnings)
	}
}

func TestATruncatedVideoIsAnError(t *testing.T) {
	folder := catalog.Generate(t, "dhf1k", fixture.Size{Frames: 30})
	video := filepath.Join(folder, "video", "001.AVI")
	cutShort(t, video)
	if report := validate(t, audit.Options{}, folder); report.Errors != 1 || report.Findings[0].Path != video {
		t.Errorf("got %+v", report.Findings)
	}
}

// layouts are the ways in which shards are written.
func layouts() map[string]ingest.Options {
	stills, clips := &training.Options{Size: training.Size{X: 96, Y: 64}}, &training.Options{Size: training.Size{X: 96, Y: 64}, Clip: 2}
	return map[string]ingest.Options{
		"parquet store": {}, "arrow store": {Format: schema.Arrow},
		"parquet shards": {Training: stills}, "arrow clips": {Training: clips, Format: schema.Arrow}, "webdataset clips": {Training: clips, Format: schema.WebDataset},
	}
}

func TestSoundShardsPassOnS3(t *testing.T) {
	bucket, download := storagetest.FakeS3(t), generate(t, "davsod")
	for name, options := range layouts() {
		dest := bucket + "/" + strings.ReplaceAll(name, " ", "-")
		manifest, err := ingest.Run(t.Context(), []string{download}, dest, options)
		testenv.Check(t, err)
		if report := validate(t, audit.Options{Deep: true, Strict: true}, dest); !report.OK || report.Checked[0].Kind != audit.Kind(manifest.Kind) {
			t.Errorf("%s: %+v", name, report)
		}
		contents := inspect(t, dest, source.Options{})
		if measured := contents.Datasets[0].Statistics; int64(measured.Rows) != contents.Rows || !near(*measured.MaskCoverage, ballShare(measured.Sizes[0]), 0.003) {
			t.Errorf("%s: %+v", name, contents)
		}
	}
}

func TestADownloadOnS3(t *testing.T) {
	location, folder := storagetest.FakeS3(t)+"/cosal2015", generate(t, "cosal2015")
	cutShort(t, filepath.Join(folder, mask))
	bucket, err := manifests.OpenFiles(t.Context(), location)
	testenv.Check(t, err)
	for _, path := range files(t, folder, "*/*/*") {
		testenv.Check(t, bucket.Swap(t.Context(), filepath.ToSlash(path[len(folder)+1:]), read(t, path), ""))
	}
	if report := validate(t, audit.Options{}, location); report.Errors != 1 || report.Findings[0].Path != location+"/"+mask {
		t.Errorf("got %+v", report)
	}
	if contents := inspect(t, location, source.Options{}); contents.Rows != 3 || contents.Datasets[0].Statistics.Rows != 2 || len(contents.Warnings) != 2 {
		t.Errorf("got %+v", contents)
	}
}

func TestTrainingShardsAreSearchedForDuplicates(t *testing.T) {
	folder, options := album(t, "own", map[string]string{"train/a": "lake", "train/b": "hill", "test/small": "hill"})
	shards := layouts()["parquet shards"]
	shards.Source = options
	report := validate(t, audit.Options{Deep: true}, ingested(t, shards, folder))
	if len(report.Findings) != 1 || report.Findings[0].Code != audit.NearDuplicate {
		t.Errorf("got %+v", report.Findings)
	}
}

// With its hash forged, a damaged shard reaches the readers and the decoders.
func TestDamagedShardsGiveFindingsAndNeverCrash(t *testing.T) {
	download := generate(t, "davsod")
	for name, options := range layouts() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			store := ingested(t, options, download)
			shard := files(t, store, "data/davsod/train/*")[0]
			sound, random := read(t, shard), rand.New(rand.NewPCG(5, 6))
			for round := range 8 {
				damaged := slices.Clone(sound)
				at := random.IntN(len(damaged) - 16)
				if round == 0 {
					at = bytes.Index(sound, []byte("IDAT")) + 4
				} else if round%2 == 0 {
					at = len(damaged) - 16 - random.IntN(2000)
				}
				copy(damaged[at:], "sixteen bad byte")
				write(t, shard, damaged)
				forge(t, store, func(*manifests.Manifest) {})
				report := validate(t, audit.Options{Deep: true}, store)
				if round == 0 && report.Errors == len(withCode(report, manifests.CardMismatch, manifests.CroissantMismatch)) {
					t.Errorf("a damaged picture gives %+v", report.Findings)
				}
				inspect(t, store, source.Options{})
			}
		})
	}
}

func TestRunningTheCommandAgainRepairsAStore(t *testing.T) {
	download := generate(t, "davsod")
	store := ingested(t, ingest.Options{}, download)
	cutShort(t, files(t, store, "data/davsod/train/*")[0])
	if report := validate(t, audit.Options{Deep: true}, store); report.Errors != 1 || len(report.Maps) != 2 {
		t.Errorf("the other splits should still be looked into: %+v", report)
	}
	_, err := ingest.Run(t.Context(), []string{download}, store, ingest.Options{})
	testenv.Check(t, err)
	if report := validate(t, audit.Options{Deep: true, Strict: true}, store); !report.OK {
		t.Errorf("after the repair: %+v", report.Findings)
	}
}

func TestShotsOfOneVideoOnBothSidesOfASplitLeak(t *testing.T) {
	folder := generate(t, "davsod")
	testenv.Check(t, os.CopyFS(filepath.Join(folder, "Training Set/select_0065_2"), os.DirFS(filepath.Join(folder, "Validation Set/select_0065"))))
	report := validate(t, audit.Options{Deep: true}, folder)
	leaks := withCode(report, training.KnownLeak)
	if len(leaks) != 1 || leaks[0].Message != "davsod/select_0065_2 (train) has the same origin as davsod/select_0065 (validation)" || leaks[0].Path != folder {
		t.Errorf("got %+v", leaks)
	}
	if copies := withCode(report, audit.ExactDuplicate, audit.NearDuplicate); len(copies) != 1 {
		t.Errorf("two clips that share four frames should give one finding, not %+v", copies)
	}
}

func TestAVideosLengthIsJudgedAsIngestJudgesIt(t *testing.T) {
	const annotated = 6
	for frames, want := range map[int]int{annotated - 1: 0, annotated + 1: 0, 2 * annotated: 1} {
		folder := catalog.Generate(t, "salient360-videos/download", fixture.Size{Items: 1, Frames: annotated})
		b, video := fixture.NewBuilder(folder, fixture.Size{}), "Videos/Stimuli/1_Ball.mp4"
		testenv.Check(t, os.Remove(b.Path(video)))
		b.Video(video, 25, frames, func(position int) *image.RGBA { return fixture.NewScene("", position, 2*b.Height, b.Height).Picture() })
		testenv.Check(t, b.Err())
		if found := withCode(validate(t, audit.Options{}, folder), source.FrameCount); len(found) != want {
			t.Errorf("%d frames for %d annotated give %+v", frames, annotated, found)
		}
	}
}
