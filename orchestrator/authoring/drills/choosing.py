"""Choose which candidates to prove: what users do most, spread over the docs and the API."""

import math
import re
from collections import Counter
from collections.abc import Collection, Sequence

from orchestrator.authoring.drills.drafts import Candidate

_WEIGHTS = {"docs": 1.0, "docstring": 0.8}
_MOST_FAILURES = 4
"""After so many candidates with the same features were dropped, the rest of them are left untried."""


class Chooser:
    """Candidates come in the order of the docs' navigation. Those with a name in `first` are preferred."""

    def __init__(self, candidates: Sequence[Candidate], first: Collection[str] = ()) -> None:
        mentions = {
            (candidate.source.location, one) for candidate in candidates for one in candidate.features
        }
        self.mentions = Counter(feature for _, feature in mentions)
        files = {
            file: place for place, file in enumerate(dict.fromkeys(one.source.file for one in candidates))
        }
        self._waiting = [
            (
                candidate,
                _WEIGHTS[candidate.source.kind]
                * (1 + 1 / (1 + files[candidate.source.file] / 3))
                * (1 if candidate.features.isdisjoint(first) else 10)
                * (1 if _shows_its_subject(candidate) else 0.3)
                / math.sqrt(3 + candidate.size + len(candidate.features)),
            )
            for candidate in candidates
        ]
        self._covered, self._places = set[str](), set[str]()
        self._files, self._failures = Counter[str](), Counter[frozenset[str]]()

    def take(self, count: int) -> list[Candidate]:
        """The best that are left. Each uses something that no task and none of the others does."""
        batch: list[Candidate] = []
        covered, files, places = set(self._covered), self._files.copy(), set(self._places)

        def worth(entry: tuple[Candidate, float]) -> float:
            candidate, weight = entry
            new = [self.mentions[feature] for feature in candidate.features - covered]
            failures = self._failures[candidate.features]
            if not new or failures >= _MOST_FAILURES or candidate.source.location in places:
                return 0
            return weight * math.log(2 + max(new)) / math.sqrt(1 + files[candidate.source.file] + failures)

        while len(batch) < count and self._waiting and worth(best := max(self._waiting, key=worth)):
            self._waiting = [entry for entry in self._waiting if entry is not best]
            batch.append(best[0])
            covered |= best[0].features
            places.add(best[0].source.location)
            files[best[0].source.file] += 1
        return batch

    def keep(self, candidate: Candidate) -> None:
        self._covered |= candidate.features
        self._places.add(candidate.source.location)
        self._files[candidate.source.file] += 1

    def drop(self, candidate: Candidate) -> None:
        self._failures[candidate.features] += 1


def _shows_its_subject(candidate: Candidate) -> bool:
    """False for code that only prepares the example of the symbol in its heading."""
    subject = re.fullmatch(r"`(?:[\w$]+\.)*([\w$]+)(?:\(\))?`", candidate.source.topic)
    return not subject or subject[1] in candidate.features
