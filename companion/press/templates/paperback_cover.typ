// A paperback's cover: back, spine and front on one sheet, with a strip all round (the bleed)
// that is cut off after printing.
#import "style.typ": *
#import "title_page.typ": title-page-content
#let cover = json(bytes(sys.inputs.cover))
#let (spine, bleed) = (cover.spine * 1in, cover.bleed * 1in)
#let cream = design.paper
#set document(date: none)
#set page(
  width: 2 * (paper.width + bleed) + spine,
  height: paper.height + 2 * bleed,
  margin: bleed,
  fill: design.cloth,
)
#show: base-style

// One colour runs over the spine, so that a fold which is a little out does not show.
#let panels = (
  // The foot of the back is left clear for the printer's bar code.
  pad(x: 22mm, top: 40%, centred(text(size: 24 * unit, fill: cream, "❦"))),
  if cover.spine_text {
    let size = calc.min(15pt, (spine - 0.125in) * 0.8)
    if size >= 7pt {
      let words = text(size: size, fill: cream, tracking: 0.1em, upper(truncated(book.name)))
      place(center + horizon, rotate(90deg, box(width: paper.height - 1in, align(center, words))))
    }
  },
  pad(14mm * paper.scale, rect(
    width: 100%,
    height: 100%,
    fill: cream,
    inset: 3mm,
    title-page-content(7mm),
  )),
)
#grid(
  columns: (paper.width, spine, paper.width), rows: paper.height,
  ..if book.right_to_left { panels.rev() } else { panels },
)
