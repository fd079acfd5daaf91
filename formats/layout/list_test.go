package layout_test

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/formats/fixture"
	"github.com/salpack/salpack/formats/layout"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/ingest/sourcetest"
	"github.com/salpack/salpack/internal/testenv"
	"github.com/salpack/salpack/schema"
)

const (
	stills = start + "mask: gt/{item}.png\n"
	clips  = "name: mine\nimage: images/{item}/{frame}.jpg\nmask: gt/{item}/{frame}.png\n"
)

func TestFilesThatDoNotPair(t *testing.T) {
	for _, test := range []struct {
		name, layout, files string
		phrases             []string
	}{
		{"other names", stills, "images/a.jpg gt/a_mask.png", []string{"gt/a_mask.png", "images/a.jpg", "images/{item}.jpg", "gt/{item}.png"}},
		{"other extension", stills, "images/a.jpg gt/a.bmp", []string{"gt/a.bmp", "images/{item}.jpg", "gt/{item}.png"}},
		{"off by one", clips, "images/a/0.jpg images/a/1.jpg gt/a/1.png gt/a/2.png", []string{"gt/a/2.png", "images/a/0.jpg"}},
		{"renamed clip", "", "DAVIS2016/Annotations/480p/beer/0.png DAVIS2016/JPEGImages/480p/bear/0.jpg", []string{"beer/0.png", "bear/0.jpg"}},
		{"flat masks", "", "ViSal/cat/cat_frame1.bmp GroundTruth/cat1.bmp", []string{"GroundTruth/cat1.bmp", "ViSal/{item}"}},
		{"in order", clips + "pair: order", "images/a/0.jpg images/a/1.jpg gt/a/5.png", []string{"1 files fit gt/", "2 fit images/"}},
		{"two copies", stills, "one/images/a.jpg two/images/a.jpg", []string{"one/images/a.jpg", "two/images/a.jpg"}},
		{"one number twice", clips, "images/a/1.jpg images/a/01.jpg", []string{"images/a/1.jpg", "images/a/01.jpg"}},
		{"one name in two splits", "name: mine\nimage: '{split}/{item}.jpg'", "train/a.jpg test/a.jpg", []string{`id: "{split}/{item}"`}},
		{"unsafe split", "name: mine\nimage: '{split}/{item}.jpg'", "<b>/a.jpg", []string{"cannot name a split"}},
		{"huge frame number", clips, "images/a/1.jpg images/a/2000000.jpg", []string{"images/a/2000000.jpg", "1000000"}},
		{"number past any integer", clips, "images/a/" + strings.Repeat("9", 30) + ".jpg", []string{"1000000"}},
		{"nothing there", stills, "photos/a.jpg", []string{"images/{item}.jpg and gt/{item}.png"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			_, err := list(t, filesAt(strings.Fields(test.files)...), test.layout)
			wantFault(t, err, test.phrases...)
		})
	}
}

// summary writes each row as id@position:split=layers.
func summary(rows []*schema.Sample) string {
	var text []string
	for _, row := range rows {
		text = append(text, fmt.Sprintf("%s@%d:%s=%v", row.ID, row.Frame.Value, row.Split, row.Layers()))
	}
	return strings.Join(text, " ")
}

func TestPairing(t *testing.T) {
	for _, test := range []struct{ name, layout, files, rows, warning string }{
		{"masks alone", stills, "gt/a.png", "a@0:unsplit=mask", ""},
		{"some pictures missing", stills, "images/a.jpg gt/a.png gt/b.png", "a@0:unsplit=image,mask b@0:unsplit=mask", ""},
		{"parts extracted apart", stills, "one/images/a.jpg two/gt/a.png", "a@0:unsplit=image,mask", ""},
		{"stray picture", stills, "images/a.jpg images/b.png images/notes.txt", "a@0:unsplit=image", formats.UnpairedFile},
		{"natural order", stills, "images/10.jpg images/9.jpg", "9@0:unsplit=image 10@0:unsplit=image", ""},
		{"widths and a gap", clips, "images/a/007.jpg images/a/010.jpg gt/a/10.png", "a/007@0:unsplit=image a/010@3:unsplit=image,mask", formats.FrameGap},
		{"clips in one folder", "name: mine\nimage: all/{item}_{frame}.jpg", "all/a_1_1.jpg all/a_1_2.jpg all/b_1.jpg",
			"a_1/a_1_1@0:unsplit=image a_1/a_1_2@1:unsplit=image b/b_1@0:unsplit=image", ""},
		{"a name that would climb", "name: mine\nimage: all/x{item}.jpg", "all/x...jpg all/xa.jpg", "a@0:unsplit=image", formats.UnpairedFile},
		{"two resolutions", "", "JPEGImages/480p/bear/0.jpg Annotations/480p/bear/0.png JPEGImages/1080p/bear/0.jpg Annotations/1080p/bear/0.png",
			"bear/0@0:train=image,mask", formats.UnpairedFile},
		{"splits downloaded in part", "", "Easy-35/select_0606/Imgs/5.png Normal-25/select_0001/GT_object_level/7.png",
			"select_0001/7@0:test_normal=mask select_0606/5@0:test_easy=image", ""},
		{"missing list", stills + "splits: {train: {list: train.txt}}", "images/a.jpg", "a@0:unsplit=image", formats.MissingPart},
	} {
		t.Run(test.name, func(t *testing.T) {
			dataset, rows := readAll(t, filesAt(strings.Fields(test.files)...), test.layout)
			var codes []string
			for _, warning := range dataset.Warnings {
				codes = append(codes, warning.Code)
			}
			if summary(rows) != test.rows || strings.Join(codes, " ") != test.warning {
				t.Errorf("rows %s, and warnings %v", summary(rows), dataset.Warnings)
			}
		})
	}
}

func TestSplitLists(t *testing.T) {
	const grouped = "name: mine\nimage: images/{group}/{item}.jpg\nsplits: {train: {list: train.txt}, val: {list: val.txt}}"
	files := filesAt("images/cat/1.jpg", "images/cat/2.jpg", "images/dog/1.jpg", "images/red fox/a b.jpg", "images/owl/x.jpg", "images/yak/y.jpg")
	files["Train.TXT"] = &fstest.MapFile{Data: []byte("\ufeffimages\\Cat\\1.jpg gt\\cat\\1.png\r\n\r\na b.JPG\r\nowl\r\n")}
	files["val.txt"] = &fstest.MapFile{Data: []byte("name,class\ncat/2,0\ndog/1,1\n")}
	dataset, rows := readAll(t, files, grouped)
	var splits []string
	for _, row := range rows {
		splits = append(splits, row.Split)
	}
	if want := []string{"train", "validation", "validation", "train", "train", "unsplit"}; !slices.Equal(splits, want) || len(dataset.Warnings) != 2 {
		t.Errorf("rows %s, and warnings %v", summary(rows), dataset.Warnings)
	}
	files["val.txt"].Data = nil
	if warnings := must(list(t, files, grouped))(t).Warnings; warnings[0].Code != formats.MissingPart {
		t.Errorf("an empty list gives %v", warnings)
	}
	files["val.txt"].Data = []byte("cat/2\ncat/1\n")
	_, err := list(t, files, grouped)
	wantFault(t, err, "val.txt: line 2", "both train and validation")
}

func TestDAVSODNamesTheVideoThatAClipWasCutFrom(t *testing.T) {
	for _, frame := range []string{"select_0616/Imgs/1.png", "select_0616_1/Imgs/1.png", "select0616-1/Imgs/select0616-1_0001.jpg"} {
		if item := must(list(t, filesAt(frame), ""))(t).Items.At(0); item.Origin != "dhf1k/0616" {
			t.Errorf("%s is from %q", frame, item.Origin)
		}
	}
}

func TestMasksPairWithTheFramesOfAVideo(t *testing.T) {
	testenv.Program(t, "ffmpeg")
	folder := t.TempDir()
	files := fixture.NewBuilder(folder, fixture.Size{})
	files.Video("videos/a.mp4", 10, 5, func(position int) *image.RGBA { return files.Scene("a", 7*position).Picture() })
	files.Picture("gt/a/3.png", files.Scene("a", 14).Mask())
	if files.Err() != nil {
		t.Fatal(files.Err())
	}
	adapter := must(layout.Parse("my.yaml", []byte("name: mine\nvideo: videos/{item}.*\nmask: gt/{item}/{frame}.png\nfirst_frame: 1")))(t)
	rows := sourcetest.Read(t, folder, source.Options{Adapters: []formats.Adapter{adapter}})
	labelled := slices.DeleteFunc(slices.Clone(rows), func(row *schema.Sample) bool { return row.Mask == nil })
	if len(rows) != 5 || summary(labelled) != "mine/a/0003@2:unsplit=image,mask" {
		t.Fatalf("rows %s", summary(rows))
	}
	if centre := files.Scene("a", 14).Look(0); !fixture.IsBall(sourcetest.Decode(t, labelled[0].Image).At(centre.X, centre.Y)) {
		t.Error("the mask is on another frame")
	}
}
