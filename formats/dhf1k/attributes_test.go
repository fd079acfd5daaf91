package dhf1k

import (
	"fmt"
	"strings"
	"testing"

	"github.com/salpack/salpack/internal/table"
)

func TestEachRowOfAttributesNeedsItsOwnVideoNumber(t *testing.T) {
	for rows, want := range map[string]string{
		"1,1,0 2,0,1 ,, SUM,1,1":  "map[1:map[camera_motion:stable] 2:map[camera_motion:fast]]",
		"1,1,0 2,1,0 ,2,0":        "map[1:map[camera_motion:stable] 2:map[camera_motion:stable]]",
		",1,0 ,0,1":               "row 3, column 1: the video's number is missing",
		"1,1,0 ,0,1":              "row 4, column 1: the video's number is missing",
		"1,1,0 1,0,1":             "row 4, column 1: video 1 has a row already",
		"001.AVI,1,0 002.AVI,0,1": "column 1: no row has a video's number",
	} {
		sheet := table.Sheet{{"", "Camera motion"}, {"", "stable", "fast"}}
		for row := range strings.FieldsSeq(rows) {
			sheet = append(sheet, strings.Split(row, ","))
		}
		if got := fmt.Sprint(readSheet(sheet, 0)); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", rows, got, want)
		}
	}
}
