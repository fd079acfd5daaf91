package storage

import (
	"context"
	"crypto/rand"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
)

// Bucket is a Store below a prefix of an S3 bucket.
type Bucket struct {
	client   *s3.Client
	name     string
	prefix   string // empty, or ends in a slash
	attempts int
	blocks   *blockCache
}

func (b *Bucket) String() string { return b.locate("") }

func (b *Bucket) locate(key string) string {
	return strings.TrimSuffix(s3Scheme+b.name+"/"+b.prefix+key, "/")
}

func (b *Bucket) fullKey(key string) *string { return aws.String(b.prefix + key) }

// Parent returns the store one folder up, and this one's name in it. The top of a bucket has none.
func (b *Bucket) Parent() (parent *Bucket, name string) {
	if b.prefix == "" {
		return nil, b.name
	}
	above := *b
	above.prefix, name = path.Split(strings.TrimSuffix(b.prefix, "/"))
	return &above, name
}

func stampOf(etag *string) string { return strings.Trim(aws.ToString(etag), `"`) }
func etagOf(stamp string) *string { return aws.String(`"` + stamp + `"`) }

// List implements Store.
func (b *Bucket) List(ctx context.Context, folder string) ([]Object, error) {
	prefix, err := folderPrefix(ctx, folder)
	if err != nil {
		return nil, err
	}
	var objects []Object
	if err := b.each(ctx, prefix, nil, func(object Object) { objects = append(objects, object) }); err != nil {
		return nil, err
	}
	sortByKey(objects) // not every server does
	return slices.Compact(objects), nil
}

// Each visits every object, in any order and perhaps twice.
func (b *Bucket) Each(ctx context.Context, visit func(Object)) error {
	return b.each(ctx, "", nil, visit)
}

// EachAtTop is Each for the objects in the top folder whose names start in a given way.
func (b *Bucket) EachAtTop(ctx context.Context, start string, visit func(Object)) error {
	return b.each(ctx, start, aws.String("/"), visit)
}

func (b *Bucket) each(ctx context.Context, prefix string, delimiter *string, visit func(Object)) error {
	pages := s3.NewListObjectsV2Paginator(b.client, &s3.ListObjectsV2Input{Bucket: &b.name, Prefix: b.fullKey(prefix), Delimiter: delimiter})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return b.explain(prefix, err)
		}
		for _, object := range page.Contents {
			// Consoles mark a folder by an empty object whose key ends in a slash.
			if key := aws.ToString(object.Key); !strings.HasSuffix(key, "/") {
				visit(Object{strings.TrimPrefix(key, b.prefix), aws.ToInt64(object.Size), stampOf(object.ETag)})
			}
		}
	}
	return nil
}

// Delete implements Store.
func (b *Bucket) Delete(ctx context.Context, key string) error {
	if err := admit(ctx, key); err != nil {
		return err
	}
	_, err := b.client.DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: &b.name, Key: b.fullKey(key)})
	return unlessMissing(b.explain(key, err))
}

// Swap implements Store by a conditional write.
func (b *Bucket) Swap(ctx context.Context, key string, data []byte, expected Version) error {
	if err := admit(ctx, key); err != nil {
		return err
	}
	mark := rand.Text()
	input := b.putInput(key, data)
	input.Metadata = map[string]string{markHeader: mark}
	if expected == "" {
		input.IfNoneMatch = aws.String("*")
	} else {
		input.IfMatch = etagOf(string(expected))
	}
	_, err := b.client.PutObject(ctx, input, unsignedBody)
	if responseOf(err).StatusCode != http.StatusPreconditionFailed && codeOf(err) != "NoSuchKey" {
		return b.explain(key, err)
	}
	_, err = b.confirm(ctx, key, mark, ErrConflict)
	return err
}

// markHeader holds a random text by which a writer knows its own object.
const markHeader = "salpack-write"

// confirm looks into a refused write. If an attempt took effect and its answer
// was lost, the next attempt is refused although the write succeeded.
func (b *Bucket) confirm(ctx context.Context, key, mark string, refusal error) (stamp string, err error) {
	head, err := b.client.HeadObject(ctx, &s3.HeadObjectInput{Bucket: &b.name, Key: b.fullKey(key)})
	switch {
	case err == nil && head.Metadata[markHeader] == mark:
		return stampOf(head.ETag), nil
	case err == nil || responseOf(err).StatusCode == http.StatusNotFound:
		return "", refusal
	}
	return "", b.explain(key, err)
}

// Sweep implements Store. Where uploads may not be listed, it leaves them to the bucket's lifecycle rules.
func (b *Bucket) Sweep(ctx context.Context, folder string, discard func(key string) bool) error {
	prefix, err := folderPrefix(ctx, folder)
	if err != nil {
		return err
	}
	pages := s3.NewListMultipartUploadsPaginator(b.client, &s3.ListMultipartUploadsInput{Bucket: &b.name, Prefix: b.fullKey(prefix)})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if code := codeOf(err); code == "AccessDenied" || code == "NotImplemented" || code == "NoSuchUpload" {
			return nil
		} else if err != nil {
			return b.explain(prefix, err)
		}
		for _, upload := range page.Uploads {
			// A server that ignores the prefix must not cost others their uploads.
			if key := aws.ToString(upload.Key); !strings.HasPrefix(key, b.prefix+prefix) || !discard(key[len(b.prefix):]) {
				continue
			}
			if err := b.abort(ctx, upload.Key, upload.UploadId); err != nil {
				return b.explain(prefix, err)
			}
		}
	}
	return nil
}

func (b *Bucket) abort(ctx context.Context, fullKey, upload *string) error {
	_, err := b.client.AbortMultipartUpload(ctx, &s3.AbortMultipartUploadInput{Bucket: &b.name, Key: fullKey, UploadId: upload})
	if codeOf(err) == "NoSuchUpload" {
		return nil
	}
	return err
}
