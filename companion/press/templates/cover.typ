#import "style.typ": *
#set page(paper: sheet.paper)
#show: basics
#title-page(fill: rgb("#f8f2e4"))
