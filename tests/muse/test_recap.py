"""The recap holds the player's own sentences and the game's facts, and nothing else."""

from itertools import count

from tests.support import grimoire, pages, usual_answer


def test_before_anything_is_written(player):
    table, out = grimoire("status", "--json").json, grimoire("recap").out
    assert table["wizard"]["goal"] in out and "Nothing is written yet." in out
    assert "stands at 0 of" in out


def test_a_game_is_told_in_quotations_from_first_to_last(player, journals):
    numbers, written = count(1), []

    def answer(shown):
        if "draft" not in shown["decision"]:
            return usual_answer(shown)
        written.append(f"Line {next(numbers)} of mine.")
        return f"{written[-1]} %%A secret.%%"

    player.play(until=lambda shown: shown["table"]["turn"] > 14, answer=answer)
    told = grimoire("recap", "--json").json
    story = [quote["text"] for quote in told["story"]]
    assert len(story) == 12 and story == [line for line in written if line in story]
    assert (story[0], story[-3:]) == (written[0], written[-3:])
    assert all(quote["entry"] in pages(journals) for quote in told["story"])
    assert "secret." not in str(told)


def test_open_threads(player):
    grimoire("amend", "hearts.name", "Brother Zebedee Ash")
    grimoire("write", "Zebedee came by. We ate.", "--night", "2026-03-01")
    grimoire("write", "Brother Ox sang. Who has the other key? ==I will go back.==")
    player.play(until="entry")
    prompt = player.last["decision"]["prompt"]
    player.send("")
    threads = grimoire("recap", "--json").json["threads"]
    quotes = {t["kind"]: t["quote"] for t in threads if t["quote"]}
    assert (quotes["friend"]["text"], quotes["friend"]["night"]) == (
        "Zebedee came by.",
        "2026-03-01",
    )
    assert quotes["question"]["text"] == "Who has the other key?"
    assert quotes["marked"]["text"] == "I will go back."
    assert any(t["kind"] == "waiting" and prompt[:40] in t["fact"] for t in threads)


def test_what_was_undone_is_no_part_of_the_story(player):
    player.play(until="entry")
    player.send("A false start.", {"undo": True})
    assert "false start" not in grimoire("recap").out
