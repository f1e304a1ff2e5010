"""The English words that tell nothing of what a sentence is about."""

_POINTERS = "a an the my her his their its our your one two three four five six seven nine"
POINTERS = frozenset(_POINTERS.split())
_SMALL = """
about above across after afterwards again against ago all almost alone along already also although
always am among and another any anybody anyone anything anyway are around as at away back be because
been before behind being below beneath beside between beyond both but by can cannot could did do
does doing done doth down during each either else enough even ever every everybody everyone
everything except far few first for from had has hast hath have having he here hers herself him
himself how i if in inside instead into is it itself just last least less let like many may me might
mine more most much must myself near nearly neither never next no nobody none nor not nothing now o
of off often on once one only onto or other others ought out outside over own past perhaps quite
rather same shall she should since so some somebody someone something soon still such than that thee
them themselves then there these they thine this those thou though through thus thy till to today
together tomorrow tonight too toward towards twice under unless until unto up upon us very was we
well were what when where whether which while who whom whose why will with within without would ye
yes yesterday yet you yours yourself
"""
SMALL = POINTERS | frozenset(_SMALL.split())
# Words that open a sentence before a name, and are no part of it.
_OPENERS = """
afterwards anyway apparently dear eventually finally instead later luckily maybe meanwhile naturally
perhaps please poor presently sometimes suddenly today tomorrow tonight yesterday
"""
OPENERS = frozenset(_OPENERS.split())
