import json

import pytest

from orchestrator.ecosystems.npm.lock import manifest_for
from orchestrator.ecosystems.npm.members import as_published
from orchestrator.ecosystems.npm.node import find_node
from orchestrator.ecosystems.packages import install, project_path
from orchestrator.errors import BadInput
from tests.project import Project

LOCK = b"""
lockfileVersion: '9.0'
importers:
  .:
    dependencies:
      vue: {specifier: ^3, version: 3.5.1(typescript@5.0.0)}
packages:
  vue@3.5.1: {}
  '@vue/shared@3.5.1': {}
  ms@2.0.0: {}
  ms@2.1.3: {}
"""


def monorepo(path, **more):
    packages = {
        ".": {"name": "kiln", "private": True},
        "packages/kiln": {"name": "kiln", "dependencies": {"@kiln/core": "workspace:^", "ms": "catalog:"}},
        "packages/core": {"name": "@kiln/core", "version": "1.2.0-rc.1"},
        "packages/site": {"name": "site", "private": True},
        "packages/old": {"name": "old"},
    }
    for folder, manifest in (packages | more).items():
        Project(path).write(f"{folder}/package.json", json.dumps(manifest))
    Project(path).write("pnpm-workspace.yaml", "packages: [packages/*, '!packages/old']\ncatalog: {ms: ^2}")
    return path


def test_the_library_is_found_among_the_members_or_they_are_listed(tmp_path):
    assert project_path(str(monorepo(tmp_path / "a"))) == tmp_path / "a/packages/kiln"
    with pytest.raises(BadInput, match=r"one:\n.*core  \(@kiln/core\)\n.*kiln  \(kiln\)$"):
        project_path(str(monorepo(tmp_path / "b", **{".": {"name": "top", "private": True}})))


def test_a_member_is_packed_with_the_versions_that_pnpm_would_publish(tmp_path):
    member = monorepo(tmp_path) / "packages/kiln"
    published = as_published(json.loads((member / "package.json").read_text()), member)
    assert published["dependencies"] == {"@kiln/core": "1.2.0-rc.1", "ms": "^2"}


def test_a_starters_pnpm_lock_fixes_its_versions():
    starter = {"package.json": b'{"dependencies": {"vue": "^3"}}', "pnpm-lock.yaml": LOCK}
    manifest = manifest_for({}, {}, starter)
    assert (manifest["dependencies"], manifest["overrides"]) == ({"vue": "3.5.1"}, {"@vue/shared": "3.5.1"})


def test_a_package_for_another_node_is_named():
    assert find_node().unmet({"new": ">=999", "any": "^1 || >=20", "odd": "?", "none": None}) == ["new"]


def test_a_uv_member_is_installed_with_the_members_that_it_needs(tmp_path):
    project = Project(tmp_path / "kiln-top")
    project.write("pyproject.toml", '[tool.uv.workspace]\nmembers = ["packages/*"]\n')
    build = '[build-system]\nrequires = ["flit_core"]\nbuild-backend = "flit_core.buildapi"\n'
    needs = 'dependencies = ["kiln-base>=1"]\n[tool.uv.sources]\nkiln-base = {workspace = true}\n'
    for name, more in (("kiln_top", needs), ("kiln_base", "")):
        about = f'[project]\nname = "{name}"\nversion = "1"\ndescription = "A."\n'
        project.write(f"packages/{name}/pyproject.toml", build + about + more)
        project.write(f"packages/{name}/{name}/__init__.py", "")
    environment, library = install(str(project.path))
    assert library.name == "kiln-top"
    assert (environment.site_packages / "kiln_base/__init__.py").is_file()
