"""A CSV file, a Markdown table or a workbook, as people lay it out, to the rows of a payoff table."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from oddsmith.errors import BadFileError, PastLimitError, Place, listed
from oddsmith.gambles.table import blocks, columns, headers, workbook
from oddsmith.gambles.table.block_reader import BlockReader, column_notes
from oddsmith.gambles.table.blocks import Block
from oddsmith.gambles.table.cell_numbers import Style
from oddsmith.gambles.table.columns import Columns, Named
from oddsmith.gambles.table.figures import adds_up
from oddsmith.gambles.table.payoff_column import mixed_units
from oddsmith.gambles.table.payoffs import KNOWING, PayoffEntry, Payoffs, constant
from oddsmith.notes import Note
from oddsmith.support import csv_file
from oddsmith.support.csv_file import CsvRow
from oddsmith.support.groups import grouped
from oddsmith.support.text import check_size, decode, fold, read_bytes, read_text

MAX_ROWS = 50_000
ONLY_OPTION = "Gamble"

_UNNAMED = Named()
_MARKDOWN_RULE = re.compile(r"^(?=.*\|)(?=.*-)[ \t|:+-]{3,}$", re.MULTILINE)
_MARKUP = re.compile(r"(\*\*|__|`|\*|_|\$)(\S|\S.*\S)\1")


def read(source: str | Path | bytes, named: Named = _UNNAMED) -> Payoffs:
    """A `str` is the text of a file, and `bytes` are the content of a file of any kind."""
    origin = str(source) if isinstance(source, Path) else ""
    if isinstance(source, str):
        return _from_text(read_text(source)[0], origin, named)
    data = read_bytes(source) if isinstance(source, Path) else source
    check_size(len(data), origin)
    if not workbook.is_workbook(data):
        return _from_text(decode(data, origin), origin, named)
    sheets = workbook.sheets(data, origin)
    headed = [title for title, rows in sheets.items() if any(headers.is_header(row.cells) for row in rows)]
    headed = headed or [title for title, rows in sheets.items() if any(_names_chances(row.cells) for row in rows)]
    title = headed[0] if headed else next((title for title, rows in sheets.items() if rows), "")
    origin = ", ".join(filter(None, [origin, f'sheet "{title}"' if len(sheets) > 1 else ""]))
    unread = [Note(f'Only sheet "{title}" was read, not {listed(headed[1:])}.', "other-sheets")] if headed[1:] else []
    return _payoffs(sheets.get(title, []), origin, "", named, unread)


def _names_chances(cells: Sequence[str]) -> bool:
    return len(cells) > 1 and bool(headers.ranked(cells, "probability"))


def _from_text(text: str, origin: str, named: Named) -> Payoffs:
    if _MARKDOWN_RULE.search(text):
        return _payoffs(_markdown(text), origin, "|", named, [])
    grid = csv_file.split(text, origin, headers.is_header)
    if not any(headers.is_header(row.cells) for row in grid.rows):
        grid = csv_file.split(text, origin, _names_chances)
    rows = [row._replace(cells=_rejoined(row.cells)) for row in grid.rows] if grid.delimiter == "," else grid.rows
    if not any(_names_chances(row.cells) for row in rows):  # columns lined up with spaces, as on a printed page
        lines = enumerate(text.split("\n"), 1)
        spaced = [CsvRow(number, tuple(re.split(r" {2,}", line.strip()))) for number, line in lines if line.strip()]
        if any(_names_chances(row.cells) for row in spaced):
            return _payoffs(spaced, origin, "|", named, [])
    return _payoffs(rows, origin, grid.delimiter, named, [])


def _markdown(text: str) -> list[CsvRow]:
    """The rows of the tables, without emphasis, and the line above each table, which may name it."""
    rows: list[CsvRow] = []
    caption: list[CsvRow] = []
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if "|" in line and not _MARKDOWN_RULE.fullmatch(line):
            cells = tuple(map(_unmarked, re.split(r"(?<!\\)\|", line.removeprefix("|").removesuffix("|"))))
            rows += [*caption, CsvRow(number, cells)] if any(cells) else []
            caption = []
        elif "|" not in line and re.search(r"\w", line) and not (caption and len(line) > 60):
            caption = [CsvRow(number, (_unmarked(line.lstrip("# ")),))]
    return rows


def _unmarked(cell: str) -> str:
    cell = re.sub(r"<br ?/?>", " ", cell).strip()
    while (found := _MARKUP.fullmatch(cell)) and found[1] not in found[2].replace("\\$", ""):
        cell = found[2]
    return re.sub(r"\\frac\{([\d.]+)\}\{([\d.]+)\}", r"\1/\2", re.sub(r"\\([$%|*_#-])", r"\1", cell))


def _rejoined(cells: Sequence[str]) -> tuple[str, ...]:
    """A call such as `min(a, b)` that was typed without quotes is one cell."""
    joined: list[str] = []
    depth = 0
    for cell in cells:
        joined.append(f"{joined.pop()}, {cell}" if depth > 0 else cell)
        if depth > 0 or re.search(r"\w\(", cell):
            depth += cell.count("(") - cell.count(")")
    return tuple(cells if depth else joined)


def _payoffs(rows: Sequence[CsvRow], origin: str, delimiter: str, named: Named, warnings: Sequence[str]) -> Payoffs:
    """`delimiter` is empty for a workbook."""
    if len(rows) > MAX_ROWS:
        cause = f"this table has {len(rows):,} rows, past the limit of {MAX_ROWS:,}"
        raise PastLimitError(cause, "Merge the rows that have the same payoff.", Place(origin=origin))
    found = _joined([block for block in blocks.find(rows, origin, named.all()) if block.rows], named)
    style, doubts = _style(found, delimiter)
    doubts += [chosen.doubt for _, chosen in found if chosen.doubt]
    readers = [
        BlockReader(block, chosen, pair, pair.name or name, style)
        for (block, chosen), name in zip(found, _names([block for block, _ in found]), strict=True)
        for pair in chosen.pairs
    ]
    parts = [reader.entries() for reader in readers]
    if not any(parts):
        remedy = "Give each payoff a row under the header, such as Wheel,5,10%."
        raise BadFileError("this table has no payoffs", remedy, Place(origin=origin))
    notes = [note for block, chosen in found for note in column_notes(block, chosen)]
    units = set().union(*(reader.payoffs.units for reader in readers))
    return Payoffs(
        tuple(_with_shared_states(_with_one_spelling([entry for part in parts for entry in part]))),
        tuple(dict.fromkeys([*notes, *(note for reader in readers for note in reader.notes)])),
        tuple(dict.fromkeys([*warnings, *doubts, *(w for r in readers for w in r.warnings), *mixed_units(units)])),
        next(iter(units)) if len(units) == 1 else "",
        style,
        {option: remedy for reader in readers for option, remedy in reader.remedies.items()},
        all(re.match(r"(cost|loss|losse)s?\b", fold(r.block.header.cell(r.pair.payoff))) for r in readers),
    )


def _joined(found: Sequence[Block], named: Named) -> list[tuple[Block, Columns]]:
    """Each table with its columns. A header that is only repeated, as at a page break, starts no new table."""
    tables: list[tuple[Block, Columns]] = []
    for block in found:
        if tables and _continues(*tables[-1], block):
            above = [block.above] if block.above else []
            block = replace(tables[-1][0], rows=(*tables[-1][0].rows, *above, *block.rows))
            tables.pop()
        tables.append((block, columns.choose(block, named)))
    return tables


def _continues(block: Block, chosen: Columns, later: Block) -> bool:
    if later.header.line == block.header.line or [*map(fold, later.header.cells)] != [*map(fold, block.header.cells)]:
        return False
    if chosen.option is not None and headers.rank(block.header.cell(chosen.option), "option"):
        return True
    chances = [cell for row in block.rows if (cell := row.cell(chosen.pairs[0].probability))]
    return not later.title and not adds_up(chances, Style.of(chances).mark or ".", totals=True)


def _names(found: Sequence[Block]) -> list[str]:
    """A name for each table: its title, or else a header that sets it apart from the others."""
    if len(found) == 1:
        return [ONLY_OPTION]
    names: list[str] = []
    for number, block in enumerate(found, 1):
        others = {fold(cell) for other in found[:50] if other is not block for cell in other.header.cells}
        own = [cell for cell in block.header.cells if cell and fold(cell) not in others]
        name = " ".join((block.title or next(iter(own), "")).split()) or f"Table {number}"
        names.append(f"{name} ({number})" if fold(name) in map(fold, names[-50:]) else name)
    return names


def _style(found: Sequence[tuple[Block, Columns]], delimiter: str) -> tuple[Style, list[str]]:
    """How the table writes numbers, and a warning if that had to be assumed."""
    cells = [
        row.cell(column)
        for block, chosen in found
        for column in {column for pair in chosen.pairs for column in (pair.payoff, pair.probability)}
        for row in block.rows
    ]
    style = Style.of(cells)
    if not style.mark and delimiter:  # the unused columns may show it
        others = [cell for block, _ in found for row in block.rows for cell in row.cells]
        style = Style.of(filter(headers.is_plain_number, others))
    if not style.mark and re.search(r"(?<!R)[$£]", " ".join(cells)):
        style = Style(".")
    # Commas part the cells where a point marks the decimals, though some exports keep quoted decimal commas.
    assumed = not style.mark and delimiter in (",", "|") and not re.search(r"€|(?<![\d,])0,\d", " ".join(cells))
    in_workbook = style.mark == "." and not delimiter  # whose true numbers prove nothing about its text
    doubts = [cell for cell in cells if re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", cell)] if assumed or in_workbook else []
    warnings: list[str] = [
        Note(f'"{doubt}" is read as {doubt.replace(",", "")}; write {doubt}0 for a decimal comma.', "decimal-mark")
        for doubt in doubts[:1]
    ]
    return Style(".") if assumed else style, warnings


def _with_one_spelling(entries: Sequence[PayoffEntry]) -> list[PayoffEntry]:
    """Options that differ only in letter case are one."""
    spellings: dict[str, str] = {}
    return [entry._replace(option=spellings.setdefault(entry.option.casefold(), entry.option)) for entry in entries]


def _with_shared_states(entries: list[PayoffEntry]) -> list[PayoffEntry]:
    """The entries with their states kept only if every option lists the same ones, with the same chances."""
    if not any(entry.state for entry in entries):
        return entries

    def chance(entry: PayoffEntry) -> str:
        return entry.probability.text if (value := constant(entry.probability)) is None else str(value)

    options = grouped(entries, lambda entry: entry.option)
    first, *others = (sorted((entry.state, chance(entry)) for entry in own) for own in options.values())
    distinct = len({state for state, _ in first} - {""}) == len(first) > 1
    if others and distinct and KNOWING not in options and all(other == first for other in others):
        return entries
    return [entry._replace(state="") for entry in entries]
