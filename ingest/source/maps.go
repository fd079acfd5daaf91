package source

import (
	"cmp"
	"encoding/json"
	"image"

	"github.com/salpack/salpack/convert"
	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/pool"
	"github.com/salpack/salpack/schema"
)

// Maps says where saliency maps come from. Its zero value keeps a published map,
// and renders a missing one by the dataset's recipe, in 8 bits.
type Maps struct {
	// Render makes every map from its points, where there are any.
	Render bool `json:"render,omitempty"`
	// Sigma and HeadSigma replace the recipes with plain Gaussians, and imply Render for their map.
	Sigma     schema.Sigma `json:"sigma,omitzero"`
	HeadSigma schema.Sigma `json:"head_sigma,omitzero"`
	// Depth is the bits of a rendered map: 8 (also if 0) or 16.
	Depth int `json:"map_depth,omitempty"`
}

func (m Maps) rerenders() bool { return m.Render || !m.Sigma.IsZero() || !m.HeadSigma.IsZero() }

// Bits returns the depth of a rendered or resized map.
func (m Maps) Bits() int { return cmp.Or(m.Depth, 8) }

// Recipes render a dataset's eye maps and head maps.
type Recipes struct{ Eye, Head schema.Recipe }

// Recipes returns the recipes that a choice of maps means for this dataset.
func (d *Dataset) Recipes(maps Maps) (Recipes, error) { return d.recipesFor(d.Items, maps) }

func (d *Dataset) recipesFor(items formats.Items, maps Maps) (Recipes, error) {
	var has schema.Layers
	for _, kind := range items.Kinds() {
		has |= kind.Has
	}
	eye, eyeErr := d.recipe(d.Info.Recipe, maps.Sigma, false)
	head, headErr := d.recipe(d.Info.HeadRecipe, maps.HeadSigma, true)
	// A width in degrees is no obstacle for a dataset of unknown geometry that has no such points.
	if eyeErr != nil && has.Has(schema.FixationsLayer|schema.GazeLayer) {
		return Recipes{}, eyeErr
	}
	if headErr != nil && has.Has(schema.HeadLayer) {
		return Recipes{}, headErr
	}
	return Recipes{eye, head}, nil
}

func (d *Dataset) recipe(own *schema.Recipe, sigma schema.Sigma, head bool) (schema.Recipe, error) {
	switch {
	case !sigma.IsZero():
		recipe, err := convert.PlainRecipe(d.Info.Projection, sigma, d.Info.PixelsPerDegree)
		if err != nil {
			named := *fault.Describe(err)
			named.Message = d.Info.Name + ": " + named.Message
			return recipe, &named
		}
		// Weighing by time is a quirk in a published recipe, but in a layout's it is meant.
		recipe.ByDuration = own != nil && own.ByDuration && (own.Author == schema.ByUser || own.Author == schema.BySalpack)
		return recipe, nil
	case own == nil:
		return convert.DefaultRecipe(d.Info.Projection, d.Info.PixelsPerDegree, head), nil
	}
	recipe := *own
	recipe.Author = cmp.Or(recipe.Author, schema.ByDataset)
	if recipe.Sigma.Unit == schema.Degrees && recipe.Kernel == schema.FlatGaussian {
		recipe.PixelsPerDegree = cmp.Or(recipe.PixelsPerDegree, d.Info.PixelsPerDegree)
	}
	return recipe, nil
}

// Unheeded warns of published maps that are to be rendered but have no points, and of a width for the wrong kind of map.
func (d *Dataset) Unheeded(maps Maps) (warnings []schema.Finding) {
	const eyePoints = schema.FixationsLayer | schema.GazeLayer
	lacking := func(kind formats.Kind, sigma schema.Sigma, published, points schema.Layers) bool {
		return (maps.Render || !sigma.IsZero()) && kind.Has.Has(published) && !kind.Has.Has(points)
	}
	kept := 0
	for _, kind := range d.Items.Kinds() {
		if lacking(kind, maps.Sigma, schema.SaliencyLayer, eyePoints) || lacking(kind, maps.HeadSigma, schema.HeadSaliencyLayer, schema.HeadLayer) {
			kept += kind.Items
		}
	}
	if kept > 0 {
		warnings = append(warnings, schema.Warning(NoAnnotations, "", "add the fixations or logs to the sources",
			"%s: %d of %d items keep their published maps, for want of points to render from", d.Info.Name, kept, d.Items.Len()))
	}
	if layers := d.Layers(); !maps.Sigma.IsZero() && maps.HeadSigma.IsZero() && layers.Has(schema.HeadLayer) && !layers.Has(eyePoints) {
		warnings = append(warnings, schema.Warning(NoAnnotations, "", "give --head-sigma", "%s: --sigma is for eye maps, and there are only head directions", d.Info.Name))
	}
	return warnings
}

// EyePoints returns the points that a sample's eye map is rendered from.
func EyePoints(sample *schema.Sample, recipe schema.Recipe) []schema.Point {
	if sample.Fixations == nil {
		return pointsFor(recipe, sample.Gaze, sample.Hints.Fixations)
	}
	return pointsFor(recipe, sample.Fixations, sample.Hints.Fixations)
}

func pointsFor(recipe schema.Recipe, recorded, authors []schema.Point) []schema.Point {
	switch {
	case authors != nil && (recipe.Author != schema.ByUser || recipe.ByDuration):
		return onPicture(authors, schema.FixationsLayer, new(schema.Tally))
	case recipe.ByDuration && untimed(recorded):
		return convert.WeighByTime(recorded)
	}
	return recorded
}

// completeMaps renders the wanted maps that are missing or to be replaced.
func (r *reader) completeMaps(sample *schema.Sample) error {
	var eye, head schema.MapSource
	var err error
	if r.Want.Has(schema.HeadSaliencyLayer) {
		points := pointsFor(r.recipes.Head, sample.Head, sample.Hints.Head)
		if head, err = r.completeMap(sample, &sample.HeadSaliency, points, r.recipes.Head, r.Maps.HeadSigma); err != nil {
			return err
		}
	}
	if r.Want.Has(schema.SaliencyLayer) {
		if eye, err = r.completeMap(sample, &sample.Saliency, EyePoints(sample, r.recipes.Eye), r.recipes.Eye, r.Maps.Sigma); err != nil {
			return err
		}
	}
	sample.SaliencySource = cmp.Or(eye, head)
	return nil
}

func (r *reader) completeMap(sample *schema.Sample, slot **schema.Picture, points []schema.Point, recipe schema.Recipe, sigma schema.Sigma) (schema.MapSource, error) {
	existing := *slot
	maker := makerOf(sample, existing)
	// What a store rendered, it rendered by its recipe, from points that it may not have kept.
	keep := sigma.IsZero() && (!r.Maps.Render || maker == schema.Rendered)
	switch {
	case existing != nil && (keep || points == nil):
		return maker, nil
	case points == nil || r.Unrendered && existing == nil:
		return "", nil
	}
	if existing != nil && recipe.Width == 0 && sample.Projection == schema.Equirectangular {
		size, err := Size(existing)
		if err != nil {
			return "", err
		}
		recipe.Width, recipe.Height = size.X, size.Y
	}
	canvas := Canvas(sample)
	if canvas == (image.Point{}) && recipe.Width == 0 && sample.Projection == schema.Flat {
		return "", nil // neither the picture nor the annotation says how large the map would be
	}
	pixels, err := convert.RenderMap(AtScale(recipe, sample), points, canvas, r.Maps.Bits())
	if err != nil {
		return "", err
	}
	if existing != nil {
		pool.Release(existing.Pixels)
	}
	*slot = &schema.Picture{Pixels: pixels}
	if sample.Width == 0 {
		sample.Width, sample.Height = pixels.Bounds().Dx(), pixels.Bounds().Dy()
	}
	return schema.Rendered, nil
}

// makerOf says who made a map that a sample arrives with. A store's column speaks for
// the eye map first, so a head map is known by whether it came from a file.
func makerOf(sample *schema.Sample, existing *schema.Picture) schema.MapSource {
	switch {
	case sample.SaliencySource == "" || existing == nil || existing != sample.HeadSaliency:
		return cmp.Or(sample.SaliencySource, schema.Published)
	case existing.Path == "":
		return schema.Rendered
	}
	return schema.Published
}

// AtScale returns a recipe in degrees with the sample's own pixels in a degree, if it has that attribute.
func AtScale(recipe schema.Recipe, sample *schema.Sample) schema.Recipe {
	own, _ := sample.Attributes[formats.ScaleAttribute].(float64)
	if stored, ok := sample.Attributes[formats.ScaleAttribute].(json.Number); ok {
		own, _ = stored.Float64()
	}
	if own > 0 && recipe.PixelsPerDegree > 0 {
		recipe.PixelsPerDegree = own
	}
	return recipe
}

// Canvas returns the size in pixels on which a sample's points were recorded.
func Canvas(sample *schema.Sample) image.Point {
	return cmp.Or(sample.Hints.Canvas, image.Pt(sample.Width, sample.Height))
}

// Describe returns the dataset's description with the recipes that will be used.
func (d *Dataset) Describe(maps Maps) (schema.Description, error) {
	recipes, err := d.Recipes(maps)
	description := d.Info.Description
	if d.Layers().Has(schema.FixationsLayer | schema.GazeLayer) {
		description.Recipe = &recipes.Eye
	}
	if d.Layers().Has(schema.HeadLayer) {
		description.HeadRecipe = &recipes.Head
	}
	return description, err
}
