package hub

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

// mock is a hub whose large file lies on another host.
type mock struct {
	sync.Mutex
	served   []byte
	cutAfter []int // For each next download, the bytes to send before breaking off.
	ranges   []string
	leaked   bool
}

var weights, commit = bytes.Repeat([]byte("0123456789"), 30_000), strings.Repeat("c", 40)

func (m *mock) start(t *testing.T) *Repository {
	t.Helper()
	store := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		m.Lock()
		defer m.Unlock()
		m.ranges, m.leaked = append(m.ranges, r.Header.Get("Range")), m.leaked || r.Header.Get("Authorization") != ""
		whole := httptest.NewRecorder()
		http.ServeContent(whole, r, "", time.Time{}, bytes.NewReader(m.served))
		w.Header().Set("Content-Length", fmt.Sprint(whole.Body.Len()))
		if w.WriteHeader(whole.Code); m.cutAfter != nil {
			whole.Body.Truncate(m.cutAfter[0])
			if m.cutAfter = m.cutAfter[1:]; len(m.cutAfter) == 0 {
				m.cutAfter = nil
			}
		}
		_, _ = whole.Body.WriteTo(w)
	}))
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Repo-Commit", commit)
		switch name := filepath.Base(r.URL.Path); {
		case r.Header.Get("Authorization") != "Bearer secret":
			w.WriteHeader(http.StatusUnauthorized)
		case name == "config.json":
			w.Header().Set("Etag", fmt.Sprintf(`W/"%x"`, sha1.Sum([]byte("blob 2\x00{}"))))
			_, _ = w.Write([]byte("{}"))
		case name == "weights":
			w.Header().Set("X-Linked-Etag", fmt.Sprintf(`"%x"`, sha256.Sum256(weights)))
			w.Header().Set("X-Linked-Size", fmt.Sprint(len(weights)))
			http.Redirect(w, r, store.URL, http.StatusFound)
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(store.Close)
	t.Cleanup(hub.Close)
	for name, value := range map[string]string{"HF_ENDPOINT": hub.URL + "/", "HF_TOKEN": "secret", "HF_HOME": t.TempDir(), "HF_HUB_OFFLINE": "", "HF_HUB_CACHE": ""} {
		t.Setenv(name, value)
	}
	return &Repository{Client: FromEnvironment(), ID: "owner/model", Folder: t.TempDir()}
}

func fetched(t *testing.T, r *Repository, name string) []byte {
	t.Helper()
	path, err := r.Fetch(t.Context(), name)
	data, readErr := os.ReadFile(path)
	if err != nil || readErr != nil {
		t.Fatal(err, readErr)
	}
	return data
}

func TestADownloadGoesOnWhereItBroke(t *testing.T) {
	m := &mock{served: weights, cutAfter: []int{1000, 70_000, 0}}
	r, last := m.start(t), int64(0)
	r.Progress = func(_ string, done, _ int64) { last = done }
	if path, err := r.Fetch(t.Context(), "weights"); err == nil || !strings.Contains(err.Error(), "after 71000 bytes") {
		t.Fatal(path, err)
	} else if _, err := os.Stat(path); err == nil {
		t.Fatal("a broken download left a file that looks whole")
	}
	first, again := fetched(t, r, "weights"), fetched(t, r, "weights")
	if !bytes.Equal(first, weights) || !bytes.Equal(again, weights) || last != int64(len(weights)) {
		t.Fatal("the file or its progress is wrong")
	}
	if got := strings.Join(m.ranges, ","); got != ",bytes=1000-,bytes=71000-,bytes=71000-" || m.leaked {
		t.Errorf("ranges %q, token on the other host: %v", got, m.leaked)
	}
	if string(fetched(t, r, "config.json")) != "{}" || r.Revision != commit {
		t.Errorf("revision %q", r.Revision)
	}
}

func TestFailuresNameTheirCause(t *testing.T) {
	r := (&mock{served: bytes.Repeat([]byte("x"), len(weights))}).start(t)
	_, err := r.Fetch(t.Context(), "weights")
	if left, _ := os.ReadDir(r.Folder); err == nil || !strings.Contains(err.Error(), "checksum") || len(left) > 0 {
		t.Errorf("%v, leaving %v", err, left)
	}
	if _, err := r.Fetch(t.Context(), "other"); !errors.Is(err, fs.ErrNotExist) {
		t.Error(err)
	}
	r.Token = ""
	if _, err := r.Fetch(t.Context(), "config.json"); err == nil || !strings.Contains(err.Error(), "HF_TOKEN") {
		t.Error(err)
	}
}

func TestOfflineReadsOnlyPythonsCache(t *testing.T) {
	r := new(mock).start(t)
	t.Setenv("HF_HUB_OFFLINE", "true")
	r.Client = FromEnvironment()
	if _, err := r.Fetch(t.Context(), "config.json"); err == nil || !strings.Contains(err.Error(), "HF_HUB_OFFLINE") {
		t.Fatal(err)
	}
	for path, content := range map[string]string{"refs/main": commit, "snapshots/" + commit + "/config.json": "cached"} {
		path = filepath.Join(r.Home, "hub/models--owner--model", path)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	if got := string(fetched(t, r, "config.json")); got != "cached" {
		t.Error(got)
	}
}
