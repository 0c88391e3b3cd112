"""Reading a question from a user's Python file, by running it."""

from pathlib import Path

from cardproof.loaders.file.source import file_source
from cardproof.questions.chance import Chance
from cardproof.questions.question import Question
from cardproof_spec.errors import BadInput


def read_question(path: Path) -> Question | Chance:
    module, _ = file_source(str(path)).run(is_timed=False)
    found = {name: value for name, value in vars(module).items() if isinstance(value, Question | Chance)}
    if "question" in found or len(found) == 1:
        return found.get("question") or found.popitem()[1]
    has = f"has several ({', '.join(found)})" if found else "has none"
    raise BadInput(f"{path} must set question = Question(...) or Chance(...), and it {has}")
