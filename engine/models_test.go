package engine_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/ambimt/ambimt/engine"
)

func TestOnlyAHubNameReachesTheNetwork(t *testing.T) {
	var requests atomic.Int64
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		http.NotFound(w, r)
	}))
	defer hub.Close()
	t.Chdir(t.TempDir())
	for name, value := range map[string]string{"HF_ENDPOINT": hub.URL, "HF_HOME": t.TempDir(), "HF_HUB_OFFLINE": ""} {
		t.Setenv(name, value)
	}
	if err := os.Mkdir("t5", 0o777); err != nil || os.WriteFile(filepath.Join("t5", "config.json"), []byte(`{"model_type": "t5"}`), 0o666) != nil {
		t.Fatal(err)
	}
	for _, c := range [][2]string{{"t5", "architecture t5"}, {"t5/slip", "no such file"}, {"gone/model.amb", "no such file"}, {"./gone/model", "no such file"}, {"owner/model", "no config.json"}} {
		if _, err := engine.Open(engine.Config{Model: c[0]}); err == nil || !strings.Contains(err.Error(), c[1]) || (requests.Load() > 0) != (c[0] == "owner/model") {
			t.Errorf("%s: %v, after %d requests", c[0], err, requests.Load())
		}
	}
}

func TestABackEndThatCannotRunIsAnError(t *testing.T) {
	for _, c := range []struct {
		config engine.Config
		want   string
	}{{engine.Config{Backend: "cuda", ONNXRuntime: "absent.so"}, "AMBIMT_ONNXRUNTIME"}, {engine.Config{Backend: "tpu"}, "cpu or onnx or cuda"}, {engine.Config{Precision: "fp16"}, "always int8"}} {
		if _, err := engine.Open(c.config); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: %v", c.config, err)
		}
	}
}

func TestTokensAreTheSameAsJSON(t *testing.T) {
	texts := []string{"パンを食べた。\n㈱\"a\\b\"\x01\u2028<犬>", "", "It's \"fine\"."}
	plain, err := builtin(t).Tokenize(t.Context(), texts, engine.Options{})
	packed, packedErr := builtin(t).Tokenize(t.Context(), texts, engine.Options{TokensAsJSON: true})
	for i := range texts {
		var got, want engine.Result
		written, writeErr := packed[i].AppendJSON(nil)
		reflected, _ := json.Marshal(plain[i])
		if err != nil || packedErr != nil || writeErr != nil || json.Unmarshal(written, &got) != nil || json.Unmarshal(reflected, &want) != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s is not %s", written, reflected)
		}
	}
}
