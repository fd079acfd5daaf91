package layout

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/salpack/salpack/formats/layout/tracks"
	"github.com/salpack/salpack/internal/table"
	"github.com/salpack/salpack/schema"
	"go.yaml.in/yaml/v3"
)

var tableExtensions = []string{".csv", ".tsv", ".txt", ".dat", ".log", ".xls", ".xlsx"}

// maxColumn is the highest position that a column may have.
const maxColumn = 1000

// tableSpec is a table of fixations, gaze or head samples, as it is written.
type tableSpec struct {
	Path        string
	Item, Event column
	Observer    oneOrMore[column]
	Only, Valid map[column]oneOrMore[string]
	Missing     oneOrMore[string]
	SkipLast    bool `yaml:"skip_last"`
	// Offsets holds, for some items, the seconds of the clip that had passed when the log began.
	Offsets map[string]float64

	Position positionSpec `yaml:",inline"`
	Clock    clockSpec    `yaml:",inline"`
}

// column is a name in the header, or a position from 1. The zero column is none.
type column struct {
	name     string
	position int
	line     int
}

func (c *column) UnmarshalYAML(node *yaml.Node) error {
	*c = column{name: node.Value, line: node.Line}
	if node.Tag == "!!int" {
		c.name = ""
		c.position, _ = strconv.Atoi(node.Value)
	}
	if c.name == "" && (c.position < 1 || c.position > maxColumn) {
		return fmt.Errorf("line %d: a column is a name in the header, or a position from 1 to %d", node.Line, maxColumn)
	}
	return nil
}

func (c column) given() bool { return c.line > 0 }

// columnSet collects the columns that a table is read for.
type columnSet struct {
	format table.Format
	err    error
}

// add returns the index by which a row gives the column.
func (s *columnSet) add(c column, key string, numeric bool) int {
	switch {
	case !c.given():
		return tracks.None
	case c.name != "" && !s.format.ByPosition:
		s.format.NeedsHeader = true
		s.format.Columns = append(s.format.Columns, table.Column{Names: []string{c.name}, Numeric: numeric})
		return len(s.format.Columns) - 1
	case c.name == "" && !s.format.NeedsHeader:
		s.format.ByPosition, s.format.MoreColumns = true, true
		s.format.Columns = append(s.format.Columns, make([]table.Column, max(c.position-len(s.format.Columns), 0))...)
		s.format.Columns[c.position-1] = table.Column{Names: []string{key}, Numeric: numeric}
		return c.position - 1
	}
	s.err = cmp.Or[error](s.err, place{line: c.line}.mistake("give all the columns of a table by name, or all by position"))
	return tracks.None
}

// storedTruth is how a workbook holds the cells that it shows as TRUE and FALSE.
var storedTruth = map[string]string{"true": "1", "false": "0"}

func (s *columnSet) conditions(specs map[column]oneOrMore[string], key string) (conditions []tracks.Condition) {
	inOrder := func(a, b column) int {
		return cmp.Or(a.line-b.line, a.position-b.position, cmp.Compare(a.name, b.name))
	}
	for _, c := range slices.SortedFunc(maps.Keys(specs), inOrder) {
		condition := tracks.Condition{Column: s.add(c, key, false), Values: specs[c]}
		for _, value := range specs[c] {
			if stored, isTruth := storedTruth[strings.ToLower(value)]; isTruth {
				condition.Values = append(condition.Values, stored)
			}
		}
		all := strings.Join(specs[c], " ")
		if bound, isBound := strings.CutPrefix(all, ">="); isBound || all == "" || all[0] == '<' || all[0] == '>' {
			least, err := strconv.ParseFloat(strings.TrimSpace(bound), 64)
			if condition.Values, condition.Least = nil, least; err != nil {
				s.err = cmp.Or[error](s.err, place{line: c.line}.mistake(`%s takes a column's value, a list of values, or a bound such as ">= 0.6"`, key))
			}
		}
		conditions = append(conditions, condition)
	}
	return conditions
}

// tableFormat is how the files of a source of points are read.
type tableFormat struct {
	tracks.Format
	// offsets is keyed by nameKey.
	offsets map[string]float64
	// signature is the same for formats that read alike.
	signature string
}

// isShared reports whether one file holds the rows of many items.
func (t *tableFormat) isShared() bool { return t.Item != tracks.None }

func (spec *tableSpec) compile(s *source, shown *setup) (*tableFormat, error) {
	var columns columnSet
	t := &tableFormat{offsets: map[string]float64{}}
	t.Fixations, t.Missing = s.kind.gives == schema.FixationsLayer, spec.Missing
	t.Item, t.Event = columns.add(spec.Item, "item", false), columns.add(spec.Event, "event", false)
	for _, c := range spec.Observer {
		if c.given() {
			t.Observer = append(t.Observer, columns.add(c, "observer", false))
		}
	}
	switch {
	case t.isShared() == s.pattern.has(itemField) && columns.err == nil:
		return nil, s.at.key("item").mistake("%s needs either {item} in its path or an item column, to tell which item a row belongs to", s.kind.key)
	case spec.Event.given() && !t.Fixations:
		return nil, s.at.key("event").mistake("event is for fixations")
	case s.pattern.has(frameField):
		return nil, s.at.key("path").mistake("a table covers a whole clip, so it takes no {frame}")
	case s.kind.gives == schema.HeadLayer && !shown.sphere:
		return nil, s.at.mistake("head needs `projection: equirectangular`")
	}
	for _, name := range slices.Sorted(maps.Keys(spec.Offsets)) {
		if t.offsets[nameKey(name)] = spec.Offsets[name]; !(math.Abs(spec.Offsets[name]) <= maxSeconds) {
			return nil, s.at.key("offsets").key(name).mistake("an offset is in seconds, up to %d", maxSeconds)
		}
	}
	err := cmp.Or(spec.Position.compile(&t.Format, &columns, shown, s.at), spec.Clock.compile(&t.Format, &columns, s.at))
	t.Only, t.Valid = columns.conditions(spec.Only, "only"), columns.conditions(spec.Valid, "valid")
	t.Table = columns.format
	t.Table.SkipLast = spec.SkipLast
	t.signature = fmt.Sprint(t.Format)
	return t, cmp.Or(columns.err, err)
}

// checkTable makes sure that a table's rows can be placed in space and time.
func (p *packaging) checkTable(s *source, shown *setup) error {
	clock := &s.table.Clock
	switch {
	case p.clips && !clock.Timed():
		return s.at.mistake("the items are clips, so %s needs a time or frame column, or a rate", s.kind.key)
	case p.clips && shown.rate == 0 && !p.sources[0].kind.isVideo():
		return s.at.mistake("to deal %s to frames, give the frame rate at the top, as in `fps: 30`", s.kind.key)
	case !p.clips && clock.Frames:
		return s.at.key("frame").mistake("frame is for clips, and the items are still pictures")
	case shown.detection != nil && s.kind.gives == schema.GazeLayer && !clock.Timed():
		return s.at.mistake("to detect fixations, gaze needs a time column or a rate")
	case p.onlyTables() && shown.size.X == 0 && (!shown.sphere || s.table.Plane.Units == tracks.Pixels):
		return s.at.mistake("without a picture or video, give the size of the stimuli at the top, as in `size: [1920, 1080]`")
	}
	return nil
}
