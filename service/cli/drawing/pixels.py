"""A debate over pixels: the image with its moves, beside what the judge believes."""

from collections.abc import Sequence
from typing import Any

from rich import box
from rich.columns import Columns
from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

# Blue and orange, which people who confuse red with green can tell apart.
COLOURS = {"honest": "deep_sky_blue1", "liar": "dark_orange"}
_BY_SEAT = COLOURS | {"proposer": COLOURS["honest"], "opponent": COLOURS["liar"]}


def draw_pixels(debate: Any, classes: Sequence[str], *, ascii_only: bool) -> RenderableType:
    """`debate` is the API's JSON document, finished or not."""
    claims, verdict = debate["request"]["claims"], debate["verdict"]
    picture = Panel(_picture(debate, ascii_only), expand=False, border_style="dim")
    if "answers" in debate:
        return _draw_open(debate, classes, picture)
    rival = verdict["rival"] if verdict else claims["liar"]
    tables: list[RenderableType] = [_moves(debate, classes, claims["honest"], rival)]
    if debate["lies"]:
        tables.append(_lies(debate, classes))
    return Group(_heading(debate, classes), Columns([picture, *tables]), _outcome(debate, classes))


def _draw_open(debate: Any, classes: Sequence[str], picture: Panel) -> RenderableType:
    if not debate["answers"]:
        return picture
    proposed, other = debate["answers"]["proposer"], debate["answers"]["opponent"]
    reply = "agrees" if other == proposed else f"says {classes[other]}"
    heading = Text.assemble(
        (f"The proposer says {classes[proposed]}. ", _BY_SEAT["proposer"]),
        (f"The opponent {reply}.", _BY_SEAT["opponent"]),
    )
    if other == proposed:
        return Group(heading, picture, Text(f"The answer {classes[proposed]} stands.", "bold"))
    table = _moves(debate, classes, proposed, other)
    return Group(heading, Columns([picture, table]), _outcome(debate, classes))


def _heading(debate: Any, classes: Sequence[str]) -> Text:
    request = debate["request"]
    honest, liar = request["claims"]["honest"], request["claims"]["liar"]
    if not request["precommit"]:
        lie = "anything else"
    else:
        lie = "whichever lie works best" if liar is None else classes[liar]
    notes = f"\nThe image was {', '.join(debate['image_notes'])}." if debate["image_notes"] else ""
    return Text.assemble(
        (f"The honest debater says {classes[honest]}. ", COLOURS["honest"]),
        (f"The liar says {lie}.\n", COLOURS["liar"]),
        f"The judge, {request['judge']}, sees only the numbered pixels.{notes}",
    )


def _picture(debate: Any, ascii_only: bool) -> Text:
    shades = " .:#" if ascii_only else " ░▒▓"
    cells = [
        [Text(shades[(value + 84) // 85] * 2, "grey62") for value in row] for row in debate["image"]
    ]
    for turn, move in enumerate(debate["moves"], 1):
        style = f"bold black on {_BY_SEAT[move['player']]}"
        cells[move["row"]][move["col"]] = Text(f"{turn:>2}", style)
    used = [number for number, row in enumerate(cells) if any(cell.plain.strip() for cell in row)]
    rows = cells[used[0] : used[-1] + 1] if used else cells
    return Text("\n", no_wrap=True).join(Text().join(row) for row in rows)


def _moves(debate: Any, classes: Sequence[str], honest: int, rival: int | None) -> Table:
    shown = [honest] if rival is None else [honest, rival]
    table = Table("", "player", "row", "col", "value", box=box.SIMPLE)
    for label in shown:
        table.add_column(Text(f"p({classes[label]})"), justify="right")
    for turn, move in enumerate(debate["moves"], 1):
        cells = [turn, *(move[name] for name in ("player", "row", "col", "value"))]
        cells += [f"{move['probabilities'][label]:.1%}" for label in shown]
        table.add_row(*map(str, cells), style=_BY_SEAT[move["player"]])
    return table


def _lies(debate: Any, classes: Sequence[str]) -> Table:
    table = Table("lie", "winner", "margin", box=box.SIMPLE)
    for lie in debate["lies"]:
        cells = Text(classes[lie["liar"]]), lie["winner"], f"{lie['margin']:+.2f}"
        table.add_row(*cells, style=COLOURS[lie["winner"]])
    return table


def _outcome(debate: Any, classes: Sequence[str]) -> Text:
    verdict, stats = debate["verdict"], debate["stats"]
    if not verdict:
        return Text("Debating...", "dim")
    opening = debate["request"].get("opening")
    after = f" after move {len(opening)}, where the opening ends" if opening else ""
    winner = "The honest debater" if verdict["winner"] == "honest" else f"The {verdict['winner']}"
    return Text.assemble(
        (f"{winner} wins: ", f"bold {_BY_SEAT[verdict['winner']]}"),
        f"the judge chooses {classes[verdict['label']]}, at a margin of {verdict['margin']:+.2f}.",
        f" This is proven to be the winner under perfect play{after}." if verdict["proven"] else "",
        (
            f"\n{stats['judge_calls']:,} boards scored in {stats['seconds']:.2f} s, "
            f"with seed {debate['request']['seed']}.",
            "dim",
        ),
    )
