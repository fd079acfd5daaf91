package dhf1k

import (
	"slices"
	"strings"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/table"
)

// attributeNames gives the attribute for each group of columns in the workbook.
var attributeNames = map[string]string{
	"videocategories": "category", "contentmotion": "content_motion", "cameramotion": "camera_motion",
	"objects": "objects", "sceneillumination": "illumination", "people": "people",
}

// flag is a column of the workbook, in which 1 gives a video's attribute a value.
type flag struct {
	column           int
	attribute, value string
}

// readAttributes returns each video's attributes. The sheet has a row of
// groups, a row of their values, and then a row for each video.
func readAttributes(tree *formats.Tree, path string) (map[int]map[string]any, error) {
	file, err := tree.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	sheets, err := table.Sheets(file)
	if err != nil {
		return nil, fault.InFile(path, err)
	}
	for _, sheet := range sheets {
		top := slices.IndexFunc(sheet, func(row []string) bool { return slices.ContainsFunc(row, isGroup) })
		if top >= 0 {
			attributes, err := readSheet(sheet, top)
			return attributes, fault.InFile(path, err)
		}
	}
	return nil, fault.Dataf(fault.BadRow, "no sheet has the header of DHF1K's attributes, with groups such as %q", "Camera motion").In(path)
}

func isGroup(cell string) bool { return attributeNames[formats.Squash(cell)] != "" }

func readSheet(sheet table.Sheet, top int) (map[int]map[string]any, error) {
	attributes := map[int]map[string]any{}
	numberColumn := max(slices.IndexFunc(sheet[top], isGroup)-1, 0)
	var flags []flag
	for index := top + 1; index < len(sheet); index++ {
		row := sheet[index]
		if flags == nil {
			flags = readFlags(sheet[top], row)
			continue
		}
		number, ok := videoNumber(cell(row, numberColumn))
		switch {
		case !ok && cell(row, numberColumn) == "" && isFlagged(row, flags):
			return nil, fault.Dataf(fault.BadRow, "the video's number is missing").At("row %d, column %d", index+1, numberColumn+1).WithHint(numbersHint)
		case !ok:
			continue // an empty row, or the sums
		case attributes[number] != nil:
			return nil, fault.Dataf(fault.BadRow, "video %d has a row already", number).At("row %d, column %d", index+1, numberColumn+1).WithHint(numbersHint)
		}
		attributes[number] = map[string]any{}
		for _, f := range flags {
			switch text := cell(row, f.column); text {
			case "1":
				if earlier, several := attributes[number][f.attribute].(string); several {
					f.value = earlier + ", " + f.value
				}
				attributes[number][f.attribute] = f.value
			case "0", "":
			default:
				return nil, fault.Dataf(fault.BadRow, "%.40q is neither 0 nor 1", text).At("row %d, column %d", index+1, f.column+1)
			}
		}
	}
	if len(attributes) == 0 {
		return nil, fault.Dataf(fault.BadRow, "no row has a video's number").At("column %d", numberColumn+1).WithHint(numbersHint)
	}
	return attributes, nil
}

const numbersHint = "number the videos in the column before the attributes, or take the authors' workbook"

// isFlagged tells a video's row, whose marks are all 1, from an empty row and from the sums.
func isFlagged(row []string, flags []flag) (flagged bool) {
	for _, f := range flags {
		if text := cell(row, f.column); text == "1" {
			flagged = true
		} else if text != "0" && text != "" {
			return false
		}
	}
	return flagged
}

func readFlags(groups, values []string) (flags []flag) {
	attribute := ""
	for column := range values {
		if group := cell(groups, column); group != "" {
			attribute = attributeNames[formats.Squash(group)]
		}
		if value := cell(values, column); attribute != "" && value != "" {
			flags = append(flags, flag{column, attribute, strings.Replace(value, ">/3", "3 or more", 1)})
		}
	}
	return flags
}

func cell(row []string, column int) string {
	if column >= len(row) {
		return ""
	}
	return strings.TrimSpace(row[column])
}
