package formats_test

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/schema"
)

func numbered(count int) (items []formats.Item) {
	for number := range count {
		items = append(items, formats.Item{Key: fmt.Sprint(number), Split: []string{schema.Train, schema.Test}[number%3/2]})
	}
	return items
}

func TestAnItemComesBackWithEveryField(t *testing.T) {
	whole := formats.Item{
		Key: "a/b\xff", Name: "b", Group: "a", Split: "test", Origin: "x/1", Clip: true, Frames: 300, Rate: 29.97, Video: "b.avi", Has: schema.AllLayers,
		Files: []formats.File{{Role: "mask", Path: "m/b"}, {Role: "gaze", Path: "g.csv"}}, Facts: json.RawMessage(`{"depths":[1]}`),
		Attributes: map[string]any{"text": "", "id": int64(-1 << 60), "rate": 0.1, "yes": false, "none": nil, "tags": []any{"x"}, "ratings": map[string]any{"joy": 2.5}},
	}
	for field, value := range reflect.ValueOf(whole).Fields() {
		if value.IsZero() {
			t.Errorf("give %s a value here, and a place in codeItem", field.Name)
		}
	}
	if got := slices.Collect(formats.ItemsOf(whole, formats.Item{}).Values()); !reflect.DeepEqual(got, []formats.Item{whole, {}}) {
		t.Errorf("got %+v", got)
	}
}

func TestAnAttributeWithoutJSONIsNotPassedOver(t *testing.T) {
	if text, err := json.Marshal(formats.ItemsOf(formats.Item{Attributes: map[string]any{"x": math.Inf(1)}})); err == nil {
		t.Errorf("got %s", text)
	}
}

func TestItemsAgreeWithASlice(t *testing.T) {
	for _, count := range []int{0, 1, 7, 60_000} {
		want := numbered(count)
		items := formats.ItemsOf(want...)
		same := func(what string, got formats.Items, want []formats.Item) {
			if got.Len() != len(want) || !slices.EqualFunc(slices.Collect(got.Values()), want, func(a, b formats.Item) bool { return a.Key == b.Key && a.Split == b.Split }) {
				t.Errorf("%s of %d items gave %d, and not the %d wanted", what, count, got.Len(), len(want))
			}
		}
		for _, split := range []string{schema.Train, schema.Test, "none"} {
			is := func(item formats.Item) bool { return item.Split == split }
			isNot := func(item formats.Item) bool { return !is(item) }
			same("Where "+split, items.Where(is), slices.DeleteFunc(slices.Clone(want), isNot))
			same("Where not "+split, items.Where(isNot), slices.DeleteFunc(slices.Clone(want), is))
		}
		var joined formats.Items
		for chunk := range items.Chunks(count/3 + 1) {
			joined = joined.Concat(chunk)
		}
		same("Chunks", joined, want)
		var decoded formats.Items
		if text, err := json.Marshal(items); err != nil || json.Unmarshal(text, &decoded) != nil {
			t.Fatal("the JSON does not come back", err)
		}
		same("JSON", decoded, want)
	}
}

func TestKindsCountInOrderOfAppearance(t *testing.T) {
	want := []formats.Kind{{Traits: formats.Traits{Split: schema.Test}, Items: 3}, {Traits: formats.Traits{Split: schema.Train}, Items: 5}}
	if got := formats.ItemsOf(numbered(10)...).Slice(2, 10).Kinds(); !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}
