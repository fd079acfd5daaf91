package tracks

import (
	"math"

	"github.com/salpack/salpack/internal/table"
)

// Zero is the moment from which a table's times count.
type Zero string

// The moments that a layout can name.
const (
	FromStimulus Zero = "stimulus"
	// FromFirstRow takes each observer's earliest row, valid or not, as the start of the stimulus.
	FromFirstRow Zero = "first-row"
	// FromPreviousRow is for a table of intervals.
	FromPreviousRow Zero = "previous-row"
)

// Clock says when a row happened.
type Clock struct {
	// Time is the column of times or frame numbers, and Onset that of the stimulus's start on the same clock.
	Time, Onset, Duration, End int
	// PerSecond counts the units of Time in a second, and DurationPerSecond those of Duration.
	PerSecond, DurationPerSecond float64
	// Dates is true if times are written as dates or times of day.
	Dates bool
	// Frames is true if times are frame numbers, which count from FirstFrame.
	Frames     bool
	FirstFrame float64
	// Rate gives the rows in a second, where there is no Time.
	Rate float64
	Zero Zero
	// StartsBelow, unless 0, marks an observer's rows as stale until one has a time below it, in seconds.
	StartsBelow float64
}

// Timed reports whether rows have a time.
func (c *Clock) Timed() bool { return c.Time != None || c.Rate > 0 }

// read returns the time of a track's next row in seconds or frames, and its duration in seconds. What is not known is NaN.
func (c *Clock) read(row *table.Row, t *draft) (start, duration float64, err error) {
	duration = math.NaN()
	if c.Duration != None {
		duration = number(row, c.Duration) / c.DurationPerSecond
	}
	if start = c.moment(row, c.Time); c.Rate > 0 {
		start = float64(t.rows) / c.Rate
	}
	if c.End != None {
		duration = c.moment(row, c.End) - start
	}
	if duration < 0 {
		return 0, 0, row.Errorf("the fixation ends before it starts").WithHint("correct the row, or the columns in the layout file")
	}
	switch {
	case c.Onset != None:
		return start - c.moment(row, c.Onset), duration, nil
	case c.Zero == FromPreviousRow && !math.IsNaN(start):
		t.elapsed += start
		return t.elapsed, duration, nil
	}
	return start - c.FirstFrame, duration, nil
}

func (c *Clock) moment(row *table.Row, column int) float64 {
	switch {
	case column == None || c.Dates && text(row, column) == "":
		return math.NaN()
	case c.Dates:
		moment := row.Time(column)
		return float64(moment.Unix()) + float64(moment.Nanosecond())/1e9
	}
	return number(row, column) / c.PerSecond
}

// noValue is what EyeLink's reports write in an empty cell.
const noValue = "."

func number(row *table.Row, column int) float64 {
	if row.Is(column, noValue) {
		return math.NaN()
	}
	return row.FloatOrNaN(column)
}
