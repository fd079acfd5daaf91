//go:build unix

package bench

import (
	"bufio"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"github.com/salpack/salpack/eval"
	"github.com/salpack/salpack/formats/fixture"
	"github.com/salpack/salpack/formats/fixture/catalog"
	"github.com/salpack/salpack/ingest"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/ingest/sourcetest"
	"github.com/salpack/salpack/internal/download/archivetest"
	"github.com/salpack/salpack/internal/testenv"
)

// input is a file or a folder that can be made at any scale.
type input struct {
	// about describes it at the large scale, and key must change when its files would.
	about, key string
	// fresh inputs come from salpack itself, and so are made again for each run.
	fresh bool
	// write puts it in an empty folder, as the only entry.
	write func(t *testing.T, inputs shelf, parent string, scale int)
}

// shelf has the folders of the inputs that are kept between runs, and of the fresh ones.
type shelf struct{ kept, fresh string }

// path returns where an input is, making it if need be.
func (s shelf) path(t *testing.T, in *input, scale int) string {
	if in == nil {
		return ""
	}
	root := s.kept
	if in.fresh {
		root = s.fresh
	}
	parent := filepath.Join(root, fmt.Sprintf("%.6x-%d", sha256.Sum256([]byte(in.key)), scale))
	if _, err := os.Stat(parent); err != nil {
		unfinished := parent + ".part"
		check(t, os.RemoveAll(unfinished))
		check(t, os.MkdirAll(unfinished, 0o755))
		in.write(t, s, unfinished, scale)
		check(t, os.Rename(unfinished, parent))
	}
	return onlyEntry(t, parent)
}

func onlyEntry(t *testing.T, parent string) string {
	entries, err := os.ReadDir(parent)
	if err != nil || len(entries) != 1 {
		t.Fatalf("%s should have one entry, and has %v (%v); delete it", parent, entries, err)
	}
	return filepath.Join(parent, entries[0].Name())
}

// growth is the field of a size that grows with the scale.
type growth func(*fixture.Size) *int

func byItems(s *fixture.Size) *int  { return &s.Items }
func byFrames(s *fixture.Size) *int { return &s.Frames }

// generated is a fixture, all of whose pictures are drawn.
func generated(about, name string, grows growth, size fixture.Size) *input {
	return &input{about: about, key: fmt.Sprint(about, name, size), write: func(t *testing.T, _ shelf, parent string, scale int) {
		f, found := catalog.Named(name)
		if !found {
			t.Fatalf("no fixture is named %q", name)
		} else if f.NeedsFFmpeg {
			testenv.Program(t, "ffmpeg")
		}
		scaled := size
		*grows(&scaled) *= scale
		_, _, err := f.Generate(parent, scaled)
		check(t, err)
	}}
}

// linked is so many copies of a fixture at the small scale, made of hard links. In each copy
// the items have new numbers, which the pattern's group finds in a path.
func linked(about, name string, size fixture.Size, copies int, pattern string) *input {
	original, number := generated("", name, byItems, size), regexp.MustCompile(pattern)
	return &input{about: about, key: fmt.Sprint(original.key, copies, pattern), write: func(t *testing.T, inputs shelf, parent string, scale int) {
		from := inputs.path(t, original, 1)
		to := fixture.NewBuilder(filepath.Join(parent, filepath.Base(from)), size)
		for _, file := range filesIn(t, from) {
			at := number.FindStringSubmatchIndex(file)
			if at == nil {
				to.Check(os.Link(filepath.Join(from, file), to.Path(file)))
				continue
			}
			first, _ := strconv.Atoi(file[at[2]:at[3]])
			for n := range copies * scale {
				renamed := fmt.Sprintf("%s%0*d%s", file[:at[2]], at[3]-at[2], first+n*size.Items, file[at[3]:])
				to.Check(os.Link(filepath.Join(from, file), to.Path(renamed)))
			}
		}
		check(t, to.Err())
	}}
}

func filesIn(t *testing.T, folder string) (files []string) {
	check(t, fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, name)
		}
		return err
	}))
	return files
}

// salicon is one picture under many names, with mouse tracks that wander all over it.
func salicon(about string, pictures int) *input {
	const width, height, workers, points = 640, 480, 60, 100
	return &input{about: about, key: fmt.Sprint("salicon", pictures, workers, points), write: func(t *testing.T, _ shelf, parent string, scale int) {
		b := fixture.NewBuilder(filepath.Join(parent, "download"), fixture.Size{Width: width, Height: height, Grain: true})
		name := func(id int) string { return fmt.Sprintf("COCO_train2014_%012d.jpg", id) }
		b.Picture("images/train/"+name(0), b.Scene("", 0).Picture())
		file, err := os.Create(b.Path("annotations/fixations_train2014.json"))
		check(t, err)
		defer file.Close()
		text, opening := bufio.NewWriter(file), `{"type": "fixations", "annotations": [`
		var images []byte
		random := rand.New(rand.NewPCG(1, 2))
		for id := range pictures * scale {
			if id > 0 {
				b.Check(os.Link(b.Path("images/train/"+name(0)), b.Path("images/train/"+name(id))))
			}
			images = fmt.Appendf(images, `,{"id": %d, "file_name": %q, "width": %d, "height": %d}`, id, name(id), width, height)
			for worker := range workers {
				fmt.Fprintf(text, `%s{"id": %d, "image_id": %d, "worker_id": %d, "fixations": `, opening, id*workers+worker, id, worker)
				x, y, separator := random.IntN(width), random.IntN(height), "["
				for range points {
					x, y = (x+width+random.IntN(21)-10)%width, (y+height+random.IntN(21)-10)%height
					fmt.Fprintf(text, "%s[%d, %d]", separator, y+1, x+1)
					separator = ", "
				}
				text.WriteString("]}")
				opening = ", "
			}
		}
		fmt.Fprintf(text, `], "images": [%s]}`, images[1:])
		b.Check(text.Flush())
		check(t, b.Err())
	}}
}

// thumbnails is a few pictures and masks under many names, which do not count on from each other.
func thumbnails(about string, pictures int) *input {
	const originals, groups = 100, 80
	return &input{about: about, key: fmt.Sprint("thumbnails", pictures), write: func(t *testing.T, _ shelf, parent string, scale int) {
		b := fixture.NewBuilder(filepath.Join(parent, "Cosal2015"), fixture.Size{Width: 64, Height: 48, Grain: true})
		name := func(number int) string {
			return fmt.Sprintf("%d/%.8x", number%groups, sha256.Sum256(fmt.Append(nil, number)))
		}
		for number := range pictures * scale {
			image, mask := "image/"+name(number)+".jpg", "gt/"+name(number)+".png"
			if number < originals {
				scene := b.Scene(name(number), 0)
				b.Picture(image, scene.Picture())
				b.Picture(mask, scene.Mask())
				continue
			}
			b.Check(os.Link(b.Path("image/"+name(number%originals)+".jpg"), b.Path(image)))
			b.Check(os.Link(b.Path("gt/"+name(number%originals)+".png"), b.Path(mask)))
		}
		check(t, b.Err())
	}}
}

// derived is a file or folder of that name, made from another input.
func (in *input) derived(name string, fresh bool, write func(t *testing.T, from, to string)) *input {
	return &input{about: in.about, key: in.key + name, fresh: fresh, write: func(t *testing.T, inputs shelf, parent string, scale int) {
		write(t, inputs.path(t, in, scale), filepath.Join(parent, name))
	}}
}

// packedBy runs a program in the input's folder, with the archive's path and "." as its last arguments.
func (in *input) packedBy(name, program string, args ...string) *input {
	return in.derived(name, false, func(t *testing.T, from, to string) {
		command := exec.Command(testenv.Program(t, program), append(args, to, ".")...)
		command.Dir = from
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", program, err, output)
		}
	})
}

func (in *input) zipped() *input { return in.packedBy("download.zip", "zip", "-qr") }

func (in *input) inRar(name string, kind archivetest.Rar) *input {
	return in.derived(name, false, func(t *testing.T, from, to string) {
		files := archivetest.Files{}
		for _, file := range filesIn(t, from) {
			data, err := os.ReadFile(filepath.Join(from, file))
			check(t, err)
			files[file] = string(data)
		}
		check(t, os.WriteFile(to, []byte(files.Rar(kind)[0]), 0o644))
	})
}

func (in *input) store() *input { return in.storeWith(ingest.Options{}) }

func (in *input) storeWith(options ingest.Options) *input {
	return in.derived(fmt.Sprint("store", options.ShardSize), true, func(t *testing.T, from, to string) {
		_, err := ingest.Run(t.Context(), []string{from}, to, options)
		check(t, err)
	})
}

// ownMasks gives the masks of thumbnails, which are perfect predictions.
func (in *input) ownMasks() *input {
	return in.derived("masks", true, func(t *testing.T, from, to string) { check(t, os.Symlink(filepath.Join(from, "gt"), to)) })
}

func (in *input) predictedMaps() *input {
	return in.derived("maps", true, func(t *testing.T, from, to string) {
		_, err := eval.WriteBaseline(t.Context(), from, to, eval.BaselineOptions{Kind: eval.Centre})
		check(t, err)
	})
}

func (in *input) predictedScanpaths() *input {
	return in.derived("scanpaths.csv", true, func(t *testing.T, from, to string) {
		text, random := []byte("id,x,y,duration_s\n"), rand.New(rand.NewPCG(3, 4))
		for _, sample := range sourcetest.Read(t, from, source.Options{}) {
			for range 10 {
				text = fmt.Appendf(text, "%s,%.4f,%.4f,0.25\n", sample.ID, random.Float64(), random.Float64())
			}
		}
		check(t, os.WriteFile(to, text, 0o644))
	})
}
