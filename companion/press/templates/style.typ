// What the templates share: sizes, colours and the player's prose.
// pdf.py gives the inputs. Every string of the book is data: none is evaluated.

#import "designs.typ": designs

#let book = json(bytes(sys.inputs.book))
#let design = designs.at(book.design)
#let paper = (
  a5: (width: 148mm, height: 210mm, scale: 1, inside: 19mm, outside: 35mm, top: 22mm, bottom: 25mm),
  a4: (
    width: 210mm,
    height: 297mm,
    scale: 1.2,
    inside: 30mm,
    outside: 56mm,
    top: 32mm,
    bottom: 38mm,
  ),
  letter: (
    width: 8.5in,
    height: 11in,
    scale: 1.2,
    inside: 32mm,
    outside: 59mm,
    top: 29mm,
    bottom: 34mm,
  ),
  "6x9": (width: 6in, height: 9in, scale: 1, inside: 20mm, outside: 36mm, top: 23mm, bottom: 27mm),
  half-letter: (
    width: 5.5in,
    height: 8.5in,
    scale: 1,
    inside: 16mm,
    outside: 33mm,
    top: 22mm,
    bottom: 25mm,
  ),
).at(sys.inputs.paper)

// A print-on-demand service allows no links, no line under 0.75 pt, and nothing in the gutter,
// which is the margin beside the spine. See paperback.py.
#let for-paperback = "paperback" in sys.inputs
#let (gutter, filler_pages) = if for-paperback { json(bytes(sys.inputs.paperback)) } else {
  (gutter: 0, filler_pages: 0)
}
#let gutter = gutter * 1in
#let thinnest-line = if for-paperback { 0.76pt } else { 0.4pt }
#let link = if for-paperback { (to, body) => body } else { link }
#let paper = (..paper, inside: calc.max(paper.inside, gutter + 4mm))

// One point, scaled up for the larger papers. Nearly every size is a multiple of it.
#let unit = paper.scale * 1pt
#let line-height = 14.4 * unit
#let ink = if for-paperback { black } else { design.ink }
#let (accent, faint-ink) = (
  if design.accent == none { ink } else { design.accent },
  design.faint-ink,
)
#let red-ink = rgb("#9b2318") // of hearts and diamonds
#let thin-stroke = thinnest-line + faint-ink
#let thick-stroke = calc.max(0.6pt, thinnest-line) + ink
// For pages with no notes in their margin.
#let plain-margins = (
  inside: paper.inside + 3mm,
  outside: paper.inside + 3mm,
  top: paper.top,
  bottom: paper.bottom,
)

#let small-caps(body, size: 10, fill: ink, tracking: 0.09em) = text(
  size: size * unit,
  fill: fill,
  tracking: tracking,
  hyphenate: false,
  smallcaps(all: true, body),
)
#let end-ornament(size: 13) = text(size: size * unit, fill: accent, "❦")
#let diamond = box(baseline: -0.1 * unit, rotate(45deg, square(size: 3 * unit, fill: accent)))
// The line under a heading.
#let divider(width) = if design.divider == "short" {
  box(line(length: width / 3, stroke: thin-stroke))
} else if design.divider == "long" {
  box(width: 100%, line(length: 100%, stroke: calc.max(0.7pt, thinnest-line) + accent))
} else {
  box(grid(
    columns: (width / 2, auto, width / 2),
    column-gutter: 6 * unit,
    align: horizon,
    line(length: 100%, stroke: thin-stroke), diamond, line(length: 100%, stroke: thin-stroke),
  ))
}
#let centred(body) = {
  set par(justify: false, first-line-indent: 0pt)
  set text(hyphenate: false)
  align(center, body)
}

// A heading, or the like: centred, unless the design ranges everything left.
#let displayed(body) = centred(if design.ranged-left { align(left, body) } else { body })

#let truncated(words) = {
  let letters = words.clusters()
  if letters.len() > 46 { letters.slice(0, 44).join() + "…" } else { words }
}

#let svgs-with-text = json(bytes(sys.inputs.at("svgs-with-text", default: "[]")))
// Matches the elements that glyph/svg.py writes for letters which it has no outline for.
#let svg-text = regex(
  "<text transform=\"translate\\((\\S+) (\\S+)\\) rotate\\((\\S+)\\)\" font-size=\"(\\d+)\"[^>]* fill=\"(#\\w+)\">([^<]*)</text>",
)

// A glyph or the seal. For a printer, each stroke that would be too thin at this size is widened.
// Its lettering in other scripts is set here, since Typst shapes an SVG's own text badly.
#let glyph-image(file, width, alt) = if not for-paperback and file not in svgs-with-text {
  image(file, width: width, alt: alt)
} else {
  let svg = read(file)
  let units = float(svg.match(regex("viewBox=\"\\S+ \\S+ (\\S+)")).captures.first())
  let drawn(size-on-page) = block(width: size-on-page, breakable: false, {
    let least = if for-paperback { units * (thinnest-line / size-on-page) } else { 0 }
    let widened = svg
      .replace(svg-text, "")
      .replace(regex("(<path )?stroke-width=\"([\\d.]+)\"( transform)?"), found => {
        // Widths in the SVG are not all in its own units. A player's strokes are scaled down by 20
        // (see drawing_svg.py), and a stroke with a transform is a broad pen's, squashed to half.
        let (players-path, stroke-width, nib) = found.captures
        let factor = if players-path != none { 20 } else if nib != none { 2 } else { 1 }
        (
          players-path
            + "stroke-width=\""
            + str(calc.max(float(stroke-width), factor * least))
            + "\""
            + nib
        )
      })
    image(bytes(widened), width: size-on-page, alt: alt)
    for found in svg.matches(svg-text) {
      let (x, y, angle, size, fill, letters) = found.captures
      let (dx, dy, size) = (x, y, size).map(each => float(each) * size-on-page / units)
      let shaped = text(
        size: size,
        fill: rgb(fill),
        top-edge: "baseline",
        bottom-edge: "baseline",
        letters,
      )
      place(center + horizon, dx: dx, dy: dy, rotate(float(angle) * 1deg, shaped))
    }
  })
  if type(width) == ratio { layout(room => drawn(room.width * width)) } else { drawn(width) }
}

// Centred lines of about one length, so that no word is left alone on the last.
#let balanced(body, width: 1) = layout(room => {
  let most = room.width * width
  let height = measure(body, width: most).height
  let narrower = range(11, 20).map(n => most * n / 20)
  let least = narrower.find(w => measure(body, width: w).height <= height and w > 120 * unit)
  block(width: if least == none { most } else { least }, body)
})

#let other-fonts = json(bytes(sys.inputs.at("fonts", default: "[]")))
// Letters that join or hang from a line: they cannot be spaced out, and have no italic.
#let joined-letters = regex(
  "[\\p{Arabic}\\p{Hebrew}\\p{Syriac}\u{900}-\u{dff}][\\p{Arabic}\\p{Hebrew}\\p{Syriac}\\p{M}\u{900}-\u{dff}\u{200c}\u{200d}]*",
)
#let rtl-languages = ("ar", "fa", "ur", "he", "yi", "ps", "dv", "syr")
// Languages whose letters need more room between lines.
#let tall-languages = (
  ..rtl-languages,
  "hi",
  "mr",
  "ne",
  "bn",
  "pa",
  "gu",
  "ta",
  "te",
  "kn",
  "ml",
  "th",
)

// The game's own words are English, whatever the player's are.
#let base-style(body) = {
  set text(
    font: ("EB Garamond", "Grimoire Pips", ..other-fonts),
    size: 11 * unit,
    fill: ink,
    lang: "en",
    number-type: "old-style",
    top-edge: 0.7em,
    bottom-edge: -0.2em,
    costs: (hyphenation: 160%),
  )
  set smartquote(enabled: false)
  set par(
    justify: not design.ranged-left,
    leading: design.leading,
    spacing: design.leading + design.paragraph-gap,
    first-line-indent: if design.paragraph-gap == 0em { 1.2em } else { 0pt },
  )
  show regex("[♥♦]"): set text(fill: red-ink)
  if other-fonts == () { body } else {
    show joined-letters: set text(tracking: 0pt)
    body
  }
}

#let in-language(code, body) = {
  let (language, ..region) = code.split("-")
  let gap = if language in tall-languages { 0.52em } else { design.leading }
  set text(
    lang: language,
    region: region.at(0, default: none),
    dir: if language in rtl-languages { rtl } else { ltr },
    top-edge: if language in tall-languages { 0.9em } else { 0.7em },
    number-type: if language in tall-languages { "lining" } else { "old-style" },
  )
  set par(leading: gap, spacing: gap + design.paragraph-gap)
  body
}

// Any text of the book. A word too long for a line is allowed to break anywhere.
#let breakable-text(words) = if words.len() < 36 { words } else {
  words.replace(regex("[\\S--\\p{Han}]{36,}"), run => run.text.clusters().join("\u{200b}"))
}

// A picture that flattening.py laid on white is a PNG whatever its name, so Typst gets its bytes.
#let picture-source(file) = if for-paperback and not file.ends-with(".svg") {
  read(file, encoding: none)
} else { file }

#let picture(file, caption) = block(
  width: 100%,
  above: line-height,
  below: line-height,
  breakable: false,
  centred({
    layout(room => {
      let file = picture-source(file)
      let natural = measure(image(file))
      let factor = calc.min(1, room.width / natural.width, 330 * unit / natural.height)
      image(file, width: natural.width * factor, alt: caption)
    })
    if caption != none {
      block(above: 6 * unit, text(size: 9 * unit, style: "italic", breakable-text(caption)))
    }
  }),
)

#let lines-of(nodes) = nodes.split(("br", (), ""))

#let tick-box(done) = box(
  width: 0.62em,
  height: 0.62em,
  stroke: thin-stroke,
  if done {
    place(curve(
      stroke: 0.9pt + accent,
      curve.move((0.1em, 0.3em)),
      curve.line((0.27em, 0.52em)),
      curve.line((0.7em, -0.1em)),
    ))
  },
)

#let footnote-mark(label) = text(
  size: calc.max(7pt, 7 * unit),
  baseline: -3.6 * unit,
  number-type: "lining",
  fill: accent,
  label,
)

#let footnote-body(label, body) = text(size: 9 * unit, grid(
  columns: (auto, 1fr),
  column-gutter: 0.4em,
  text(number-type: "lining", fill: accent, breakable-text(label)), [#body],
))

// Lays out the nodes that prose_tree.py lists, each of which is (kind, children, arg).
// Typst cannot tag a block inside a link or an emphasis, so a picture there is boxed.
#let prose(nodes, inside-span: false) = for node in nodes {
  if type(node) == str {
    breakable-text(node)
    continue
  }
  let (kind, children, arg) = node
  let span = prose.with(inside-span: true)
  let spaced-block = block.with(width: 100%, above: line-height * 0.75, below: line-height * 0.75)
  if kind == "p" and arg == "" { prose(children) + parbreak() } else if kind == "p" {
    // A line of verse that is too long wraps, and its remainder is indented.
    spaced-block(above: line-height * 0.7, below: line-height * 0.7, {
      set par(justify: false, first-line-indent: 0pt, hanging-indent: if arg == "verse" {
        4em
      } else { 1.6em })
      set text(size: 9 * unit, fill: faint-ink) if arg == "properties"
      set par(spacing: design.leading) if design.paragraph-gap != 0em
      for line in lines-of(children) { prose(line) + parbreak() }
    })
  } else if kind == "language" { in-language(arg, prose(children)) } else if kind == "br" {
    linebreak()
  } else if kind == "indent" { box(width: int(arg) * 0.4em) } else if kind == "mention" {
    [#metadata(arg)<mention>]
  } else if kind == "note_mark" { "\u{2060}" + footnote-mark(arg) } else if kind == "at_foot" {
    let (language, ..blocks) = children
    (
      "\u{2060}"
        + footnote-mark(arg)
        + footnote(in-language(language, footnote-body(arg, prose(blocks))))
    )
  } else if kind == "aside" {
    text(size: 9 * unit, fill: faint-ink, " [" + span(children) + "]")
  } else if kind == "footnote" {
    spaced-block(above: line-height * 0.6, below: line-height * 0.5, footnote-body(
      arg,
      prose(children),
    ))
  } else if kind == "callout" {
    spaced-block(stroke: thin-stroke, inset: (x: 0.9em, y: 0.7em), text(size: 10.3 * unit, {
      block(width: 100%, sticky: true, below: 0.6em, text(fill: accent, smallcaps(prose(
        children.slice(0, 1),
      ))))
      prose(children.slice(1))
    }))
  } else if kind == "em" and other-fonts != () {
    show joined-letters: set text(weight: "bold")
    emph(span(children))
  } else if kind == "em" { emph(span(children)) } else if kind == "strong" {
    strong(span(children))
  } else if kind == "strike" {
    strike(stroke: thick-stroke.thickness + accent, span(children))
  } else if kind == "mark" {
    highlight(fill: design.marked, top-edge: 0.75em, bottom-edge: -0.27em, span(children))
  } else if kind == "wiki" { smallcaps(text(tracking: 0.02em, span(children))) } else if (
    kind == "link"
  ) { link(arg, underline(stroke: thin-stroke, offset: 0.17em, span(children))) } else if (
    kind == "code"
  ) {
    context text(
      font: ("DejaVu Sans Mono", ..other-fonts),
      size: calc.max(7pt, 0.76 * text.size),
      hyphenate: false,
      breakable-text(arg),
    )
  } else if kind == "image" {
    let shown = picture(arg, children.at(0, default: none))
    if inside-span { box(width: 100%, inset: (y: line-height / 2), shown) } else { shown }
  } else if kind == "rule" {
    spaced-block(centred(text(fill: accent, tracking: 0.9em, "***")))
  } else if kind == "pre" {
    spaced-block(inset: (left: 1.2em), par(justify: false, raw(breakable-text(arg))))
  } else if kind == "h" {
    let style = if int(arg) < 3 { text.with(size: 12.5 * unit) } else { emph }
    show heading: it => spaced-block(
      above: line-height * 1.1,
      below: line-height * 0.5,
      sticky: true,
      it.body,
    )
    show heading: set text(size: 11 * unit, weight: "regular")
    show heading: set par(justify: false)
    heading(level: 3, outlined: false, bookmarked: false, style([#prose(children)]))
  } else if kind == "quote" {
    spaced-block(inset: (x: 1.5em), text(size: 10.3 * unit, [#prose(children)]))
  } else if kind in ("ul", "ol") {
    let items = children.map(item => [#prose(item.at(1))])
    let tasks = children.any(item => item.at(2) != "")
    let bullet = text(fill: accent, "•")
    let numbering = if arg.ends-with(")") { "1)" } else { "1." }
    spaced-block(above: line-height * 0.5, below: line-height * 0.5, if tasks {
      let marker((i, item)) = {
        if kind == "ol" { std.numbering(numbering, int(arg.trim(")")) + i) + " " }
        if item.at(2) != "" { tick-box(item.at(2) == "done") } else if kind == "ul" { bullet }
      }
      let cells = children.enumerate().map(marker).zip(items).flatten()
      pad(x: 0.4em, grid(columns: (auto, 1fr), column-gutter: 0.5em, row-gutter: 0.45em, ..cells))
    } else if kind == "ul" { list(indent: 0.4em, marker: bullet, ..items) } else {
      enum(indent: 0.4em, start: int(arg.trim(")")), numbering: numbering, ..items)
    })
  } else if kind == "table" {
    let rows = children.map(row => row.at(1))
    let cells(row) = row.map(cell => [#prose(cell.at(1))])
    let sides = (center: center, right: right)
    let count = rows.first().len()
    set par(justify: false)
    set text(size: calc.max(7, calc.min(9.5, 52 / count)) * unit, hyphenate: count > 3)
    let inset = if count > 5 { 0.3em } else { 0.55em }
    let laid-out = table(
      columns: count, stroke: none, inset: (x: inset, y: 0.4em),
      align: rows.first().map(cell => sides.at(cell.at(2), default: start)),
      table.hline(stroke: thick-stroke),
      table.header(..cells(rows.first()).map(smallcaps), table.hline(stroke: thin-stroke)),
      ..rows.slice(1).map(cells).flatten(),
      table.hline(stroke: thick-stroke),
    )
    spaced-block(layout(room => align(center, if measure(laid-out).width <= room.width {
      laid-out
    } else {
      // The table is too wide. No column gets less than an equal share of the page, so only a word
      // that is wider than that share has to break.
      let share = room.width / count - 2 * inset.to-absolute()
      show regex("[^\\s\u{200b}]{2,}"): word => context {
        if measure(word).width > share and word.text.clusters().len() > 1 {
          word.text.clusters().join("\u{200b}")
        } else { word }
      }
      laid-out
    })))
  }
}

// Prose whose first letter is large.
#let with-large-initial(nodes) = {
  let (_, children, _) = nodes.first()
  let letter = children.first().first()
  text(size: 1.9em, fill: accent, top-edge: 0.66em, bottom-edge: -0.1em, letter)
  prose((children.first().slice(letter.len()), ..children.slice(1)))
  parbreak()
  prose(nodes.slice(1))
}

// `lead` runs into its first paragraph.
#let players-prose(nodes, large-initial: false, lead: none) = {
  // A right-to-left block names its own language.
  let language = if book.right_to_left { "en" } else { book.language }
  in-language(language, lead + if large-initial { with-large-initial(nodes) } else { prose(nodes) })
}

#let framed(body, height: 100%) = rect(
  width: 100%,
  height: height,
  stroke: 1.1pt + ink,
  inset: 3 * unit,
  rect(width: 100%, height: height, stroke: thinnest-line + accent, inset: 0pt, body),
)
