"""What `advise` found, as rows, sheets and sentences."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from oddsmith.answers import Answer, Cell, Param, Sheet
from oddsmith.decks.advice.mana_base import A_SPELL, ManaBase, Swap
from oddsmith.decks.advice.paired_games import Games, mean_and_error, shift_in_words, telling_symptoms
from oddsmith.decks.advice.swap_search import Advice, Measured
from oddsmith.decks.goldfish.player.turn_ends import Symptom
from oddsmith.decks.goldfish.simulated import Scale, tally
from oddsmith.decks.lists.parsed_list import MAIN
from oddsmith.notes import Note

_MEASURES = ("gain", "acquire", "value", "costs")


class AdviceTable:
    def __init__(self, base: ManaBase, advice: Advice, scale: Scale) -> None:
        self.base, self.advice, self.scale = base, advice, scale
        self.advised = advice.changes[-1].after if advice.changes else advice.listed
        self.whole = mean_and_error(advice.listed.values)[0]

    def rows(self) -> tuple[Answer, ...]:
        advice = self.advice
        versions = {"this": advice.listed} | ({"advised": self.advised} if advice.changes else {})
        return (
            *(self._row("gain", each) for each in advice.changes),
            *(self.scale.answer("value", {"version": name}, tally(games.values)) for name, games in versions.items()),
            *(self._row("acquire", each) for each in advice.offers),
            *(self._row("costs", each) for each in advice.utility),
        )

    def sheets(self) -> dict[str, Sheet]:
        advice, columns = self.advice, ("out", "in", "copies", "gain", "what changes")
        offers = "Cards to acquire, each alone after any changes. Check that your format allows them"
        utility = "Never cut, as they do things that are not played: what a basic would gain in their place"
        costs = tuple(
            (self._name(each.swap.out), each.swap.copies, self._name(each.swap.into), self._shown("costs", each))
            for each in advice.utility
        )
        title = "Changes, each on top of those above" if advice.changes[1:] else "Change"
        return {
            "changes": Sheet(title, columns, self._lines("gain", advice.changes), replaces=_MEASURES),
            "acquire": Sheet(offers, columns, self._lines("acquire", advice.offers)),
            "utility": Sheet(utility, ("card", "copies", "basic", "gain"), costs),
            "deck": Sheet("The new list", ("zone", "count", "card"), self._list(), shown=False),
        }

    def summary(self) -> tuple[str, ...]:
        base, advice = self.base, self.advice
        if not advice.changes:
            what = "among these cards " * bool(advice.offers)
            text = f"Your mana is fine: no change {what}gains enough to be worth making."
            return Note(text, "mana-is-fine"), Note(f"{self._counts()} {self._state(advice.listed)}", "mana-now")
        swaps = [each.swap for each in advice.changes]
        *steps, last = [f"{self._some(out, n)} for {self._some(into, n)}" for out, into, n in swaps]
        text = f"Swap {', '.join(steps)}{', and ' * bool(steps)}{last}."
        verdict = Note(text, "advice") if advice.counts[base.spell] else Note(text, "advice", vs=self._swap(swaps))
        total = Measured(swaps[0], advice.listed, self.advised)
        if base.usual:
            result = f"Tempo rises {self._shown('gain', total).value:.1%}"
            result += f"; {words}." if swaps[1:] and (words := self._effects(total)) else "."
        else:
            result = f"The goal goes from {self._goal(total)}."
        choice = Note('"a spell" stands for an average one of the list: which is for you to say.', "a-spell")
        return verdict, Note(f"{self._counts()} {result}", "mana-now"), *[choice] * bool(advice.counts[base.spell])

    def _name(self, at: int) -> str:
        return self.base.cards[at].name

    def _some(self, at: int, copies: int) -> str:
        return f"{copies} {self._name(at)}" if at != self.base.spell else f"{copies} spells" if copies > 1 else A_SPELL

    def _swap(self, swaps: Sequence[Swap]) -> str:
        return "; ".join(f"+{n} {self._name(into)}; -{n} {self._name(out)}" for out, into, n in swaps)

    def _row(self, measure: str, each: Measured) -> Answer:
        out, into, copies = each.swap
        params: dict[str, Param] = {"out": self._name(out), "in": self._name(into), "copies": copies}
        return self.scale.difference(measure, params, tally(each.after.values - each.before.values))

    def _shown(self, measure: str, each: Measured) -> Answer:
        """A gain in tempo means little but as a share of the list's own."""
        row = self._row(measure, each)
        if not self.base.usual or not self.whole:
            return row
        value, low, high = (number / self.whole for number in (row.value, row.low, row.high))
        return replace(row, value=value, low=low, high=high, percent=True)

    def _lines(self, measure: str, some: Sequence[Measured]) -> tuple[tuple[Cell, ...], ...]:
        return tuple(
            (self._name(each.swap.out), self._name(each.swap.into), each.swap.copies, self._shown(measure, each), words)
            for each in some
            for words in [self._effects(each) if self.base.usual else f"the goal: {self._goal(each)}"]
        )

    def _goal(self, each: Measured) -> str:
        form = ".2f" if self.scale.mean else ".1%"
        return " to ".join(format(mean_and_error(games.values)[0], form) for games in (each.before, each.after))

    def _effects(self, each: Measured) -> str:
        better, worse = telling_symptoms(each.before, each.after)

        def words(some: Sequence[Symptom]) -> list[str]:
            return [shift_in_words(one, each.before.symptoms[one], each.after.symptoms[one]) for one in some]

        gains = words(better[:2]) or [f"tempo: {self._goal(each)}"]
        return "; ".join([*gains, *(f"but {loss}" for loss in words(worse[:1]))])

    def _counts(self) -> str:
        base, counts, parts = self.base, self.advice.counts, []
        for role, word in (("land", base.deck.rules.lands), ("ramp", "ramp")):
            before, after = base.total(base.start, role), base.total(counts, role)
            parts += [f"{after} {word}" + f" (from {before})" * (before != after)] * bool(before or after)
        return f"{'That makes' if self.advice.changes else 'It has'} {' and '.join(parts) or 'no lands'}."

    def _state(self, games: Games) -> str:
        if not games.symptoms:
            return f"The goal stands at {format(self.whole, '.2f' if self.scale.mean else '.1%')}."
        shown = [symptom for symptom in games.symptoms if symptom.code in ("commander", "stuck", "colours")]
        text = "; ".join(f"{each.words}: {mean_and_error(games.symptoms[each])[0]:.0%}" for each in shown)
        return f"{text[:1].upper()}{text[1:]}."

    def _list(self) -> tuple[tuple[Cell, ...], ...]:
        """The whole list. "a spell" has a negative count where the player has spells to cut."""
        main: Counter[str] = Counter()
        for card, copies in zip(self.base.cards, self.advice.counts, strict=True):
            main[card.name] += copies
        others = [(zone, n, card.name) for zone, entries in self.base.deck.zones for card, n in entries if n]
        return (*((MAIN, copies, name) for name, copies in main.items() if copies), *others)
