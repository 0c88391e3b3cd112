"""CARDPROOF_DUMP_IR."""

import llvmlite.binding as llvm
import pytest


def test_each_stage_is_written(cli, game, tmp_path, monkeypatch):
    monkeypatch.setenv("CARDPROOF_DUMP_IR", str(folder := tmp_path / "new" / "folder"))
    ran = cli("study", game(more="# dumped"), "--deals", 4, "--jobs", 1, "--json")
    assert (ran.code, ran.json["handed_back"]) == (0, None)
    texts = {file.name.partition(".")[2]: file.read_text() for file in folder.glob("follow-*")}
    assert texts.keys() == {"ll", "opt.ll", "s"}
    assert all("enter random_end" in text for text in texts.values())
    assert texts["opt.ll"].count("= alloca ") < texts["ll"].count("= alloca ") / 10
    llvm.parse_assembly(texts["opt.ll"]).verify()


@pytest.mark.parametrize(("folder", "jobs"), [("file", 1), ("file/inside", 1), ("file", 2)])
def test_a_bad_folder_is_bad_input(cli, game, tmp_path, monkeypatch, folder, jobs):
    (tmp_path / "file").touch()
    monkeypatch.setenv("CARDPROOF_DUMP_IR", str(tmp_path / folder))
    ran = cli("study", game(more=f"# {folder} {jobs}"), "--deals", 200, "--jobs", jobs)
    assert (ran.code, ran.err.count("\n")) == (2, 1)
    assert ran.err.startswith(f"cardproof: CARDPROOF_DUMP_IR: cannot write to {tmp_path / folder}: ")
