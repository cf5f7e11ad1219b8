"""Chromium, with every way to the network turned off, and axe's check of a page's accessibility."""

from pathlib import Path

import pytest

OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]
AXE = Path(__file__).parents[2] / ".tools/node_modules/axe-core/axe.min.js"


def launch(playwright, program):
    return playwright.chromium.launch(executable_path=program, args=OFFLINE)


def serious_violations(page):
    """What axe rates serious or critical in the page as it stands, as "rule: element"."""
    if not AXE.exists():
        pytest.skip("axe is missing: npm install --prefix .tools --no-package-lock axe-core")
    # Evaluated, since a page's content security policy would refuse a script element.
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text("utf-8"))
    found = page.evaluate("axe.run({resultTypes: ['violations']}).then((result) => result.violations)")
    serious = [rule for rule in found if rule["impact"] in ("serious", "critical")]
    return [f"{rule['id']}: {node['html']}" for rule in serious for node in rule["nodes"]]
