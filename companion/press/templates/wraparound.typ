// A paperback's cover: back, spine and front on one sheet, with a bleed all round.
#import "style.typ": *
#let cover = json(bytes(sys.inputs.cover))
#let (spine, bleed) = (cover.spine * 1in, cover.bleed * 1in)
#let (cloth, label) = (rgb("#5a1a16"), rgb("#f8f2e4"))
#set document(date: none)
#set page(width: 2 * (sheet.width + bleed) + spine, height: sheet.height + 2 * bleed, margin: bleed, fill: cloth)
#show: basics

// One colour runs over the spine, so that a fold which is a little out does not show.
#let panels = (
  // The foot of the back is left clear for the printer's bar code.
  pad(x: 22mm, top: 30%, centred({
    text(size: 24 * u, fill: label, "❦")
    block(above: 14 * u, balanced(text(size: 14 * u, style: "italic", fill: label, said(book.goal))))
    block(above: 16 * u, caps(fill: label, track: 0.16em, book.dates))
  })),
  if cover.spine_text {
    let size = calc.min(15pt, (spine - 0.125in) * 0.8)
    if size >= 7pt {
      let words = text(size: size, fill: label, tracking: 0.1em, upper(shortened(book.name)))
      place(center + horizon, rotate(90deg, box(width: sheet.height - 1in, align(center, words))))
    }
  },
  pad(14mm * sheet.scale, rect(width: 100%, height: 100%, fill: label, inset: 3mm, framed(pad(7mm, title-matter())))),
)
#grid(
  columns: (sheet.width, spine, sheet.width), rows: sheet.height,
  ..if book.right_to_left { panels.rev() } else { panels },
)
