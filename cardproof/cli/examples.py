"""`cardproof examples`."""

from pathlib import Path
from typing import Annotated

import typer

from cardproof.base.files import reason
from cardproof.base.text import count
from cardproof.cli.options import Json
from cardproof.cli.output import say, write_json
from cardproof_spec.errors import BadInput


def _shipped() -> dict[Path, bytes]:
    """A wheel has them beside the package under a name of its own, and a checkout as `examples`."""
    root = Path(__file__).parents[2]
    folder = root / "cardproof_examples" if (root / "cardproof_examples").is_dir() else root / "examples"
    files = (file for file in sorted(folder.rglob("*")) if file.is_file() and "__pycache__" not in file.parts)
    return {file.relative_to(folder): file.read_bytes() for file in files}


def examples(
    folder: Annotated[
        Path, typer.Argument(metavar="FOLDER", help="Where to put them. It is made if need be.")
    ],
    as_json: Json = False,
) -> None:
    """Copy the example games, engines and logs to a folder.

    Example: cardproof examples examples
    """
    files = {folder.expanduser() / name: data for name, data in _shipped().items()}
    try:
        for path, data in files.items():
            if path.is_symlink() or (path.exists() and (path.is_dir() or path.read_bytes() != data)):
                raise BadInput(
                    f"{path} exists and is not the example, so nothing was copied; pick another folder"
                )
        for path, data in files.items():
            if not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(data)
    except OSError as error:
        raise BadInput(f"cannot copy the examples to {folder}: {reason(error)}") from None
    if as_json:
        write_json({"ok": True, "folder": str(folder), "files": list(map(str, files))})
    else:
        say(f"{folder} now has the examples: {count(len(files), 'file')}.")
