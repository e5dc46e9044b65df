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
    """The names by which an object may be among the known things. An event has none."""
    if obj.event is not None:
        return []
    texts = [span.text for span in obj.mentions]
    if name := _name_property(obj):
        texts.append(name)
    return fullest(map(to_name, texts or list(filter(None, obj.properties.values()))[:1]))


def own_name(obj: Object) -> Name | None:
    """The one name that an object goes by. A description, such as "the company", is none."""
    if obj.event is not None:
        return None
    texts = [text] if (text := _name_property(obj)) else [span.text for span in obj.mentions]
    names = fullest(name for name in map(to_name, texts) if not _is_description(name.text, obj.type))
    return without_possessive(names[0]) if len(names) == 1 else None


def _name_property(obj: Object) -> str | None:
    """The property called "name". Failing that, the first that is copied from a mention of the object itself."""
    for key, text in obj.properties.items():
        if name_key(key) in _NAME_PROPERTIES:
            return text
    if not obj.mentions and len(obj.properties) == 1:
        return next(iter(obj.properties.values()))
    return next((obj[key] for key, span in obj.property_evidence.items() if span in obj.mentions), None)


def _is_description(text: str, type: str) -> bool:
    if match := _DETERMINER.fullmatch(text):
        return bool(match[2]) or match[1].islower() or name_key(match[1]) == name_key(type)
    return bool(_PRONOUN.fullmatch(text))
