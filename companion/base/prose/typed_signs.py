"""Patterns for the signs that Word, a phone's keyboard and Obsidian write besides Markdown's."""

# Word's bullets are letters of the Symbol and Wingdings fonts. They are pasted as private-use
# characters, or as the Latin-1 characters of the same number, which only a tab shows to be bullets.
# `• • •` is no list.
BULLET = (
    r"(?:[•◦‣⁃▪▫●○■➢❖\uf0b7\uf0a7\uf0a8\uf0d8\uf0fc\uf076\uf06e][ \t\xa0]++"
    r"|[·§Øü](?:\t|[ \xa0]{3})[ \t\xa0]*+)(?![•◦▪●○■❖·]|$)"
)
# A phone makes a long dash of two hyphens, so `---` arrives as `—-`.
DASHED_RULE = r"(?=-*[—–])[-—–]{2,}"
TASK_BOX = r"\[([ xX]|[^\w\s\[\]\\])\]"
LINE_BREAK_TAG = r"(?i:<br ?/?>)"

# The kind of node that each pair of tags makes. A printer sets what is underlined in italics.
TAG_KINDS = {
    **dict.fromkeys(("i", "em", "u"), "em"),
    **dict.fromkeys(("b", "strong"), "strong"),
    **dict.fromkeys(("s", "del", "strike"), "strike"),
    "mark": "mark",
    **dict.fromkeys(("span", "font", "small", "center"), ""),
}
_ATTRIBUTE = r""" (?:style|class|color|face|size|lang|dir)=(?:"[^"<>\n]*+"|“[^”<>\n]*+”|[#\w]++)"""
TAGGED = (
    rf"(?is:<(?P<tag>{'|'.join(TAG_KINDS)})(?>(?:{_ATTRIBUTE})*)>"
    r"(?P<inside>(?>(?:(?!</?(?P=tag)\b).){0,4000}))</(?P=tag)>)"
)
