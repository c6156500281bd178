package remarks_test

import (
	"encoding/json"
	"html"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
)

// browser finds Chromium or Chrome. The test is skipped if there is none, or
// fails when RELIT_REQUIRE_BROWSER=1.
func browser(t *testing.T) string {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("RELIT_REQUIRE_BROWSER") == "1" {
		t.Fatal("RELIT_REQUIRE_BROWSER is set, but chromium is not on PATH")
	}
	t.Skip("needs chromium")
	return ""
}

const (
	markup    = `</script><img src=x onerror="injected=1"><!--&amp;`
	pushBack  = "_ZNSt6vectorIiSaIiEE9push_backERKi"
	demangled = "std::vector<int, std::allocator<int>>::push_back(int const&)"
)

func writePage(f folder) string {
	steady := "remark: a.c:9:3: 'steady' inlined into 'calm' with (cost=5, threshold=225) at callsite calm:1:3;\n"
	f.write("a&amp;.log", steady+
		"remark: a.c:2:3: '"+pushBack+"' inlined into 'fill' with (cost=200, threshold=225) at callsite fill:1:3;\n"+
		"remark: a.c:5:3: 'grow' inlined into 'fill' with (cost=20, threshold=225) at callsite "+pushBack+":2:3 @ fill:1:3;\n")
	f.write("b.log", steady+
		"remark: a.c:2:3: '"+pushBack+"' not inlined into 'fill' because too costly to inline (cost=200, threshold=100)\n"+
		"remark: a.c:7:3: '"+markup+"' inlined into 'main' with (cost=-15000, threshold=100) at callsite main:1:3;\n")
	page, _ := f.remarks(1, "diff", "a&amp;.log", "b.log", "--demangle", "--format=html")
	return page
}

func TestPageIsSelfContained(t *testing.T) {
	page := writePage(newFolder(t))
	if found := regexp.MustCompile(`<img|<link|<script[^>]* src|url\(|@import|https?:`).FindString(page); found != "" {
		t.Errorf("the page holds %s", found)
	}
}

func TestPageInBrowser(t *testing.T) {
	t.Parallel()
	chromium, f := browser(t), newFolder(t)
	driver, err := os.ReadFile("testdata/drive.js")
	if err != nil {
		t.Fatal(err)
	}
	f.write("page.html", strings.Replace(writePage(f), "</body>", "<script>"+string(driver)+"</script></body>", 1))
	args := []string{"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + filepath.Join(f.path, "profile"), "--enable-logging=stderr", "--dump-dom"}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium will not start as root without it
	}
	address := url.URL{Scheme: "file", Path: filepath.ToSlash(filepath.Join(f.path, "page.html"))}
	dom, console := f.exec(chromium, append(args, address.String())...)

	type view struct {
		Functions, Callees, Roots []string
		Points                    int
	}
	type visit struct {
		Opened, Filtered, Unchanged view
		Cause, Point, Heading       string
		SideBySide, Injected        bool
	}
	var got visit
	_, seen, _ := strings.Cut(dom, `<pre id="seen">`)
	seen, _, _ = strings.Cut(seen, "</pre>")
	if err := json.Unmarshal([]byte(html.UnescapeString(seen)), &got); err != nil || strings.Contains(console, ":CONSOLE") {
		t.Fatalf("the page did not run cleanly: %v\n%s", err, console)
	}
	roots := []string{demangled + " into fill", markup + " into main"}
	want := visit{
		Opened:    view{[]string{"fill", "main"}, []string{demangled, "grow", markup}, roots, 4},
		Filtered:  view{[]string{"fill"}, []string{demangled, "grow"}, roots[:1], 3},
		Unchanged: view{[]string{"calm", "fill", "main"}, []string{"steady", demangled, "grow", markup}, roots, 4},
		Cause:     demangled, Point: demangled, Heading: "Inlining in A: a&amp;.log and B: b.log", SideBySide: true,
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}
