// A page for each picture. A point is a pixel.
#import "style.typ": basics, drawing
#set page(width: auto, height: auto, margin: 0pt, fill: none)
#show: basics
#for (file, width) in json(bytes(sys.inputs.pictures)) {
  pagebreak(weak: true)
  if file.ends-with(".svg") { drawing(file, width * 1pt, none) } else {
    context image(file, width: calc.min(measure(image(file)).width, width * 1pt))
  }
}
