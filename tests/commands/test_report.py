import re
from fractions import Fraction

import pytest

import oddsmith

DECK = (
    "4 Hulk cost=1GGG; 3 Bird cost=G; 4 Wisp cost=U; 4 Mote cost=U; 2 Rock; {G} Forest; {I} Island; {D} Dual makes=GU"
)
LANDS = {"G": 10, "I": 12, "D": 2}
CASES = {
    "live": "{0} and {1}",
    "dead": "{0} and not {1}",
    "missed": "not {0} and {1}",
    "neither": "not {0} and not {1}",
}


def found(table, measure, **params):
    [row] = [row for row in table.rows if row.measure == measure and params.items() <= row.params.items()]
    return row.exact


def odds(question, lands=LANDS, **options):
    return oddsmith.odds(DECK, question, game="magic", set=lands, **options).rows[0].exact


def lines(table):
    sheet = table.tables["cards"]
    return [dict(zip(sheet.columns, row, strict=True)) for row in sheet.rows]


@pytest.mark.parametrize("options", [{}, {"on": "draw", "keep": "2 <= land <= 4", "mulligans": 1}, {"keep": "Wisp"}])
def test_each_case_is_what_odds_gives(options):
    table = oddsmith.report(DECK, game="magic", set=LANDS, **options)
    for card, turn in [("Hulk", 4), ("Wisp", 1), ("Mote", 1)]:
        aim = {"play_for": f"{card} and castable({card})"} if options else {}
        for measure, form in CASES.items():
            assert found(table, measure, card=card) == odds(
                form.format(card, f"castable({card})"), turn=turn, **options, **aim
            )
    assert found(table, "land_drop", turn=3) == odds("land >= 3", turn=3, **options)
    assert found(table, "drawn", card="Rock") == odds("Rock", **options)
    assert sum(row.exact for row in table.rows if row.measure == "lands") == 1


def test_the_worst_card_is_first_with_a_mend_that_just_suffices():
    worst, *_ = lines(oddsmith.report(DECK, game="magic", set=LANDS))
    assert (worst["card"], worst["fault"]) == ("Hulk", "lands")
    more = int(re.match(r"\+(\d+) G, ", worst["mend"])[1])
    before, after = (
        odds("castable(Hulk) given Hulk and land >= 4", {"G": 10, "I": 12 - n, "D": 2 + n}, turn=4)
        for n in (more - 1, more)
    )
    assert before < Fraction(9, 10) <= after


def test_too_few_lands_are_named_as_the_fault():
    [line] = lines(oddsmith.report("4 Bear cost=1G; 20 Forest", game="magic"))
    more = int(re.fullmatch(r"\+(\d+) lands", line["mend"])[1])
    sweep = oddsmith.odds("4 Bear; {N} Forest", "land >= 2 given Bear", turn=2, set={"N": [19 + more, 20 + more]})
    assert line["fault"] == "lands"
    assert sweep.rows[0].exact < Fraction(9, 10) <= sweep.rows[1].exact


def test_a_game_without_lands_reports_what_is_drawn():
    table = oddsmith.report("3 Starter", game="yugioh")
    assert found(table, "drawn", card="Starter") == 1 - Fraction(35 * 34 * 33, 40 * 39 * 38)
    assert not table.warnings
    assert "no card is known to be a land" in oddsmith.report("4 Opt", game="magic").warnings[0]


def test_a_long_list_fits_a_screen():
    deck = "; ".join([*(f"1 Spell{n} cost={n % 4}G" for n in range(30)), "24 Forest"])
    shown = [
        max(len(sheet.rows) for sheet in oddsmith.report(deck, all=everything).tables.values() if sheet.shown)
        for everything in (False, True)
    ]
    assert shown == [15, 30]
