"""An evening as it stood after one change. Nothing in it changes again, so any thread may read it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from companion.core.errors import RefusalError
from companion.core.events import Header
from companion.core.language import Speaker
from companion.core.match import Entries
from companion.core.people import People
from companion.core.store import Filed
from companion.live import history, seeing
from companion.live.board import board, outline
from companion.live.evening import Evening
from companion.live.hearing import Hearing
from companion.live.news import News, news_of
from companion.live.private import private
from companion.live.setup import Setup
from companion.live.state import Board, Me, Story


@dataclass(frozen=True)
class Playing:
    header: Header
    entries: Entries
    names: Sequence[str]
    rounds: Sequence[Story]

    @property
    def reached(self) -> float:
        """In seconds. A video goes on from there."""
        return max((entry.event.t or 0 for entry in self.entries), default=0)


@dataclass(frozen=True)
class Snapshot:
    revision: int
    """It rises when the board changes, and so tells of nothing private."""
    board: Board
    private: Mapping[str, Me]
    """For each phone that has a role."""
    policeman: str | None
    voice: str | None
    """The phone that speaks."""
    waits_for_the_policeman: bool
    setup: Setup
    cards: Sequence[str]
    picture: seeing.PictureMode
    key: str
    phones: Sequence[str]
    people: People
    filed: Mapping[int, Filed]
    current: int | None
    playing: Playing | None
    summary: history.Summary | None
    """Of the match that is being played."""
    news: News | None
    _boards: dict[str, str] = field(default_factory=dict)
    """The board as JSON, in each language that has been asked for."""

    @staticmethod
    def of(evening: Evening, before: "Snapshot | None") -> "Snapshot":
        match, policeman = evening.loaded, evening.claims.policeman
        hearing, news = None, None
        if match:
            hearing = Hearing(match.referee, match.entries, policeman)
            news = news_of(hearing, before.news if before and before.current == evening.current else None)
            hearing = replace(hearing, brought_out=news.heard - news.played_past)
        public, roles = board(evening, hearing), evening.roles
        return Snapshot(
            revision=before.revision + (public != before.board) if before else 0,
            board=public,
            private={phone: private(evening, hearing, phone, role) for role, phone in roles.items() if hearing},
            policeman=policeman,
            voice=evening.claims.voice,
            waits_for_the_policeman=bool(hearing and hearing.waits_for_the_policeman),
            setup=evening.setup,
            cards=evening.cards,
            picture=seeing.picture_mode(evening),
            key=evening.key,
            phones=evening.phones,
            people=evening.people,
            filed=evening.filed,
            current=evening.current,
            playing=Playing(match.header, match.entries, evening.names, outline(hearing))
            if match and hearing
            else None,
            summary=history.summary_of(match.referee, live=True) if match else None,
            news=news,
        )

    def with_problem(self, problem: RefusalError) -> "Snapshot":
        if str(self.board["problem"]) == str(problem):
            return self
        return replace(self, revision=self.revision + 1, board={**self.board, "problem": problem}, _boards={})

    def speaker(self, language: str) -> Speaker:
        return Speaker(language, self.playing.names if self.playing else (), self.board["naming"])

    def state(self, phone: str, language: str) -> str:
        """What this phone is sent, as JSON."""
        speaker, problem = self.speaker(language), self.board["problem"]
        if language not in self._boards:
            said = problem.said(language) if isinstance(problem, RefusalError) else problem
            self._boards[language] = speaker.json({**self.board, "revision": self.revision, "problem": said})
        mine = {"me": self.private.get(phone, {"role": None, "hands": {}}), "speaks": phone == self.voice}
        return f"{self._boards[language][:-1]}, {speaker.json(mine)[1:]}"
