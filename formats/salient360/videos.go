package salient360

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"strings"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/schema"
)

type videos struct{}

func (videos) Info() formats.Info {
	description := release2018("salient360-videos", "Salient360! videos",
		"E. David, J. Gutiérrez, A. Coutrot, M. Perreira Da Silva and P. Le Callet. A Dataset of Head and Eye Movements for 360° Videos. MMSys 2018.",
		schema.Count{Split: schema.Unsplit, Items: int64(len(knownVideos))})
	description.Evidence = schema.RealFiles
	return formats.Info{
		Description: description, Version: 1,
		Layout: `Videos/Stimuli/<n>_<Name>.mp4
Videos/H/Scanpaths/<n>_<Name>_fixations.csv
Videos/HE/Scanpaths/{L,R}/<n>_<Name>_fixations.csv
Videos/{H,HE}/SalMaps/<n>_<Name>_<W>x<H>x<frames>_32b.bin`,
		Notes: []string{
			"The scanpaths were tested on real files; the videos and the .bin maps follow the authors' description.",
			observersNote,
			"Head points are positions resampled every 200 ms. Successive ones of an observer can share a frame.",
			"A .bin file that begins with a blank frame counts frames from 1, like the scanpaths. The blank is skipped, and the last frame's map is rendered.",
			"Without its video or maps, a clip is 20 s at its nominal rate.",
		},
	}
}

// knownVideo holds a video's name, nominal frame rate and number of frames.
type knownVideo struct {
	name   string
	rate   float64
	frames int
}

var knownVideos = []knownVideo{
	{"1_PortoRiverside", 25, 500}, {"2_Diner", 30, 600}, {"3_PlanEnergyBioLab", 25, 500}, {"4_Ocean", 30, 600},
	{"5_Waterpark", 30, 600}, {"6_DroneFlight", 25, 500}, {"7_GazaFishermen", 25, 500}, {"8_Sofa", 24, 480},
	{"9_MattSwift", 30, 600}, {"10_Cows", 24, 480}, {"11_Abbottsford", 30, 600}, {"12_TeatroRegioTorino", 30, 600},
	{"13_Fountain", 30, 600}, {"14_Warship", 25, 500}, {"15_Cockpit", 25, 500}, {"16_Turtle", 30, 600},
	{"17_UnderwaterPark", 30, 600}, {"18_Bar", 25, 501}, {"19_Touvet", 30, 600},
}

var videoFile = regexp.MustCompile(`(?i)^0*(\d+_[^.]+?)(?:_fixations\.csv$|` + shapePattern + `|\.(?:mp4|mov|mkv|webm|avi|m4v)$)`)

// videoOf returns the video that a file is of: only a name if it is not a known one, and nothing for other files.
func videoOf(file string) knownVideo {
	match := videoFile.FindStringSubmatch(file)
	if match == nil {
		return knownVideo{}
	}
	return videoNamed(match[1])
}

func videoNamed(name string) knownVideo {
	for _, known := range knownVideos {
		if strings.EqualFold(known.name, name) {
			return known
		}
	}
	return knownVideo{name: name}
}

func (videos) Detect(tree *formats.Tree) (parts []formats.Part) {
	const folders = "H/Scanpaths, HE/Scanpaths/L, HE/Scanpaths/R, H/SalMaps and HE/SalMaps"
	extensions := append([]string{"_fixations.csv", "b.bin"}, formats.VideoExtensions...)
	for _, dir := range tree.Dirs() {
		for name := range dir.Files(extensions...) {
			video := videoOf(name)
			if video.name == "" {
				continue
			}
			// Other names than the nineteen are taken only in the dataset's own folders.
			role := videoRole(dir, name)
			inPlace := role != "" && isNamed(dir.Parent(), "Scanpaths", "H", "HE")
			if role == stimulus {
				inPlace = isNamed(dir, "Stimuli") && (dir.Parent().Sub("HE", "H").Sub("Scanpaths", "SalMaps") != nil)
			}
			if video.frames > 0 || inPlace {
				parts = append(parts, filePart(dir, name, role, folders))
			}
		}
	}
	return parts
}

func videoRole(dir *formats.Dir, name string) string {
	switch isMap := formats.HasExtension(name, ".bin"); {
	case formats.HasExtension(name, formats.VideoExtensions...):
		return stimulus
	case isMap && isNamed(dir.Parent(), "HE"):
		return eyeMap
	case isMap && isNamed(dir.Parent(), "H"):
		return headMap
	case isMap:
		return ""
	case isNamed(dir.Parent(), "H"):
		return head
	}
	return eyeOf(dir)
}

func (videos) List(ctx context.Context, tree *formats.Tree, parts []formats.Part, _ formats.ListOptions) (*formats.Listing, error) {
	set := gather(parts, func(file string) string { return videoOf(file).name })
	return set.Finish(func(item *formats.Item) error {
		frames, err := countFrames(tree, *item)
		item.Clip, item.Rate, item.Frames = true, videoNamed(item.Name).rate, max(frames, 1)
		return cmp.Or(formats.LeaveToOpen(err), ctx.Err())
	})
}

// countFrames trusts the maps before the scanpaths, which can run two frames past the video's end.
func countFrames(tree *formats.Tree, item formats.Item) (frames int, err error) {
	onlyMaps := !item.Has.Has(schema.ImageLayer | schema.FixationsLayer | schema.HeadLayer)
	for _, role := range mapRoles {
		if path := item.File(role); path != "" {
			film := mapFilm{mapShape: shapeNamed(path)}
			if onlyMaps {
				film, err = inspectFilm(tree, path)
			} else {
				err = film.check(tree, path)
			}
			if err != nil {
				return 0, err
			}
			frames = max(frames, film.frames-film.lead)
		}
	}
	if frames > 0 {
		return frames, nil
	}
	tracks, err := readTracks(tree, item)
	for _, track := range tracks {
		frames = max(frames, track.frames)
	}
	if nominal := videoNamed(item.Name).frames; nominal > 0 && (frames == 0 || frames > nominal) {
		frames = nominal
	}
	return frames, err
}

// frameSlack is how far a video may fall short of its annotations: true rates include 23.976.
const frameSlack = 3

func (videos) Open(_ context.Context, tree *formats.Tree, item formats.Item, want schema.Layers) (*formats.Content, error) {
	tracks, err := readTracks(tree, item)
	if err != nil {
		return nil, err
	}
	clip := &clip{tracks: tracks}
	for _, role := range mapRoles {
		if path := item.File(role); path != "" && want.Has(layerOf[role]) {
			if err := clip.openFilm(tree, path, layerOf[role]); err != nil {
				clip.close()
				return nil, err
			}
		}
	}
	content := &formats.Content{Slack: frameSlack, Sample: clip.sample, Dropped: clip.dropped, Close: clip.close}
	if len(item.Files) > 0 {
		content.Frames = formats.NumberedFrames(item.Frames)
	}
	return content, nil
}

// clip is an opened video.
type clip struct {
	tracks map[schema.Layers]*track
	films  []openFilm
}

type openFilm struct {
	mapFilm
	file  *formats.RandomFile
	layer schema.Layers
}

func (c *clip) openFilm(tree *formats.Tree, path string, layer schema.Layers) error {
	film, err := inspectFilm(tree, path)
	if err != nil {
		return err
	}
	file, err := tree.OpenRandom(path)
	if err == nil {
		c.films = append(c.films, openFilm{film, file, layer})
	}
	return err
}

func (c *clip) sample(position int) (sample *schema.Sample, err error) {
	sample = &schema.Sample{}
	for layer, track := range c.tracks {
		*sample.Points(layer) = track.activeIn(position + 1)
	}
	for _, film := range c.films {
		if *sample.Picture(film.layer), err = film.at(film.file, position); err != nil {
			return nil, err
		}
	}
	return sample, nil
}

func (c *clip) dropped(frames int) (tally schema.Tally) {
	for layer, track := range c.tracks {
		tally.Count(formats.OutsideClip.Of(layer), track.outside(frames))
		tally.Count(formats.OffPicture.Of(layer), track.offPicture)
	}
	return tally
}

func (c *clip) close() (err error) {
	for _, film := range c.films {
		err = errors.Join(err, film.file.Close())
	}
	return err
}
