"""The rows of one table, as entries."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from oddsmith.errors import BadFileError, Place, listed
from oddsmith.gambles.table import headers, summary_rows
from oddsmith.gambles.table.blocks import Block
from oddsmith.gambles.table.cell_numbers import Style
from oddsmith.gambles.table.chance_column import ChanceColumn, completed
from oddsmith.gambles.table.columns import Columns, Pair
from oddsmith.gambles.table.figures import adds_up, figure, looks_numeric
from oddsmith.gambles.table.payoff_column import PayoffColumn
from oddsmith.gambles.table.payoffs import PayoffEntry, constant
from oddsmith.gambles.table.summary_rows import Numbers, is_summary_label
from oddsmith.notes import Note
from oddsmith.support.csv_file import CsvRow
from oddsmith.support.groups import grouped
from oddsmith.support.text import fold


class _OptionRow(NamedTuple):
    """A row that has numbers. `closing` is True if it is the last before another name."""

    option: str
    row: CsvRow
    closing: bool


class BlockReader:
    """Reads the payoffs and chances in one pair of columns. Rows that name no option belong to `name`.

    `notes`, `warnings` and `remedies` are filled in by `entries`.
    """

    def __init__(self, block: Block, columns: Columns, pair: Pair, name: str, style: Style) -> None:
        self.block, self.columns, self.pair, self.name, self.style = block, columns, pair, name, style
        self.rows = [row for row in block.rows if re.search(r"\w", "".join(row.cells))]
        outcomes = [
            row
            for row in summary_rows.likely_outcomes(self.rows)
            if row.cell(pair.payoff) and row.cell(pair.probability)
        ]
        self.payoffs = PayoffColumn(block.header.cell(pair.payoff), [row.cell(pair.payoff) for row in outcomes], style)
        chances = [row.cell(pair.probability) for row in outcomes]
        self.chances = ChanceColumn(block.header.cell(pair.probability), chances, style)
        self.notes: list[str] = []
        self.warnings: list[str] = []
        self.remedies: dict[str, str] = {}

    def entries(self) -> list[PayoffEntry]:
        kept = self.outcome_rows()
        shared = len({pair.payoff for pair in self.columns.pairs}) > 1
        states = headers.names_states(self.block.header.cell(self.columns.label))
        entries = []
        for number, (option, row, _) in enumerate(kept, 1):
            self.check_width(row)
            label = " ".join(row.cell(self.columns.label).split())
            state = (label or f"State {number}") if shared else label * states
            entries.append(PayoffEntry(option, self.payoff(row), self.chance(row), label, state))
        pairs = zip(self.chances.as_percentages(entries), (line.row for line in kept), strict=True)
        options = grouped(pairs, lambda pair: pair[0].option)
        found = [entry for option, rows in options.items() for entry in self.complete(option, rows)]
        self.notes += [*self.payoffs.notes.values(), *self.chances.notes.values()]
        self.warnings += [*self.payoffs.warnings.values(), *self.chances.warnings.values()]
        return found

    def complete(self, option: str, rows: Sequence[tuple[PayoffEntry, CsvRow]]) -> list[PayoffEntry]:
        counts = [self.number(row, self.columns.counts) for _, row in rows if self.columns.counts is not None]
        lost = self.payoffs.lost(self.chances.is_odds or self.columns.product is not None)
        done = completed([entry for entry, _ in rows], self.chances, counts, lost)
        self.notes += [done.note] * bool(done.note)
        if done.remedy:
            self.remedies[option] = done.remedy
        if self.columns.product is not None and len(self.columns.pairs) == 1 and self.chances.tier < headers.COUNT_TIER:
            self.check_product(done.entries, [row for _, row in rows], self.columns.product)
        return done.entries

    def check_product(self, entries: Sequence[PayoffEntry], rows: Sequence[CsvRow], column: int) -> None:
        """Warn if a jackpot's chance is rounded so far that the table's own products give another mean."""
        printed = [figure(row.cell(column), self.style.mark or ".") for row in rows]
        values = [(constant(entry.payoff), constant(entry.probability)) for entry in entries[: len(rows)]]
        terms = [payoff * chance for payoff, chance in values if payoff is not None and chance is not None]
        if len(terms) == len(rows) and all(printed):
            theirs, error = (Fraction(sum(number[part] for number in printed if number)) for part in (0, 1))
            if abs(theirs - sum(terms)) > error + abs(theirs) / 100:
                text = f'The column "{self.block.header.cell(column)}" sums to {float(theirs):.6g}, which is not the'
                self.warnings.append(Note(f"{text} mean: the probabilities need more decimals.", "rounded-chances"))

    def outcome_rows(self) -> list[_OptionRow]:
        kept: list[_OptionRow] = []
        above: list[Numbers] = []
        totals = []
        for line in self.lines():
            row = line.row
            numbers = Numbers(line.option, self.number(row, self.pair.payoff), self.number(row, self.pair.probability))
            if kept and self.is_total(line, numbers, above):
                totals.append(row)
            elif not self.is_impossible(row):
                kept.append(line)
                above.append(numbers)
        if totals:
            self.notes.append(Note(f"Left out as totals: {self.block.called(totals)}.", "total-rows"))
        return kept

    def lines(self) -> Iterator[_OptionRow]:
        """The rows with numbers, each with its option: its own, or else the last one named above it."""
        column, headed = self.columns.option, self.has_headings()
        option = "" if column is not None else self.block.title or self.name if headed else self.name
        for row, below in zip(self.rows, [*self.rows[1:], CsvRow(0, ())], strict=False):
            remark = self.is_remark(row)
            name = " ".join((self.heading(row) if headed else row.cell(column)).split()).rstrip(":")
            option = f"{self.pair.name} {name}".strip() if name else option
            if not remark:
                if not option:
                    raise BadFileError("this row names no option", "Name it in its first row.", self.block.whole(row))
                yield _OptionRow(option, row, not below.cells or bool(below.cell(column)) or self.is_remark(below))
            elif not (name and below.cells and not below.cell(column)) and not self.is_shared(row):
                text = f"{self.block.called([row]).capitalize()} holds no payoff and is left out"
                self.warnings.append(Note(f"{text}: {self.block.whole(row).text[:60]}", "row-left-out"))

    def is_shared(self, row: CsvRow) -> bool:
        """True for a row that only the table beside this one uses, or that holds only a summary's label."""
        labels = [cell for cell in row.cells if cell]
        return all(map(is_summary_label, labels)) or (
            bool(self.block.title) and labels == [row.cell(self.columns.label)]
        )

    def heading(self, row: CsvRow) -> str:
        return (
            next(filter(None, row.cells)) if self.is_remark(row) and not any(map(is_summary_label, row.cells)) else ""
        )

    def has_headings(self) -> bool:
        """True if the table has no column of options, and rows of words part it into gambles that each add up."""
        if self.columns.option is not None or self.pair.name:
            return False
        sections: list[list[str]] = [[]]
        for row in self.rows:
            if self.heading(row):
                sections.append([])
            elif row.cell(self.pair.payoff) and row.cell(self.pair.probability):
                sections[-1].append(row.cell(self.pair.probability))
        sections = [section for section in sections if section]
        percent = "%" * self.chances.percent
        return len(sections) > 1 and all(
            adds_up(cells, self.style.mark or ".", totals=True) or adds_up([cell + percent for cell in cells])
            for cells in sections
        )

    def is_remark(self, row: CsvRow) -> bool:
        """True for a row of words, such as a heading or a footnote."""
        payoff, chance = row.cell(self.pair.payoff), row.cell(self.pair.probability)
        if self.block.lines and not re.search(r"\d", "".join(row.cells)) and fold(chance) != "rest":
            return True  # a column of notes
        if payoff and chance and len(payoff.split()) + len(chance.split()) < 6:
            return False
        if any(map(looks_numeric, row.cells)):
            return False
        alone = sum(map(bool, row.cells)) == 1 and not any(row.cells[: min(self.pair[1:])]) and len(row.cells[0]) > 0
        prose = all(not cell or re.search(r"[^\W\d]{2} [^\W\d]+ [^\W\d]", cell) for cell in (payoff, chance))
        return alone or (prose and not re.search(r"\bif\b.*\belse\b", f"{payoff} {chance}"))

    def is_total(self, line: _OptionRow, numbers: Numbers, above: Sequence[Numbers]) -> bool:
        row = line.row
        payoff, chance = row.cell(self.pair.payoff), row.cell(self.pair.probability)
        labels = [cell for cell in row.cells if is_summary_label(cell)]
        if labels and (not payoff or not chance or {payoff, chance} & {*labels} or "=SUM" in (payoff + chance).upper()):
            return True
        if not labels and row.cell(self.columns.option):
            return False
        if payoff.istitle() and not re.search(r"\d", payoff) and self.columns.option is None and line.closing:
            return sum(entry.chance or 0 for entry in above) == 1  # a last word, such as "Net", under a whole gamble
        if not payoff and not chance:
            return not row.cell(self.columns.label) or line.closing
        if not labels and not line.closing and (payoff or row.cell(self.columns.label)):
            return False
        if not chance:
            return not row.cell(self.columns.label) and summary_rows.restates(
                numbers.payoff, summary_rows.own_rows(above)
            )
        return summary_rows.sums_up(numbers, above, labels, bool(payoff), row is self.rows[-1])

    def is_impossible(self, row: CsvRow) -> bool:
        """True for a payoff that only the other options have, where each option is a column of chances."""
        several = len({pair.probability for pair in self.columns.pairs}) > 1
        return several and row.cell(self.pair.probability) in ("", "-", "–", "—")

    def number(self, row: CsvRow, column: int | None) -> Fraction | None:
        found = figure(row.cell(column), self.style.mark or ".")
        return found.value if found else None

    def check_width(self, row: CsvRow) -> None:
        width = len(self.block.header.cells) or max(self.pair[1:]) + 1
        if any(map(looks_numeric, row.cells[width:])):
            raise BadFileError(
                f"this row has {len(row.cells)} cells, and the table has {width} columns",
                'Put quotes round a cell that holds a comma, as in "1,200", or give every column a header.',
                self.block.whole(row),
            )

    def payoff(self, row: CsvRow) -> Place:
        place = self.block.place(row, self.pair.payoff)
        if not place.text:
            raise BadFileError("this row has no payoff", "Write 0 for nothing.", self.block.whole(row))
        return Place.whole(self.payoffs.text(place), place.origin, place.line)

    def chance(self, row: CsvRow) -> Place:
        place = self.block.place(row, self.pair.probability)
        if not place.text:
            remedy = 'Write it, or "rest" for what the others leave.'
            raise BadFileError("this row has no probability", remedy, self.block.whole(row))
        return Place.whole(self.chances.text(place), place.origin, place.line)


def column_notes(block: Block, columns: Columns) -> Iterator[str]:
    """How the columns were read, where that is not plain from their headers."""
    header, (first, *others) = block.header, columns.pairs
    roles = {"option": columns.option, "payoff": first.payoff, "probability": first.probability}
    if block.note:
        yield block.note
    if not header.cells:
        order = ", ".join(role for role, column in roles.items() if column is not None)
        yield Note(f"With no header, the columns are read as {order}.", "no-header")
        return
    kind = "row" if block.lines else "column"
    if others:
        varying = "payoff" if others[0].payoff != first.payoff else "probability"
        del roles[varying]
        options = listed((pair.name for pair in columns.pairs), "and", 6)
        yield Note(f"Each of the {kind}s {options} is an option's {varying}.", "option-columns")
    read = [
        f'"{header.cell(column)}" as {role}' if header.cell(column) else f"the {kind} with no name as {role}"
        for role, column in roles.items()
        if column is not None and fold(header.cell(column)) != role
    ]
    if read:
        yield Note(f"Read {', '.join(read)}.", "columns-read")
    used = {columns.option, columns.label, *(column for pair in columns.pairs for column in pair[1:])}
    filled = [c for c in range(len(header.cells)) if c not in used and any(row.cell(c) for row in block.rows)]
    if unused := [header.cell(column) for column in filled if header.cell(column)]:
        yield Note(f"{kind.capitalize()}s not used as payoffs: {listed(unused, 'and')}.", "unused-columns")
