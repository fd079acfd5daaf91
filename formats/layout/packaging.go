package layout

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/schema"
)

// packagingSpec is one arrangement of a dataset's files, as it is written.
type packagingSpec struct {
	Image, Video, Mask, Instances, Depth, Saliency oneOrMore[sourceSpec]
	HeadSaliency                                   oneOrMore[sourceSpec] `yaml:"head_saliency"`
	FixationMap                                    oneOrMore[sourceSpec] `yaml:"fixation_map"`
	Fixations, Gaze, Head                          oneOrMore[tableSpec]

	ID         string
	Group      string
	Rename     map[string]string
	Ignore     oneOrMore[string]
	Pair       string
	FirstFrame *int  `yaml:"first_frame"`
	Palette    *bool `yaml:"palette"`
}

func (spec *packagingSpec) isEmpty() bool { return reflect.ValueOf(spec).Elem().IsZero() }

// sourceSpec is a pattern, alone or with the way to read its files.
type sourceSpec struct {
	Path   string
	Coding encodingSpec `yaml:",inline"`
	table  *tableSpec
}

// UnmarshalYAML has the library's older signature, as only that keeps unknown keys an error.
func (spec *sourceSpec) UnmarshalYAML(unmarshal func(any) error) error {
	if unmarshal(&spec.Path) == nil {
		return nil
	}
	type keys sourceSpec
	return unmarshal((*keys)(spec))
}

// packaging is one arrangement of a dataset's files.
type packaging struct {
	// shared is the name in shared.yaml, if it is from there.
	shared string
	// release and expected, where set, replace the dataset's.
	release  string
	expected []schema.Count
	// sources is in the order of kinds, and for each kind in order of preference.
	sources []*source
	clips   bool
	// id holds the placeholders whose texts, joined by slashes, are an item's key.
	id []field
	// group finds the group in an item's name.
	group glob
	// rename maps names in paths, folded, to those of items.
	rename  map[string]string
	ignore  []glob
	byOrder bool
	// firstFrame, if set, is the number of the frame at position 0.
	firstFrame *int
	// palette, if set, says whether annotations must be palette pictures or must not.
	palette *bool
}

// source is where one kind of file lies, and how it is coded.
type source struct {
	kind    *kind
	pattern pattern
	coding  encoding
	// table is nil for pictures and videos.
	table *tableFormat
	// index is its place among the packaging's sources.
	index int
	// loose is true if its paths name no clip, so that files pair with frames of the same name.
	loose bool
	at    place
}

func (spec *packagingSpec) compile(shown *setup, at place) (*packaging, error) {
	p := &packaging{byOrder: spec.Pair == "order", firstFrame: spec.FirstFrame, palette: spec.Palette, rename: map[string]string{}}
	for _, from := range slices.Sorted(maps.Keys(spec.Rename)) {
		to := spec.Rename[from]
		if strings.Trim(to, ".") == "" || strings.ContainsAny(to, `/\`) {
			return nil, at.key("rename").key(from).mistake("%q cannot name an item", to)
		}
		p.rename[formats.Fold(from)] = to
	}
	if err := p.compileSources(spec, shown, at); err != nil {
		return nil, err
	}
	for _, step := range []func(*packagingSpec, place) error{p.compileID, p.compileGlobs, p.checkFrames} {
		if err := step(spec, at); err != nil {
			return nil, err
		}
	}
	for _, s := range p.sources {
		if err := p.checkSource(s, shown); err != nil {
			return nil, err
		}
	}
	return p, nil
}

func (p *packaging) compileSources(spec *packagingSpec, shown *setup, at place) error {
	for _, k := range kinds {
		for index, written := range k.specs(spec) {
			s := &source{kind: k, index: len(p.sources), at: at.key(k.key).index(index)}
			var err error
			if written.Path == "" {
				return s.at.mistake("%s needs a path", k.key)
			}
			if s.pattern, err = parsePattern(written.Path, k.extensions); err != nil {
				return s.at.key("path").mistake("%s", err)
			}
			if written.table != nil {
				s.table, err = written.table.compile(s, shown)
			} else {
				s.coding, err = written.Coding.compile(s)
			}
			if err != nil {
				return err
			}
			p.sources = append(p.sources, s)
			p.clips = p.clips || s.pattern.has(frameField) || k.isVideo()
		}
	}
	switch {
	case len(p.sources) == 0:
		return at.mistake("no files are named; add a pattern such as `image: images/{item}.jpg`")
	case len(spec.Image) > 0 && len(spec.Video) > 0:
		return at.key("video").mistake("a packaging has either image or video; list two packagings to accept both")
	}
	p.clips = p.clips || p.onlyTables() && shown.rate > 0
	return nil
}

// onlyTables reports whether the items have no files but tables.
func (p *packaging) onlyTables() bool { return p.sources[0].table != nil }

func (p *packaging) compileID(spec *packagingSpec, at place) error {
	if spec.ID == "" {
		if p.id = []field{itemField}; p.sources[0].pattern.has(groupField) {
			p.id = []field{groupField, itemField}
		}
		return nil
	}
	for element := range strings.SplitSeq(spec.ID, "/") {
		index := slices.Index([]string{splitField.String(), groupField.String(), itemField.String()}, element)
		if index < 0 {
			return at.key("id").mistake("id may only join {split}, {group} and {item} with slashes")
		}
		p.id = append(p.id, splitField+field(index))
	}
	if !slices.Contains(p.id, itemField) {
		return at.key("id").mistake("id needs {item}")
	}
	return nil
}

func (p *packaging) compileGlobs(spec *packagingSpec, at place) (err error) {
	if p.group, err = parseGlob(spec.Group); err != nil {
		return at.key("group").mistake("%s", err)
	}
	if spec.Group != "" && (!p.group.has(groupField) || p.sources[0].pattern.has(groupField)) {
		return at.key("group").mistake(`group is for paths without {group}, and finds it in an item's name: "{group}_*"`)
	}
	p.ignore, err = parseGlobs(spec.Ignore, at.key("ignore"))
	return err
}

func (p *packaging) checkFrames(spec *packagingSpec, at place) error {
	hasFrames := slices.ContainsFunc(p.sources, func(s *source) bool { return s.pattern.has(frameField) })
	switch {
	case !hasFrames && (p.byOrder || p.firstFrame != nil):
		return at.mistake("pair and first_frame are for patterns with {frame}")
	case p.firstFrame != nil && (p.byOrder || *p.firstFrame < 0 || *p.firstFrame > formats.MaxFrames):
		return at.key("first_frame").mistake("first_frame must be from 0 to %d, and does not go with `pair: order`", formats.MaxFrames)
	case len(spec.Video) > 0 && hasFrames && p.firstFrame == nil:
		return at.key("video").mistake("say which number the annotations give to a video's first frame: `first_frame: 0` or `first_frame: 1`")
	}
	return oneOf(at, "pair", spec.Pair, "number", "order")
}

// checkSource makes sure that each file of the source belongs to one item and frame.
func (p *packaging) checkSource(s *source, shown *setup) error {
	s.loose = p.clips && !s.pattern.has(itemField) && !s.kind.stimulus && s.table == nil && p.sources[0].kind.key == "image"
	for _, f := range p.id {
		// A table may leave to the item's other files what its name does not tell.
		if !s.loose && !s.pattern.has(f) && (s.table == nil || p.onlyTables() && f != itemField) {
			return s.at.mistake("%s needs %v, to tell which item a file belongs to", s.kind.key, f)
		}
	}
	switch {
	case p.clips && !s.kind.wholeItem && !s.pattern.stem.has(frameField):
		return s.at.mistake("the items are clips, so %s needs {frame} in its file name", s.kind.key)
	case s.kind.isVideo() && s.pattern.has(frameField):
		return s.at.mistake("a video is one file, so it takes no {frame}")
	case s.pattern.has(objectField) && !s.kind.labels:
		return s.at.mistake("{object} is for mask and instances")
	case s.pattern.stem.has(datasetField):
		return s.at.mistake("{dataset} stands for a folder")
	case s.table != nil:
		return p.checkTable(s, shown)
	case s.pattern.has(observerField):
		return s.at.mistake("{observer} is for fixations, gaze and head")
	}
	return nil
}

var sharedPackagings = sync.OnceValue(func() map[string]*packaging {
	var specs map[string]*packagingSpec
	at := must(decode(must(embedded.ReadFile("shared.yaml")), &specs))
	packagings := map[string]*packaging{}
	for name, spec := range specs {
		packagings[name] = must(spec.compile(&setup{}, at.key(name)))
		packagings[name].shared = name
	}
	return packagings
})

// useShared returns a copy of a packaging of shared.yaml.
func useShared(name string, others packagingSpec, at place) (*packaging, error) {
	shared := sharedPackagings()[name]
	switch {
	case shared == nil:
		return nil, at.mistake("no common packaging is called %q; they are %v", name, slices.Sorted(maps.Keys(sharedPackagings())))
	case !others.isEmpty():
		return nil, at.mistake("a common packaging is used as it is, without other patterns or settings")
	}
	copied := *shared
	return &copied, nil
}

// key returns the item's id without its dataset.
func (p *packaging) key(found captures) string {
	if len(p.id) == 1 {
		return found[itemField]
	}
	elements := make([]string, len(p.id))
	for index, f := range p.id {
		elements[index] = found[f]
	}
	return strings.Join(elements, "/")
}

// groupOf returns the group that the path or the item's name gives.
func (p *packaging) groupOf(found captures) string {
	var inName captures
	p.group.match(found[itemField], &inName)
	return cmp.Or(found[groupField], inName[groupField])
}
