"""Prints the JSON Schema of what pages are sent. `.ci/state-types` turns it into `static/state.d.ts`."""

import json
from functools import reduce
from operator import or_
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

from companion.core.verdict import View
from companion.games.catalog import GAMES
from companion.live.standings import Standings
from companion.live.state import State, Story


class _Untitled(GenerateJsonSchema):
    """Each title would become a type of its own."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def schema() -> dict[str, Any]:
    shapes = State, Story, Standings, View, *(shape for game in GAMES.values() for shape in game.shapes)
    return {"title": "Sent"} | TypeAdapter(reduce(or_, shapes)).json_schema(schema_generator=_Untitled)


if __name__ == "__main__":
    print(json.dumps(schema()))
