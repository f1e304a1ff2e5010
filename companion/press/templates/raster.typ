// For raster.py: a page for each picture. It is rendered at 72 ppi, so a point is a pixel.
#import "style.typ": base-style, glyph-image
#set page(width: auto, height: auto, margin: 0pt, fill: none)
#show: base-style
#for (file, width) in json(bytes(sys.inputs.pictures)) {
  pagebreak(weak: true)
  if file.ends-with(".svg") { glyph-image(file, width * 1pt, none) } else {
    context image(file, width: calc.min(measure(image(file)).width, width * 1pt))
  }
}
