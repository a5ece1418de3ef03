package onnx

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

func TestPlacesAgreeWithTheHeader(t *testing.T) {
	module, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/yalue/onnxruntime_go").Output()
	own, readErr := os.ReadFile("device.h")
	if err != nil || readErr != nil {
		t.Fatal(err, readErr)
	}
	program := "#include <stddef.h>\n#include \"onnxruntime_c_api.h\"\n#include \"device.h\"\n_Static_assert(ort_version == ORT_API_VERSION, \"version\");\n"
	for _, name := range regexp.MustCompile(`\bat_(\w+)`).FindAllStringSubmatch(string(own), -1) {
		program += "_Static_assert(offsetof(OrtApi, " + name[1] + ") == " + name[0] + " * sizeof(void *), \"" + name[1] + "\");\n"
	}
	compile := exec.Command("cc", "-fsyntax-only", "-I.", "-I"+strings.TrimSpace(string(module)), "-xc", "-")
	compile.Stdin = strings.NewReader(program)
	if output, err := compile.CombinedOutput(); err != nil || strings.Count(program, "offsetof") != 9 {
		t.Fatalf("%v: %s", err, output)
	}
}
