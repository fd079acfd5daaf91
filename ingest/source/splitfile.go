package source

import (
	"cmp"
	"math/big"
	"os"
	"slices"
	"strings"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/spool"
	"github.com/salpack/salpack/internal/table"
	"github.com/salpack/salpack/schema"
)

// assignment is one row of a split file.
type assignment struct {
	name, split string
	line        int
}

func codeAssignment(c *spool.Coder, row *assignment) {
	spool.Texts(c, &row.name, &row.split)
	spool.Number(c, &row.line)
}

// applySplitFile moves the items that a table names, by id, name or group, into its splits.
func applySplitFile(path string, datasets []*Dataset) error {
	byName, err := readSplitFile(path)
	if err != nil {
		return err
	}
	var usedLines big.Int // a bit for each
	for _, d := range datasets {
		var unlisted someItems
		d.Items = d.Items.Changed(func(item *formats.Item) {
			split := ""
			for _, name := range slices.Compact([]string{d.ID(*item), item.Key, item.Name, d.Info.Name + "/" + item.Group, item.Group}) {
				if row, found := byName.First(matchable(name)); found {
					usedLines.SetBit(&usedLines, row.line, 1)
					split = cmp.Or(split, row.split)
				}
			}
			if item.Split = cmp.Or(split, item.Split); split == "" {
				unlisted.add(*item)
			}
		})
		if unlisted.count > 0 && unlisted.count < d.Items.Len() {
			d.warn(UnlistedInFile, "add them to the file to move them", "the split file does not name %s; they keep their own split", d.describe(unlisted))
		}
	}
	if usedLines.Sign() == 0 {
		return fault.Dataf(fault.BadRow, "no row names an item or group of the sources").In(path).
			WithHint("write rows such as `%s,train`", datasets[0].exampleKey())
	}
	unused := spool.NewSorter(spool.Text)
	for _, rows := range byName.Groups() {
		if usedLines.Bit(rows[0].line) == 0 {
			unused.Add(spool.NumberKey(rows[0].line), rows[0].name)
		}
	}
	if unknown := unused.Finish(); unknown.Len() > 0 {
		datasets[0].warn(UnlistedInFile, "check their spelling", "the split file names items that are not here: %s", joinFew(unknown.Values()))
	}
	return nil
}

func (d *Dataset) exampleKey() string {
	if d.Items.Len() == 0 {
		return "NAME"
	}
	return d.Items.At(0).Key
}

// readSplitFile returns the rows by their matchable names.
func readSplitFile(path string) (byName spool.Index[assignment], err error) {
	file, err := os.Open(path)
	if err != nil {
		return byName, fault.Usagef("cannot read the split file: %w", err)
	}
	defer file.Close()
	rows := spool.NewSorter(codeAssignment)
	format := table.Format{Columns: []table.Column{table.Text("item", "group", "id", "name"), table.Text("split")}}
	if err := table.Read(file, path, format, func(cells *table.Row) error {
		row := assignment{name: cells.Text(0), split: SplitNamed(cells.Text(1)), line: cells.Line}
		if err := schema.CheckSplitName(row.split); err != nil {
			return cells.Errorf("%w", err).WithHint("write train, validation, test or a name of your own")
		}
		rows.Add(matchable(row.name), row)
		return nil
	}); err != nil {
		return byName, err
	}
	byName = rows.Finish()
	for _, same := range byName.Groups() {
		if other := slices.IndexFunc(same, func(row assignment) bool { return row.split != same[0].split }); other >= 0 {
			return byName, fault.Dataf(fault.BadRow, "%s is in %s here, but in %s on line %d", same[other].name, same[other].split, same[0].split, same[0].line).
				In(path).At("line %d", same[other].line).WithHint("remove one of the two rows")
		}
	}
	return byName, nil
}

// matchable ignores letter case, a file's extension, and the leading zeros that a spreadsheet takes from a name such as 0601.
func matchable(name string) string {
	name = formats.Fold(formats.WithoutMediaExtension(name))
	if name != "" && strings.Trim(name, "0123456789") == "" {
		return "0" + strings.TrimLeft(name, "0")
	}
	return name
}
