package layout

import (
	"io"
	"strconv"
	"strings"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/internal/fault"
	"github.com/salpack/salpack/internal/table"
)

// fbmsRegions numbers the regions of an FBMS clip as its definition file does.
// Without one, each colour but the background's is an object: white in a PPM file, else black.
func (r *reader) fbmsRegions(f file) (*colourTable, error) {
	isColour := formats.HasExtension(f.name, ".ppm")
	dir, err := r.tree.Dir(f.folder.path)
	if err != nil {
		return nil, err
	}
	name := dir.First("Def.dat")
	if name == "" {
		var background colour
		if isColour {
			background = colour{255, 255, 255}
		}
		objects, err := r.coloursUsed(f.source, &background, nil)
		return numberColours(objects), err
	}
	definition, err := r.tree.Open(dir.Join(name))
	if err != nil {
		return nil, err
	}
	defer definition.Close()
	regions, err := parseRegions(definition, dir.Join(name), isColour)
	if err != nil {
		return nil, err
	}
	numbered := numberColours(regions[1:])
	numbered.scenery = f.source.coding.Scenery[strings.ToLower(r.item.Name)]
	return numbered, nil
}

// parseRegions returns the colour of each region, the background's first. Each
// stands on the line after its label, as a grey level or as R*65536 + G*256 + B.
func parseRegions(definition io.Reader, name string, isColour bool) ([]colour, error) {
	var lines []table.Entry
	if err := table.List(definition, name, func(line table.Entry) { lines = append(lines, line) }); err != nil {
		return nil, err
	}
	var regions []colour
	for index := 1; index < len(lines); index++ {
		if !hasPrefixFold(lines[index-1].Text, "Scale of region") {
			continue
		}
		value, err := strconv.ParseUint(lines[index].Text, 10, 24)
		if err != nil || len(regions) > maxObjectID {
			return nil, fault.Dataf(fault.BadRow, "%q is not the colour of one of at most %d regions", lines[index].Text, maxObjectID+1).In(name).At("line %d", lines[index].Line)
		}
		region := colour{uint8(value), uint8(value), uint8(value)}
		if isColour {
			region = colour{uint8(value >> 16), uint8(value >> 8), uint8(value)}
		}
		regions = append(regions, region)
	}
	if regions == nil {
		return nil, fault.Dataf(fault.Truncated, "it defines no region").In(name)
	}
	return regions, nil
}
