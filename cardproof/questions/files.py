"""Reading a question from a user's Python file, by running it."""

import sys
import traceback
from contextlib import redirect_stdout
from pathlib import Path
from types import ModuleType

from cardproof.files import opened, read_whole
from cardproof.questions.asking import Question
from cardproof_spec.errors import BadInput


def read_question(path: Path) -> Question:
    with opened(path) as text:
        source = read_whole(text)
    module = ModuleType("cardproof_question")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    sys.path.append(str(path.parent))  # it may import its neighbours
    try:
        with redirect_stdout(sys.stderr):  # what it prints must not spoil --json
            exec(compile(source, str(path), "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise BadInput(_located(path, error)) from None
    finally:
        sys.path.remove(str(path.parent))
    found = {name: value for name, value in vars(module).items() if isinstance(value, Question)}
    if "question" in found or len(found) == 1:
        return found.get("question") or found.popitem()[1]
    has = f"has several ({', '.join(found)})" if found else "has none"
    raise BadInput(f"{path} must set question = Question(...), and it {has}")


def _located(path: Path, error: BaseException) -> str:
    lines = [
        frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)
    ]
    message = str(error) if isinstance(error, BadInput) else f"{type(error).__name__}: {error}"
    if isinstance(error, SyntaxError) and not lines:
        lines, message = [error.lineno], error.msg
    return f"{path}, line {lines[-1]}: {message}" if lines and lines[-1] else f"{path}: {message}"
