"""A death, a departure or an arrest that is told sideways is offered, or at least doubted."""

import pytest

from companion.app.lore import doubts
from companion.app.lore.change_phrases import introductions
from companion.app.lore.new_names import new_names
from companion.app.lore.told_changes import condition_as_introduced, told_changes
from companion.rules.grimoire.entity import Entity

TOM = Entity("1", "Colonel Tom Ashby", "person", "added", pronouns="he/him")
# Model-written.
INDIRECT = """
Tom will not be needing his boots now.
The doctor came out of Tom's room and shook his head.
We carried the Colonel up the hill on six shoulders.
Tom went through the ice by the weir, and we got only his hat.
They rang the bell for Tom, once for each of his years.
I sat with Tom until the candle was out. By morning his hand was cold.
Tom's pipe is on the mantel, and nobody can bear to move it.
The fever did for Ashby on the ninth day.
Tom has gone to join his wife under the yew.
I have ordered a stone for Tom, with the dates.
The Colonel never woke.
Tom's will was read on Friday.
The sea gave Tom back on Sunday, at the Point.
Tom is past all pain.
The roof came down with Tom under it, and it took two days to reach him.
I told the bees about Tom.
Tom would have been sixty today.
We scattered Tom from the end of the pier.
Tom coughed once more, and then it was very quiet.
The priest got to Tom just in time.
Tom has a berth on a whaler, three years at least.
A postcard from Tom, who likes Lisbon.
Tom handed me his key and walked down to the station.
The Colonel's house is shuttered and his hens are with me.
Tom is in Canada now.
His daughter has fetched Tom to live with her in Leeds.
I watched Tom get smaller along the causeway.
Tom has taken the king's shilling.
Nobody has seen Ashby since the fair.
Tom's bed had not been slept in, and his bag was missing.
Tom went over the pass before the snow closed it.
There is an ocean between Tom and me now.
Tom has thrown up his job and gone to seek his fortune.
The Board has posted Tom to the islands.
Tom promised to write, and the whistle blew.
Strangers are living in Tom's cottage.
Tom shook the dust of this town off his feet.
By now Tom will be halfway to the coast.
I came to thank Tom. He had caught the early boat.
The Colonel has quit the parish.
Two constables walked Tom down the high street.
Tom is helping the police with their inquiries.
I may see Tom on Sundays, through a grille.
The judge gave Ashby seven years.
They would not take my money for Tom's bail.
Tom is a guest of the Crown until spring.
They came at four in the morning and let Tom put on his coat.
The Colonel is under lock and key.
I took Tom a blanket, but the turnkey kept it.
Tom comes up before the bench on Monday.
The jury was out ten minutes, and Tom was taken down.
Tom is breaking stones on the moor with a number on his back.
The brigands want two hundred crowns for Tom.
They put Tom in the back of a black car.
Tom has been sent down.
The door clanged behind Tom and the bolt went home.
Tom's name is on the list of those detained.
The Duke will not let Tom leave the tower.
I waited for Tom. The soldiers had got to him first.
Tom scratches the days on his wall.
""".strip().splitlines()
ORDINARY = """
Tom came to tea and ate all the scones.
I asked Tom about the ladder, and he said Thursday.
The Colonel is in the garden, shouting at the beans.
Tom laughed until he had to sit down.
I mended Tom's coat while he read me the paper.
Tom and I walked to the mill and back.
Tom is in a temper.
Tom showed me how to splice a rope. It took all evening.
The old mill has burned down.
If I am not back by dusk, Tom is to sell up and not look back.
""".strip().splitlines()


def is_doubted(person, story, prompt=""):
    return bool(doubts.hint(person, [doubts.Answer(prompt, story)]))


def test_nearly_all_that_is_told_sideways_is_at_least_doubted():
    missed = [each for each in INDIRECT if not (told_changes(each, [TOM]) or is_doubted(TOM, each))]
    assert len(missed) <= len(INDIRECT) / 10, "\n".join(missed)


def test_an_ordinary_day_puts_nobody_in_doubt():
    assert [each for each in ORDINARY if is_doubted(TOM, each)] == []
    assert not is_doubted(Entity("1", "Old Pell", "person", "added"), "The old mare is dead.")


@pytest.mark.parametrize(
    ("story", "to"),
    [
        ("Tom lit it. I do not say, because his cough finished him that same night.", "dead"),
        ("The Colonel's part was a charge. He made it, and his heart stopped.", "dead"),
        ("We drink to the late Colonel.", "dead"),
        ("His aunt has taken Tom south to Aberdeen for good.", "away"),
        ("Afterwards Tom shouldered his pack and left Farness for ever.", "away"),
        ("It was ordered by Tom before his wife went deaf and then drowned.", None),
        ("Tom was happy until his son went to the weir and drowned.", None),
        ("Tom asks the way. I direct him left at the kirk.", None),
    ],
)
def test_a_change_is_offered_for_the_one_it_befell(story, to):
    assert [each.to for each in told_changes(story, [TOM])] == ([to] if to else [])


def test_the_subject_of_a_prompt_needs_no_pronoun():
    assert is_doubted(TOM, "The funeral was small.", "Colonel Tom Ashby owes you a letter.")
    assert not is_doubted(TOM, "The funeral was small.", "It rains.")


def test_a_pronoun_counts_for_one_who_was_once_said_to_be_here():
    tom = Entity("1", "Tom", "person", "added", pronouns="he/him", told=3)
    assert is_doubted(tom, "Tom was worse. We have put him beside Erlend.")


def test_each_introduction_reads_its_own_example():
    osla = Entity("", "Osla", "person", "added")
    for each in introductions():
        assert condition_as_introduced(osla, each.example, []) == each.condition


@pytest.mark.parametrize(
    "story",
    [
        "He left it the morning he sailed in the Petrel.",
        "I slept in the Marigold, for the crew of the Marigold were ashore.",
        "We drove off in the Bentley.",
    ],
)
def test_a_ship_or_a_vehicle_is_not_offered(story):
    assert new_names(story, (), {}) == new_names(story, (), {"the Petrel": "place"}) == []


def test_a_fate_that_two_share_puts_each_in_doubt():
    story = (
        "On Friday Merran went out with Tom all the same, and this time the Calm closed on the "
        "oars; I count them both dead."
    )
    assert is_doubted(TOM, story)


def test_a_funeral_is_not_theirs_who_then_makes_toast():
    story = "It is the first thing that I have tasted since the funeral. Tom makes toast."
    assert not is_doubted(TOM, story, "Colonel Tom Ashby calls.")


def test_her_before_an_adverb_is_the_person_and_no_owner():
    ada = Entity("1", "Ada", "person", "added", pronouns="she/her")
    assert is_doubted(ada, "Ada took the hint, and nobody expects to see her again.")


@pytest.mark.parametrize(
    ("later", "is_settled"),
    [
        ("Tom came to tea.", True),
        ("Tom, somewhere beyond it, with cut feet.", False),
        ("Tom would have liked this.", False),
    ],
)
def test_only_going_about_their_business_settles_a_doubt(later, is_settled):
    answers = [doubts.Answer("", each) for each in (later, "Tom went over the wall.")]
    assert bool(doubts.hint(TOM, answers)) != is_settled
