"""Have the model read one text. A long one is read in parts, and each part is told what the earlier ones held."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property, partial

from ..errors import RecordError
from ..text.search import TextSearch
from .documents import facts_of_blank_text
from .facts import Facts
from .joining import Whole
from .known import choose_known, room_for_known
from .parts import Part, cut_into_parts
from .prompt import Prompt
from .replies import ReplyReader
from .server import Server


@dataclass
class Tally:
    tokens: Counter[str] = field(default_factory=Counter)
    dropped: Counter[str] = field(default_factory=Counter)
    long_texts: int = 0
    parts: int = 0  # of the long texts
    crowded_parts: int = 0  # those whose request had no room for all the earlier objects

    def add(self, other: "Tally") -> None:
        self.tokens += other.tokens
        self.dropped += other.dropped
        self.long_texts += other.long_texts
        self.parts += other.parts
        self.crowded_parts += other.crowded_parts


@dataclass(kw_only=True)
class Reading:
    text: str
    server: Server
    prompt: Prompt
    max_characters: int
    max_tokens: int | None
    tally: Tally = field(default_factory=Tally)

    def run(self) -> Facts:
        """Raises RecordError if any request fails, so that the facts of some parts never pass for the whole."""
        facts = self._read()
        for obj in facts.objects:
            for name, timeline in obj.timelines.items():
                timeline.check_ending(obj.values.get(name))
        if broken := facts.broken_histories:
            self.tally.dropped["histories that are incomplete or misquoted, of which the last value stays"] += broken
        return facts

    def _read(self) -> Facts:
        parts = cut_into_parts(self.text, self.max_characters)
        if len(parts) <= 1:
            return self._ask(self.prompt, parts[0], Facts()) if parts else facts_of_blank_text(self.prompt.schema)
        whole, crowded = Whole(self.prompt.schema, self.tally.dropped), 0
        for number, part in enumerate(parts, 1):
            known = choose_known(whole, part.of(self.text), room_for_known(self.max_characters))
            crowded += len(known.objects) < len(whole.objects)
            overlap = Part(part.first, parts[number - 2].last if number > 1 else part.first)
            try:
                facts = self._ask(self.prompt.for_part(number, len(parts), known), part, known)
                whole.add(facts, partial(self._read_overlap, overlap))
            except RecordError as error:
                where = f"part {number} of {len(parts)} (characters {part.first.offset:,} to {part.last.offset:,})"
                raise RecordError(f"in {where}, {error}") from None
        self.tally.add(Tally(long_texts=1, parts=len(parts), crowded_parts=crowded))
        return whole.facts()

    @cached_property
    def _search(self) -> TextSearch:
        return TextSearch(self.text)

    def _ask(self, prompt: Prompt, part: Part, known: Facts) -> Facts:
        content = self._request(prompt, part)
        return ReplyReader(self._search, prompt.schema, self.tally.dropped).read(content, part, known.objects)

    def _read_overlap(self, overlap: Part) -> Facts:
        """These facts are only compared with others, so what is dropped of them is not counted."""
        if not overlap.of(self.text).strip():
            return Facts()
        content = self._request(self.prompt, overlap)
        return ReplyReader(self._search, self.prompt.schema, Counter()).read(content, overlap)

    def _request(self, prompt: Prompt, part: Part) -> str:
        answer = self.server.ask(prompt, part.of(self.text), self.max_tokens)
        self.tally.tokens.update({"in": answer.tokens_in, "out": answer.tokens_out})
        if answer.fault:
            raise RecordError(answer.fault)
        return answer.content
