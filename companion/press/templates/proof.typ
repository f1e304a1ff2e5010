// A page for each character, after one that shows the box which stands for a missing one.
#set page(width: 20pt, height: 20pt, margin: 0pt)
#set text(font: "EB Garamond")
#text(fallback: false, "\u{10fffd}")
#for character in sys.inputs.characters.codepoints() { pagebreak() + character }
