package all_test

import (
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/salpack/salpack/convert"
	"github.com/salpack/salpack/formats/all"
	"github.com/salpack/salpack/formats/fixture"
	"github.com/salpack/salpack/formats/fixture/catalog"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/ingest/sourcetest"
	"github.com/salpack/salpack/internal/testenv"
	"github.com/salpack/salpack/schema"
)

// families has the names that users' programs rely on.
var families = []struct {
	family         schema.Family
	heading, names string
}{
	{schema.Omnidirectional, "360°", "salient360-videos salient360-images salient360-2017 svr lay wild360 omniattention pvs-hm"},
	{schema.VideoGaze, "Video gaze", "dhf1k ucf-sports hollywood2 diem ledov avad coutrot1 coutrot2 etmd summe"},
	{schema.StillGaze, "Still gaze", "salicon salicon-2017 mit1003 mit300 cat2000 toronto dut-omron emod osie isun"},
	{schema.VideoObjects, "Video objects", "davsod davis2016 davis2017 fbms segtrack-v1 segtrack-v2 vos visal mcl uvsd wallflower i2r ds movics"},
	{schema.CoSaliency, "Co-saliency", "cosal2015 icoseg msrc rgbd-cosal150 rgbd-coseg183 internet-images image-pair coseg-rep safari vicosegment coca cosod3k"},
}

func TestRegistryHasExactlyThePromisedNames(t *testing.T) {
	var got, want []string
	for _, adapter := range all.Adapters() {
		got = append(got, string(adapter.Info().Family)+"/"+adapter.Info().Name)
	}
	for _, f := range families {
		for name := range strings.FieldsSeq(f.names) {
			want = append(want, string(f.family)+"/"+name)
		}
	}
	slices.Sort(got)
	slices.Sort(want)
	if len(got) != 54 || !slices.Equal(got, want) {
		t.Errorf("the %d datasets are\n%v, want\n%v", len(got), got, want)
	}
}

var (
	// A citation runs from its first author's initial to its year.
	citationForm = regexp.MustCompile(`^\p{Lu}\.[ -].* \d{4}\b.*\.$`)
	licenceForm  = regexp.MustCompile(`^\p{Lu}.*[^.]$`)
)

func TestEveryDatasetIsDescribed(t *testing.T) {
	for _, adapter := range all.Adapters() {
		info := adapter.Info()
		link, err := url.Parse(info.URL)
		_, hasFixture := catalog.Named(info.Name)
		for what, fine := range map[string]bool{
			"title, release or creator":  !slices.Contains([]string{info.Title, info.Release, info.Creator}, ""),
			"year or version":            info.Year > 1990 && info.Version > 0,
			"citation in the usual form": citationForm.MatchString(info.Citation),
			"licence in the usual form":  licenceForm.MatchString(info.Licence),
			"link to a page":             err == nil && strings.HasPrefix(link.Scheme, "http") && !link.Query().Has("q"),
			"projection of its family":   (info.Projection == schema.Equirectangular) == (info.Family == schema.Omnidirectional) && info.Projection != "",
			"level of evidence":          slices.Contains([]schema.Evidence{schema.RealFiles, schema.Documented, schema.Generic}, info.Evidence),
			"note on what is untested":   info.Evidence == schema.RealFiles || len(info.Notes) > 0,
			"layout":                     info.Layout != "",
			"fixture":                    hasFixture,
		} {
			if !fine {
				t.Errorf("%s has no %s", info.Name, what)
			}
		}
	}
}

// generateSideBySide writes fixtures below one parent, and returns that and the folder of each.
func generateSideBySide(t *testing.T, fixtures []fixture.Fixture) (parent string, folders []string) {
	testenv.Program(t, "ffmpeg")
	parent = t.TempDir()
	for index, f := range fixtures {
		folder, _, err := f.Generate(filepath.Join(parent, strconv.Itoa(index)), fixture.Size{})
		if err != nil {
			t.Fatal(err)
		}
		folders = append(folders, folder)
	}
	return parent, folders
}

// rounds deals the fixtures so that each round has one packaging of a dataset at most. The first has all datasets.
func rounds() (dealt [][]fixture.Fixture) {
	seen := map[string]int{}
	for _, f := range catalog.All() {
		if f.Layout != "" {
			continue
		}
		if seen[f.Dataset] == len(dealt) {
			dealt = append(dealt, nil)
		}
		dealt[seen[f.Dataset]] = append(dealt[seen[f.Dataset]], f)
		seen[f.Dataset]++
	}
	return dealt
}

func TestDatasetsSideBySideAreEachRecognised(t *testing.T) {
	for _, fixtures := range rounds() {
		parent, folders := generateSideBySide(t, fixtures)
		datasets := sourcetest.List(t, parent, source.Options{})
		if len(datasets) != len(fixtures) {
			t.Errorf("%d datasets are found among %d", len(datasets), len(fixtures))
		}
		for position, f := range fixtures {
			index := slices.IndexFunc(datasets, func(d *source.Dataset) bool { return d.Info.Name == f.Dataset })
			if index < 0 {
				t.Errorf("%s is not recognised", f.Name())
				continue
			}
			alone := sourcetest.List(t, folders[position], source.Options{})[0]
			if got, want := itemsOf(datasets[index]), itemsOf(alone); !slices.Equal(got, want) {
				t.Errorf("%s has %v beside the others, and %v alone", f.Name(), got, want)
			}
			checkRecipes(t, alone)
		}
	}
}

func itemsOf(dataset *source.Dataset) (items []string) {
	for item := range dataset.Items.Values() {
		items = append(items, item.Split+" "+item.Key+" "+item.Has.String())
	}
	return items
}

// checkRecipes checks those of the packaging that was found, or salpack's own in their place.
func checkRecipes(t *testing.T, dataset *source.Dataset) {
	recipes, err := dataset.Recipes(source.Maps{})
	if err != nil {
		t.Fatal(err)
	}
	for layer, recipe := range map[schema.Layers]schema.Recipe{schema.SaliencyLayer: recipes.Eye, schema.HeadSaliencyLayer: recipes.Head} {
		if err := convert.CheckRecipe(recipe); err != nil && dataset.Layers().Has(layer) {
			t.Errorf("%s of %s: %v", layer, dataset.Info.Name, err)
		}
	}
}
