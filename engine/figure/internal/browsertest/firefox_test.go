//go:build release

package browsertest

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// firefox drives the browser by Marionette, its own protocol: JSON after its length and a colon.
type firefox struct {
	// tab lends its folder and its ways to run the program, but has no Chromium behind it.
	*tab
	connection net.Conn
	replies    *bufio.Reader
}

// With port 0, Firefox writes the one that it took into its profile. No name resolves, so even a faulty page
// reaches nothing. With no page kept in memory, Back loads one afresh.
const firefoxPreferences = `user_pref("marionette.port", 0);
user_pref("network.dns.disabled", true);
user_pref("network.proxy.type", 0);
user_pref("network.connectivity-service.enabled", false);
user_pref("browser.sessionhistory.max_total_viewers", 0);
`

func startFirefox(t *testing.T) *firefox {
	f := &firefox{tab: &tab{T: t, folder: t.TempDir()}}
	profile := t.TempDir()
	f.check(os.WriteFile(filepath.Join(profile, "user.js"), []byte(firefoxPreferences), 0o666))
	browser := exec.Command(needProgram(t, "firefox-esr", "firefox-esr"), "--headless", "--marionette", "--no-remote", "--profile", profile)
	browser.Env = append(os.Environ(), "HOME="+profile)
	f.check(browser.Start())
	t.Cleanup(func() {
		// Firefox is asked to quit below, and this is for one that does not.
		timer := time.AfterFunc(20*time.Second, func() { _ = browser.Process.Kill() })
		defer timer.Stop()
		_ = browser.Wait()
	})
	var port []byte
	for deadline := time.Now().Add(2 * time.Minute); len(port) == 0; time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("Firefox did not start")
		}
		// The file is not there until Firefox listens.
		port, _ = os.ReadFile(filepath.Join(profile, "MarionetteActivePort"))
	}
	var err error
	f.connection, err = net.Dial("tcp", "127.0.0.1:"+strings.TrimSpace(string(port)))
	f.check(err)
	f.check(f.connection.SetDeadline(time.Now().Add(5 * time.Minute)))
	f.replies = bufio.NewReader(f.connection)
	f.receive(new(any))
	f.send("WebDriver:NewSession", object{})
	t.Cleanup(func() { f.send("Marionette:Quit", object{}) })
	f.send("WebDriver:SetWindowRect", object{"width": 1280, "height": 1000})
	return f
}

type object = map[string]any

func (f *firefox) receive(message any) {
	f.Helper()
	var length int
	_, err := fmt.Fscanf(f.replies, "%d:", &length)
	f.check(err)
	text := make([]byte, length)
	_, err = io.ReadFull(f.replies, text)
	f.check(err)
	f.check(json.Unmarshal(text, message))
}

// send returns the value in a command's reply.
func (f *firefox) send(command string, parameters object) any {
	f.Helper()
	text, err := json.Marshal([]any{0, 1, command, parameters})
	f.check(err)
	_, err = fmt.Fprintf(f.connection, "%d:%s", len(text), text)
	f.check(err)
	var reply [4]any
	f.receive(&reply)
	if reply[2] != nil {
		f.Fatalf("%s: %v", command, reply[2])
	}
	result, _ := reply[3].(object)
	return result["value"]
}

func (f *firefox) evaluate(expression string) any {
	f.Helper()
	return f.send("WebDriver:ExecuteScript", object{"script": "return " + expression})
}

func (f *firefox) waitUntilDrawn() {
	f.Helper()
	if f.evaluate(untilDrawn) != true {
		f.Fatal("the page was never drawn")
	}
}

func (f *firefox) show(train, report string) {
	f.Helper()
	f.topolearn("train -o m.topo "+train, nil)
	f.topolearn("report -o page.html m.topo "+report, nil)
	f.send("WebDriver:Navigate", object{"url": f.url()})
	f.waitUntilDrawn()
}

func (f *firefox) text(selector string) string {
	f.Helper()
	return fmt.Sprint(f.evaluate(fmt.Sprintf("document.querySelector(%q).innerText", selector)))
}

func (f *firefox) wantText(selector, want string) {
	f.Helper()
	if got := f.text(selector); !strings.Contains(got, want) {
		f.Errorf("%s lacks %q: it says %q", selector, want, got)
	}
}

// These are WebDriver's letters for some keys.
const enterKey, endKey, homeKey = "\ue007", "\ue010", "\ue011"

func (f *firefox) press(selector, keys string) {
	f.Helper()
	f.evaluate(fmt.Sprintf("document.querySelector(%q).focus()", selector))
	var actions []object
	for _, key := range keys {
		actions = append(actions, object{"type": "keyDown", "value": string(key)}, object{"type": "keyUp", "value": string(key)})
	}
	f.send("WebDriver:PerformActions", object{"actions": []object{{"type": "key", "id": "keyboard", "actions": actions}}})
}

// dragToTheCorner goes from the middle of the map to just inside its top left corner.
func (f *firefox) dragToTheCorner() {
	f.Helper()
	board := f.evaluate(`document.getElementById("board")`)
	corner := f.evaluate(`(board => ({ x: 3 - (board.clientWidth >> 1), y: 3 - (board.clientHeight >> 1) }))(document.getElementById("board"))`).(object)
	f.send("WebDriver:PerformActions", object{"actions": []object{{"type": "pointer", "id": "mouse", "actions": []object{
		{"type": "pointerMove", "origin": board, "x": 0, "y": 0},
		{"type": "pointerDown", "button": 0},
		{"type": "pointerMove", "origin": board, "x": corner["x"], "y": corner["y"]},
		{"type": "pointerUp", "button": 0},
	}}}})
}

func (f *firefox) wantTheSameAfterBack(state string) {
	f.Helper()
	chosen := f.evaluate(state)
	f.write("other.html", "<title>Another page</title>")
	f.send("WebDriver:Navigate", object{"url": "file://" + filepath.Join(f.folder, "other.html")})
	f.send("WebDriver:Back", object{})
	f.waitUntilDrawn()
	if again := f.evaluate(state); again != chosen {
		f.Errorf("the page was left as %.300v, and is now %.300v", chosen, again)
	}
}

func TestReportInFirefox(t *testing.T) {
	f := startFirefox(t)
	buildProgram(t)
	f.writeCustomers()

	// So many rows are more than the page holds in full.
	f.write("many.csv", csvOf("name,v,w", 40_000, func(i int) string { return fmt.Sprintf("id-%d,%d,%d", i, i%101, i%7) }))
	f.show("som many.csv --id name --grid 4x4", "many.csv")
	f.wantText(".aside", "Every other row is listed")
	f.dragToTheCorner()
	f.wantText("#unit-name", "Unit 0, at 0,0")
	var want struct{ V float64 }
	f.topolearn("generate m.topo --at 0,0 --json", &want)
	f.wantText("#generated td", fmt.Sprintf("%.4g", want.V))
	f.press("#layer", endKey)
	f.wantText("#meaning", "The value in each unit's prototype")
	f.press("#find", "id-39999"+enterKey)
	f.wantText(".marked", "row 39999 (id-39999)")
	f.wantTheSameAfterBack(mapState)

	f.show("smnn old.csv --label status", "new.csv")
	f.press("#threshold", homeKey)
	f.wantText("#confusion", "A threshold of 1% takes")
	f.press("#find", "C1213"+enterKey)
	f.wantText("#verdict", "row 12 (C1213)")
	f.wantText("#reasons", "contract")
	f.wantText("#votes", "training row")
	f.wantTheSameAfterBack(networkState)
	if f.evaluate(`document.images.length > 2 && [...document.images].every(image => image.naturalWidth > 0)`) != true {
		t.Error("a picture is missing or broken")
	}
}
