from pathlib import Path

import requests


def submit_report(url, path, title, user, password):
    file = Path(path)
    response = requests.post(
        url,
        data={"title": title},
        files={"report": (file.name, file.read_bytes(), "application/pdf")},
        auth=requests.BasicAuth(user, password),
        follow_redirects=False,
        timeout=30,
    )
    if response.status_code != 303:
        raise RuntimeError(f"The report was not accepted: status {response.status_code}")
    return response.headers["Location"]
