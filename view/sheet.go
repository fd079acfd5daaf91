package view

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"slices"
	"strings"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/ordered"
	"github.com/salpack/salpack/internal/picture"
	"github.com/salpack/salpack/internal/storage"
	"github.com/salpack/salpack/internal/units"
	"github.com/salpack/salpack/view/gallery"
)

const (
	// DefaultTiles and MaxTiles count the tiles of a contact sheet.
	DefaultTiles = 24
	MaxTiles     = 1000

	sheetMargin, captionHeight, lineHeight = 12, 48, 16
)

var (
	sheetTile   = image.Pt(288, 180)
	sheetColour = image.NewUniform(color.RGBA{22, 24, 29, 255})
	textColour  = image.NewUniform(color.RGBA{228, 231, 236, 255})
	faintColour = image.NewUniform(color.RGBA{150, 157, 170, 255})
)

// Sheet describes a contact sheet.
type Sheet struct {
	Path string `json:"path"`
	// IDs names the tiles, row by row.
	IDs []string `json:"ids"`
	// Problems says why each tile that is marked as unreadable is so.
	Problems []error `json:"-"`
}

// WriteSheet writes a PNG file of up to count entries with their overlays and names: the worst if there are predictions,
// else a spread over the datasets and through each.
func (v *Viewer) WriteSheet(ctx context.Context, path string, count int) (*Sheet, error) {
	if count < 1 || count > MaxTiles {
		return nil, fault.Usagef("a contact sheet has from 1 to %d tiles", MaxTiles)
	}
	if storage.IsRemote(path) {
		return nil, fault.Usagef("a contact sheet is written to disk only").In(path)
	}
	if err := storage.CheckApart(v.sources, path); err != nil {
		return nil, err
	}
	entries, err := v.pick(ctx, count)
	if err != nil {
		return nil, err
	}
	sheet := &Sheet{Path: path}
	canvas, err := v.paintSheet(ctx, sheet, entries)
	if err != nil {
		return nil, err
	}
	file, err := picture.EncodePNG(canvas)
	if err != nil {
		return nil, err
	}
	return sheet, storage.WriteFile(path, file)
}

// paintSheet notes in sheet what it has painted.
func (v *Viewer) paintSheet(ctx context.Context, sheet *Sheet, entries []gallery.Entry) (*image.RGBA, error) {
	columns := 4
	for columns*columns < len(entries) {
		columns += 2
	}
	columns = max(1, min(columns, len(entries)))
	step := sheetTile.Add(image.Pt(sheetMargin, captionHeight))
	rows := (len(entries) + columns - 1) / columns
	canvas := image.NewRGBA(image.Rect(0, 0, sheetMargin+columns*step.X, sheetMargin+rows*step.Y))
	draw.Draw(canvas, canvas.Rect, sheetColour, image.Point{}, draw.Src)
	placeOf := func(index int) image.Rectangle {
		return image.Rectangle{Max: sheetTile}.Add(image.Pt(sheetMargin+index%columns*step.X, sheetMargin+index/columns*step.Y))
	}

	problems := make([]error, len(entries))
	if err := ordered.Each(ctx, len(entries), ordered.AllCores(), func(ctx context.Context, index int) error {
		problems[index] = v.paintEntry(ctx, canvas, placeOf(index), entries[index])
		return fault.UnlessData(problems[index])
	}); err != nil {
		return nil, err
	}
	pen, err := newPen(canvas)
	if err != nil {
		return nil, err
	}
	for index, entry := range entries {
		sheet.IDs = append(sheet.IDs, entry.ID)
		place := placeOf(index)
		pen.write(entry.ID, textColour, place.Min.X, place.Max.Y+lineHeight)
		pen.write(v.describe(entry), faintColour, place.Min.X, place.Max.Y+2*lineHeight)
		if problems[index] != nil {
			sheet.Problems = append(sheet.Problems, problems[index])
			pen.write("cannot be read", faintColour, place.Min.X+sheetMargin, place.Min.Y+2*lineHeight)
		}
	}
	return canvas, nil
}

func (v *Viewer) paintEntry(ctx context.Context, sheet *image.RGBA, place image.Rectangle, entry gallery.Entry) error {
	draw.Draw(sheet, place, tileColour, image.Point{}, draw.Src)
	tile, err := v.tile(ctx, entry.Key, place.Size(), true)
	if err == nil {
		draw.Draw(sheet, tile.Rect.Add(place.Min).Add(place.Size().Sub(tile.Rect.Size()).Div(2)), tile, image.Point{}, draw.Src)
	}
	return err
}

func (v *Viewer) describe(entry gallery.Entry) string {
	words := []string{v.gallery.Sections[entry.Section].Split, entry.Group}
	if entry.Frames > 1 {
		words = append(words, units.Count(entry.Frames, "frame"))
	}
	if entry.Score != nil {
		words = append(words, fmt.Sprintf("%s %.3f", v.measure(), *entry.Score))
	}
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " · ")
}

// pick gives each dataset an equal share of the tiles, as far as it has entries, and takes them at even steps.
func (v *Viewer) pick(ctx context.Context, count int) (picked []gallery.Entry, err error) {
	if v.measure() != "" {
		page, err := v.gallery.List(ctx, gallery.Filter{}, 0, count)
		return page.Entries, err
	}
	type share struct {
		dataset     string
		size, tiles int
	}
	var shares []*share
	total := 0
	for _, section := range v.gallery.Sections {
		if len(shares) == 0 || shares[len(shares)-1].dataset != section.Dataset {
			shares = append(shares, &share{dataset: section.Dataset})
		}
		shares[len(shares)-1].size += section.Size
		total += section.Size
	}
	for turn, left := 0, min(count, total); left > 0; turn++ {
		if next := shares[turn%len(shares)]; next.tiles < next.size {
			next.tiles, left = next.tiles+1, left-1
		}
	}
	for _, share := range shares {
		for tile := range share.tiles {
			page, err := v.gallery.List(ctx, gallery.Filter{Dataset: share.dataset}, tile*share.size/share.tiles, 1)
			if err != nil {
				return nil, err
			}
			picked = append(picked, page.Entries...)
		}
	}
	return picked, nil
}

// pen writes the captions of a sheet.
type pen struct{ font.Drawer }

func newPen(sheet draw.Image) (*pen, error) {
	typeface, err := opentype.Parse(goregular.TTF)
	if err != nil {
		return nil, err
	}
	face, err := opentype.NewFace(typeface, &opentype.FaceOptions{Size: 13, DPI: 72, Hinting: font.HintingFull})
	return &pen{font.Drawer{Dst: sheet, Face: face}}, err
}

// write keeps the end of a text that is wider than a tile, as that is where ids differ.
func (p *pen) write(text string, colour image.Image, x, baseline int) {
	letters := []rune(text)
	letters = letters[max(0, len(letters)-sheetTile.X):]
	for ; p.MeasureString(text).Ceil() > sheetTile.X; text = "…" + string(letters) {
		letters = letters[1:]
	}
	p.Src, p.Dot = colour, fixed.P(x, baseline)
	p.DrawString(text)
}
