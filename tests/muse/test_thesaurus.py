"""The thesaurus by which recall finds what a question only names."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.muse.recall.thesaurus import evidence, roots


@pytest.mark.parametrize(
    "forms",
    [
        "rob robs robbed robbing",
        "bury buries buried",
        "kiss kisses kissed",
        "dance dances danced dancing",
        "fall falls falling",
        "sad sadly sadness",
    ],
)
def test_the_forms_of_a_word_have_one_root(forms):
    assert len(roots(forms)) == 1


def test_a_short_word_keeps_its_end():
    assert sorted(roots("sing ring bed seed fly bus")) == [
        "bed",
        "bus",
        "fly",
        "ring",
        "seed",
        "sing",
    ]


@pytest.mark.parametrize("question", ["Why did I turn down the post?", "Why did I turn it down?"])
def test_an_expression_is_known_with_words_inside_it(question):
    texts = [roots(text) for text in ("I refused him firmly.", "Eggs for supper.")]
    assert list(evidence(question, texts)) == [0]
    assert not evidence("Why did I turn?", texts)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.text(), st.lists(st.text() | st.just("the jail"), min_size=1))
def test_any_question_and_texts_give_evidence_above_nothing_or_none(question, texts):
    found = evidence(f"{question} jail", [roots(text) for text in texts])
    assert set(found) <= set(range(len(texts))) and all(each > 0 for each in found.values())
