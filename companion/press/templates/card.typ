// One spell or one entry, as a picture to share.
#import "style.typ": *
#let section = book.chapters.first().sections.first()
#set page(width: 130mm, height: auto, margin: 5mm, fill: rgb("#f8f2e4"))
#show: basics

#framed(height: auto, pad(x: 10mm, top: 9mm, bottom: 7mm, {
  centred(if section.plate != none {
    drawing(section.plate.glyph, 78%, none)
    block(above: 14pt, balanced(text(size: 21pt, fill: rubric, said(section.title))))
    if section.subtitle != "" { block(above: 9pt, balanced(caps(fill: faint, said(section.subtitle)))) }
    if section.plate.incantation != "" {
      block(above: 13pt, balanced(text(size: 14pt, style: "italic", said(section.plate.incantation))))
    }
  } else {
    caps(size: 13, fill: rubric, track: 0.13em, said(section.title))
  })
  for passage in section.passages {
    if passage.title != "" { block(above: lead, centred(caps(size: 11, said(passage.title)))) }
    if passage.prompt != "" {
      block(above: lead, inset: (x: 1.2em), par(justify: false, text(
        size: 9.8pt, style: "italic", fill: faint, hyphenate: false, said(passage.prompt),
      )))
    }
    block(above: lead, width: 100%, text(size: 12pt, own-prose(passage.prose, opens: passage.opens)))
  }
  block(above: lead * 1.3, width: 100%, centred({
    swelled(64pt)
    block(above: 7pt, caps(size: 9, fill: faint, track: 0.14em, said(book.name)))
  }))
}))
