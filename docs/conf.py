"""Sphinx's settings for `make docs`. The pages are plain Markdown, and know nothing of Sphinx.

The site is built from the top of the repository, so a link works alike in both.
"""

import gc
import re
import shutil
from pathlib import Path

import moveorder

gc.set_threshold(100_000)  # Sphinx makes many objects and little garbage

project = "moveorder"
copyright = "2026 The moveorder authors"

root_doc = "README"
include_patterns = ["*.md", "docs/*.md", "notebooks/*.ipynb", "results/**/*.md"]
extensions = ["myst_nb", "sphinx.ext.autodoc"]
myst_heading_anchors = 4
nb_execution_mode = "off"  # the notebooks hold their outputs
smartquotes = False  # or --flag would get a dash

default_role = "literal"  # docstrings quote names as Markdown does
autodoc_member_order = "bysource"
autodoc_typehints = "none"
python_maximum_signature_line_length = 200
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = project
html_copy_source = False
html_show_sphinx = False
html_static_path = ["site.css"]
html_css_files = ["site.css"]

# Parts of public classes that only the suite itself calls.
INTERNAL = "advice, learn_codes, of, remember"


def with_sidebar(readme: str) -> str:
    """Each row of the README's index becomes a group. A page in none fails the build."""
    index = readme.partition("\n## The manual\n")[2]
    for caption, links in re.findall(r"^\| (\w[^|]*) \| (\[.*) \|$", index, re.MULTILINE):
        entries = [f"{text} <{path}>" for text, path in re.findall(r"\[(.*?)\]\((.*?)\)", links)]
        readme += "\n".join(["\n```{toctree}", ":hidden:", f":caption: {caption}", *entries, "```"])
    return readme


def with_docstrings(section: str) -> str:
    """A section of api.md is followed by the docstrings of the names that it mentions."""
    directives = []
    for name in re.findall(r"`mo\.(\w+)`", section):
        thing = getattr(moveorder, name)
        if isinstance(thing, type) and issubclass(thing, Exception):
            directives.append(f".. autoexception:: moveorder.{name}")
        elif isinstance(thing, type):
            has_private_base = thing.__mro__[1].__name__ not in moveorder.__all__
            directives += [
                f".. autoclass:: moveorder.{name}",
                "   :members:",
                f"   :exclude-members: {INTERNAL}",
                *["   :inherited-members:"] * has_private_base,
            ]
        elif callable(thing):
            directives.append(f".. autofunction:: moveorder.{name}")
    return "\n".join([section, "```{eval-rst}", *directives, "```\n"]) if directives else section


def complete_page(app, name, source):
    if name == root_doc:
        source[0] = with_sidebar(source[0])
    elif name == "docs/api":
        source[0] = "".join(map(with_docstrings, re.split("(?m)^(?=## )", source[0])))
    elif name.startswith("results/"):  # linked from the findings, and kept out of the search
        source[0] = "---\norphan: true\nnosearch: true\n---\n" + source[0]


def hide_private_signature(app, what, name, thing, options, signature, returns):
    """Users never construct these, and some take private arguments."""
    made_by_suite = "Diagnostics Explanation Move MoveList Node Position Problem Results Rules"
    made_by_suite += " Benchmark SearchResult SearchTree Situation TreeNode Tuning"
    subclassed = "Evaluation Game Ordering Selectivity"
    if what == "class" and thing.__name__ in f"{made_by_suite} {subclassed}".split():
        return "", None
    return None


def write_front_page(app, error):
    if not error:
        shutil.copy(Path(app.outdir, "README.html"), Path(app.outdir, "index.html"))


def setup(app):
    app.connect("source-read", complete_page)
    app.connect("autodoc-process-signature", hide_private_signature)
    app.connect("build-finished", write_front_page)
