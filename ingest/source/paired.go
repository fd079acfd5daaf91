package source

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/salpack/salpack/internal/cache"
	"github.com/salpack/salpack/internal/download"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/folders"
	"github.com/salpack/salpack/internal/npy"
	"github.com/salpack/salpack/internal/spool"
	"github.com/salpack/salpack/schema"
)

// Codes of a row that has no paired file, or several.
const (
	NoPairedFile       = "no-paired-file"
	SeveralPairedFiles = "several-paired-files"
)

var pairedEndings = []string{".png", ".jpg", ".jpeg", ".npy"}

// Rows come folder by folder, so only so many listings are kept.
const maxPairedListings = 64

// Paired is a folder, archive or S3 prefix with a picture for each row: <id without the
// dataset>.png, .jpg or .npy, also below a folder named after the dataset. It is safe for concurrent use.
type Paired struct {
	files *download.FS
	// tops holds the location and, if that has one folder and nothing else, the folder.
	tops []string

	listings *cache.Recent[string, listing]
}

// listing holds a folder's pictures by their name without its ending, and its folders by their name and a slash.
type listing = spool.Index[string]

// OpenPaired opens a location.
func OpenPaired(ctx context.Context, location string) (*Paired, error) {
	files, err := download.Open(ctx, []string{location})
	if err != nil {
		return nil, err
	}
	p := &Paired{files: files, listings: cache.New[string, listing](maxPairedListings)}
	for top := "."; len(p.tops) < 2; {
		var only fs.DirEntry
		entries := 0
		if err := folders.Each(files, top, func(entry fs.DirEntry) { only, entries = entry, entries+1 }); err != nil {
			files.Close()
			return nil, err
		}
		if entries != 1 || !only.IsDir() {
			break
		}
		top = path.Join(top, only.Name())
		p.tops = append(p.tops, top)
	}
	if len(p.tops) == 0 {
		files.Close()
		return nil, fault.Usagef("this is not a folder or an archive of pictures").In(location)
	}
	return p, nil
}

// Close releases open archives and scratch space.
func (p *Paired) Close() error { return p.files.Close() }

func (p *Paired) list(folder string) (listing, error) {
	return p.listings.Load(folder, func() (listing, error) { return p.readListing(folder) })
}

func (p *Paired) readListing(folder string) (listing, error) {
	if info, err := p.files.Stat(folder); errors.Is(err, fs.ErrNotExist) || err == nil && !info.IsDir() {
		return listing{}, nil
	}
	found := spool.NewSorter(spool.Text)
	err := folders.Each(p.files, folder, func(entry fs.DirEntry) {
		name := entry.Name()
		if ending := path.Ext(name); entry.IsDir() {
			found.Add(name+"/", name)
		} else if slices.Contains(pairedEndings, strings.ToLower(ending)) {
			found.Add(strings.TrimSuffix(name, ending), name)
		}
	})
	return found.Finish(), fault.InFile(p.files.Display(folder), err)
}

// find returns what lies in the first place that has anything for an id and a suffix.
func (p *Paired) find(id, suffix string) (paths []string, err error) {
	_, key, _ := strings.Cut(id, "/")
	if !fs.ValidPath(id) {
		return nil, nil
	}
	for _, top := range p.tops {
		for _, place := range []string{path.Join(top, id), path.Join(top, key)} {
			found, err := p.list(path.Dir(place))
			for _, name := range slices.Sorted(found.Lookup(path.Base(place) + suffix)) {
				paths = append(paths, path.Join(path.Dir(place), name))
			}
			if err != nil || paths != nil {
				return paths, err
			}
		}
	}
	return nil, nil
}

// Has reports whether there is a picture for an id, or a folder, as for the id of a clip.
func (p *Paired) Has(id string) (bool, error) {
	paths, err := p.find(id, "")
	if err == nil && paths == nil {
		paths, err = p.find(id, "/")
	}
	return paths != nil, err
}

// Load reads the picture of a row: Bytes, or a Density for .npy. Its Path is as the user would
// write it. A row without one gives an error of bad data that matches fs.ErrNotExist.
func (p *Paired) Load(id string) (*schema.Picture, error) {
	paths, err := p.find(id, "")
	switch {
	case err != nil:
		return nil, err
	case len(paths) == 0:
		_, key, _ := strings.Cut(id, "/")
		return nil, fault.Dataf(NoPairedFile, "%w, nor a .jpg or .npy of that name, for the row %s", fs.ErrNotExist, id).
			In(p.files.Display(p.tops[0]) + "/" + key + ".png").WithHint("add it, or choose other rows with --split")
	case len(paths) > 1:
		return nil, fault.Dataf(SeveralPairedFiles, "both this and %s could belong to the row %s", path.Base(paths[1]), id).
			In(p.files.Display(paths[0])).WithHint("remove one of them")
	}
	picture := &schema.Picture{Path: p.files.Display(paths[0])}
	data, err := p.files.ReadFile(paths[0])
	if err != nil || !strings.EqualFold(path.Ext(paths[0]), ".npy") {
		picture.Bytes = data
		return picture, fault.InFile(picture.Path, err)
	}
	matrix, err := npy.Decode(data)
	picture.Density = &schema.Density{Width: matrix.Width, Height: matrix.Height, Values: matrix.Values}
	return picture, fault.InFile(picture.Path, err)
}

// Survey returns the id of one row that has a picture among those of an item, or "",
// and a text that changes when any of the item's pictures does.
func (p *Paired) Survey(id string, clip bool) (example, stamp string, err error) {
	suffix, example := "", id
	if clip {
		suffix = "/"
	}
	paths, err := p.find(id, suffix)
	if paths == nil {
		return "", "", err
	}
	if clip {
		frames, err := p.list(paths[0])
		names := slices.DeleteFunc(slices.Collect(frames.Keys()), func(name string) bool { return strings.HasSuffix(name, "/") })
		if err != nil || len(names) == 0 {
			return "", "", err
		}
		example += "/" + slices.Min(names)
	}
	stamp, _, err = p.files.Stamp(paths[0])
	return example, path.Base(paths[0]) + " " + stamp, err
}
