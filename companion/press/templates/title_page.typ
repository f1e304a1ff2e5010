// The title page, which is also the front of a cover. It has only a title, a name and a picture.
#import "style.typ": *

#let large-title = if book.own_title == "" { book.wizard } else { book.own_title }
// One of three sizes, by the length of the title.
#let title-size(..sizes) = {
  let letters = large-title.clusters().len()
  sizes.pos().at(if letters < 13 { 0 } else if letters < 36 { 1 } else { 2 }) * unit
}

// `styled` sets the large words. A title of the player's own stands above the usual one.
#let titles(styled) = {
  if book.own_title == "" {
    block(below: 14 * unit, small-caps(size: 15, tracking: 0.2em, book.title_prefix))
  }
  set par(leading: 0.25em)
  balanced(text(number-type: "lining", styled(breakable-text(large-title))))
  if book.own_title != "" {
    block(above: 16 * unit, small-caps(size: 12, tracking: 0.14em, breakable-text(book.title)))
  }
}

// The seal or a glyph is `width` across. A picture of the player's may be as wide as the page.
#let cover-picture(width) = if book.cover == "" { v(90 * unit) } else if book.cover_is_glyph {
  glyph-image(
    book.cover,
    if large-title.len() > 50 { width * 0.75 } else { width },
    book.cover_description,
  )
} else {
  layout(room => {
    let file = picture-source(book.cover)
    let natural = measure(image(file))
    let tallest = if large-title.len() > 50 { 190 } else { 250 } * unit
    let factor = calc.min(room.width * 0.92 / natural.width, tallest / natural.height)
    image(file, width: natural.width * factor, alt: book.cover_description)
  })
}

#let author = if book.author != "" {
  block(small-caps(size: 14, tracking: 0.16em, breakable-text(book.author)))
}

#let whole-page(body) = block(width: 100%, height: 100%, displayed(body))

#let title-pages = (
  framed: inset => framed(pad(inset, whole-page({
    v(1fr)
    titles(words => text(
      size: title-size(31, 23, 14),
      fill: accent,
      tracking: 0.08em,
      upper(words),
    ))
    v(1fr)
    cover-picture(84%)
    v(1fr)
    author
    v(0.5fr)
  }))),
  plain: inset => pad(inset, whole-page({
    v(1.2fr)
    titles(words => text(size: title-size(38, 31, 19), words))
    v(1fr)
    cover-picture(50%)
    v(1.4fr)
    author
    v(0.4fr)
  })),
  label: inset => pad(inset, whole-page({
    let rule(thickness) = block(above: 0pt, below: 0pt, line(
      length: 100%,
      stroke: thickness + accent,
    ))
    rule(7 * unit)
    v(30 * unit)
    titles(words => text(size: title-size(42, 34, 20), style: "italic", fill: accent, words))
    v(1fr)
    align(if book.cover_is_glyph { right } else { center }, cover-picture(72%))
    v(1fr)
    author
    v(12 * unit)
    rule(0.8pt)
  })),
)

// It fills its container. `inset` is the margin inside that.
#let title-page-content = title-pages.at(design.title-page)

#let title-page(fill: none) = page(
  margin: calc.max(11mm * paper.scale, gutter + 1mm),
  header: none,
  footer: none,
  fill: fill,
  title-page-content(9mm * paper.scale),
)
