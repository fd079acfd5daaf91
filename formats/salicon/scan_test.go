package salicon

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/salpack/salpack/internal/fault"
)

const twoPictures = `{"images": [{"id": 1, "file_name": "a.jpg", "width": 640, "height": 480}, {"id": 2, "file_name": "b.jpg", "width": 640, "height": 480}],
"info": {"note": "a \"quoted\" ] and }", "annotations": [null, true, -1.5e+3]},
"annotations": [{"image_id": 1, "fixations": [[1, 1], [480, 640], [12, 345], [7, 8]], "worker_id": 7},
{"worker_id": "w}", "image_id": 2, "fixations": []}, {"fixations": [[5, 600]], "image_id": 2, "worker_id": null},
{"fix\u0061tions": [[2, 3.0], [1e1, 20]], "extra": [{"a": "]"}], "image_id": 1.0, "worker_id": 8}]}`

// scan cuts a document into pieces a little longer than the window.
func scan(ctx context.Context, document []byte, window int) (*index, error) {
	s := newScanner(io.NewSectionReader(bytes.NewReader(document), 0, int64(len(document))), 3)
	if window != windowBytes {
		s.windowBytes, s.pieceBytes = window, window+3
	}
	return s.scan(ctx)
}

// readAll gives "worker:column,row" for each point of each picture.
func readAll(document []byte, buffer int) (map[int64][]string, error) {
	x, err := scan(context.Background(), document, buffer)
	if err != nil {
		return nil, err
	}
	pictures := map[int64][]string{}
	for id, p := range x.places {
		points, err := tracks{ImageID: id, Width: 640, Height: 480, Spans: p.spans()}.read(bytes.NewReader(document))
		if err != nil {
			return nil, err
		}
		for _, point := range points {
			column, row := point.Pixel(640, 480)
			pictures[id] = append(pictures[id], fmt.Sprintf("%s:%d,%d", point.Observer, column, row))
		}
	}
	return pictures, nil
}

func TestAnyFormattingAtAnyWindowSize(t *testing.T) {
	const want = "map[1:[7:0,0 7:639,479 7:344,11 7:7,6 8:2,1 8:19,9] 2:[:599,4]]"
	var compact, indented bytes.Buffer
	if err := errors.Join(json.Compact(&compact, []byte(twoPictures)), json.Indent(&indented, []byte(twoPictures), "\r", "\t")); err != nil {
		t.Fatal(err)
	}
	for _, document := range []string{twoPictures, compact.String(), "\ufeff " + indented.String() + "\r\n", strings.ReplaceAll(twoPictures, ",", " ,  ")} {
		for buffer := 4; buffer < 300; buffer++ {
			if got, err := readAll([]byte(document), buffer); fmt.Sprint(got) != want {
				t.Fatalf("window of %d on %s\ngot %v, %v", buffer, document, got, err)
			}
		}
	}
}

func TestTextThatLooksLikeAnnotationsIsNotTakenForThem(t *testing.T) {
	const decoy = `{"image_id": 2, "fixations": [[9, 9]]}`
	const document = `{"annotations": [{"image_id": 1, "fixations": [[1, 1]], "earlier": [` + decoy + `, ` + decoy + `]},
{"image_id": 1, "note": "{ {} ]", "fixations": [[2, 2]]}], "discarded": [` + decoy + `, ` + decoy + `], "images": [{"id": 1}]}`
	for window := 1; window < len(document); window++ {
		if got, err := readAll([]byte(document), window); fmt.Sprint(got) != "map[1:[:0,0 :1,1]]" {
			t.Fatalf("window of %d: got %v, %v", window, got, err)
		}
	}
}

func TestPiecesChangeNeitherPlacesNorErrors(t *testing.T) {
	whole := generated(40, 5, 120) // longer than what the probe of the axes reads
	at := bytes.LastIndex(whole, []byte(`"worker_id"`))
	describe := func(document []byte, window int) (text string) {
		x, err := scan(t.Context(), document, window)
		for id := int64(0); err == nil && id < 40; id++ {
			text += fmt.Sprintln(x.places[id].spans())
		}
		return fmt.Sprint(text, err)
	}
	for want, document := range map[string][]byte{
		"<nil>":         whole,
		"ends too soon": whole[:at],
		fmt.Sprintf("byte %d: not SALICON's JSON", at): slices.Concat(whole[:at], []byte("?"), whole[at:]),
	} {
		inOne := describe(document, windowBytes)
		for _, window := range []int{100, 1_000, 1_500, 10_000} {
			if got := describe(document, window); got != inOne || !strings.Contains(got, want) {
				t.Errorf("window of %d: got %s\nin one piece %s\nwant %s", window, got, inOne, want)
			}
		}
	}
}

func TestEveryCutIsReportedAsTruncated(t *testing.T) {
	for length := range len(twoPictures) {
		if _, err := readAll([]byte(twoPictures[:length]), 64); err == nil || fault.Describe(err).Code != fault.Truncated {
			t.Fatalf("cut at %d: %v", length, err)
		}
	}
}

func TestBadJSONIsNamedWithItsPlace(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"[12, 345]", "[12, 3x5]", fmt.Sprintf("byte %d: not SALICON's JSON: expected a number", strings.Index(twoPictures, "345"))},
		{"[12, 345]", "[12, 345, 6]", "expected ']'"},
		{"[12, 345]", "[12, NaN]", "expected a number"},
		{"[7, 8]]", "[7, 8]]]", "expected the end of the points"},
		{`"image_id": 2, "fixations": []`, `"fixations": []`, `lacks "image_id"`},
		{"8}]}", "8}]} {}", "expected the end of the file"},
		{`{"images"`, `{"pictures"`, `lists no "images"`},
		{`"info"`, `"annotations": [], "info"`, `has "annotations" twice`},
		{"null, true", strings.Repeat("[", 1000), "nests more than 64 deep"},
		{"quoted", strings.Repeat("x", maxRecordBytes), "longer than 16 MiB"},
	} {
		_, err := readAll([]byte(strings.Replace(twoPictures, c.old, c.new, 1)), windowBytes)
		if err == nil || fault.KindOf(err) != fault.Data || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func TestTheWithdrawnVariantIsToldByItsValues(t *testing.T) {
	for points, want := range map[string]bool{
		"[10, 600]":     false,
		"[10, 20]":      false,
		"[10.0, 600.0]": false,
		"[500, 20]":     false, // a stray point
		"[319.0, 20.5]": true,
		"[600.0, 20.0]": true,
		"[600, 20]" + strings.Repeat(", [600, 20]", 50): true,
	} {
		document := `{"annotations": [{"image_id": 1, "fixations": [` + points + `]}], "images": [{"id": 1, "width": 640, "height": 480}]}`
		if x, err := scan(t.Context(), []byte(document), 64); err != nil || x.probe.isXY(x.images) != want {
			t.Errorf("%.30s: want [x, y] to be %v; error %v", points, want, err)
		}
	}
}

func FuzzJSON(f *testing.F) {
	f.Add([]byte(twoPictures))
	f.Add(generated(2, 2, 9))
	f.Fuzz(func(t *testing.T, document []byte) {
		small, err := readAll(document, 8)
		if err != nil && fault.KindOf(err) != fault.Data {
			t.Fatal(err)
		}
		if large, _ := readAll(document, 4096); fmt.Sprint(small) != fmt.Sprint(large) {
			t.Fatalf("the size of the window changes %v to %v", small, large)
		}
	})
}

// generated is spaced as Python writes JSON, and moves as a mouse does.
func generated(pictures, workers, points int) []byte {
	random := rand.New(rand.NewPCG(1, 2))
	var images, annotations []string
	for id := range pictures {
		images = append(images, fmt.Sprintf(`{"id": %d, "file_name": "%d.jpg", "width": 640, "height": 480}`, id, id))
		for worker := range workers {
			pairs, row, column := make([]string, points), 240, 320
			for i := range pairs {
				row, column = min(max(row+random.IntN(41)-20, 1), 480), min(max(column+random.IntN(41)-20, 1), 640)
				pairs[i] = fmt.Sprintf("[%d, %d]", row, column)
			}
			annotations = append(annotations, fmt.Sprintf(`{"image_id": %d, "fixations": [%s], "worker_id": %d, "id": 1}`, id, strings.Join(pairs, ", "), 1000+worker))
		}
	}
	return fmt.Appendf(nil, `{"images": [%s], "annotations": [%s]}`, strings.Join(images, ", "), strings.Join(annotations, ", "))
}

func BenchmarkScan(b *testing.B) {
	document := generated(200, 60, 120)
	b.SetBytes(int64(len(document)))
	for b.Loop() {
		if _, err := scan(b.Context(), document, windowBytes); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkReadPicture(b *testing.B) {
	document := generated(1, 60, 120)
	x, err := scan(b.Context(), document, windowBytes)
	if err != nil {
		b.Fatal(err)
	}
	picture := tracks{Width: 640, Height: 480, Spans: x.places[0].spans()}
	b.SetBytes(int64(len(document)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := picture.read(bytes.NewReader(document)); err != nil {
			b.Fatal(err)
		}
	}
}
