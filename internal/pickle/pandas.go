package pickle

import "github.com/salpack/salpack/internal/fault"

// Limits of a data frame.
const (
	MaxFrameColumns = 1 << 10
	MaxFrameCells   = 1 << 22
)

// Frame holds the named columns of a pandas DataFrame. Numbers in a typed
// column are float64. Columns that are not plain NumPy arrays are left out.
type Frame map[string][]Value

// block is some columns of one type: row i of values is the column at the i-th of places.
type block struct{ values, places Value }

// AsFrame interprets a pandas.DataFrame, as pickled by pandas 0.14.1 or later, whose column names are Python objects.
func AsFrame(v Value) (Frame, error) {
	object, ok := objectOf(v, "DataFrame")
	if !ok {
		return nil, fault.Dataf(fault.Unreadable, "the pickle does not hold a pandas DataFrame")
	}
	axes, blocks := axesAndBlocks(object.State)
	index, ok := objectOf(at(axes, 0), "_new_Index")
	if !ok {
		return nil, fault.Dataf(fault.Unreadable, "the DataFrame is in a form that salpack does not know")
	}
	names, err := AsArray(Get(at(index.Args, 1), "data"))
	if err != nil || names.Columns != 1 {
		return nil, fault.Dataf(fault.Unreadable, "the DataFrame's column names are not a NumPy vector")
	}
	frame, columns, cells := Frame{}, 0, 0
	for _, block := range blocks {
		values, err := AsArray(block.values)
		if err != nil && fault.KindOf(err) != fault.Data {
			return nil, err
		} else if err != nil {
			continue
		}
		if columns, cells = columns+values.Rows, cells+values.Len(); columns > MaxFrameColumns || cells > MaxFrameCells {
			return nil, fault.Dataf(fault.OverLimit, "the DataFrame is over the limit of %d columns or %d cells", MaxFrameColumns, MaxFrameCells)
		}
		if err := frame.add(values, block.places, names); err != nil {
			return nil, err
		}
	}
	return frame, nil
}

// axesAndBlocks opens the BlockManager, which is a frame's state or an entry in it.
func axesAndBlocks(state Value) (axes Value, blocks []block) {
	for _, holder := range []Value{state, Get(state, "_data"), Get(state, "_mgr")} {
		manager, ok := objectOf(holder, "BlockManager")
		if !ok {
			continue
		}
		if stored := Get(at(manager.State, 3), "0.14.1"); stored != nil {
			for _, entry := range Items(Get(stored, "blocks")) {
				blocks = append(blocks, block{Get(entry, "values"), Get(entry, "mgr_locs")})
			}
			return Get(stored, "axes"), blocks
		}
		for _, entry := range Items(at(manager.Args, 0)) { // since pandas 1.3
			if call, ok := entry.(*Object); ok {
				blocks = append(blocks, block{at(call.Args, 0), at(call.Args, 1)})
			}
		}
		return at(manager.Args, 1), blocks
	}
	return nil, nil
}

func (f Frame) add(values Array, places Value, names Array) error {
	for row := range values.Rows {
		place := placeAt(places, row)
		if place < 0 || place >= names.Rows {
			return fault.Dataf(fault.Unreadable, "the DataFrame has a column without a name")
		}
		if name, ok := names.value(place, 0).(string); ok {
			f[name] = make([]Value, values.Columns)
			for i := range values.Columns {
				f[name][i] = values.value(row, i)
			}
		}
	}
	return nil
}

// placeAt returns the i-th number of a slice or an array, or -1.
func placeAt(places Value, i int) int {
	if slice, ok := objectOf(places, "slice"); ok {
		start, _ := Number(at(slice.Args, 0))
		step, ok := Number(at(slice.Args, 2))
		if !ok {
			step = 1
		}
		return int(start) + i*int(step)
	}
	if array, err := AsArray(places); err == nil && array.Columns == 1 && i < array.Rows {
		return int(array.Float(i, 0))
	}
	return -1
}
