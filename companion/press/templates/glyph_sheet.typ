// As wide as A4 and as high as Letter.
#set document(title: sys.inputs.title)
#set page(width: 210mm, height: 279mm, margin: (x: 15mm, y: 18mm))
#set text(font: "EB Garamond", size: 12pt, fill: rgb("#211b17"))
#set align(center)

#text(size: 17pt, tracking: 0.1em, fill: rgb("#9b2318"), upper(sys.inputs.title))
#v(1fr)
#image("guide.svg", width: 180mm, alt: "A pale guide, with a target at each corner")
#v(1fr)
#emph[
  Add to the guide, or trace it all, in black, red or firm pencil. Stay inside the dotted circle. \
  Photograph the sheet with all four targets in sight. The blue will vanish, and your ink will stay.
]
