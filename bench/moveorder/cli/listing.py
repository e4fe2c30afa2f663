"""`moveorder list`."""

from collections.abc import Iterator

from moveorder.cli.app import command
from moveorder.cli.options import argument
from moveorder.errors import one_of, shorten
from moveorder.games.position import game
from moveorder.members import registry, spec
from moveorder.members.parameters import REQUIRED
from moveorder.search.subject import PRESETS, with_preset

_LONG_LIST = 9  # parameters; more are not repeated for a member that has them all
_KINDS = "games, evaluations, orderings, algorithms, selectivities, presets or experiments."


@command()
def list_(what: str | None = argument("[KIND]", _KINDS, None)) -> None:
    """List everything that has a name, with its parameters."""
    sections = {_plural(kind): _members(kind) for kind in registry.KINDS}
    sections |= {"presets": _presets(), "experiments": _experiments()}
    if what is not None:
        wanted = (
            _plural(what) if _plural(what) in sections else one_of(sections, what, "cannot list")
        )
        sections = {wanted: sections[wanted]}
    print("\n\n".join("\n".join([title.title(), *lines]) for title, lines in sections.items()))


def _plural(word: str) -> str:
    return f"{word.removesuffix('y')}ies" if word.endswith("y") else f"{word}s"


def _members(kind: registry.Kind) -> Iterator[str]:
    listed = sorted(registry.members(kind).items())
    for place, (name, member) in enumerate(listed):
        only = f" ({', '.join(member.games)} only)" if member.games else ""
        needs = f" (needs {', '.join(member.features)})" if member.features else ""
        yield f"  {name:<19} {member.summary}{only}{needs}"
        own = dict(member.parameters)
        for earlier, model in listed[:place]:
            shared = model.parameters
            if len(shared) > _LONG_LIST and all(own.get(key) == shared[key] for key in shared):
                yield f"  {'':<19}   the parameters of {earlier}"
                own = {key: own[key] for key in own if key not in shared}
        for key, parameter in own.items():
            has_default = parameter.default is not REQUIRED and parameter.default is not None
            shown = f"{key}={spec.write_value(parameter.default)}" if has_default else key
            yield f"  {'':<19}   {shown:<24} {parameter.describe()}"
        if kind == "game" and not member.more:
            yield from (f"  {'':<19}   {line}" for line in _features(name))
    for name, meaning in sorted(registry.aliases(kind).items()):
        yield f"  {name:<19} = {meaning}"


def _features(name: str) -> Iterator[str]:
    """With the game's default parameters, on which a range may depend."""
    try:
        rules = game(name)
        groups = {"Move": rules.move_features, "Position": rules.position_features}
    except Exception as error:  # a plug-in that needs an argument, or fails, is still listed
        yield f"Its features are not known: {shorten(error, 200)}"
        return
    for title, features in groups.items():
        if features:
            yield f"{title} features"
        for feature, (lowest, highest, meaning) in features.items():
            yield f"  {feature:<22} {f'{lowest} to {highest}':<14} {meaning}"


def _presets() -> Iterator[str]:
    for name, preset in PRESETS.items():
        yield f"  {name:<19} {preset['about']}"
        for key, value in with_preset({"preset": name}).items():
            yield f"  {'':<19}   {key}={spec.write_value(value)}"


def _experiments() -> Iterator[str]:
    from moveorder.config.reading import read_config, shipped_names

    for name in shipped_names():
        yield f"  {name:<19} {read_config(name).keys.get('title', '')}"
