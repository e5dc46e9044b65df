"""Which of an object's texts name it."""

import regex

from ..ontology.elements import Object
from ..text.keys import name_key
from .names import Name, fullest, to_name, without_possessive

_NAME_PROPERTIES = ("name", "名称", "姓名")
_PRONOUN = regex.compile(
    r"(?:[Ss]?[Hh]e|[Hh]i[ms]|[Hh]er|[Ii]ts?|[Tt]he(?:y|m|ir)|[Ww]e|us|I|me|[Yy]ou|[他她它其我你]们?)"
)
_DETERMINER = regex.compile(
    r"(?i:the|an?|this|that|these|those|said|his|her|its|their|our|my|your) (.+)|(?:该|上述|涉案|这[个家]|那[个家])(.+)"
)


def names_to_look_up(obj: Object) -> list[Name]:
    """The names by which an object may be among the known things. An event or a document has none."""
    if obj.event is not None or obj.document:
        return []
    texts = [*(span.text for span in obj.mentions), *_names_given(obj)]
    return fullest(map(to_name, texts or _single_values(obj)[:1]))


def own_name(obj: Object) -> Name | None:
    """The one name that an object goes by. A description, such as "the company", is none."""
    if obj.event is not None or obj.document:
        return None
    texts = _names_given(obj) or [span.text for span in obj.mentions]
    names = fullest(name for name in map(to_name, texts) if not _is_description(name.text, obj.type))
    return without_possessive(names[0]) if len(names) == 1 else None


def _names_given(obj: Object) -> list[str]:
    """The values of the property called "name", or else of the first that is copied from the object's own mentions."""
    keys = [key for key in obj.properties if name_key(key) in _NAME_PROPERTIES]
    lasting = [key for key in obj.properties if key not in obj.histories]
    if not keys and not obj.mentions and len(lasting) == 1:
        return _single_values(obj)
    keys = keys or [key for key in lasting if any(one.evidence in obj.mentions for one in obj.values_of(key))]
    return [value.text for value in obj.values_of(keys[0]) if value.text] if keys else []


def _single_values(obj: Object) -> list[str]:
    """Only these can stand in for a name.

    The values of a list, such as a contract's parties, name other things. So do those that change, such as a place.
    """
    lasting = (value for key, value in obj.properties.items() if key not in obj.histories)
    return [value for value in lasting if value and isinstance(value, str)]


def _is_description(text: str, type: str) -> bool:
    if match := _DETERMINER.fullmatch(text):
        return bool(match[2]) or match[1].islower() or name_key(match[1]) == name_key(type)
    return bool(_PRONOUN.fullmatch(text))
