import os


def test_only_what_is_unused_and_free_to_remake_is_cleared(project, tmp_path):
    ages = {"environments/old/a": 20, "environments/new/a": 1, "answers/paid": 20, "npm/locks/a": 20}
    for name, days in ages.items():
        (file := tmp_path / "cache" / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(b"x" * 1000)
        for path in (file, file.parent):
            os.utime(path, (0, file.stat().st_ctime - days * 86_400))
    env = {"ORCHESTRATE_CACHE": str(tmp_path / "cache")}
    assert "4.0 kB" in project.cli("cache", env=env).stdout
    assert "Cleared 1.0 kB" in project.cli("cache", "--clear", env=env).stdout
    assert [name for name in ages if not (tmp_path / "cache" / name).exists()] == ["environments/old/a"]
