// Package pickle reads Python pickles, of protocols 0 to 5, as data. Nothing is
// imported or called: a call is kept as an Object that names its class, and
// AsArray and AsFrame make sense of those that NumPy and pandas write.
package pickle

import "slices"

// Value is nil, a bool, an int64, a float64, a string, a Tuple, a *List, a
// *Dict, a Global or an *Object. Text and bytes are both strings, and sets are
// lists. NumPy's numeric scalars, and integers beyond 64 bits, are float64.
// Values may be shared, and may contain themselves.
type Value any

// Tuple is a Python tuple.
type Tuple []Value

// List is a Python list or set.
type List struct{ Items []Value }

// Dict is a Python dictionary.
type Dict struct {
	// Pairs holds a key, its value, the next key and so on.
	Pairs []Value
	// asked spares a long dictionary that is shared many times from being searched as often.
	asked map[string]Value
}

// Global names a class or function.
type Global struct{ Module, Name string }

// Object is a call that Python would make, and the state that it would give the result.
type Object struct {
	Class Global
	Args  Tuple
	State Value
}

// Get returns the value of a key in a dictionary, or nil if v is none or lacks it.
func Get(v Value, key string) Value {
	dict, ok := v.(*Dict)
	if !ok {
		return nil
	}
	const longestShort = 64
	if len(dict.Pairs) <= longestShort {
		return dict.search(key)
	}
	value, known := dict.asked[key]
	if !known {
		if value = dict.search(key); dict.asked == nil {
			dict.asked = map[string]Value{}
		}
		dict.asked[key] = value
	}
	return value
}

func (d *Dict) search(key string) Value {
	for i := len(d.Pairs) - 2; i >= 0; i -= 2 {
		if name, ok := d.Pairs[i].(string); ok && name == key {
			return d.Pairs[i+1]
		}
	}
	return nil
}

// Items returns the members of a tuple or list. It is nil for anything else.
func Items(v Value) []Value {
	switch v := v.(type) {
	case Tuple:
		return v
	case *List:
		if v.Items == nil {
			return []Value{}
		}
		return v.Items
	}
	return nil
}

// Number returns an integer, a float or the only element of a NumPy array.
func Number(v Value) (float64, bool) {
	switch v := v.(type) {
	case int64:
		return float64(v), true
	case float64:
		return v, true
	}
	if array, err := AsArray(v); err == nil && array.Len() == 1 && array.objects == nil {
		return array.Float(0, 0), true
	}
	return 0, false
}

// at returns a member of a tuple or list, or nil.
func at(v Value, index int) Value {
	if items := Items(v); index < len(items) {
		return items[index]
	}
	return nil
}

// objectOf returns v if it is an Object of one of the classes. Modules are
// ignored, because NumPy and pandas move their classes between releases.
func objectOf(v Value, classes ...string) (*Object, bool) {
	object, ok := v.(*Object)
	return object, ok && slices.Contains(classes, object.Class.Name)
}
