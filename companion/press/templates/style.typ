// The measures, the inks and the player's prose. Every string of the book is data: none is evaluated.

#let book = json(bytes(sys.inputs.book))
#let sheet = (
  a5: (width: 148mm, height: 210mm, scale: 1, inside: 19mm, outside: 35mm, top: 22mm, bottom: 25mm),
  a4: (width: 210mm, height: 297mm, scale: 1.2, inside: 30mm, outside: 56mm, top: 32mm, bottom: 38mm),
  letter: (width: 8.5in, height: 11in, scale: 1.2, inside: 32mm, outside: 59mm, top: 29mm, bottom: 34mm),
  "6x9": (width: 6in, height: 9in, scale: 1, inside: 20mm, outside: 36mm, top: 23mm, bottom: 27mm),
  half-letter: (width: 5.5in, height: 8.5in, scale: 1, inside: 16mm, outside: 33mm, top: 22mm, bottom: 25mm),
).at(sys.inputs.paper)

// For a print-on-demand service: see paperback.py. It allows no links, and no line under 0.75 pt.
#let printing = "paperback" in sys.inputs
#let (gutter, filler_pages) = if printing { json(bytes(sys.inputs.paperback)) } else { (gutter: 0, filler_pages: 0) }
#let gutter = gutter * 1in
#let thinnest = if printing { 0.76pt } else { 0.4pt }
#let link = if printing { (to, body) => body } else { link }
#let sheet = (..sheet, inside: calc.max(sheet.inside, gutter + 4mm))

#let u = sheet.scale * 1pt
#let lead = 14.4 * u
#let (ink, rubric, faint) = (if printing { black } else { rgb("#211b17") }, rgb("#9b2318"), rgb("#51473f"))
#let hair = thinnest + faint
#let firm = calc.max(0.6pt, thinnest) + ink
// Pages with no notes in their margin.
#let wide = (
  inside: sheet.inside + 3mm,
  outside: sheet.inside + 3mm,
  top: sheet.top,
  bottom: sheet.bottom,
)

#let caps(body, size: 10, fill: ink, track: 0.09em) = text(
  size: size * u, fill: fill, tracking: track, hyphenate: false, smallcaps(all: true, body),
)
#let fleuron(size: 13) = text(size: size * u, fill: rubric, "❦")
#let lozenge = box(baseline: -0.1 * u, rotate(45deg, square(size: 3 * u, fill: rubric)))
#let swelled(width) = box(grid(
  columns: (width / 2, auto, width / 2), column-gutter: 6 * u, align: horizon,
  line(length: 100%, stroke: hair), lozenge, line(length: 100%, stroke: hair),
))
#let centred(body) = {
  set par(justify: false, first-line-indent: 0pt)
  set text(hyphenate: false)
  align(center, body)
}

#let shortened(words) = {
  let letters = words.clusters()
  if letters.len() > 46 { letters.slice(0, 44).join() + "…" } else { words }
}

#let lettered = json(bytes(sys.inputs.at("svgs-with-text", default: "[]")))
#let svg-text = regex("<text transform=\"translate\\((\\S+) (\\S+)\\) rotate\\((\\S+)\\)\" font-size=\"(\\d+)\"[^>]* fill=\"(#\\w+)\">([^<]*)</text>")

// A glyph or the seal. For a printer, each stroke that would be too thin at this size is widened.
// Its lettering in other scripts is set here, since Typst shapes an SVG's own text badly.
#let drawing(file, width, alt) = if not printing and file not in lettered { image(file, width: width, alt: alt) } else {
  let svg = read(file)
  let units = float(svg.match(regex("viewBox=\"\\S+ \\S+ (\\S+)")).captures.first())
  let drawn(across) = block(width: across, breakable: false, {
    let least = if printing { units * (thinnest / across) } else { 0 }
    let widened = svg.replace(svg-text, "").replace(regex("(<path )?stroke-width=\"([\\d.]+)\"( transform)?"), found => {
      // A player's own strokes are drawn at twenty times their size, and a nib is squashed to half.
      let (players, own, nib) = found.captures
      let by = if players != none { 20 } else if nib != none { 2 } else { 1 }
      players + "stroke-width=\"" + str(calc.max(float(own), by * least)) + "\"" + nib
    })
    image(bytes(widened), width: across, alt: alt)
    for found in svg.matches(svg-text) {
      let (x, y, angle, size, fill, letters) = found.captures
      let (dx, dy, size) = (x, y, size).map(each => float(each) * across / units)
      let shaped = text(size: size, fill: rgb(fill), top-edge: "baseline", bottom-edge: "baseline", letters)
      place(center + horizon, dx: dx, dy: dy, rotate(float(angle) * 1deg, shaped))
    }
  })
  if type(width) == ratio { layout(room => drawn(room.width * width)) } else { drawn(width) }
}

// Centred lines of about one length, so that no word is left alone on the last.
#let balanced(body, width: 1) = layout(room => {
  let most = room.width * width
  let tall = measure(body, width: most).height
  let narrower = range(11, 20).map(n => most * n / 20)
  let least = narrower.find(w => measure(body, width: w).height <= tall and w > 120 * u)
  block(width: if least == none { most } else { least }, body)
})

#let other-fonts = json(bytes(sys.inputs.at("fonts", default: "[]")))
// Letters that join or hang from a line: they cannot be spaced out, and have no italic.
#let joined-letters = regex("[\\p{Arabic}\\p{Hebrew}\\p{Syriac}\u{900}-\u{dff}][\\p{Arabic}\\p{Hebrew}\\p{Syriac}\\p{M}\u{900}-\u{dff}\u{200c}\u{200d}]*")
#let right-to-left = ("ar", "fa", "ur", "he", "yi", "ps", "dv", "syr")
#let tall = (..right-to-left, "hi", "mr", "ne", "bn", "pa", "gu", "ta", "te", "kn", "ml", "th")

// The game's own words are English, whatever the player's are.
#let basics(body) = {
  set text(
    font: ("EB Garamond", "Grimoire Pips", ..other-fonts), size: 11 * u, fill: ink, lang: "en",
    number-type: "old-style", top-edge: 0.7em, bottom-edge: -0.2em, costs: (hyphenation: 160%),
  )
  set smartquote(enabled: false)
  set par(justify: true, leading: 0.41em, spacing: 0.41em, first-line-indent: 1.2em)
  show regex("[♥♦]"): set text(fill: rubric)
  if other-fonts == () { body } else {
    show joined-letters: set text(tracking: 0pt)
    body
  }
}

#let in-language(code, body) = {
  let (language, ..region) = code.split("-")
  let gap = if language in tall { 0.52em } else { 0.41em }
  set text(
    lang: language, region: region.at(0, default: none),
    dir: if language in right-to-left { rtl } else { ltr },
    top-edge: if language in tall { 0.9em } else { 0.7em },
    number-type: if language in tall { "lining" } else { "old-style" },
  )
  set par(leading: gap, spacing: gap)
  body
}

// A word too long for any line may break anywhere.
#let said(words) = if words.len() < 36 { words } else {
  words.replace(regex("[\\S--\\p{Han}]{36,}"), run => run.text.clusters().join("\u{200b}"))
}

#let picture(file, caption) = block(width: 100%, above: lead, below: lead, breakable: false, centred({
  layout(room => {
    // One that was flattened is a PNG, whatever its name.
    let file = if printing and not file.ends-with(".svg") { read(file, encoding: none) } else { file }
    let natural = measure(image(file))
    let by = calc.min(1, room.width / natural.width, 330 * u / natural.height)
    image(file, width: natural.width * by, alt: caption)
  })
  if caption != none { block(above: 6 * u, text(size: 9 * u, style: "italic", said(caption))) }
}))

#let lines-of(nodes) = nodes.split(("br", (), ""))

#let tick-box(done) = box(
  width: 0.62em, height: 0.62em, stroke: hair,
  if done { place(curve(
    stroke: 0.9pt + rubric, curve.move((0.1em, 0.3em)), curve.line((0.27em, 0.52em)), curve.line((0.7em, -0.1em)),
  )) },
)

#let raised(label) = text(size: calc.max(7pt, 7 * u), baseline: -3.6 * u, number-type: "lining", fill: rubric, label)

#let note(label, body) = text(size: 9 * u, grid(
  columns: (auto, 1fr), column-gutter: 0.4em,
  text(number-type: "lining", fill: rubric, said(label)), [#body],
))

// Typst cannot tag a block inside a link or an emphasis, so a picture there is boxed.
#let prose(nodes, spanned: false) = for node in nodes {
  if type(node) == str {
    said(node)
    continue
  }
  let (kind, children, arg) = node
  let span = prose.with(spanned: true)
  let apart = block.with(width: 100%, above: lead * 0.75, below: lead * 0.75)
  if kind == "p" and arg == "" { prose(children) + parbreak() }
  else if kind == "p" {
    // A line of verse that is too long turns over, and is indented.
    apart(above: lead * 0.7, below: lead * 0.7, {
      set par(justify: false, first-line-indent: 0pt, hanging-indent: if arg == "verse" { 4em } else { 1.6em })
      set text(size: 9 * u, fill: faint) if arg == "properties"
      for line in lines-of(children) { prose(line) + parbreak() }
    })
  }
  else if kind == "language" { in-language(arg, prose(children)) }
  else if kind == "br" { linebreak() }
  else if kind == "indent" { box(width: int(arg) * 0.4em) }
  else if kind == "mention" { [#metadata(arg)<mention>] }
  else if kind == "note_mark" { "\u{2060}" + raised(arg) }
  else if kind == "at_foot" {
    let (language, ..blocks) = children
    "\u{2060}" + raised(arg) + footnote(in-language(language, note(arg, prose(blocks))))
  }
  else if kind == "aside" { text(size: 9 * u, fill: faint, " [" + span(children) + "]") }
  else if kind == "footnote" { apart(above: lead * 0.6, below: lead * 0.5, note(arg, prose(children))) }
  else if kind == "callout" {
    apart(stroke: hair, inset: (x: 0.9em, y: 0.7em), text(size: 10.3 * u, {
      block(width: 100%, sticky: true, below: 0.6em, text(fill: rubric, smallcaps(prose(children.slice(0, 1)))))
      prose(children.slice(1))
    }))
  }
  else if kind == "em" and other-fonts != () {
    show joined-letters: set text(weight: "bold")
    emph(span(children))
  }
  else if kind == "em" { emph(span(children)) }
  else if kind == "strong" { strong(span(children)) }
  else if kind == "strike" { strike(stroke: firm.thickness + rubric, span(children)) }
  else if kind == "mark" { highlight(fill: rgb("#f1dfa6"), top-edge: 0.75em, bottom-edge: -0.27em, span(children)) }
  else if kind == "wiki" { smallcaps(text(tracking: 0.02em, span(children))) }
  else if kind == "link" { link(arg, underline(stroke: hair, offset: 0.17em, span(children))) }
  else if kind == "code" {
    context text(font: ("DejaVu Sans Mono", ..other-fonts), size: calc.max(7pt, 0.76 * text.size), hyphenate: false, said(arg))
  }
  else if kind == "image" {
    let shown = picture(arg, children.at(0, default: none))
    if spanned { box(width: 100%, inset: (y: lead / 2), shown) } else { shown }
  }
  else if kind == "rule" { apart(centred(text(fill: rubric, tracking: 0.9em, "***"))) }
  else if kind == "pre" {
    apart(inset: (left: 1.2em), par(justify: false, raw(said(arg))))
  } else if kind == "h" {
    let style = if int(arg) < 3 { text.with(size: 12.5 * u) } else { emph }
    show heading: it => apart(above: lead * 1.1, below: lead * 0.5, sticky: true, it.body)
    show heading: set text(size: 11 * u, weight: "regular")
    show heading: set par(justify: false)
    heading(level: 3, outlined: false, bookmarked: false, style([#prose(children)]))
  } else if kind == "quote" {
    apart(inset: (x: 1.5em), text(size: 10.3 * u, [#prose(children)]))
  } else if kind in ("ul", "ol") {
    let items = children.map(item => [#prose(item.at(1))])
    let tasks = children.any(item => item.at(2) != "")
    let bullet = text(fill: rubric, "•")
    let numbering = if arg.ends-with(")") { "1)" } else { "1." }
    apart(above: lead * 0.5, below: lead * 0.5, if tasks {
      let marker((i, item)) = {
        if kind == "ol" { std.numbering(numbering, int(arg.trim(")")) + i) + " " }
        if item.at(2) != "" { tick-box(item.at(2) == "done") } else if kind == "ul" { bullet }
      }
      let cells = children.enumerate().map(marker).zip(items).flatten()
      pad(x: 0.4em, grid(columns: (auto, 1fr), column-gutter: 0.5em, row-gutter: 0.45em, ..cells))
    } else if kind == "ul" { list(indent: 0.4em, marker: bullet, ..items) }
    else { enum(indent: 0.4em, start: int(arg.trim(")")), numbering: numbering, ..items) })
  } else if kind == "table" {
    let rows = children.map(row => row.at(1))
    let cells(row) = row.map(cell => [#prose(cell.at(1))])
    let sides = (center: center, right: right)
    let count = rows.first().len()
    set par(justify: false)
    set text(size: calc.max(7, calc.min(9.5, 52 / count)) * u, hyphenate: count > 3)
    let inset = if count > 5 { 0.3em } else { 0.55em }
    let set-out = table(
      columns: count, stroke: none, inset: (x: inset, y: 0.4em),
      align: rows.first().map(cell => sides.at(cell.at(2), default: start)),
      table.hline(stroke: firm),
      table.header(..cells(rows.first()).map(smallcaps), table.hline(stroke: hair)),
      ..rows.slice(1).map(cells).flatten(),
      table.hline(stroke: firm),
    )
    apart(layout(room => align(center, if measure(set-out).width <= room.width { set-out } else {
      // No column gets less than its share, so only a word wider than that need break.
      let share = room.width / count - 2 * inset.to-absolute()
      show regex("[^\\s\u{200b}]{2,}"): word => context {
        if measure(word).width > share and word.text.clusters().len() > 1 {
          word.text.clusters().join("\u{200b}")
        } else { word }
      }
      set-out
    })))
  }
}

// Prose whose first letter is raised and red.
#let opened(nodes) = {
  let (_, children, _) = nodes.first()
  let letter = children.first().first()
  text(size: 1.9em, fill: rubric, top-edge: 0.66em, bottom-edge: -0.1em, letter)
  prose((children.first().slice(letter.len()), ..children.slice(1)))
  parbreak()
  prose(nodes.slice(1))
}

#let own-prose(nodes, opens: false) = {
  // A right-to-left block names its own language.
  let language = if book.right_to_left { "en" } else { book.language }
  in-language(language, if opens { opened(nodes) } else { prose(nodes) })
}

#let framed(body, height: 100%) = rect(
  width: 100%, height: height, stroke: 1.1pt + ink, inset: 3 * u,
  rect(width: 100%, height: height, stroke: thinnest + rubric, inset: 0pt, body),
)

#let title-matter() = block(width: 100%, height: 100%, centred({
  let large = if book.own_title == "" { book.wizard } else { book.own_title }
  let letters = large.clusters().len()
  let size = if letters < 13 { 31 } else if letters < 36 { 23 } else { 14 }
  v(1fr)
  if book.own_title == "" {
    caps(size: 15, track: 0.2em, book.title_prefix)
    v(10 * u)
  }
  balanced(text(size: size * u, fill: rubric, tracking: 0.08em, number-type: "lining", upper(said(large))))
  if book.own_title != "" { block(above: 12 * u, caps(size: 12, track: 0.14em, said(book.title))) }
  v(1.2fr)
  drawing(book.seal, if book.goal.len() > 200 or book.own_title.len() > 50 { 55% } else { 76% }, "The wizard’s seal")
  v(1.2fr)
  if book.goal != "" {
    if not book.only_mine { caps(fill: faint, track: 0.16em, "The goal") }
    v(3 * u)
    let size = if book.goal.len() > 200 { 10 } else { 13.5 }
    balanced(width: 0.9, text(size: size * u, style: "italic", said(book.goal)))
  }
  if book.reputation != "" {
    v(11 * u)
    caps(fill: faint, track: 0.16em, "By reputation")
    v(3 * u)
    block(width: 86%, text(style: "italic", number-type: "lining", book.reputation))
  }
  v(1.1fr)
  swelled(64 * u)
  v(7 * u)
  block(caps(track: 0.16em, book.dates))
  v(0.2fr)
}))

#let title-page(fill: none) = {
  let edge = calc.max(11mm * sheet.scale, gutter + 1mm)
  page(
    margin: edge + 10mm * sheet.scale, header: none, footer: none, fill: fill,
    background: pad(edge, framed(none)), title-matter(),
  )
}
