// How the designs of choices.py differ. `paper` and `cloth` colour only a cover or a card.
#let designs = (
  grimoire: (
    ink: rgb("#211b17"),
    faint-ink: rgb("#463c35"),
    accent: rgb("#9b2318"),
    paper: rgb("#f8f2e4"),
    cloth: rgb("#5a1a16"),
    marked: rgb("#f1dfa6"),
    title-page: "framed",
    divider: "diamond",
    ranged-left: false, // or else headings are centred, and prose is justified
    night-per-page: false,
    leading: 0.41em,
    paragraph-gap: 0em, // with none, a paragraph is indented
  ),
  novel: (
    ink: luma(8%),
    faint-ink: luma(22%),
    accent: none, // the ink
    paper: rgb("#fdfcf8"),
    cloth: rgb("#1c1c1e"),
    marked: luma(91%),
    title-page: "plain",
    divider: "short",
    ranged-left: false,
    night-per-page: true,
    leading: 0.45em,
    paragraph-gap: 0em,
  ),
  notebook: (
    ink: rgb("#171c22"),
    faint-ink: rgb("#324452"),
    accent: rgb("#1f4e70"),
    paper: rgb("#f6f7f4"),
    cloth: rgb("#1f4e70"),
    marked: rgb("#dbe8f1"),
    title-page: "label",
    divider: "long",
    ranged-left: true,
    night-per-page: false,
    leading: 0.45em,
    paragraph-gap: 0.5em,
  ),
)
