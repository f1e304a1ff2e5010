// The title page by itself, which becomes the picture on an EPUB's cover.
#import "style.typ": *
#import "title_page.typ": title-page
#set page(width: paper.width, height: paper.height)
#show: base-style
#title-page(fill: design.paper)
