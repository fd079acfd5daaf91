package table_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/salpack/salpack/internal/table"
)

func TestFormatsOfUsersOwnTables(t *testing.T) {
	xy := []table.Column{table.Number("x"), table.Number("y")}
	for name, c := range map[string]struct {
		format     table.Format
		text, want string
	}{
		"an unnamed last column":  {table.Format{Columns: xy}, "x,y,\n1,2,note\n3,4,\n", "1 2;3 4;"},
		"a cell pushed into it":   {table.Format{Columns: xy}, "x,y,\n1,5,2,\n", "has 3 cells"},
		"a cell beyond it":        {table.Format{Columns: xy}, "x,y,\n1,5,2,5\n", "has 4 cells"},
		"by position":             {table.Format{Columns: xy, ByPosition: true}, "y,x\n1,2\n", "1 2;"},
		"without the last row":    {table.Format{Columns: xy, SkipLast: true}, "1,2\n# note\n3,4\ntotal\n# end\n", "1 2;3 4;"},
		"a longer name":           {table.Format{Columns: []table.Column{table.Number("t"), table.Number("gaze x")}, NeedsHeader: true}, "t,Gaze X [px]\n1,2\n", `but has "Gaze X [px]"`},
		"a header that lacks one": {table.Format{Columns: xy, NeedsHeader: true}, "Title\nx;z\n1;2\n", "line 2: the header has no column y"},
	} {
		got := ""
		err := table.Read(strings.NewReader(c.text), "t.csv", c.format, func(row *table.Row) error {
			got += fmt.Sprint(row.Float(0), row.Float(1)) + ";"
			return nil
		})
		if err == nil && got != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %q and %v, want %q", name, got, err, c.want)
		}
	}
}
