"""Only a game's own module names it."""

import ast
import re

from support import ROOT, built_in

PACKAGE = ROOT / "bench" / "moveorder"
GAME = re.compile(rf"(?<![a-z])({'|'.join(built_in('game'))}|draughts)(?![a-z])", re.IGNORECASE)
OWN = re.compile(rf"games/(__init__|{'|'.join(built_in('game')).replace('-', '_')})\b")
# The paper's tables and the page's first game are data. UCI needs the library named `chess`.
# The rest offer a game's own tools to users.
MAY_NAME = re.compile(
    r"studies/search/(report/paper|paper/(fitting|published))\.py|web/catalogue\.py|cli/"
    r"|search/(building\.py|uci/)"
)


def names_in(source):
    """The games that code names, in anything but comments and docstrings."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = ""
    return GAME.findall(ast.unparse(tree))


def test_generic_code_names_no_game():
    files = {path.relative_to(PACKAGE).as_posix(): path for path in PACKAGE.rglob("*.py")}
    naming = {name for name, path in files.items() if names_in(path.read_text())}
    assert {"games/othello.py", "games/chess/members.py"} <= naming
    assert sorted(name for name in naming if not OWN.match(name) and not MAY_NAME.match(name)) == []
