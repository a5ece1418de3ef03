// Package hub downloads a model's files from Hugging Face's hub, or from a mirror of it.
package hub

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ambimt/ambimt/internal/environment"
	"github.com/ambimt/ambimt/internal/fault"
)

// Client is the settings that huggingface_hub documents for its environment.
type Client struct {
	Endpoint, Token, Home string
	Offline               bool
	// Progress, unless nil, is told how many bytes of a file have arrived.
	Progress func(name string, done, total int64)
}

// FromEnvironment reads HF_ENDPOINT, HF_TOKEN, HF_HOME and HF_HUB_OFFLINE.
func FromEnvironment() Client {
	c := Client{Endpoint: strings.TrimRight(cmp.Or(environment.Get("HF_ENDPOINT"), "https://huggingface.co"), "/"),
		Home:    cmp.Or(environment.Get("HF_HOME"), filepath.Join(cmp.Or(environment.Get("XDG_CACHE_HOME"), "~/.cache"), "huggingface")),
		Offline: slices.Contains([]string{"1", "ON", "YES", "TRUE"}, strings.ToUpper(environment.Get("HF_HUB_OFFLINE")))}
	if rest, ok := strings.CutPrefix(c.Home, "~/"); ok {
		c.Home = filepath.Join(environment.Get("HOME"), rest)
	}
	saved, _ := os.ReadFile(filepath.Join(c.Home, "token")) // Where `hf auth login` leaves it, if anywhere.
	c.Token = strings.TrimSpace(cmp.Or(environment.Get("HF_TOKEN"), string(saved)))
	return c
}

var (
	idPattern   = regexp.MustCompile(`^\w[\w.-]{0,95}/\w[\w.-]{0,95}$`)
	hashPattern = regexp.MustCompile(`^(?:[0-9a-f]{40}|[0-9a-f]{64})$`)
)

// IsID reports whether a name has the form owner/model.
func IsID(name string) bool {
	return idPattern.MatchString(name) && !strings.Contains(name, "--") && !strings.Contains(name, "..")
}

// Repository is one revision of a model. The first file that is fetched fixes the revision.
type Repository struct {
	Client
	ID, Revision string
	// Folder takes the downloads. The caller keeps other processes out of it.
	Folder string
}

// Fetch returns the path of a whole and checked copy of a file. The error for a file that the
// repository lacks is fs.ErrNotExist.
func (r *Repository) Fetch(ctx context.Context, name string) (string, error) {
	if r.Offline {
		return r.fromSharedCache(name)
	}
	f, err := r.describe(ctx, name)
	if err != nil {
		return "", err
	}
	path := filepath.Join(r.Folder, f.hash)
	for _, whole := range []string{path, filepath.Join(r.sharedCache(), "blobs", f.hash)} {
		if f.verify(whole) == nil {
			return whole, nil
		}
	}
	return path, r.download(ctx, f, path)
}

// sharedCache is where Python's huggingface_hub keeps the model. It is only read.
func (r *Repository) sharedCache() string {
	return filepath.Join(cmp.Or(environment.Get("HF_HUB_CACHE"), filepath.Join(r.Home, "hub")), "models--"+strings.Replace(r.ID, "/", "--", 1))
}

func (r *Repository) fromSharedCache(name string) (string, error) {
	revision, err := os.ReadFile(filepath.Join(r.sharedCache(), "refs", "main"))
	if r.Revision = strings.TrimSpace(string(revision)); err != nil {
		return "", fault.New(fault.IO, "%s is not in the cache, and HF_HUB_OFFLINE is set; unset it for one run, or name a folder", r.ID)
	}
	path := filepath.Join(r.sharedCache(), "snapshots", r.Revision, name)
	_, err = os.Stat(path)
	return path, err
}

// remote is what the hub says of a file. hash is its SHA-256, or its SHA-1 as a git blob.
type remote struct {
	name, hash string
	size       int64
}

const patience = 60 * time.Second // For an answer, and for each next part of it.

// request follows redirects, and with stay only until one describes the file. The token goes to no other host.
func (r *Repository) request(ctx context.Context, method, name string, header http.Header, stay bool) (*http.Response, error) {
	address := r.Endpoint + "/" + r.ID + "/resolve/" + cmp.Or(r.Revision, "main") + "/" + url.PathEscape(name)
	request, err := http.NewRequestWithContext(ctx, method, address, nil)
	if err != nil {
		return nil, fault.New(fault.InvalidArgument, "HF_ENDPOINT is not an address: %v", err)
	}
	header.Set("Accept-Encoding", "identity")
	if request.Header = header; r.Token != "" {
		header.Set("Authorization", "Bearer "+r.Token)
	}
	client := http.Client{CheckRedirect: func(next *http.Request, before []*http.Request) error {
		away := next.URL.Host != request.URL.Host || next.URL.Scheme != request.URL.Scheme
		if away {
			next.Header.Del("Authorization")
		}
		if len(before) >= 10 || stay && next.Response.Header.Get("X-Linked-Etag") != "" {
			return http.ErrUseLastResponse
		}
		return nil
	}}
	response, err := client.Do(request)
	if err != nil {
		return nil, fault.New(fault.IO, "cannot fetch %s of %s (%v); check the network and HF_ENDPOINT, or name a folder", name, r.ID, err)
	} else if response.StatusCode < 400 {
		return response, nil
	}
	_ = response.Body.Close() // Nothing was read.
	switch response.StatusCode {
	case http.StatusNotFound:
		return nil, &fs.PathError{Op: "fetch", Path: r.ID + "/" + name, Err: fs.ErrNotExist}
	case http.StatusUnauthorized, http.StatusForbidden:
		return nil, fault.New(fault.IO, "the hub refused %s (%s); check the name, and set HF_TOKEN for a private or gated model", r.ID, response.Status)
	}
	return nil, fault.New(fault.IO, "the hub answered %s for %s of %s; try again later", response.Status, name, r.ID)
}

func (r *Repository) describe(ctx context.Context, name string) (remote, error) {
	ctx, stop := context.WithTimeout(ctx, patience)
	defer stop()
	response, err := r.request(ctx, http.MethodHead, name, http.Header{}, true)
	if err != nil {
		return remote{}, err
	}
	h := response.Header
	f := remote{name: name, hash: strings.Trim(strings.TrimPrefix(cmp.Or(h.Get("X-Linked-Etag"), h.Get("Etag")), "W/"), `"`), size: -1}
	if size, err := strconv.ParseInt(h.Get("X-Linked-Size"), 10, 64); err == nil {
		f.size = size
	} else if response.StatusCode == http.StatusOK {
		f.size = response.ContentLength
	}
	if commit := h.Get("X-Repo-Commit"); r.Revision == "" && hashPattern.MatchString(commit) {
		r.Revision = commit
	}
	if !hashPattern.MatchString(f.hash) {
		err = fault.New(fault.IO, "%s gives no checksum for %s of %s; check that HF_ENDPOINT is a hub", r.Endpoint, name, r.ID)
	}
	return f, errors.Join(err, response.Body.Close())
}
