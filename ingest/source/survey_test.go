package source_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/formats/fixture"
	"github.com/salpack/salpack/formats/fixture/catalog"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/ingest/sourcetest"
)

func TestABrokenLinkIsNamedAsOne(t *testing.T) {
	folder := catalog.Generate(t, "cosal2015", fixture.Size{})
	link := filepath.Join(folder, "Image", "apple", "apple_099.jpg")
	os.MkdirAll(filepath.Dir(link), 0o777)
	if err := os.Symlink("nowhere", link); err != nil {
		t.Skip("this system makes no links")
	}
	err := sourcetest.List(t, folder, source.Options{})[0].Survey(t.Context(), func(formats.Item, source.Survey) error { return nil })
	if err == nil || !strings.Contains(err.Error(), link+": this is a broken link") {
		t.Errorf("got %v", err)
	}
}
