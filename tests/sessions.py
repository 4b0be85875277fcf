"""A session that tests may look into and set up directly."""

from companion.live import matches
from companion.live.session import Session


class OpenSession(Session):
    @property
    def evening(self):
        return self._evening

    @property
    def store(self):
        return self._store

    @property
    def match(self):
        return self._evening.match

    @property
    def match_id(self):
        return self._evening.current

    @property
    def seats(self):
        return self._evening.seats

    def start(self, setup):
        self.change(matches.start, setup)

    def resume(self):
        self.change(
            lambda evening: matches.carry_on(evening, self.match_id, matches.opened(evening, self.match_id), None)
        )
        return self
