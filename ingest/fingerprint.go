package ingest

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"hash"

	"github.com/salpack/salpack/formats"
	"github.com/salpack/salpack/ingest/source"
	"github.com/salpack/salpack/internal/spool"
	"github.com/salpack/salpack/manifests"
)

// survey visits what each item's files are like, with those that the conversion adds.
func (e *Executor) survey(ctx context.Context, dataset *source.Dataset, visit func(source.Survey)) (manifests.Fingerprint, error) {
	all := newFingerprinter()
	err := dataset.Survey(ctx, func(item formats.Item, survey source.Survey) error {
		stamp, err := e.conversion.Stamp(dataset, item)
		if stamp != "" {
			survey.Files = sha256.Sum256(append(survey.Files[:], stamp...))
		}
		all.add(survey)
		visit(survey)
		return err
	})
	return all.sum(), err
}

func codeSurvey(c *spool.Coder, survey *source.Survey) {
	spool.Array(c, survey.Files[:])
	spool.Array(c, survey.Item[:])
	spool.Number(c, &survey.Bytes)
	spool.Number(c, &survey.VideoBytes)
}

type fingerprinter struct{ files, items hash.Hash }

func newFingerprinter() fingerprinter { return fingerprinter{sha256.New(), sha256.New()} }

func (f fingerprinter) add(survey source.Survey) {
	f.files.Write(survey.Files[:])
	f.items.Write(survey.Item[:])
}

func (f fingerprinter) sum() manifests.Fingerprint {
	return manifests.Fingerprint{Files: hex.EncodeToString(f.files.Sum(nil)), Items: hex.EncodeToString(f.items.Sum(nil))}
}

func shortHash(texts ...string) string {
	sum := sha256.Sum256([]byte(asJSON(texts)))
	return hex.EncodeToString(sum[:12])
}

// asJSON gives values from Go and from a parsed manifest one form in which they compare.
func asJSON(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}
