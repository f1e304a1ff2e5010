// For `missing_characters` in typst_typesetter.py. The first page shows the box that Typst prints
// for a character which no font has. Then comes a page for each character to be tried.
#set page(width: 20pt, height: 20pt, margin: 0pt)
#set text(font: "EB Garamond")
#text(fallback: false, "\u{10fffd}")
#for character in sys.inputs.characters.codepoints() { pagebreak() + character }
