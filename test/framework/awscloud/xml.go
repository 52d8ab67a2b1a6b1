package awscloud

import (
	"bytes"
	"encoding/xml"
	"slices"
	"strings"
)

// element is any XML, so that the proxy can change an answer without knowing all of it.
type element struct {
	XMLName  xml.Name
	Text     string     `xml:",chardata"`
	Children []*element `xml:",any"`
}

func leaf(name, text string) *element { return &element{XMLName: xml.Name{Local: name}, Text: text} }

func branch(name string, children ...*element) *element {
	return &element{XMLName: xml.Name{Local: name}, Children: children}
}

// parse gives an empty element for what is no XML.
func parse(document []byte) *element {
	root := &element{}
	_ = xml.Unmarshal(document, root)
	return root
}

// all gives the elements of a name at any depth.
func (e *element) all(name string) (found []*element) {
	for _, child := range e.Children {
		if child.XMLName.Local == name {
			found = append(found, child)
		}
		found = append(found, child.all(name)...)
	}
	return found
}

// find gives the child of a name, or else the first such element below it, or else an empty one.
func (e *element) find(name string) *element {
	if i := slices.IndexFunc(e.Children, func(child *element) bool { return child.XMLName.Local == name }); i >= 0 {
		return e.Children[i]
	}
	return append(e.all(name), &element{})[0]
}

func (e *element) text(name string) string { return e.find(name).Text }

// mentions reports whether any element below has this text.
func (e *element) mentions(text string) bool {
	return e.Text == text || slices.ContainsFunc(e.Children, func(child *element) bool { return child.mentions(text) })
}

func (e *element) encode() []byte {
	var out bytes.Buffer
	e.write(&out)
	return out.Bytes()
}

func (e *element) write(out *bytes.Buffer) {
	out.WriteString("<" + e.XMLName.Local + ">")
	// moto escapes only what it has to, and so does this.
	out.WriteString(escaper.Replace(strings.TrimSpace(e.Text)))
	for _, child := range e.Children {
		child.write(out)
	}
	out.WriteString("</" + e.XMLName.Local + ">")
}

var escaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
