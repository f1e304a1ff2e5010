#import "style.typ": *
#set page(width: sheet.width, height: sheet.height)
#show: basics
#title-page(fill: rgb("#f8f2e4"))
