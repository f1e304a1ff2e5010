// A page for each picture. A point is a pixel.
#import "style.typ": basics
#set page(width: auto, height: auto, margin: 0pt, fill: none)
#show: basics
#for (file, width) in json(bytes(sys.inputs.pictures)) {
  pagebreak(weak: true)
  context {
    let natural = if file.ends-with(".svg") { width * 1pt } else { measure(image(file)).width }
    image(file, width: calc.min(natural, width * 1pt))
  }
}
