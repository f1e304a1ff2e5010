// The title page by itself, which becomes the picture on an EPUB's cover.
#import "style.typ": *
#set page(width: paper.width, height: paper.height)
#show: base-style
#title-page(fill: rgb("#f8f2e4"))
