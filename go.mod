module github.com/ambimt/ambimt

go 1.27

require (
	github.com/clipperhouse/uax29/v2 v2.7.1
	github.com/gofrs/flock v0.13.2
	github.com/ikawaha/kagome-dict v1.1.8
	github.com/ikawaha/kagome-dict/ipa v1.2.7
	github.com/ikawaha/kagome-dict/uni v1.2.7
	github.com/klauspost/compress v1.21.1
	github.com/kljensen/snowball v0.10.0
	github.com/nlpodyssey/gopickle v0.2.0
	github.com/nlpodyssey/safetensors v0.0.0-20250209183917-bfb01cc25f7c
	github.com/schollz/progressbar/v3 v3.19.1
	github.com/spf13/cobra v1.10.2
	github.com/yalue/onnxruntime_go v1.38.1
	golang.org/x/net v0.65.0
	golang.org/x/sys v0.51.0
	golang.org/x/term v0.49.0
	golang.org/x/text v0.45.0
	google.golang.org/protobuf v1.36.12
)

require (
	github.com/inconshreveable/mousetrap v1.1.0 // indirect
	github.com/mitchellh/colorstring v0.0.0-20190213212951-d06e56a500db // indirect
	github.com/rivo/uniseg v0.4.7 // indirect
	github.com/spf13/pflag v1.1.0 // indirect
)
