package figure

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"io"
	"regexp"
)

//go:embed page/*.html page/*.css page/*.js
var pageFiles embed.FS

// imports matches what one script takes from another. The page holds them as one module.
var imports = regexp.MustCompile(`(?m)^import [^;]*;\n`)

func joined(names ...string) (string, error) {
	var whole []byte
	for _, name := range names {
		text, err := pageFiles.ReadFile("page/" + name)
		if err != nil {
			return "", err
		}
		// A browser turns CRLF into LF before it checks the hash, and git may have checked the file out with CRLF.
		whole = append(whole, imports.ReplaceAll(bytes.ReplaceAll(text, []byte("\r"), nil), nil)...)
	}
	return string(whole), nil
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

func (r *report) write(w io.Writer) error {
	var scripts []string
	switch {
	case r.Map != nil:
		scripts = []string{"shared.js", "memory.js", "rows.js", "generate.js", "board.js", "panels.js", "map.js", "ready.js"}
	case r.Network != nil:
		scripts = []string{"shared.js", "memory.js", "rows.js", "threshold.js", "explanation.js", "network.js", "ready.js"}
	}
	script, err := joined(scripts...)
	if err != nil {
		return err
	}
	style, err := joined("page.css", "tables.css")
	if err != nil {
		return err
	}
	r.Script, r.Style = template.JS(script), template.CSS(style)
	// The browser itself then refuses any request, and any script but ours.
	r.Policy = "default-src 'none'; img-src data:; style-src " + digest(style) + "; script-src " + digest(script)
	page, err := template.ParseFS(pageFiles, "page/page.html", "page/segments.html")
	if err != nil {
		return err
	}
	return page.Execute(w, r)
}
