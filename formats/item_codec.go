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
			codeAttribute(c, new(attributeOf(name, value)))
		}
		return
	}
	if count > 0 {
		*attributes = make(map[string]any, count)
	}
	for range count {
		var next attribute
		codeAttribute(c, &next)
		(*attributes)[next.name] = next.value()
	}
}

// attribute has a value in one of three forms. The usual two are spared JSON, which is slow.
type attribute struct {
	name, text string
	form       valueForm
	integer    int64
}

type valueForm int

const (
	asJSON valueForm = iota
	asText
	asInteger
)

func codeAttribute(c *spool.Coder, a *attribute) {
	spool.Texts(c, &a.name, &a.text)
	spool.Number(c, &a.form)
	spool.Number(c, &a.integer)
}

func attributeOf(name string, value any) attribute {
	switch value := value.(type) {
	case string:
		return attribute{name: name, form: asText, text: value}
	case int64:
		return attribute{name: name, form: asInteger, integer: value}
	}
	text, _ := json.Marshal(value)
	return attribute{name: name, text: string(text)}
}

func (a attribute) value() any {
	switch a.form {
	case asText:
		return a.text
	case asInteger:
		return a.integer
	}
	var value any
	if json.Unmarshal([]byte(a.text), &value) != nil {
		return math.NaN() // which has no JSON either, so that writing its row still fails
	}
	return value
}
