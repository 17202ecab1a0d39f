"""A figure that the manual quotes from a reference result is that result's figure.

A section's results are those that it links to, or names in `<!-- results: NAME NAME -->`.
"""

import re
from pathlib import Path

import pandas as pd
import pytest

ROOT = Path(__file__).parents[1]
REFERENCE = ROOT / "results" / "reference"
PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")])

NUMBER = r"(?<![\d.,])(?:\d\d?\.\d|100)(?![\d,])"
INTERVAL = rf"({NUMBER})%?(?: to |–|～)({NUMBER})%?"
COUNT = r"(?<![\d.,])\d[\d,]*\d"
SIGNED = r"([-+]\d+) ?[(（]([-+]\d+)(?: to |～)([-+]\d+)[)）]"
RATE_WITH_INTERVAL = rf"([\d.]+)% ?[(（]{INTERVAL}[)）]"


def percent(rate):
    return f"{100 * rate:.1f}".removesuffix(".0")


def number(text):
    return text.replace(",", "").removesuffix(".0")


def figures_of(name):
    """Each kind of figure that the result has, for either side."""
    found = set()
    if (table := REFERENCE / name / "table.md").exists():
        text = table.read_text(encoding="utf-8")
        found |= {("Elo", *each) for each in re.findall(r"\+(\d+) to \+(\d+)", text)}
        found |= {("interval", *each) for each in re.findall(r"\(([\d.]+) to ([\d.]+)\)", text)}
        found |= {("signed", *each) for each in re.findall(SIGNED, text)}
        found |= {("rate", number(each)) for each in re.findall(r"([\d.]+)%", text)}
    if (summary := REFERENCE / name / "summary.csv").exists():
        for row in pd.read_csv(summary, encoding="utf-8-sig").itertuples():
            half, own = row.games // 2, (row.win_rate, row.ci_low, row.ci_high)
            for rates in own, (1 - row.win_rate, 1 - row.ci_high, 1 - row.ci_low):
                rate, low, high = map(percent, rates)
                found |= {("rate", rate), ("interval", low, high), ("both", rate, low, high)}
                found |= {("rate", low), ("rate", high)}
            blacks = row.a_wins_first + half - row.a_wins_second
            counts = (row.a_wins_first, half), (row.a_wins_second, half)
            losses = half - row.a_wins_first, row.games - row.a_wins  # split by colour
            for wins, games in (row.a_wins, row.games), (blacks, row.games), *counts, losses:
                found |= {("wins", str(each), str(games)) for each in (wins, games - wins)}
    return found


def quoted_in(text):
    patterns = {
        "both": RATE_WITH_INTERVAL,
        "interval": INTERVAL + r"(?! ms)",
        "signed": SIGNED,
        "rate": r"(\d+\.\d)%",
        "wins": rf"(?<![\d.,])(\d[\d,]*)(?: of (?:its |the )?|/)({COUNT})",
        "Elo": r"(\d+) to (\d+) Elo",
    }
    return {
        (kind, *map(number, found.groups()))
        for kind, pattern in patterns.items()
        for found in re.finditer(pattern, text)
    }


def wrong_figures(page):
    wrong, page = [], re.sub(r"<!-- output.*?```\n", "", page, flags=re.S)  # test_docs checks these
    for section in re.split(r"^(?=#+ )", page, flags=re.M):
        names = re.findall(r"results/reference/(\w+)[/)]", section)
        names += " ".join(re.findall(r"<!-- results: (.+?) -->", section)).split()
        text = " ".join(section.split())
        if names or re.search(RATE_WITH_INTERVAL, text):
            known = set().union(*map(figures_of, names))
            wrong += sorted(quoted_in(text) - known)
    return wrong


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_quoted_figures_are_those_of_the_results(page):
    assert wrong_figures(page.read_text(encoding="utf-8")) == []


@pytest.mark.parametrize(
    ("text", "wrong"),
    [
        ("43 of 50 games: 86% (73.3 to 94.2), and uct 7/50", []),
        ("42 of 50 games", [("wins", "42", "50")]),
        ("14%（73.3～94.2）", [("both", "14", "73.3", "94.2")]),
        ("| 68.6 to 91.5 |", [("interval", "68.6", "91.5")]),
        ("it wins 82.5%", [("rate", "82.5")]),
    ],
)
def test_a_wrong_figure_is_found(text, wrong):
    assert wrong_figures(f"# A\n<!-- results: paper -->\n{text}") == wrong


def test_a_win_rate_needs_a_result():
    assert wrong_figures("# A\nIt won 82% (68.6 to 91.4).")
