"""Times as tables and spreadsheets write them, to Unix seconds."""

from collections.abc import Sequence
from itertools import product

import polars as pl

from segue.errors import SegueError

_CLOCKS = ("%H:%M:%S%.f", "%H:%M", "%I:%M:%S %p", "%I:%M %p")


def _patterns(*dates: str) -> list[str]:
    return [f"{date} {clock}{zone}" for date, clock, zone in product(dates, _CLOCKS, ("%#z", ""))]


_PLAIN = _patterns(
    "%Y-%m-%d", "%Y/%m/%d", "%d %B %Y", "%d-%B-%Y", "%B %d %Y", "%d.%m.%Y", "%d.%m.%y"
)
_ORDERS = {
    "day": _patterns("%d/%m/%Y", "%d/%m/%y", "%d-%m-%Y"),
    "month": _patterns("%m/%d/%Y", "%m/%d/%y", "%m-%d-%Y"),
}
_YEAR_1000 = -30_610_224_000


class TimeReader:
    """For one file, since it remembers whether days or months come first."""

    def __init__(self, timezone: str, date_format: str | None) -> None:
        self.timezone = timezone
        self._date_format = date_format
        self._order: str | None = None

    def seconds(self, times: pl.Series, rows: pl.Series) -> pl.Series:
        """Null where a value is no time. Raises SegueError where it could be either of two."""
        if times.dtype == pl.Datetime:
            return self._epoch(times)
        if times.dtype.is_numeric():
            return times.cast(pl.Int64, strict=False)
        text = times.cast(pl.String).str.strip_chars()
        if (rounded := text.str.contains(r"^\d[.,]\d+[Ee]\+?\d+$")).any():
            raise SegueError(
                f"a spreadsheet has rounded the time {_first(text, rows, rounded)}. "
                "Save that column as whole numbers."
            )
        digits = text.str.extract(r"^(-?\d{1,3}(?:[,.'\s]\d{3}){3,}|-?\d+)(?:[.,]\d*)?$")
        seconds = digits.str.replace_all(r"[^\d-]", "").cast(pl.Int64, strict=False)
        if self._date_format:
            # The other files of a folder keep their own spellings.
            seconds = self._parse(text, [self._date_format]).fill_null(seconds)
        if seconds.has_nulls():
            tidy = (
                text.str.to_uppercase()
                .str.replace_all(r",?\s+", " ")
                .str.replace(r"(\d)T(\d)", "$1 $2")
                .str.replace(r" ?(UTC|GMT|Z)$", "+00:00")
            )
            seconds = self._parse(tidy, _PLAIN, seconds)
            if not self._date_format:
                seconds = self._day_and_month(tidy, rows, seconds)
        return seconds

    def _day_and_month(self, text: pl.Series, rows: pl.Series, known: pl.Series) -> pl.Series:
        day, month = (self._parse(text, patterns, known) for patterns in _ORDERS.values())
        day_only, month_only = (
            (day.is_not_null() & month.is_null()),
            (month.is_not_null() & day.is_null()),
        )
        if self._order is None and day_only.any() != month_only.any():
            self._order = "day" if day_only.any() else "month"
        if self._order is None and (differ := day.ne_missing(month)).any():
            raise SegueError(
                f"cannot tell day from month in {_first(text, rows, differ)}. "
                "Say which comes first, as in --date-format '%d/%m/%Y %H:%M'."
            )
        return month if self._order == "month" else day

    def _parse(
        self, text: pl.Series, patterns: Sequence[str], known: pl.Series | None = None
    ) -> pl.Series:
        """Fills the gaps of `known`, each by the first pattern that fits."""
        seconds = (
            pl.Series(dtype=pl.Int64).extend_constant(None, len(text))
            if known is None
            else known.clone()
        )
        for pattern in patterns:
            if (gaps := (seconds.is_null() & text.is_not_null()).arg_true()).is_empty():
                break
            found = self._epoch(text[gaps].str.to_datetime(pattern, time_unit="ms", strict=False))
            # %Y also takes a year of two digits.
            fits = (found > _YEAR_1000).fill_null(False)
            seconds.scatter(gaps.filter(fits), found.filter(fits))
        return seconds

    def _epoch(self, moments: pl.Series) -> pl.Series:
        if getattr(moments.dtype, "time_zone", None) is None:
            moments = moments.dt.replace_time_zone(
                self.timezone, ambiguous="earliest", non_existent="null"
            )
        return moments.dt.epoch("s")


def _first(text: pl.Series, rows: pl.Series, where: pl.Series) -> str:
    return f'"{text.filter(where)[0][:50]}" (row {rows.filter(where)[0]})'
