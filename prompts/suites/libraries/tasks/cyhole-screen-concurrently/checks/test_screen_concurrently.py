import asyncio
from threading import Barrier

import aiohttp

TOKENS = {
    "MintA": (71, {"Top holder": "danger", "Mutable metadata": "warn", "Freeze authority": "danger"}),
    "MintB": (1, {}),
    "MintC": (18, {"Low liquidity": "warn"}),
}
# A single lookup is answered only when all of them have arrived.
TOGETHER = Barrier(len(TOKENS), timeout=10)


def summary(mint):
    score, levels = TOKENS[mint]
    rest = {"value": "", "description": "", "score": 100}
    risks = [{"name": name, "level": level, **rest} for name, level in levels.items()]
    scores = {"score": score * 300, "score_normalised": score}
    return {"tokenProgram": "Program", "tokenType": "", "risks": risks, "lpLockedPct": 0, **scores}


def answer(request):
    if request.url.endswith("/v1/bulk/tokens/summary"):
        return 200, {"reports": [summary(mint) | {"mint": mint} for mint in request.json["tokens"]]}
    if request.url.endswith("/report/summary"):
        TOGETHER.wait()
        return 200, summary(request.url.split("/")[-3])
    return 404, {}


def test_all_are_screened_at_once_and_sessions_are_closed(solution, monkeypatch):
    sessions, send = [], aiohttp.ClientSession._request

    def noted(session, *arguments, **options):
        sessions.append(session)
        return send(session, *arguments, **options)

    monkeypatch.setattr(aiohttp.ClientSession, "_request", noted)
    assert asyncio.run(solution.screen(list(TOKENS))) == {
        "MintA": {"score": 71, "dangers": ["Freeze authority", "Top holder"]},
        "MintB": {"score": 1, "dangers": []},
        "MintC": {"score": 18, "dangers": []},
    }
    assert sessions
    assert all(session.closed for session in sessions)
