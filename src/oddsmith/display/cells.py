"""One number, written for people. No digit is shown that is not known, and only a certainty reads 0% or 100%."""

import math
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction

from oddsmith.answers import Answer, Cell

BEST = "*"
BOUNDED = "≈"

_PERCENT_PLACES = 2
_NUMBER_PLACES = 4
_MOST_PLACES = 9
_LARGE = 10**21  # from here on, a power of ten reads better than the digits
_SHORT_FRACTION = 21  # characters


def cell_text(cell: Cell) -> str:
    """Any cell of a `Sheet`. The best answer is starred."""
    if isinstance(cell, Answer):
        return answer_text(cell) + (f" {BEST}" if cell.best else "")
    if cell is None or isinstance(cell, str):
        return cell or ""
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if isinstance(cell, float):
        return _number(Fraction(str(cell))) if math.isfinite(cell) else _infinite(cell)
    return _param(Fraction(cell))


def answer_text(answer: Answer) -> str:
    """`32.60%` if exact; `≈32.60%` or `32.1% to 32.9%` if bounded; `32.60% ± 0.38%` if simulated."""
    if answer.exact is not None:
        return _percent(answer.exact) if answer.percent else _number(answer.exact)
    if answer.low == answer.high and math.isinf(answer.low):
        return _infinite(answer.low)
    return _bounded(answer) if answer.method == "bounded" else _simulated(answer)


def fraction_text(number: Fraction) -> str:
    """`163/500` or `3`, of any length: `Decimal` has no cap on the digits that it converts, as `str` has."""
    top = str(Decimal(number.numerator))
    return top if number.denominator == 1 else f"{top}/{Decimal(number.denominator)}"


def short_fraction(answer: Answer) -> str:
    """The exact fraction, where it is short enough to read and says more than a whole number."""
    if answer.exact is None or not 1 < answer.exact.denominator < 10**_SHORT_FRACTION:
        return ""
    text = fraction_text(answer.exact)
    return text if len(text) <= _SHORT_FRACTION else ""


def one_in(answer: Answer) -> str:
    """`1 in 8`, or `fails 1 in 20` for a likely thing; nothing where the chance is not known that well."""
    if not answer.percent or not 0 <= answer.low <= answer.high <= 1:
        return ""
    ends = [Fraction(answer.low), Fraction(answer.high)] if answer.exact is None else [answer.exact]
    if not all(0 < end < 1 for end in ends):
        return ""
    likely = answer.value > 0.5
    texts = {_rarity(1 / (1 - end if likely else end)) for end in ends}
    return f"{'fails ' * likely}1 in {texts.pop()}" if len(texts) == 1 else ""


def _rarity(plays: Fraction) -> str:
    if plays >= 10**12:
        return _scientific(plays, 2)
    return _fixed(plays, 1 if plays < 10 else 0).removesuffix(".0")


def _param(number: Fraction) -> str:
    """A value that the user gave, in full: `0.125`, or `1/3`."""
    if abs(number) >= _LARGE or number.denominator >= _LARGE:
        return _scientific(number, 6)
    if number.denominator == 1:
        return str(number) if abs(number) < 10_000 else _fixed(number, 0)
    return _trimmed(_fixed(number, 12)) if 10**12 % number.denominator == 0 else str(number)


def _number(number: Fraction) -> str:
    places = _places(number, percent=False)
    if abs(number) >= _LARGE or places > _MOST_PLACES:
        return _scientific(number, 5)
    text = _fixed(number, places)
    return _trimmed(text) if 10**places % number.denominator == 0 else text


def _percent(chance: Fraction) -> str:
    if chance in (0, 1):
        return f"{100 * chance}%"
    places = _places(100 * chance, percent=True)
    if places <= _MOST_PLACES:
        return f"{_fixed(100 * chance, places)}%"
    return f"{_scientific(100 * chance, 2)}%" if chance < 0.5 else f"{'>99.999999' if chance < 1 else '<100.000001'}%"


def _places(number: Fraction, percent: bool) -> int:
    """The decimal places that show a number well; for a percentage, also how far it is from 100."""
    if percent:
        gap = min(abs(number), abs(100 - number))
        return max(_PERCENT_PLACES, (number < 50) - _magnitude(gap)) if gap else _PERCENT_PLACES
    if abs(number) >= 1000:
        return 2
    return max(_NUMBER_PLACES, 3 - _magnitude(number)) if number else _NUMBER_PLACES


def _bounded(answer: Answer) -> str:
    """The digits on which both ends of the interval agree, or else both ends, rounded outwards."""
    scale, unit = (100, "%") if answer.percent else (1, "")
    if not (math.isfinite(answer.low) and math.isfinite(answer.high)):
        ends = [(answer.low, math.floor), (answer.high, math.ceil)]
        return " to ".join(
            _fixed(scale * Fraction(end), 2, way) + unit if math.isfinite(end) else _infinite(end) for end, way in ends
        )
    low, high = scale * Fraction(answer.low), scale * Fraction(answer.high)
    write = _percent if answer.percent else _number
    if write(Fraction(answer.low)) == (text := write(Fraction(answer.high))):
        return BOUNDED + text
    if answer.percent and high < Fraction(1, 10**4) and low >= 0:
        return "<0.0001%"
    if answer.percent and 100 - low < Fraction(1, 10**4) and answer.high <= 1:
        return ">99.9999%"
    places = min(_MOST_PLACES, _places(Fraction(0) if low <= 0 <= high else (low + high) / 2, answer.percent))
    for shown in range(places, -1, -1):
        text = _fixed(low, shown)
        certain = answer.percent and text.partition(".")[0] in ("0", "100") and _trimmed(text) in ("0", "100")
        enough = shown == places or abs(low) * 10**shown >= 1000
        if text == _fixed(high, shown) and enough and not certain:
            return BOUNDED + text + unit
    return f"{_fixed(low, places, math.floor)}{unit} to {_fixed(high, places, math.ceil)}{unit}"


def _simulated(answer: Answer) -> str:
    """The estimate and a margin that covers the whole interval, the rounding of the estimate included."""
    scale, unit = (100, "%") if answer.percent else (1, "")
    if not math.isfinite(answer.value):
        return _infinite(answer.value)
    value = scale * Fraction(answer.value)
    if not (math.isfinite(answer.low) and math.isfinite(answer.high)):
        return f"{_fixed(value, 2)}{unit} ± {_infinite(math.inf)}"
    low, high = scale * Fraction(answer.low), scale * Fraction(answer.high)
    places = min(_MOST_PLACES, max(2, 1 - _magnitude((high - low) / 2))) if high > low else 2
    middle = round(value, places)
    return f"{_fixed(middle, places)}{unit} ± {_fixed(max(middle - low, high - middle), places, math.ceil)}{unit}"


def _infinite(number: float) -> str:
    return "infinite" if number > 0 else "-infinite" if number < 0 else "undefined"


def _nearest(number: Fraction) -> int:
    """Halves go away from zero, as at school."""
    size = math.floor(abs(number) + Fraction(1, 2))
    return size if number >= 0 else -size


def _fixed(number: Fraction, places: int, rounding: Callable[[Fraction], int] = _nearest) -> str:
    scaled = rounding(number * 10**places)
    whole, part = divmod(abs(scaled), 10**places)
    return f"{'-' * (scaled < 0)}{Decimal(whole):,}" + (f".{part:0{places}}" if places else "")


def _trimmed(text: str) -> str:
    return text.rstrip("0").removesuffix(".") if "." in text else text


def _scientific(number: Fraction, digits: int) -> str:
    power = _magnitude(number)
    if abs(_nearest(number / Fraction(10) ** (power - digits + 1))) == 10**digits:
        power += 1
    return f"{_fixed(number / Fraction(10) ** power, digits - 1)}e{power}"


def _magnitude(number: Fraction) -> int:
    """The power of ten of the first digit of a number that is not 0."""
    size = abs(number)
    power = math.floor(math.log10(size.numerator) - math.log10(size.denominator))
    return power + (size >= Fraction(10) ** (power + 1)) - (size < Fraction(10) ** power)
