// The pages of the book. See book_model.py for the data, and style.typ for the prose.

#import "style.typ": *
#import "title_page.typ": title-page

#let is-odd-page() = calc.odd(here().page())
#let is-right-hand-page() = is-odd-page() != book.right_to_left
// Marks the current page as one that has no running head.
#let no-running-head() = [#metadata(none)<no-head>]

// Marks where something begins, so that a preview can turn to it. See page_pictures.py.
#let place-of(id) = [#metadata(id)<place>]

// The running head is the line at the top of a page that names its night or spell. It is placed
// from the footer, because only there can Typst be asked for the headings on this page.
#let page-number-and-head = context {
  let side = if not design.ranged-left { center } else if is-right-hand-page() { right } else {
    left
  }
  place(top + side, dy: 20 * unit, text(
    size: 9.5 * unit,
    fill: faint-ink,
    counter(page).display(),
  ))
  let no-head = query(selector(<no-head>).before(here())).last()
  let heads = query(selector(<head>).before(here())).rev()
  let tops-page(head) = head.location().position().y < paper.top + 2 * line-height
  // The one that holds at the top of this page.
  let head = heads.find(head => head.location().page() < here().page() or tops-page(head))
  let heading-tops-page = (
    head == none or head.value.shown and head.location().page() == here().page()
  )
  if no-head.location().page() != here().page() and not heading-tops-page {
    let words = truncated(if is-odd-page() { head.value.words } else { book.name })
    let up = page.height - paper.bottom - paper.top + 27 * unit
    place(top + side, dy: -up, small-caps(size: 9, fill: faint-ink, tracking: 0.14em, words))
  }
}
// Sets the running head from here on. `shown` says that these words are also printed here, so
// that they need not be repeated if this is the top of a page.
#let running-head(words, shown: true) = [#metadata((words: words, shown: shown))<head>]

#set document(date: none)
#set document(title: book.name, author: if book.author == "" { book.wizard } else {
  book.author
}) if not for-paperback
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
  place-of(id)
}

#let chapter-title(title) = if design.ranged-left {
  text(size: 25 * unit, style: "italic", fill: accent, title)
} else {
  text(size: if title.len() > 18 { 15.5 } else { 19 } * unit, tracking: 0.14em, upper(title))
}

#let chapter-heading(chapter, space-above: 46) = block(
  width: 100%,
  sticky: true,
  breakable: false,
  below: line-height * 1.6,
  displayed({
    no-running-head()
    v(space-above * unit)
    linked-heading(1, chapter.id, chapter.title, _ => chapter-title(chapter.title))
    block(above: if design.ranged-left { 3 * unit } else { 12 * unit }, divider(84 * unit))
    if chapter.subtitle != "" {
      block(above: 11 * unit, text(size: 12.5 * unit, style: "italic", breakable-text(
        chapter.subtitle,
      )))
    }
  }),
)

#let section-title(body) = if design.ranged-left {
  text(size: 15 * unit, style: "italic", fill: accent, body)
} else {
  small-caps(size: 13, fill: accent, tracking: 0.13em, body)
}

#let section-heading(section, above: 2.3, below: 1.15) = if section.title != "" {
  block(
    width: 100%,
    above: line-height * above,
    below: line-height * below,
    sticky: true,
    breakable: false,
    displayed({
      linked-heading(2, section.id, section.title, section-title)
      if section.night != none { place-of(section.night) }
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
    par(line(fill: accent, turn-number) + if what != () { linebreak() + line(what.join(" ")) })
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
          small-caps(size: 8.6, tracking: 0.05em, fill: accent, breakable-text(entry.label))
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
      if book.mechanics {
        block(above: 3 * unit, context text(size: 8.6 * unit, style: "italic", fill: faint-ink, {
          "is set down on page " + str(counter(page).at(label(entry.spell_id)).first())
        }))
      }
    }))
    block(above: 4 * unit, width: 100%, centred(small-text(size: 8, joined-notes(entry.notes))))
  },
)

#let prompt-mentions(entry) = prose(entry.prompt_mentions.map(each => ("mention", (), each)))

#let unanswered(entry) = if entry.unanswered {
  h(0.6em) + box(text(style: "normal", small-caps(size: 8, fill: accent, "Unanswered")))
}

// In a duel or a brunch, the game's lines run into the player's, as parts of one story.
#let scene-text(entry) = {
  let ours(words) = text(
    lang: "en",
    style: "italic",
    size: 10.3 * unit,
    fill: faint-ink,
    breakable-text(words),
  )
  // The question runs on from what leads up to it.
  let lines = if entry.prompt == "" { entry.scene } else {
    let (..before, last) = if entry.scene == () { ("",) } else { entry.scene }
    (..before, (last + " " + entry.prompt).trim())
  }
  set par(first-line-indent: (amount: 1.2em, all: true)) if (
    design.paragraph-gap == 0em and entry.title == ""
  )
  let lead = lines.map(ours).join(parbreak()) + unanswered(entry)
  players-prose(
    entry.prose,
    lead: place-of(entry.id)
      + prompt-mentions(entry)
      + if lines != () {
        lead + if entry.prose == () { parbreak() } else { h(0.45em, weak: true) }
      },
  )
}

#let prompt-block(body, sticky: false) = block(
  width: 100%,
  below: 9 * unit,
  sticky: sticky,
  inset: (x: if design.ranged-left { 0.9em } else { 1.2em }),
  outset: (y: 1.5 * unit),
  stroke: if design.ranged-left { (left: calc.max(0.7pt, thinnest-line) + accent) },
  {
    set text(size: 9.5 * unit, style: "italic", fill: faint-ink, hyphenate: false)
    set par(justify: false, leading: design.leading - 0.05em, linebreaks: "optimized")
    set text(costs: (runt: 400%))
    body
  },
)

#let entry-text(entry) = {
  if entry.title != "" and entry.spell_id == "" {
    block(below: 7 * unit, sticky: true, par(justify: false, small-caps(size: 11, breakable-text(
      entry.title,
    ))))
  }
  if entry.in_scene { scene-text(entry) } else {
    for paragraph in entry.scene { prompt-block(breakable-text(paragraph)) }
    if entry.prompt != "" {
      prompt-block(
        sticky: entry.prose != (),
        prompt-mentions(entry) + breakable-text(entry.prompt) + unanswered(entry),
      )
    }
    players-prose(entry.prose, large-initial: entry.large_initial, lead: place-of(entry.id))
    if entry.postscript != "" {
      v(7.5 * unit, weak: true) + prompt-block(breakable-text(entry.postscript))
    }
  }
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
  let usual = if entry.in_scene { 11 * unit * (design.leading + design.paragraph-gap).em } else {
    line-height * 1.2
  }
  let ends-a-round = entry.in_scene and entry.scene != () and not titled
  let spaced = block.with(
    width: 100%,
    above: if titled { line-height * 1.7 } else { usual },
    below: if ends-a-round { line-height * 0.9 } else { usual },
  )
  let body = entry-text(entry)
  let in-margin = has-notes and entry.has_text
  if not in-margin {
    if entry.spell_id != "" { spell-announcement(entry) } else if has-notes { centred-note(entry) }
  }
  if not (in-margin or entry.has_page_footnotes) {
    if entry.has_text { spaced(body) }
    return
  }
  context {
    // Measuring is slow, and a long entry has room for any notes.
    let long = json.encode(entry.prose, pretty: false).len() > 2500
    let margins = if book.mechanics { paper } else { plain-margins }
    let width = page.width - margins.inside - margins.outside
    let room = if long { 220 * unit } else {
      calc.min(measure(body, width: width).height + 1.6 * line-height, 220 * unit)
    }
    // A short entry with a footnote may not break, so that the two move to the next page together.
    let spaced = spaced.with(breakable: room > 150 * unit or not entry.has_page_footnotes)
    if not in-margin { return spaced(body) }
    // Notes taller than their entry would leave a hole. They lose their glyph, or go above.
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
      .map(fact => (small-caps(size: 9.5, fill: accent, fact.name), prose(fact.text)))
      .flatten(),
  )
}

#let journal(chapter) = {
  // The notes of the game need a wide margin.
  set page(margin: (
    ..plain-margins,
    inside: paper.inside,
    outside: paper.outside,
  )) if book.mechanics
  chapter-heading(chapter)
  for (i, section) in chapter.sections.enumerate() {
    if design.night-per-page and i > 0 and section.kind == "night" {
      pagebreak(weak: true)
      no-running-head()
      v(40 * unit)
    }
    section-heading(section)
    for entry in section.entries { printed-entry(entry) }
  }
}

// Before and after the story

#let essay(chapter) = {
  chapter-heading(chapter)
  printed-entry(chapter.sections.first().entries.first())
}

#let note-to-reader(chapter) = {
  chapter-heading(chapter)
  set text(size: 10.3 * unit)
  prose(chapter.sections.first().entries.first().prose)
}

// People's names, each above a line about them.
#let people(facts) = for fact in facts {
  block(width: 100%, above: 0pt, below: line-height * 0.85, breakable: false, displayed({
    block(
      below: 4 * unit,
      fact.suit + h(0.4em, weak: true) + small-caps(size: 12, breakable-text(fact.name)),
    )
    set par(spacing: design.leading)
    balanced(text(size: 10.3 * unit, prose(fact.text)))
  }))
}

#let wizard(chapter) = {
  chapter-heading(chapter, space-above: 0)
  for section in chapter.sections {
    section-heading(section, above: 1.6, below: 0.7)
    if section.kind == "goal" {
      displayed(balanced(text(size: 12.5 * unit, style: "italic", prose(
        section.entries.first().prose,
      ))))
    } else if section.kind == "values" {
      displayed(grid(
        columns: (1fr,) * 4, column-gutter: 4 * unit, row-gutter: 4 * unit,
        ..section.facts.map(fact => text(size: 14 * unit, fact.suit)),
        ..section.facts.map(fact => text(hyphenate: true, breakable-text(fact.name))),
      ))
    } else {
      people(section.facts)
      for entry in section.entries { printed-entry(entry) }
    }
  }
}

#let fates(chapter) = {
  chapter-heading(chapter, space-above: 14)
  for section in chapter.sections {
    section-heading(section)
    people(section.facts)
    for (file, description) in section.pictures {
      block(breakable: false, glyph-image(file, 100%, description))
    }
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

// A page for each spell. Its glyph takes the room that its words leave, within limits.
#let spell-page(section, heading: none) = context {
  let art = section.spell_art
  let words(title) = {
    displayed({
      title
      if section.subtitle != "" {
        block(above: 8 * unit, small-caps(fill: faint-ink, breakable-text(section.subtitle)))
      }
      if art.cards != () { block(above: 9 * unit, card-row(art.cards, size: 0.66)) }
      block(above: 12 * unit, below: 14 * unit, balanced(text(
        size: 13.5 * unit,
        style: "italic",
        breakable-text(art.incantation),
      )))
    })
    for entry in section.entries { printed-entry(entry) }
    if section.facts != () {
      block(
        width: 100%,
        above: line-height * 1.2,
        breakable: false,
        stroke: (top: thin-stroke),
        inset: (top: 9 * unit),
        facts(section.facts),
      )
    }
  }
  let name(body) = balanced(text(size: 20 * unit, fill: accent, body))
  let width = page.width - plain-margins.inside - plain-margins.outside
  let taken = measure(heading + words(name(breakable-text(section.title))), width: width).height
  let room = page.height - paper.top - paper.bottom - taken - 3 * line-height
  no-running-head()
  heading
  block(width: 100%, below: line-height, sticky: true, centred(glyph-image(
    art.glyph,
    calc.max(130 * unit, calc.min(room, width)),
    "The glyph of " + section.title,
  )))
  words(linked-heading(2, section.id, section.title, name))
}

#let spells(chapter) = for (i, section) in chapter.sections.enumerate() {
  pagebreak(weak: true)
  spell-page(section, heading: if i == 0 { chapter-heading(chapter, space-above: 0) })
}

// Duelling spells, and those that are unfinished or failed. These short chapters share their pages.
#let lesser-spells(chapter) = {
  v(line-height * 2.5, weak: true)
  block(width: 100%, sticky: true, below: line-height, displayed({
    linked-heading(1, chapter.id, chapter.title, section-title)
    if chapter.subtitle != "" { block(above: 4 * unit, emph(chapter.subtitle)) }
  }))
  for section in chapter.sections {
    let words = {
      set par(justify: false, first-line-indent: 0pt)
      linked-heading(2, section.id, section.title, body => text(size: 13 * unit, body))
      running-head("The Spells", shown: false)
      if section.subtitle != "" {
        block(above: 4 * unit, text(
          size: 9.5 * unit,
          style: "italic",
          fill: faint-ink,
          section.subtitle,
        ))
      }
    }
    if section.spell_art == none {
      block(above: line-height, below: 5 * unit, sticky: true, words)
      for entry in section.entries { block(above: 5 * unit, width: 100%, entry-text(entry)) }
      continue
    }
    block(above: line-height, breakable: false, grid(
      columns: (if for-paperback { 40% } else { 32% }, 1fr),
      column-gutter: 14 * unit,
      align: horizon,
      glyph-image(section.spell_art.glyph, 100%, "The glyph of " + section.title),
      {
        words
        if section.spell_art.cards != () {
          block(above: 8 * unit, card-row(section.spell_art.cards, size: 0.66))
        }
        block(above: 9 * unit, facts(section.facts))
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
  chapter-heading(chapter, space-above: 14)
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
        small-caps(size: 11.5, fill: accent, tracking: 0.06em, breakable-text(fact.name))
        text(size: 9 * unit, fill: faint-ink, {
          if fact.lore_kind != "" { h(0.7em) + emph(fact.lore_kind) }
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

#let contents-list(spacing) = {
  let row(id, body, above, sticky: false) = block(above: above * spacing, sticky: sticky, link(
    label(id),
    grid(
      columns: (1fr, 22 * unit),
      align: (left, right + bottom),
      body, context str(counter(page).at(label(id)).first()),
    ),
  ))
  set par(justify: false, first-line-indent: 0pt, spacing: 0pt)
  displayed({
    chapter-title("Contents")
    block(
      above: if design.ranged-left { 3 * unit } else { 12 * unit },
      below: line-height * 1.6,
      divider(84 * unit),
    )
  })
  pad(
    x: if design.ranged-left { 0pt } else { 16 * unit },
    {
      for chapter in book.chapters.filter(chapter => chapter.listed) {
        let title = small-caps(size: 11.5, fill: accent, breakable-text(chapter.full_title))
        row(chapter.id, title, 10 * unit, sticky: chapter.lists_sections)
        set text(size: 10 * unit)
        for section in if chapter.lists_sections { chapter.sections } else { () } {
          let date = text(size: 9 * unit, style: "italic", fill: faint-ink, section.contents_date)
          row(
            section.id,
            pad(left: 1.2em, breakable-text(section.title) + h(0.7em) + date),
            4.6 * unit,
          )
        }
      }
      if book.colophon != () {
        row("colophon", small-caps(size: 11.5, fill: accent, "Colophon"), 10 * unit)
      }
    },
  )
}

// The rows are spaced so that the last page of the list is never nearly empty.
#let contents() = context {
  let width = page.width - plain-margins.inside - plain-margins.outside
  let height = page.height - paper.top - paper.bottom
  let spacing = (1, 0.8, 0.6, 1.3, 1.6).find(spacing => {
    let pages = measure(contents-list(spacing), width: width).height / height
    pages < 1 or (0.3 < calc.fract(pages) and calc.fract(pages) < 0.92)
  })
  no-running-head()
  running-head("Contents")
  place-of("contents")
  contents-list(if spacing == none { 1 } else { spacing })
}

#title-page()
#if book.dedication != () {
  break-to("odd")
  page(footer: none, centred(
    place-of("dedication") + v(1fr) + pad(x: 2em, emph(players-prose(book.dedication))) + v(2.4fr),
  ))
}
#break-to("odd")
#contents()
#let layouts = (
  foreword: essay,
  note: note-to-reader,
  wizard: wizard,
  afterword: essay,
  fates: fates,
  spells: spells,
  duelling: lesser-spells,
  unfinished: lesser-spells,
  failed: lesser-spells,
  lore: lore,
)
#let layout-of(chapter) = layouts.at(chapter.kind, default: journal)
#for (i, chapter) in book.chapters.enumerate() {
  let runs-on = (
    i > 0 and (chapter, book.chapters.at(i - 1)).all(each => layout-of(each) == lesser-spells)
  )
  if not runs-on { pagebreak(weak: true) }
  layout-of(chapter)(chapter)
}
#let colophon() = page(footer: none, centred({
  v(1fr)
  linked-heading(1, "colophon", "Colophon", small-caps.with(
    size: 13,
    fill: accent,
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
#if book.colophon != () { colophon() }
#if "attach-places" in sys.inputs {
  context {
    let pages = query(<place>).rev().map(each => (each.value, each.location().page()))
    pdf.attach("places.json", bytes(json.encode(pages.to-dict())))
  }
}
// A paperback has a least number of pages, and few may be blank. So these fillers are ruled.
#for _ in range(filler_pages) {
  page(
    footer: none,
    centred(end-ornament())
      + v(line-height)
      + range(22).map(_ => v(1fr) + line(length: 100%, stroke: thinnest-line + luma(70%))).join(),
  )
}
