import asyncio

from cyhole.rugcheck import AsyncRugcheck


async def screen(mints):
    async with AsyncRugcheck() as client:
        summaries = await asyncio.gather(*(client.get_token_summary(mint) for mint in mints))
    return {
        mint: {
            "score": summary.score_normalized,
            "dangers": sorted(risk.name for risk in summary.risks if risk.level == "danger"),
        }
        for mint, summary in zip(mints, summaries, strict=True)
    }
