package formats

import (
	"encoding/json"
	"math"

	"github.com/salpack/salpack/internal/spool"
)

func codeItem(c *spool.Coder, item *Item) {
	spool.Texts(c, &item.Key, &item.Name, &item.Group, &item.Split, &item.Origin, &item.Video)
	spool.Flag(c, &item.Clip)
	spool.Number(c, &item.Frames)
	spool.Float(c, &item.Rate)
	spool.Number(c, &item.Has)
	spool.Slice(c, &item.Files, func(c *spool.Coder, file *File) { spool.Texts(c, &file.Role, &file.Path) })
	spool.Bytes(c, &item.Facts)
	codeAttributes(c, &item.Attributes)
}

func codeAttributes(c *spool.Coder, attributes *map[string]any) {
	count := len(*attributes)
	if spool.Number(c, &count); !c.Unpacking() {
		for name, value := range *attributes {
			spool.Text(c, &name)
			codeValue(c, &value)
		}
		return
	}
	if count > 0 {
		*attributes = make(map[string]any, count)
	}
	for range count {
		var name string
		var value any
		spool.Text(c, &name)
		codeValue(c, &value)
		(*attributes)[name] = value
	}
}

// valueForm says how the value of an attribute is packed. The usual ones are spared JSON, which is slow.
type valueForm int

const (
	asJSON valueForm = iota
	asText
	asInteger
	asFloat
)

func codeValue(c *spool.Coder, value *any) {
	form := asJSON
	switch (*value).(type) {
	case string:
		form = asText
	case int64:
		form = asInteger
	case float64:
		form = asFloat
	}
	switch spool.Number(c, &form); form {
	case asText:
		codeAs(c, value, spool.Text)
	case asInteger:
		codeAs(c, value, spool.Number[int64])
	case asFloat:
		codeAs(c, value, spool.Float)
	case asJSON:
		codeJSON(c, value)
	}
}

func codeAs[T any](c *spool.Coder, value *any, codec spool.Codec[T]) {
	typed, _ := (*value).(T)
	codec(c, &typed)
	*value = typed
}

// codeJSON turns a value that has no JSON into NaN, which has none either, so that writing its row fails.
func codeJSON(c *spool.Coder, value *any) {
	var text []byte
	if !c.Unpacking() {
		text, _ = json.Marshal(*value)
	}
	if spool.Bytes(c, &text); c.Unpacking() && json.Unmarshal(text, value) != nil {
		*value = math.NaN()
	}
}
