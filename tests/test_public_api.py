"""The public names. One that is added must be pinned here and be in the manual; one that is here stays."""

import re
from importlib import import_module

import pytest

from tests.tables import ROOT

MODULES = {
    "cardproof": "Ambiguous BadInput Card IllegalMove board put require standard_deck without",
    "cardproof.conform": "Report check",
    "cardproof.envs": "env",
    "cardproof.kernels.tichu": (
        "CARDS DECLINE GRAND KINDS PASS TAKE TICHU call cards_of copy_state deal finish hand is_bomb kind_of "
        "leads legal_moves new_buffer new_generator played points push random_move rank_of redeal score "
        "size_of table to_act tricks wish"
    ),
    "cardproof.questions": (
        "Chance Condition Question all_of any_of ever in_one_trick in_order in_the_last_trick never"
    ),
    "cardproof.questions.teech": "anyone hand seat table",
    "cardproof.questions.tichu": "anyone first_eight hand may_pass must_grant seat table team wish",
    "cardproof.questions.tower_siege": "hand line locked",
    "cardproof.strategies": "games hands positions",
    "cardproof.teech": "Board Move",
    "cardproof.tower_siege": "Board Move",
    "cardproof.tichu": "Batch Board Move Round Tracker card_names card_set leads random_rounds",
}
TICHU_CLASSES = {
    "Batch": (
        "hands legal_moves play_out random_moves redeal repeat restart_finished scores states step tables "
        "to_act"
    ),
    "Board": (
        "calls copy from_position hand is_game_over is_legal is_round_over known_cards legal_moves "
        "legal_moves_of move_stack next_round out parse_move phase play_out pop position push scores table "
        "to_act tricks winners wish"
    ),
    "Move": "action cards give_to is_bomb kind phoenix rank seat wish with_wish",
    "Round": "board copy describe encode hand legal_moves play_out push redeal scores state to_act",
    "Tracker": "round see",
}
EVERY_BOARD = (
    "copy from_position hand is_game_over is_legal known_cards legal_moves legal_moves_of move_stack "
    "parse_move play_out pop position push to_act winners"
)
CLASSES = {
    **{("cardproof.tichu", name): members for name, members in TICHU_CLASSES.items()},
    ("cardproof.teech", "Board"): f"{EVERY_BOARD} dealer is_round_over next_round scores table",
    ("cardproof.teech", "Move"): "action cards kind rank seat",
    ("cardproof.tower_siege", "Board"): f"{EVERY_BOARD} guard is_reshuffle_due lines reshuffle",
    ("cardproof.tower_siege", "Move"): "action cards line seat",
}
PAGES = [page.read_text() for page in (ROOT / "docs").glob("*.md")]


def missing_from_the_manual(names, topic):
    """A name counts only as code, on a page that speaks of its module."""
    manual = "".join(page for page in PAGES if re.search(rf"{re.escape(topic)}\b", page))
    code = " ".join(re.findall(r"`+([^`]+)`+", manual))
    return sorted(set(names) - set(re.findall(r"\w+", code)))


@pytest.mark.parametrize("module", MODULES)
def test_modules(module):
    names = MODULES[module].split()
    assert sorted(import_module(module).__all__) == names
    assert all(hasattr(import_module(module), name) for name in names)
    assert missing_from_the_manual(names, "cardproof.kernels" if "kernels" in module else module) == []


@pytest.mark.parametrize(("module", "name"), CLASSES)
def test_classes(module, name):
    members = [member for member in dir(getattr(import_module(module), name)) if member[0] != "_"]
    assert members == sorted(CLASSES[module, name].split())
    assert missing_from_the_manual(members, module) == []


def test_each_package_ships_its_types():
    folders = [ROOT / "cardproof", *ROOT.glob("*/cardproof_*")]
    assert [(folder / "py.typed").exists() for folder in folders] == [True] * 4
