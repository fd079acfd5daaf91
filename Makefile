# The targets need only Go and make. With ffmpeg and libjpeg-turbo installed, they use those too.

# The binary loads libjpeg-turbo at run time, and needs no C compiler.
GO_BUILD = CGO_ENABLED=0 go build
export AWS_EC2_METADATA_DISABLED = true

.PHONY: build demo test test-services bench bench-services race fuzz lint dist clean

build:
	$(GO_BUILD) -o bin/salpack ./cmd/salpack

demo: build
	rm -rf demo
	go run ./formats/fixture/generate -out demo/downloads -items 6 -width 480 -height 320 salicon cosal2015
	go run ./formats/fixture/generate -out demo/downloads -items 3 -width 1024 -height 512 salient360-images
	bin/salpack ingest demo/downloads --out demo/store
	bin/salpack validate demo/store
	bin/salpack inspect demo/store
	bin/salpack view demo/store --out demo/contact-sheet.png --tiles 8

test:
	go test ./...

# ONLY picks cases by a regular expression; those that are too slow for the default run, such as tree, run only so.
bench: build
	go test -c -o bin/bench ./cmd/salpack/bench
	bin/bench -test.run Features -salpack bin/salpack -only '$(value ONLY)'

# These two also need micromamba.
test-services:
	.ci/services

bench-services:
	.ci/services -run NONE -bench Services -benchtime 1x

race:
	go test -race ./ingest/... ./view/gallery ./internal/cache ./internal/ordered ./internal/spool ./internal/storage/... ./internal/download/... ./internal/video/...

fuzz:
	.ci/fuzz

lint:
	test -z "$$(gofmt -l $$(go list -f '{{.Dir}}' ./...))"
	go vet -tags services ./...
	go tool staticcheck -tags services ./...

dist:
	go run ./internal/dist $(PLATFORMS)

clean:
	rm -rf bin demo dist .run
