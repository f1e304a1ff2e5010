// One spell or one entry, as a picture to share.
#import "style.typ": *
#let section = book.chapters.first().sections.first()
#set page(width: 130mm, height: auto, margin: 5mm, fill: design.paper)
#show: base-style

#framed(height: auto, pad(x: 10mm, top: 9mm, bottom: 7mm, {
  centred(if section.spell_art != none {
    glyph-image(section.spell_art.glyph, 78%, none)
    block(above: 14pt, balanced(text(size: 21pt, fill: accent, breakable-text(section.title))))
    if section.subtitle != "" {
      block(above: 9pt, balanced(small-caps(fill: faint-ink, breakable-text(section.subtitle))))
    }
    if section.spell_art.incantation != "" {
      block(above: 13pt, balanced(text(size: 14pt, style: "italic", breakable-text(
        section.spell_art.incantation,
      ))))
    }
  } else {
    small-caps(size: 13, fill: accent, tracking: 0.13em, breakable-text(section.title))
  })
  for entry in section.entries {
    if entry.title != "" {
      block(above: line-height, centred(small-caps(size: 11, breakable-text(entry.title))))
    }
    if entry.prompt != "" {
      block(above: line-height, inset: (x: 1.2em), par(justify: false, text(
        size: 9.8pt,
        style: "italic",
        fill: faint-ink,
        hyphenate: false,
        breakable-text(entry.prompt),
      )))
    }
    block(above: line-height, width: 100%, text(size: 12pt, players-prose(
      entry.prose,
      large-initial: entry.large_initial,
    )))
  }
  block(above: line-height * 1.3, width: 100%, centred({
    divider(64pt)
    block(above: 7pt, small-caps(size: 9, fill: faint-ink, tracking: 0.14em, breakable-text(
      book.name,
    )))
  }))
}))
