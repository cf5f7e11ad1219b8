"""Chromium, with every way to the network turned off."""

OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]


def launch(playwright, program):
    return playwright.chromium.launch(executable_path=program, args=OFFLINE)
