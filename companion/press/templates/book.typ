// The pages of the book. See book_model.py for the data, and style.typ for the prose.

#import "style.typ": *

#let is-recto() = calc.odd(here().page())
#let on-the-right() = is-recto() != book.right_to_left
#let bare-page() = [#metadata(none)<bare>]

// The head is set from the foot, where the page's own last night or spell is known.
#let furniture = context {
  place(top + center, dy: 20 * u, text(size: 9.5 * u, fill: faint, counter(page).display()))
  let last(kind) = query(selector(kind).before(here())).last()
  let (bare, head) = (last(<bare>), last(<head>))
  let at = head.location().position()
  let tops-page = head.value.shown and at.page == here().page() and at.y < sheet.top + 2 * lead
  if bare.location().page() != here().page() and not tops-page {
    let words = shortened(if is-recto() { head.value.words } else { book.name })
    let up = page.height - sheet.bottom - sheet.top + 27 * u
    place(top + center, dy: -up, caps(size: 9, fill: faint, track: 0.14em, words))
  }
}
#let running-head(words, shown: true) = [#metadata((words: words, shown: shown))<head>]

#set document(date: none)
#set document(title: book.name, author: book.wizard) if not printing
#set heading(bookmarked: false) if printing
#set page(width: sheet.width, height: sheet.height, margin: wide, footer: furniture, footer-descent: 0pt)
#set page(binding: right) if book.right_to_left
// The file's language, and so the way a viewer turns its pages, is that of the first thing in it.
#set text(lang: book.language.split("-").first())
#metadata(none)
#show: basics
// A note brings its own label, and has no link, which a printer would refuse.
#show footnote: none
#show footnote.entry: it => it.note.body
#show footnote.entry: set text(size: 9 * u)
#show footnote.entry: set par(leading: 0.41em)
#set footnote.entry(
  separator: align(if book.right_to_left { right } else { left }, line(length: 22%, stroke: hair)),
  clearance: lead * 0.8, gap: 5 * u,
)
#show heading: set text(size: 11 * u, weight: "regular")
#show heading: it => block(width: 100%, sticky: true, it.body)
#show raw: set text(size: 8.2 * u)

// Turn to a right-hand or a left-hand page, leaving any page between quite blank.
#let turn(to) = {
  set page(footer: none)
  pagebreak(weak: true, to: to)
}

#let named(level, id, title, style) = {
  show heading: it => block(width: 100%, sticky: true, style(it.body))
  [#heading(level: level, said(title))#label(id)]
  running-head(title)
}

#let opening(id, title, subtitle, sink: 46) = centred({
  bare-page()
  v(sink * u)
  named(1, id, title, body => text(size: if title.len() > 20 { 15.5 } else { 19 } * u, tracking: 0.14em, upper(body)))
  block(above: 12 * u, sticky: true, swelled(84 * u))
  if subtitle != "" {
    block(above: 11 * u, sticky: true, text(size: 12.5 * u, style: "italic", said(subtitle)))
  }
  v(lead * 1.6, weak: true)
})

#let subhead(section) = if section.title != "" {
  block(width: 100%, above: lead * 2.3, below: lead * 1.15, sticky: true, breakable: false, centred({
    named(2, section.id, section.title, caps.with(size: 13, fill: rubric, track: 0.13em))
    if section.subtitle != "" {
      block(above: 4 * u, text(size: 9.5 * u, style: "italic", fill: faint, section.subtitle))
    }
  }))
}

// The journal

#let gloss-width = sheet.outside - 12.5mm * sheet.scale
#let gloss-gap = 4.8mm * sheet.scale
#let small(body, size: 7.6) = {
  set text(size: size * u, fill: faint, hyphenate: false, number-type: "lining")
  set par(justify: false, first-line-indent: 0pt, leading: 0.3em, spacing: 0.55em)
  body
}
#let told(notes) = said(notes.join(" ", default: "").replace(regex("([+−]\\d+|, now) "), sum => sum.text.trim() + "\u{a0}"))

#let gloss(passage, sketched) = block(width: gloss-width, small({
  if passage.label != "" {
    let (turn, ..what) = passage.label_parts.map(said)
    let line = caps.with(size: 8.2, track: 0.05em)
    par(line(fill: rubric, turn) + if what != () { linebreak() + line(what.join(" ")) })
  }
  if passage.notes != () { par(told(passage.notes)) }
  if sketched { block(above: 4 * u, image(passage.glyph, width: 38 * u, alt: "The glyph so far")) }
}))

// Notes that have no prose to stand beside, or that would leave a hole beneath it.
#let aside(passage) = block(
  width: 100%, above: lead * 1.1, below: lead * 0.9, inset: (x: 1.2em),
  breakable: told(passage.notes).len() > 600,
  grid(
    columns: (1fr, auto), align: horizon,
    centred(small(size: 8, {
      if passage.label != "" {
        caps(size: 8.6, track: 0.05em, fill: rubric, said(passage.label)) + h(0.8em)
      }
      told(passage.notes)
    })),
    if passage.glyph != "" and passage.spell == "" {
      pad(left: 8 * u, image(passage.glyph, width: 38 * u, alt: "The glyph so far"))
    },
  ),
)

#let announcement(passage) = block(width: 100%, above: lead * 1.2, below: lead * 1.1, breakable: false, {
  centred(link(label(passage.spell), {
    block(drawing(passage.glyph, if printing { 124 } else { 84 } * u, passage.title))
    block(above: 8 * u, caps(size: 11.5, said(passage.title)))
    if not book.only_mine {
      block(above: 3 * u, context text(size: 8.6 * u, style: "italic", fill: faint, {
        "is set down on page " + str(counter(page).at(label(passage.spell)).first())
      }))
    }
  }))
  block(above: 4 * u, width: 100%, centred(small(size: 8, told(passage.notes))))
})

#let writing(passage) = {
  if passage.title != "" and passage.spell == "" {
    block(below: 7 * u, sticky: true, par(justify: false, caps(size: 11, said(passage.title))))
  }
  if passage.scene != () {
    let short = passage.prompt != "" and passage.scene.join().len() < 240
    block(width: 100%, below: 7.5 * u, sticky: short, inset: (x: 1.2em), {
      set text(size: 9.8 * u)
      for paragraph in passage.scene { said(paragraph) + parbreak() }
    })
  }
  if passage.prompt != "" {
    block(width: 100%, below: 7.5 * u, sticky: passage.prose != (), inset: (x: 1.2em), {
      set text(size: 9.3 * u, style: "italic", fill: faint, hyphenate: false)
      set par(justify: false, leading: 0.36em, linebreaks: "optimized")
      set text(costs: (runt: 400%))
      said(passage.prompt)
      if passage.waiting { h(0.6em) + box(text(style: "normal", caps(size: 8, fill: rubric, "Unanswered"))) }
    })
  }
  own-prose(passage.prose, opens: passage.opens)
}

// The second column has no width: it only keeps the next entry's notes clear of these.
#let beside(body, note) = grid(columns: (100%, 0pt), body, context {
  block(height: measure(note).height - lead / 2, breakable: false, context {
    let measure = page.width - sheet.inside - sheet.outside
    let dx = if on-the-right() { gloss-gap } else { -measure - gloss-gap - gloss-width }
    place(top + left, dx: dx, box(width: gloss-width, align(if on-the-right() { left } else { right }, note)))
  })
})

#let entry(passage) = {
  let titled = passage.title != "" and passage.spell == ""
  let noted = passage.spell == "" and (passage.label != "" or passage.notes != ())
  let spaced = block.with(width: 100%, above: lead * if titled { 1.7 } else { 1.2 }, below: lead * 1.2)
  let body = writing(passage)
  if not (noted and passage.written) {
    if passage.spell != "" { announcement(passage) } else if noted { aside(passage) }
    if passage.written { spaced(body) }
    return
  }
  // Notes that are taller than their entry would leave a hole. They lose their sketch, or go above.
  context {
    // Measuring is slow, and a long entry has room for any notes.
    let long = json.encode(passage.prose, pretty: false).len() > 2500
    let width = page.width - sheet.inside - sheet.outside
    let room = if long { 220 * u } else { calc.min(measure(body, width: width).height + 1.6 * lead, 220 * u) }
    // Only an entry that is kept whole follows its footnote to the next page.
    let spaced = spaced.with(breakable: room > 150 * u or not passage.has_page_footnotes)
    let notes = (gloss(passage, passage.glyph != ""), gloss(passage, false))
    let note = notes.find(each => measure(each).height <= room)
    if note == none { aside(passage) + spaced(body) } else { spaced(beside(body, note)) }
  }
}

#let facts(list) = if list != () {
  set text(size: 9.5 * u, hyphenate: false)
  set par(justify: false)
  grid(
    columns: (auto, 1fr), column-gutter: 9 * u, row-gutter: 6 * u, align: (top + right, top + left),
    ..list.map(fact => (caps(size: 9.5, fill: rubric, fact.name), prose(fact.text))).flatten(),
  )
}

#let journal(chapter) = {
  set page(margin: (..wide, inside: sheet.inside, outside: sheet.outside))
  opening(chapter.id, chapter.title, chapter.subtitle)
  for section in chapter.sections {
    subhead(section)
    for passage in section.passages { entry(passage) }
  }
}

// The wizard

#let wizard(chapter) = {
  opening(chapter.id, chapter.title, chapter.subtitle, sink: 14)
  for section in chapter.sections {
    subhead(section)
    if section.kind == "values" {
      centred(grid(columns: (1fr,) * 4, column-gutter: 4 * u, row-gutter: 6 * u,
        ..section.facts.map(fact => text(size: 17 * u, fact.suit)),
        ..section.facts.map(fact => text(hyphenate: true, said(fact.name))),
      ))
    } else {
      let crowded = section.facts.len() > 5
      for fact in section.facts {
        block(width: 100%, above: 0pt, below: lead * if crowded { 0.62 } else { 1 }, breakable: false, centred({
          block(below: 4 * u, fact.suit + h(0.4em, weak: true) + caps(size: 12, said(fact.name)))
          balanced(text(size: if crowded { 9.3 } else { 10.3 } * u, prose(fact.text)))
        }))
      }
    }
    for passage in section.passages { entry(passage) }
  }
}

// The spells

#let hand(cards, size: 1) = for (i, card) in cards.enumerate() {
  box(
    width: 21 * u * size, height: 30 * u * size, radius: 2 * u, stroke: if i == 0 { 0.8pt + ink } else { hair },
    align(center + horizon, text(
      size: 11 * u * size, number-type: "lining", fill: if card.red { rubric } else { ink },
      stack(spacing: 1 * u, card.rank, card.suit),
    )),
  )
  h(if i == 0 { 9 * u } else { 3.5 * u } * size, weak: true)
}

#let spread(section) = {
  turn("even")
  bare-page()
  centred({
    v(1fr)
    let out = calc.min(7mm * sheet.scale, wide.inside - gutter)
    pad(x: -out, drawing(section.plate.glyph, 100%, "The glyph of " + section.title))
    v(26 * u)
    hand(section.plate.cards)
    v(1fr)
  })
  pagebreak()
  bare-page()
  centred({
    v(36 * u)
    named(2, section.id, section.title, body => balanced(text(size: 21 * u, fill: rubric, body)))
    block(above: 10 * u, caps(fill: faint, said(section.subtitle)))
    block(above: 17 * u, swelled(84 * u))
    block(above: 17 * u, below: 22 * u, balanced(text(size: 15 * u, style: "italic", said(section.plate.incantation))))
  })
  for passage in section.passages { entry(passage) }
  v(lead * 1.5)
  v(1fr)
  if section.facts != () {
    block(width: 100%, breakable: false, stroke: (top: hair), inset: (top: 9 * u), facts(section.facts))
  }
}

#let spells(chapter) = {
  let count = calc.min(chapter.sections.len(), 12)
  let across = if count == 1 { 1 } else if count < 5 { 2 } else { 3 }
  opening(chapter.id, chapter.title, chapter.subtitle, sink: if count > 9 { 0 } else { 46 })
  v(1fr)
  for row in chapter.sections.chunks(across) {
    block(width: 100%, below: 8 * u, centred(row.map(section => {
      let width = if count > 9 { 29% } else { calc.min(60%, 92% / across) }
      link(label(section.id), box(width: width, drawing(section.plate.glyph, 100%, section.title)))
    }).join(h(3%))))
  }
  v(1.6fr)
  for section in chapter.sections { spread(section) }
}

#let remnants(chapter) = {
  opening(chapter.id, chapter.title, chapter.subtitle, sink: 14)
  for section in chapter.sections {
    block(above: lead * 1.5, breakable: false, grid(
      columns: (40%, 1fr), column-gutter: 14 * u, align: horizon,
      drawing(section.plate.glyph, 100%, "The glyph of " + section.title),
      {
        set par(justify: false, first-line-indent: 0pt)
        named(2, section.id, section.title, body => text(size: 13.5 * u, body))
        running-head(chapter.title, shown: false)
        block(above: 5 * u, text(size: 9.5 * u, style: "italic", fill: faint, section.subtitle))
        block(above: 8 * u, below: 9 * u, hand(section.plate.cards, size: 0.66))
        facts(section.facts)
      },
    ))
    for passage in section.passages { entry(passage) }
  }
}

// The people, places and things

// 4, 7–9, 12
#let page-list(places) = {
  let runs = ()
  for at in places.dedup(key: at => at.page()) {
    if runs != () and runs.last().last().page() + 1 == at.page() { runs.last().push(at) } else { runs.push((at,)) }
  }
  runs.map(run => link(run.first(), str(run.first().page()) + if run.len() > 1 { "\u{2060}–\u{2060}" + str(run.last().page()) })).join(", ")
}

#let lore(chapter) = {
  opening(chapter.id, chapter.title, chapter.subtitle, sink: 14)
  set par(justify: false, first-line-indent: 0pt)
  context {
    let places = (:)
    for mention in query(<mention>) {
      places.insert(mention.value, places.at(mention.value, default: ()) + (mention.location(),))
    }
    for fact in chapter.sections.first().facts {
      block(width: 100%, below: lead * 0.85, breakable: false, {
        let (kind, _, language) = fact.text.at(0, default: ("", (), ""))
        set text(dir: rtl) if kind == "language" and language.split("-").first() in right-to-left
        caps(size: 11.5, fill: rubric, track: 0.06em, said(fact.name))
        text(size: 9 * u, fill: faint, {
          if fact.remark != "" { h(0.7em) + emph(fact.remark) }
          h(0.9em) + "\u{200e}" + page-list(places.at(fact.mention, default: ()))
        })
        if fact.text != () { block(above: 5 * u, width: 100%, inset: (x: 1.2em), text(size: 10.3 * u, own-prose(fact.text))) }
      })
    }
  }
}

// The book

#let contents() = {
  // A list that is a little too long for its page is closed up.
  let rows = book.chapters.map(chapter => chapter.sections.len() + 1.5).sum(default: 0)
  let tight = 30 < rows and rows < 42
  let row(id, body, above) = block(above: above * if tight { 0.62 } else { 1 }, link(label(id), grid(
    columns: (1fr, 22 * u), align: (left, right + bottom), body,
    context str(counter(page).at(label(id)).first()),
  )))
  set par(justify: false, first-line-indent: 0pt)
  bare-page()
  running-head("Contents")
  centred({
    if not tight { v(14 * u) }
    text(size: 19 * u, tracking: 0.14em, "CONTENTS")
    block(above: 12 * u, below: lead * 1.6, swelled(84 * u))
  })
  pad(x: 16 * u, {
    for chapter in book.chapters {
      row(chapter.id, caps(size: 11.5, fill: rubric, chapter.full_title), 10 * u)
      if chapter.kind in ("journal", "spells") {
        set text(size: 10 * u)
        for section in chapter.sections {
          let date = if section.contents_date != "" { section.contents_date }
          let words = said(section.title) + h(0.7em) + text(size: 9 * u, style: "italic", fill: faint, [#date])
          row(section.id, pad(left: 1.2em, words), 4.2 * u)
        }
      }
    }
    if book.colophon != () { row("colophon", caps(size: 11.5, fill: rubric, "Colophon"), 10 * u) }
  })
}

#title-page()
#if book.dedication != () {
  turn("odd")
  page(footer: none, centred(v(1fr) + pad(x: 2em, emph(own-prose(book.dedication))) + v(2.4fr)))
}
#turn("odd")
#contents()
#for (i, chapter) in book.chapters.enumerate() {
  // The story begins on a right-hand page, and then runs on with no blank one.
  let begins = chapter.kind != "wizard" and (i == 0 or book.chapters.at(i - 1).kind == "wizard")
  if begins or chapter.kind == "spells" { turn("odd") } else { pagebreak(weak: true) }
  let setter = (wizard: wizard, spells: spells, unfinished: remnants, failed: remnants, lore: lore)
  setter.at(chapter.kind, default: journal)(chapter)
}
#let colophon() = page(footer: none, centred({
  v(1fr)
  named(1, "colophon", "Colophon", caps.with(size: 13, fill: rubric, track: 0.13em))
  v(lead * 0.6)
  set par(spacing: 1.1em)
  block(width: 84%, {
    for (i, paragraph) in book.colophon.enumerate() {
      set text(size: 9 * u, fill: faint) if i > 0
      balanced(prose(paragraph.at(1)))
    }
  })
  v(lead)
  fleuron(size: 16)
  v(1.3fr)
}))
#if book.colophon != () { turn("even") + colophon() }
// A printer binds no fewer than so many pages, and few of them may be blank. These are ruled.
#for _ in range(filler_pages) {
  page(footer: none, centred(fleuron()) + v(lead) + range(22).map(_ => v(1fr) + line(length: 100%, stroke: thinnest + luma(70%))).join())
}
