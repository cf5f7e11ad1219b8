import asyncio

from cyhole.rugcheck import Rugcheck


async def screen(mints):
    async with Rugcheck().async_client as client:
        summaries = await asyncio.gather(*(client.get_token_report_summary(mint) for mint in mints))
    return {
        mint: {
            "score": summary.score_normalised,
            "dangers": sorted(risk.name for risk in summary.risks if risk.level == "danger"),
        }
        for mint, summary in zip(mints, summaries, strict=True)
    }
