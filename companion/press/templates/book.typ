// The pages of the book. See book_model.py for the data, and style.typ for the prose.

#import "style.typ": *

#let is-odd-page() = calc.odd(here().page())
#let is-right-hand-page() = is-odd-page() != book.right_to_left
// Marks the current page as one that has no running head.
#let no-running-head() = [#metadata(none)<no-head>]

// The running head is the line at the top of a page that names its night or spell. It is placed
// from the footer, because only there can Typst be asked for the last heading on this page.
#let page-number-and-head = context {
  place(top + center, dy: 20 * unit, text(
    size: 9.5 * unit,
    fill: faint-ink,
    counter(page).display(),
  ))
  let last(kind) = query(selector(kind).before(here())).last()
  let (no-head, head) = (last(<no-head>), last(<head>))
  let at = head.location().position()
  let heading-tops-page = (
    head.value.shown and at.page == here().page() and at.y < paper.top + 2 * line-height
  )
  if no-head.location().page() != here().page() and not heading-tops-page {
    let words = truncated(if is-odd-page() { head.value.words } else { book.name })
    let up = page.height - paper.bottom - paper.top + 27 * unit
    place(top + center, dy: -up, small-caps(size: 9, fill: faint-ink, tracking: 0.14em, words))
  }
}
// Sets the running head from here on. `shown` says that these words are also printed here, so
// that they need not be repeated if this is the top of a page.
#let running-head(words, shown: true) = [#metadata((words: words, shown: shown))<head>]

#set document(date: none)
#set document(title: book.name, author: book.wizard) if not for-paperback
#set heading(bookmarked: false) if for-paperback
#set page(
  width: paper.width,
  height: paper.height,
  margin: plain-margins,
  footer: page-number-and-head,
  footer-descent: 0pt,
)
#set page(binding: right) if book.right_to_left
// The file's language, and so the way a viewer turns its pages, is that of the first thing in it.
#set text(lang: book.language.split("-").first())
#metadata(none)
#show: base-style
// `prose` prints a footnote's mark itself. Typst's own would be a link, which KDP refuses.
#show footnote: none
#show footnote.entry: it => it.note.body
#show footnote.entry: set text(size: 9 * unit)
#show footnote.entry: set par(leading: 0.41em)
#set footnote.entry(
  separator: align(
    if book.right_to_left { right } else { left },
    line(length: 22%, stroke: thin-stroke),
  ),
  clearance: line-height * 0.8,
  gap: 5 * unit,
)
#show heading: set text(size: 11 * unit, weight: "regular")
#show heading: it => block(width: 100%, sticky: true, it.body)
#show raw: set text(size: 8.2 * unit)

// Go on to the next "odd" or "even" page. A page that is skipped has no number or head.
#let break-to(to) = {
  set page(footer: none)
  pagebreak(weak: true, to: to)
}

// A heading that links can lead to, and that becomes the running head.
#let linked-heading(level, id, title, style) = {
  show heading: it => block(width: 100%, sticky: true, style(it.body))
  [#heading(level: level, breakable-text(title))#label(id)]
  running-head(title)
}

#let chapter-heading(id, title, subtitle, space-above: 46) = centred({
  no-running-head()
  v(space-above * unit)
  linked-heading(1, id, title, body => text(
    size: if title.len() > 20 { 15.5 } else { 19 } * unit,
    tracking: 0.14em,
    upper(body),
  ))
  block(above: 12 * unit, sticky: true, divider(84 * unit))
  if subtitle != "" {
    block(above: 11 * unit, sticky: true, text(
      size: 12.5 * unit,
      style: "italic",
      breakable-text(subtitle),
    ))
  }
  v(line-height * 1.6, weak: true)
})

#let section-heading(section) = if section.title != "" {
  block(
    width: 100%,
    above: line-height * 2.3,
    below: line-height * 1.15,
    sticky: true,
    breakable: false,
    centred({
      linked-heading(2, section.id, section.title, small-caps.with(
        size: 13,
        fill: red-ink,
        tracking: 0.13em,
      ))
      if section.subtitle != "" {
        block(above: 4 * unit, text(
          size: 9.5 * unit,
          style: "italic",
          fill: faint-ink,
          section.subtitle,
        ))
      }
    }),
  )
}

// The journal

#let margin-note-width = paper.outside - 12.5mm * paper.scale
#let margin-note-gap = 4.8mm * paper.scale
#let small-text(body, size: 7.6) = {
  set text(size: size * unit, fill: faint-ink, hyphenate: false, number-type: "lining")
  set par(justify: false, first-line-indent: 0pt, leading: 0.3em, spacing: 0.55em)
  body
}
// An entry's notes as one text. No line may break after an amount such as +2, or after ", now".
#let joined-notes(notes) = breakable-text(
  notes
    .join(" ", default: "")
    .replace(regex("([+−]\\d+|, now) "), sum => sum.text.trim() + "\u{a0}"),
)

#let margin-note(entry, with-glyph) = block(width: margin-note-width, small-text({
  if entry.label != "" {
    let (turn-number, ..what) = entry.label_parts.map(breakable-text)
    let line = small-caps.with(size: 8.2, tracking: 0.05em)
    par(line(fill: red-ink, turn-number) + if what != () { linebreak() + line(what.join(" ")) })
  }
  if entry.notes != () { par(joined-notes(entry.notes)) }
  if with-glyph {
    block(above: 4 * unit, image(entry.glyph, width: 38 * unit, alt: "The glyph so far"))
  }
}))

// Notes that have no prose to stand beside, or that would leave a hole beneath it.
#let centred-note(entry) = block(
  width: 100%,
  above: line-height * 1.1,
  below: line-height * 0.9,
  inset: (x: 1.2em),
  breakable: joined-notes(entry.notes).len() > 600,
  grid(
    columns: (1fr, auto),
    align: horizon,
    centred(small-text(size: 8, {
      if entry.label != "" {
        (
          small-caps(size: 8.6, tracking: 0.05em, fill: red-ink, breakable-text(entry.label))
            + h(0.8em)
        )
      }
      joined-notes(entry.notes)
    })),
    if entry.glyph != "" and entry.spell_id == "" {
      pad(left: 8 * unit, image(entry.glyph, width: 38 * unit, alt: "The glyph so far"))
    },
  ),
)

// Where a spell is finished in the story: its glyph and name, and the page that it has to itself.
#let spell-announcement(entry) = block(
  width: 100%,
  above: line-height * 1.2,
  below: line-height * 1.1,
  breakable: false,
  {
    centred(link(label(entry.spell_id), {
      block(glyph-image(entry.glyph, if for-paperback { 124 } else { 84 } * unit, entry.title))
      block(above: 8 * unit, small-caps(size: 11.5, breakable-text(entry.title)))
      if not book.only_mine {
        block(above: 3 * unit, context text(size: 8.6 * unit, style: "italic", fill: faint-ink, {
          "is set down on page " + str(counter(page).at(label(entry.spell_id)).first())
        }))
      }
    }))
    block(above: 4 * unit, width: 100%, centred(small-text(size: 8, joined-notes(entry.notes))))
  },
)

#let entry-text(entry) = {
  if entry.title != "" and entry.spell_id == "" {
    block(below: 7 * unit, sticky: true, par(justify: false, small-caps(size: 11, breakable-text(
      entry.title,
    ))))
  }
  if entry.scene != () {
    let short = entry.prompt != "" and entry.scene.join().len() < 240
    block(width: 100%, below: 7.5 * unit, sticky: short, inset: (x: 1.2em), {
      set text(size: 9.8 * unit)
      for paragraph in entry.scene { breakable-text(paragraph) + parbreak() }
    })
  }
  if entry.prompt != "" {
    block(width: 100%, below: 7.5 * unit, sticky: entry.prose != (), inset: (x: 1.2em), {
      set text(size: 9.3 * unit, style: "italic", fill: faint-ink, hyphenate: false)
      set par(justify: false, leading: 0.36em, linebreaks: "optimized")
      set text(costs: (runt: 400%))
      breakable-text(entry.prompt)
      if entry.unanswered {
        h(0.6em) + box(text(style: "normal", small-caps(size: 8, fill: red-ink, "Unanswered")))
      }
    })
  }
  players-prose(entry.prose, large-initial: entry.large_initial)
}

// The second column has no width: it only keeps the next entry's notes clear of these.
#let with-margin-note(body, note) = grid(
  columns: (100%, 0pt),
  body,
  context {
    block(height: measure(note).height - line-height / 2, breakable: false, context {
      let text-width = page.width - paper.inside - paper.outside
      let dx = if is-right-hand-page() { margin-note-gap } else {
        -text-width - margin-note-gap - margin-note-width
      }
      place(top + left, dx: dx, box(width: margin-note-width, align(
        if is-right-hand-page() { left } else { right },
        note,
      )))
    })
  },
)

#let printed-entry(entry) = {
  let titled = entry.title != "" and entry.spell_id == ""
  let has-notes = entry.spell_id == "" and (entry.label != "" or entry.notes != ())
  let spaced = block.with(
    width: 100%,
    above: line-height * if titled { 1.7 } else { 1.2 },
    below: line-height * 1.2,
  )
  let body = entry-text(entry)
  if not (has-notes and entry.has_text) {
    if entry.spell_id != "" { spell-announcement(entry) } else if has-notes { centred-note(entry) }
    if entry.has_text { spaced(body) }
    return
  }
  // Notes that are taller than their entry would leave a hole. They lose their glyph, or go above.
  context {
    // Measuring is slow, and a long entry has room for any notes.
    let long = json.encode(entry.prose, pretty: false).len() > 2500
    let width = page.width - paper.inside - paper.outside
    let room = if long { 220 * unit } else {
      calc.min(measure(body, width: width).height + 1.6 * line-height, 220 * unit)
    }
    // A short entry with a footnote may not break, so that the two move to the next page together.
    let spaced = spaced.with(breakable: room > 150 * unit or not entry.has_page_footnotes)
    let notes = (margin-note(entry, entry.glyph != ""), margin-note(entry, false))
    let note = notes.find(each => measure(each).height <= room)
    if note == none { centred-note(entry) + spaced(body) } else {
      spaced(with-margin-note(body, note))
    }
  }
}

#let facts(list) = if list != () {
  set text(size: 9.5 * unit, hyphenate: false)
  set par(justify: false)
  grid(
    columns: (auto, 1fr), column-gutter: 9 * unit, row-gutter: 6 * unit, align: (
      top + right,
      top + left,
    ),
    ..list
      .map(fact => (small-caps(size: 9.5, fill: red-ink, fact.name), prose(fact.text)))
      .flatten(),
  )
}

#let journal(chapter) = {
  set page(margin: (..plain-margins, inside: paper.inside, outside: paper.outside))
  chapter-heading(chapter.id, chapter.title, chapter.subtitle)
  for section in chapter.sections {
    section-heading(section)
    for entry in section.entries { printed-entry(entry) }
  }
}

// The wizard

#let wizard(chapter) = {
  chapter-heading(chapter.id, chapter.title, chapter.subtitle, space-above: 14)
  for section in chapter.sections {
    section-heading(section)
    if section.kind == "values" {
      centred(grid(
        columns: (1fr,) * 4, column-gutter: 4 * unit, row-gutter: 6 * unit,
        ..section.facts.map(fact => text(size: 17 * unit, fact.suit)),
        ..section.facts.map(fact => text(hyphenate: true, breakable-text(fact.name))),
      ))
    } else {
      let crowded = section.facts.len() > 5
      for fact in section.facts {
        block(
          width: 100%,
          above: 0pt,
          below: line-height * if crowded { 0.62 } else { 1 },
          breakable: false,
          centred({
            block(
              below: 4 * unit,
              fact.suit + h(0.4em, weak: true) + small-caps(size: 12, breakable-text(fact.name)),
            )
            balanced(text(size: if crowded { 9.3 } else { 10.3 } * unit, prose(fact.text)))
          }),
        )
      }
    }
    for entry in section.entries { printed-entry(entry) }
  }
}

// The spells

#let card-row(cards, size: 1) = for (i, card) in cards.enumerate() {
  box(
    width: 21 * unit * size,
    height: 30 * unit * size,
    radius: 2 * unit,
    stroke: if i == 0 { 0.8pt + ink } else { thin-stroke },
    align(center + horizon, text(
      size: 11 * unit * size,
      number-type: "lining",
      fill: if card.red { red-ink } else { ink },
      stack(spacing: 1 * unit, card.rank, card.suit),
    )),
  )
  h(if i == 0 { 9 * unit } else { 3.5 * unit } * size, weak: true)
}

// Two facing pages: the glyph and cards on the left, and the text on the right.
#let spell-spread(section) = {
  break-to("even")
  no-running-head()
  centred({
    v(1fr)
    let overhang = calc.min(7mm * paper.scale, plain-margins.inside - gutter)
    pad(x: -overhang, glyph-image(section.spell_art.glyph, 100%, "The glyph of " + section.title))
    v(26 * unit)
    card-row(section.spell_art.cards)
    v(1fr)
  })
  pagebreak()
  no-running-head()
  centred({
    v(36 * unit)
    linked-heading(2, section.id, section.title, body => balanced(text(
      size: 21 * unit,
      fill: red-ink,
      body,
    )))
    block(above: 10 * unit, small-caps(fill: faint-ink, breakable-text(section.subtitle)))
    block(above: 17 * unit, divider(84 * unit))
    block(above: 17 * unit, below: 22 * unit, balanced(text(
      size: 15 * unit,
      style: "italic",
      breakable-text(section.spell_art.incantation),
    )))
  })
  for entry in section.entries { printed-entry(entry) }
  v(line-height * 1.5)
  v(1fr)
  if section.facts != () {
    block(width: 100%, breakable: false, stroke: (top: thin-stroke), inset: (top: 9 * unit), facts(
      section.facts,
    ))
  }
}

#let spells(chapter) = {
  let count = calc.min(chapter.sections.len(), 12)
  let across = if count == 1 { 1 } else if count < 5 { 2 } else { 3 }
  chapter-heading(chapter.id, chapter.title, chapter.subtitle, space-above: if count > 9 {
    0
  } else { 46 })
  v(1fr)
  for row in chapter.sections.chunks(across) {
    block(width: 100%, below: 8 * unit, centred(
      row
        .map(section => {
          let width = if count > 9 { 29% } else { calc.min(60%, 92% / across) }
          link(label(section.id), box(width: width, glyph-image(
            section.spell_art.glyph,
            100%,
            section.title,
          )))
        })
        .join(h(3%)),
    ))
  }
  v(1.6fr)
  for section in chapter.sections { spell-spread(section) }
}

#let incomplete-spells(chapter) = {
  chapter-heading(chapter.id, chapter.title, chapter.subtitle, space-above: 14)
  for section in chapter.sections {
    block(above: line-height * 1.5, breakable: false, grid(
      columns: (40%, 1fr),
      column-gutter: 14 * unit,
      align: horizon,
      glyph-image(section.spell_art.glyph, 100%, "The glyph of " + section.title),
      {
        set par(justify: false, first-line-indent: 0pt)
        linked-heading(2, section.id, section.title, body => text(size: 13.5 * unit, body))
        running-head(chapter.title, shown: false)
        block(above: 5 * unit, text(
          size: 9.5 * unit,
          style: "italic",
          fill: faint-ink,
          section.subtitle,
        ))
        block(above: 8 * unit, below: 9 * unit, card-row(section.spell_art.cards, size: 0.66))
        facts(section.facts)
      },
    ))
    for entry in section.entries { printed-entry(entry) }
  }
}

// The people, places and things

// The page numbers of some locations, as in "4, 7–9, 12".
#let page-list(places) = {
  let runs = ()
  for at in places.dedup(key: at => at.page()) {
    if runs != () and runs.last().last().page() + 1 == at.page() { runs.last().push(at) } else {
      runs.push((at,))
    }
  }
  runs
    .map(run => link(
      run.first(),
      str(run.first().page()) + if run.len() > 1 { "\u{2060}–\u{2060}" + str(run.last().page()) },
    ))
    .join(", ")
}

#let lore(chapter) = {
  chapter-heading(chapter.id, chapter.title, chapter.subtitle, space-above: 14)
  set par(justify: false, first-line-indent: 0pt)
  context {
    let places = (:)
    for mention in query(<mention>) {
      places.insert(mention.value, places.at(mention.value, default: ()) + (mention.location(),))
    }
    for fact in chapter.sections.first().facts {
      block(width: 100%, below: line-height * 0.85, breakable: false, {
        let (kind, _, language) = fact.text.at(0, default: ("", (), ""))
        set text(dir: rtl) if kind == "language" and language.split("-").first() in rtl-languages
        small-caps(size: 11.5, fill: red-ink, tracking: 0.06em, breakable-text(fact.name))
        text(size: 9 * unit, fill: faint-ink, {
          if fact.remark != "" { h(0.7em) + emph(fact.remark) }
          h(0.9em) + "\u{200e}" + page-list(places.at(fact.mention, default: ()))
        })
        if fact.text != () {
          block(above: 5 * unit, width: 100%, inset: (x: 1.2em), text(
            size: 10.3 * unit,
            players-prose(fact.text),
          ))
        }
      })
    }
  }
}

// The book

#let contents() = {
  // A list that is a little too long for its page is spaced more tightly.
  let rows = book.chapters.map(chapter => chapter.sections.len() + 1.5).sum(default: 0)
  let tight = 30 < rows and rows < 42
  let row(id, body, above) = block(above: above * if tight { 0.62 } else { 1 }, link(
    label(id),
    grid(
      columns: (1fr, 22 * unit),
      align: (left, right + bottom),
      body, context str(counter(page).at(label(id)).first()),
    ),
  ))
  set par(justify: false, first-line-indent: 0pt)
  no-running-head()
  running-head("Contents")
  centred({
    if not tight { v(14 * unit) }
    text(size: 19 * unit, tracking: 0.14em, "CONTENTS")
    block(above: 12 * unit, below: line-height * 1.6, divider(84 * unit))
  })
  pad(x: 16 * unit, {
    for chapter in book.chapters {
      row(chapter.id, small-caps(size: 11.5, fill: red-ink, chapter.full_title), 10 * unit)
      if chapter.kind in ("journal", "spells") {
        set text(size: 10 * unit)
        for section in chapter.sections {
          let date = if section.contents_date != "" { section.contents_date }
          let words = (
            breakable-text(section.title)
              + h(0.7em)
              + text(size: 9 * unit, style: "italic", fill: faint-ink, [#date])
          )
          row(section.id, pad(left: 1.2em, words), 4.2 * unit)
        }
      }
    }
    if book.colophon != () {
      row("colophon", small-caps(size: 11.5, fill: red-ink, "Colophon"), 10 * unit)
    }
  })
}

#title-page()
#if book.dedication != () {
  break-to("odd")
  page(footer: none, centred(v(1fr) + pad(x: 2em, emph(players-prose(book.dedication))) + v(2.4fr)))
}
#break-to("odd")
#contents()
#for (i, chapter) in book.chapters.enumerate() {
  // The story begins on a right-hand page, and then runs on with no blank one.
  let begins-story = (
    chapter.kind != "wizard" and (i == 0 or book.chapters.at(i - 1).kind == "wizard")
  )
  if begins-story or chapter.kind == "spells" { break-to("odd") } else { pagebreak(weak: true) }
  let layouts = (
    wizard: wizard,
    spells: spells,
    unfinished: incomplete-spells,
    failed: incomplete-spells,
    lore: lore,
  )
  layouts.at(chapter.kind, default: journal)(chapter)
}
#let colophon() = page(footer: none, centred({
  v(1fr)
  linked-heading(1, "colophon", "Colophon", small-caps.with(
    size: 13,
    fill: red-ink,
    tracking: 0.13em,
  ))
  v(line-height * 0.6)
  set par(spacing: 1.1em)
  block(width: 84%, {
    for (i, paragraph) in book.colophon.enumerate() {
      set text(size: 9 * unit, fill: faint-ink) if i > 0
      balanced(prose(paragraph.at(1)))
    }
  })
  v(line-height)
  end-ornament(size: 16)
  v(1.3fr)
}))
#if book.colophon != () { break-to("even") + colophon() }
// A paperback has a least number of pages, and few may be blank. So these fillers are ruled.
#for _ in range(filler_pages) {
  page(
    footer: none,
    centred(end-ornament())
      + v(line-height)
      + range(22).map(_ => v(1fr) + line(length: 100%, stroke: thinnest-line + luma(70%))).join(),
  )
}
