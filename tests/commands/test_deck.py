import pytest
from listings import SAMPLES, deck_of

import oddsmith

ODD = (
    r'1 "a; 4 b" #"x, y":1/3 #"2"; 2 Creatures; 3 Spells; 1 "x (M21) 1" cost="1R // 4UR"; 4 Gate makes=WU tapped=true; '
    r'2 "Say \"#no\"" effect="draw 2; discard 1" attack=0; 1 Seal makes="" choose=true; 15 "Sideboard"; 2 "A [Ramp]"'
)


def records(table):
    sheet = table.tables["cards"]
    return [dict(zip(sheet.columns, row, strict=True)) for row in sheet.rows]


def test_copies_by_zone_and_card():
    table = oddsmith.deck("2 Opt #a; 1 Opt; {N} Island; SB: 2 Opt", set={"N": 20})
    assert {(row.params["zone"], row.params["card"]): row.exact for row in table.rows} == {
        ("main", "Opt"): 3,
        ("main", "Island"): 20,
        ("main", "(blank)"): 37,
        ("sideboard", "Opt"): 2,
    }
    assert table.tables["list"].rows == (("typed list", "", 60),)
    assert table.summary[-1] == "Sources: U 20."


def test_counts_without_values_are_shown_as_written():
    [record] = records(oddsmith.deck("{17-S} Gate #land; {S} Gate #land; 2 Gate #land"))
    assert (record["line"], record["colours"]) == ("{(17-S) + S + 2} Gate #land", "?")


def test_a_sweep_is_refused():
    with pytest.raises(oddsmith.OddsmithError, match="one value"):
        oddsmith.deck("{N} Opt", set={"N": "1..2"})


def test_what_is_unknown_is_named():
    notes = oddsmith.deck("4 Opt cost=U\n4 Bolt #burn\n4 Gate #land\n48 Riddle\n").notes
    assert [note.rpartition(": ")[2] for note in notes] == ['"Riddle"', '"Bolt"', '"Gate"']


@pytest.mark.parametrize("text", [ODD, *(sample[2] for sample in SAMPLES)], ids=lambda text: text[:20])
def test_the_lines_read_back_as_the_same_deck(text):
    def described(deck):
        return {
            zone: [(card._replace(aliases=(), typed=True), n) for card, n in entries]
            for zone, entries in (("main", deck.entries), *deck.zones)
        }

    table = oddsmith.deck(text)
    [(_, game, size)] = table.tables["list"].rows
    again = "".join(f"{record['zone']}\n{record['line']}\n" for record in records(table))
    assert described(deck_of(again, game=game, size=size)) == described(deck_of(text))
