package tracks

import (
	"cmp"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/table"
	"golang.org/x/text/unicode/norm"
)

// Limits on what is held in memory at once.
const (
	// MaxRows is the number of one item's rows of one kind.
	MaxRows = 50_000_000
	// MaxTracks is the number of pairs of a stimulus and an observer.
	MaxTracks = 1_000_000
)

// Table is the rows of one file.
type Table struct {
	// Stimuli is in the order of their first rows. Without an item column there is one, with no name.
	Stimuli []*Stimulus
	// Tracks and Samples count those of all stimuli.
	Tracks, Samples int
	byKey           map[string]*Stimulus
}

// Stimulus is the rows of a table that name one item.
type Stimulus struct {
	// Key is what all spellings of its name come to, and Name the spelling on Line, its first.
	Key, Name  string
	Line, Rows int
	Tracks     []*Track
}

// Stimulus returns the rows of a key, or nil.
func (t *Table) Stimulus(key string) *Stimulus { return t.byKey[key] }

// CheckRows refuses more rows than one item may have.
func CheckRows(rows int) error {
	if rows <= MaxRows {
		return nil
	}
	return fault.Dataf(fault.OverLimit, "one item may have %d rows", MaxRows).WithHint("pick fewer with `only` in the layout file")
}

// CheckTracks refuses more tracks than may be held at once.
func CheckTracks(tracks int) error {
	if tracks <= MaxTracks {
		return nil
	}
	return fault.Dataf(fault.OverLimit, "tables may hold %d pairs of an item and an observer", MaxTracks).
		WithHint("write a table for each item, and put {item} into its pattern")
}

const (
	// tellingRows is how many rows show that the units are wrong.
	tellingRows = 10
	// pendingSamples is how many are gathered before they are spilled, so that a
	// table whose tracks take turns still gives each of them long extents.
	pendingSamples = 200_000
)

// reading is a table that is being read.
type reading struct {
	*Format
	table *Table
	keyOf func(name string) string
	spill *Spill
	// drafts is keyed by stimulus and observer.
	drafts map[[2]string]*draft
	// last is the track of the row before, which most rows continue, and named its cells.
	last  *draft
	named []string
	// unspilled holds the tracks with pending samples, and unordered those whose times went back.
	unspilled, unordered []*draft
	// nearest and farthest are the least and greatest reach of a position from the origin, without those on it.
	nearest, farthest float64
}

// draft is a track that is being read.
type draft struct {
	*Track
	stimulus *Stimulus
	rows     int
	// begun is false while rows are stale, and wentBack true once a sample was earlier than the one before.
	begun, wentBack bool
	event           string
	// previous is the time of the last sample, and elapsed the sum of a table's intervals.
	previous, elapsed float64
}

// Read parses a table. Rows whose item cells have the same keyOf are of one
// stimulus. Without a spill, the samples stay in memory.
func (f *Format) Read(file io.Reader, name string, keyOf func(name string) string, spill *Spill) (*Table, error) {
	r := &reading{
		Format: f, keyOf: keyOf, spill: spill, table: &Table{byKey: map[string]*Stimulus{}},
		drafts: map[[2]string]*draft{}, named: make([]string, 1+len(f.Observer)), nearest: math.Inf(1),
	}
	if err := table.Read(file, name, f.Table, r.addRow); err != nil {
		return nil, err
	}
	if err := cmp.Or(r.checkUnits(), r.checkViewings(), r.spillPending()); err != nil {
		return nil, fault.InFile(name, err)
	}
	return r.table, nil
}

func (r *reading) checkUnits() error {
	switch {
	case r.table.Samples < tellingRows:
	case r.Plane.Units == Pixels && r.farthest > 0 && r.farthest <= 2:
		return fault.Dataf(fault.BadRow, "no coordinate is above 2, so these are not pixels").
			WithHint("if they go from 0 to 1, write `units: fractions` in the layout file")
	case r.Plane.Units == Fractions && r.nearest > 2 && r.nearest < r.farthest: // one value throughout marks a lost eye
		return fault.Dataf(fault.BadRow, "every position is above 2, so these are not fractions").
			WithHint("if they are pixels, write `units: pixels` in the layout file")
	}
	return nil
}

// checkViewings refuses a track of raw samples of which a third have the time of another.
func (r *reading) checkViewings() error {
	if r.Fixations || r.Clock.Frames {
		return nil
	}
	for _, d := range r.unordered {
		samples, err := d.inOrder()
		if err != nil {
			return err
		}
		moments := len(slices.CompactFunc(samples, func(a, b sample) bool { return a.start == b.start }))
		if repeats := d.Samples - moments; 3*repeats >= d.Samples {
			return fault.Dataf(fault.BadRow, "the times start again and repeat, as if several viewings were taken for one").At("rows from line %d", d.stimulus.Line).
				WithHint("name the columns that tell viewings apart in the layout file, as in `observer: [participant, trial]`")
		}
	}
	return nil
}

func (r *reading) addRow(row *table.Row) error {
	if !meetsAll(row, r.Only) {
		return nil
	}
	d := r.draftOf(row)
	if err := CheckTracks(r.table.Tracks); err != nil {
		return err
	}
	start, duration, err := r.Clock.read(row, d)
	if err != nil {
		return err
	}
	d.rows++
	d.stimulus.Rows++
	if d.begun = d.begun || r.Clock.StartsBelow == 0 || start < r.Clock.StartsBelow; !d.begun {
		d.stale++
		return nil
	}
	if start < d.earliest {
		d.earliest = start
	}
	if !meetsAll(row, r.Valid) {
		d.invalid++
		return nil
	}
	a, b := r.position(row)
	if math.IsNaN(a) || math.IsNaN(b) || r.Clock.Timed() && math.IsNaN(start) {
		d.missing++
		return nil
	}
	if r.Plane.Units == Radians && math.Abs(b) > 2*math.Pi+poleSlack {
		return row.Errorf("a pitch of %g is too large for radians", b).WithHint("if it is in degrees, write `units: degrees` in the layout file")
	}
	if reach := max(math.Abs(a), math.Abs(b)); reach > 0 {
		r.nearest, r.farthest = min(r.nearest, reach), max(r.farthest, reach)
	}
	event := text(row, r.Event)
	if event != "" && event == d.event {
		return nil
	}
	d.event = event
	return r.keep(d, sample{start, float32(a), float32(b), float32(duration)})
}

func (r *reading) keep(d *draft, s sample) error {
	if d.Samples > 0 && s.start < d.previous && !d.wentBack {
		d.wentBack, r.unordered = true, append(r.unordered, d)
	}
	if d.pending == nil {
		r.unspilled = append(r.unspilled, d)
	}
	d.previous, d.pending = s.start, s.appendTo(d.pending)
	d.Samples++
	if r.table.Samples++; r.table.Samples%pendingSamples != 0 {
		return nil
	}
	if r.spill == nil {
		return CheckRows(r.table.Samples)
	}
	return cmp.Or(CheckRows(d.Samples), r.spillPending())
}

func (r *reading) spillPending() error {
	if r.spill == nil {
		return nil
	}
	for _, d := range r.unspilled {
		added, err := r.spill.add(d.pending)
		if err != nil {
			return err
		}
		d.extents, d.pending = append(d.extents, added), nil
	}
	r.unspilled = r.unspilled[:0]
	return nil
}

// position returns a row's two coordinates, or NaN.
func (f *Format) position(row *table.Row) (a, b float64) {
	var values [4]float64
	marked := 0
	for index, column := range f.Position {
		if isAny(row, column, f.Missing) {
			marked++
			if !row.IsNumber(column) {
				return math.NaN(), math.NaN()
			}
		}
		values[index] = number(row, column)
	}
	switch len(f.Position) {
	case marked: // a number such as 0 is a fair coordinate, unless all are that
		return math.NaN(), math.NaN()
	case 2:
		return values[0], values[1]
	case 3:
		return f.Space.angles([3]float64(values[:3]))
	}
	return f.Space.angles(f.Space.facing(values[0], [3]float64(values[1:])))
}

func (r *reading) draftOf(row *table.Row) *draft {
	same := r.last != nil
	note := func(index int, cell string) { same, r.named[index] = same && r.named[index] == cell, cell }
	note(0, text(row, r.Item))
	for index, column := range r.Observer {
		note(index+1, text(row, column))
	}
	if same {
		return r.last
	}
	key := [2]string{r.keyOf(r.named[0]), norm.NFC.String(strings.Join(r.named[1:], "/"))}
	if r.last = r.drafts[key]; r.last != nil {
		return r.last
	}
	stimulus := r.table.byKey[key[0]]
	if stimulus == nil {
		stimulus = &Stimulus{Key: key[0], Name: r.named[0], Line: row.Line}
		r.table.byKey[key[0]], r.table.Stimuli = stimulus, append(r.table.Stimuli, stimulus)
	}
	r.last = &draft{Track: &Track{Observer: key[1], spill: r.spill, earliest: math.Inf(1)}, stimulus: stimulus}
	r.drafts[key], stimulus.Tracks = r.last, append(stimulus.Tracks, r.last.Track)
	r.table.Tracks++
	return r.last
}
