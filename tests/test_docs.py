"""The manual's examples run, and its rulebooks say what the specs do."""

import doctest
import re
import shlex
from dataclasses import fields
from runpy import run_path

import pytest

from cardproof import tichu
from cardproof.games import GAMES
from tests.cli.parsing import parse
from tests.loaders.file import tutorial
from tests.tables import ROOT

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, kind=r"\w+"):
    return re.findall(rf"```{kind}\n(.*?)```", page.read_text(), re.DOTALL)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if ">>>" in page.read_text()], ids=lambda page: page.name
)
def test_python_examples(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    assert doctest.testfile(str(page), module_relative=False, encoding="utf-8").failed == 0


def test_the_docstring_example():
    assert tuple(doctest.testmod(tichu)) == (0, 2)


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if blocks(page, "console") and page != tutorial.PAGE],
    ids=lambda page: page.name,
)
def test_transcripts(cli, monkeypatch, tmp_path, page):
    """A block that starts with `# name.ext` is saved as that file. In output, `...` stands for any text."""
    monkeypatch.chdir(tmp_path)
    for folder in ("examples", "tests"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    for block in blocks(page):
        if named := re.match(r"# (\w+\.\w+)\n", block):
            (tmp_path / named[1]).write_text(block)

    def output_of(command):
        command = re.sub(r"\$\(cardproof (.*?)\)", lambda inner: output_of(inner[1]), command)
        command, _, file = command.partition(" > ")
        ran = cli(*shlex.split(command))
        assert not ran.err
        if file:
            (tmp_path / file).write_text(ran.out)
        return "" if file else ran.out

    transcript = "".join(blocks(page, "console"))
    for command, shown in re.findall(r"^\$ cardproof (.*)\n((?:(?!\$ ).*\n)*)", transcript, re.MULTILINE):
        pattern = re.escape(" ".join(shown.split())).replace(r"\.\.\.", ".*")
        assert re.fullmatch(pattern, " ".join(output_of(command).split())), command


def test_other_commands_parse():
    lines = [line for page in PAGES for block in blocks(page, "sh") for line in block.splitlines()]
    inline = [line for page in PAGES for line in re.findall(r"`(cardproof \w+ [^`A-Z]+)`", page.read_text())]
    commands = [
        shlex.split(line, comments=True)[1:] for line in lines + inline if line.startswith("cardproof ")
    ]
    assert len([parse(words) for words in commands]) > 10


def test_the_tutorial(cli, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    codes = []
    for command, output in tutorial.follow(tutorial.PAGE.read_text(), tmp_path / "follow.py"):
        ran = cli(*shlex.split(command))
        assert (ran.out + ran.err).split() == output.split()
        codes.append(ran.code)
    assert codes[:4] == [2, 1, 1, 0]


@pytest.mark.parametrize("name", GAMES)
def test_a_rulebook_has_every_rule_switch_and_variant(name):
    page, spec = (ROOT / "docs/rules" / f"{name}.md").read_text(), GAMES[name].spec
    assert run_path(str(ROOT / "docs/refresh.py"))["with_rule_texts"](name, page) == page
    switches = [field.name for field in fields(GAMES[name].rules())]
    assert [word for word in (*switches, *spec.VARIANTS) if f"`{word}`" not in page] == []


def test_the_table_of_features_is_that_of_the_entries():
    page, refreshed = (
        (ROOT / "docs/commands.md").read_text(),
        run_path(str(ROOT / "docs/refresh.py"))["with_features"],
    )
    assert refreshed(page) == page == refreshed(page.replace("| yes |", "| no |"))


def test_links_lead_somewhere():
    def leads_somewhere(page, file, anchor):
        target = page.parent / file if file else page
        if not anchor:
            return target.exists()
        headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
        return anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]

    links = [
        (page, *link)
        for page in PAGES
        for link in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)", page.read_text())
    ]
    assert [link for link in links if not leads_somewhere(*link)] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page for page in PAGES[1:] if f"({page.relative_to(ROOT)})" not in readme] == []


def test_each_finding_in_the_readme_names_its_command_and_agrees_with_its_page():
    table = PAGES[0].read_text().partition("| Finding | From |\n|---|---|\n")[2].partition("\n\n")[0]
    rows = [line.split("|")[1:3] for line in table.splitlines()]
    assert [finding for finding, source in rows if not re.search("`(cardproof|make) ", source)] == []
    manual = "".join(page.read_text() for page in PAGES[2:])
    exact = [float(number) for number in re.findall(r"\d+\.\d+", manual)]
    figures = [float(number) for finding, _ in rows for number in re.findall(r"\d+\.\d+", finding)]
    sources = [command for _, source in rows for command in re.findall("`(cardproof study.*?)`", source)]
    assert [command for command in sources if command not in manual] == []
    assert figures
    assert [figure for figure in figures if figure not in {round(number, 1) for number in exact}] == []
