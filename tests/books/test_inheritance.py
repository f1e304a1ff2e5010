from companion import Library
from tests.books.making import STORY, plain, runs_of, words_of
from tests.support import Player, grimoire, pages


def journal_of(*entries):
    assert grimoire("new", "--quick", "--seed", 1, "--name", "Ysolde").code == 0
    for entry in entries:
        player = Player()
        player.play(until="entry", answer=lambda shown: shown["decision"]["default"])
        assert player.send(entry)["error"] is None


def journal_as_a_book():
    return Library().book_named(Library().open().state.book)


def test_the_heir_draws_from_the_public_prose_and_first_tells_how_it_was_found(journals):
    first, second = STORY.split("\n\n")
    journal_of(
        first.replace("green lightning", "==green== %%secret\n\nemerald%% *lightning*"),
        f"{second} %%an unclosed mark hides the serpent",
        "I saw *Muse: What did you see?* <three owls> & a [moon].",
    )
    heir = Player.begin("--inherit", "Ysolde", "--name", "Wren", seed=2)
    opening = heir.send()["decision"]
    assert (opening["id"], "Ysolde" in opening["prompt"]) == ("entry", True)

    book = journal_as_a_book()
    assert words_of(book) == plain(f"{STORY} I saw three owls a moon")
    assert "green lightning" not in runs_of(book, 2)
    heir.play(until="words")
    assert heir.last["decision"]["default"] in words_of(book)
    heir.play(until="action")
    assert "The Journal of Ysolde" in pages(journals)


def test_a_journal_with_too_little_public_prose_is_refused():
    journal_of(f"Only this. %%{STORY}%%")
    result = grimoire("new", "--quick", "--inherit", "Ysolde")
    assert (result.code, "fewer than ten words" in result.err) == (1, True)
    assert len(grimoire("games", "--json").json) == 1


def test_what_one_entry_leaves_open_does_not_swallow_the_next():
    journal_of("```\nan unclosed fence", STORY)
    Player.begin("--inherit", "Ysolde", seed=2)
    assert words_of(journal_as_a_book()) == plain(STORY)
