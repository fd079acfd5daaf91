package audit

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"

	"github.com/salpack/salpack/audit/similar"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/ingest/training"
	"github.com/salpack/salpack/internal/spool"
	"github.com/salpack/salpack/internal/units"
	"github.com/salpack/salpack/schema"
)

// album holds a print of every picture of a validation. Its zero value is ready.
type album struct {
	index    similar.Index
	pictures *spool.Writer[albumPicture] // as the index numbers them
	sides    []side
	blanks   int
}

// side is a split of a dataset. Copies within one are not findings.
type side struct{ dataset, split string }

// hash returns 0 for no bytes.
func hash(data []byte) uint64 {
	if len(data) == 0 {
		return 0
	}
	sum := sha256.Sum256(data)
	return binary.LittleEndian.Uint64(sum[:])
}

type albumPicture struct {
	side int
	// location is the download or store, and name the group and the item.
	id, path, location, name, origin string
}

func codeAlbumPicture(c *spool.Coder, p *albumPicture) {
	spool.Number(c, &p.side)
	spool.Texts(c, &p.id, &p.path, &p.location, &p.name, &p.origin)
}

// look may run on many goroutines. What it returns adds the sample's picture, which must be decoded.
func (a *album) look(sample *schema.Sample, location, path string) (take func()) {
	picture := similar.Picture{Print: similar.NewPrint(sample.Image.Pixels)}
	if picture.Print == nil {
		return func() { a.blanks++ }
	}
	picture.Content = hash(sample.Image.Bytes)
	origin, _ := sample.Attributes[source.OriginAttribute].(string)
	name := sample.Group + "/" + sample.Item
	picture.Item = hash(fmt.Appendf(nil, "%q", []string{location, sample.Dataset, sample.Split, name, origin}))
	return func() {
		if picture.Side = a.sideOf(side{sample.Dataset, sample.Split}); a.pictures == nil {
			a.pictures = spool.NewWriter(codeAlbumPicture)
		}
		if a.index.Add(picture) {
			a.pictures.Add(albumPicture{picture.Side, sample.ID, path, location, name, origin})
		}
	}
}

func (a *album) sideOf(wanted side) int {
	for number := len(a.sides) - 1; number >= 0; number-- {
		if a.sides[number] == wanted {
			return number
		}
	}
	a.sides = append(a.sides, wanted)
	return len(a.sides) - 1
}

// surprising reports whether it is news that two items share a picture.
func (a *album) surprising(x, y albumPicture) bool {
	here, there := a.sides[x.side], a.sides[y.side]
	sameOrigin := x.origin != "" && x.origin == y.origin && here.split == there.split
	sameItem := x.location != y.location && here.dataset == there.dataset && x.name == y.name
	return !sameOrigin && !sameItem
}

// findKnownLeaks reports the training items whose video or picture is known to be in a validation or test split.
func (v *validation) findKnownLeaks() {
	leaks := source.AllKnownLeaks(v.listed)
	for _, dataset := range v.listed {
		var findings []schema.Finding
		for _, leak := range leaks {
			if leak.Dataset != dataset {
				continue
			}
			hint := "do not train on it if you score on the other; `salpack shard` leaves it out when it is given both"
			if leak.Other == dataset {
				hint = "put both in one split with --split-file, unless you must keep the published splits"
			}
			findings = append(findings, schema.Warning(training.KnownLeak, dataset.Display(""), hint, "%s (%s) has the same origin as %s (%s)",
				dataset.ID(leak.Item), leak.Item.Split, leak.Other.ID(leak.OtherItem), leak.OtherItem.Split))
		}
		v.add(findings...)
	}
}

// findDuplicates reports the items that share a picture, grouped by the two splits that they are in.
func (v *validation) findDuplicates(ctx context.Context) error {
	a := &v.album
	if a.blanks > 0 {
		v.skip("duplicates of %s too blank to be told apart", units.Count(a.blanks, "picture"))
	}
	if a.pictures == nil {
		return nil
	}
	pictures := a.pictures.Finish()
	matches, err := a.index.Matches(ctx, v.Source.Jobs, func(first, second int) bool { return a.surprising(pictures.At(first), pictures.At(second)) })
	if err != nil {
		return err
	}
	var order [][2]side
	groups := map[[2]side][]schema.Finding{}
	for _, match := range matches {
		first, second := pictures.At(match.First), pictures.At(match.Second)
		sides := [2]side{a.sides[first.side], a.sides[second.side]}
		if groups[sides] == nil {
			order = append(order, sides)
		}
		code, relation := NearDuplicate, fmt.Sprintf("looks the same (%.2f) as", match.Likeness)
		if match.Exact {
			code, relation = ExactDuplicate, "is the same file as"
		}
		groups[sides] = append(groups[sides], schema.Warning(code, second.path,
			"a model that trains on one has seen the other; move or set aside one of them with --split-file",
			"%s (%s) %s %s (%s)", second.id, sides[1].split, relation, first.id, sides[0].split))
	}
	for _, sides := range order {
		v.add(groups[sides]...)
	}
	return nil
}
