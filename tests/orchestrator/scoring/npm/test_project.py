import json
import shutil

import pytest

from tests.fakes.npm import REQUIREMENTS

STARTER = 'import { z } from "zod";\nexport const Old = z.string().ip;\nexport const Email = z.string();\n'
CHECK = """
import { expect, test } from "vitest";
import { Email } from "./src/email";
test("rejects", () => expect(Email.safeParse("a").success).toBe(false));
"""
ASSISTANT = """
import os, pathlib
pathlib.Path("saw.txt").write_text(str(os.path.exists("node_modules/zod/package.json")))
source = pathlib.Path("src/email.ts")
source.write_text(source.read_text().replace("z.string();", "z.email();"))
"""


@pytest.mark.skipif(not shutil.which("npm"), reason="npm is not installed. Install Node 20.")
def test_a_project_is_built_and_judged_on_its_changed_lines(project):
    shutil.rmtree(project.path / "suite")
    libraries = {"zod": {"ecosystem": "npm", "requirements": REQUIREMENTS}}
    task = {"prompt": "Validate emails.", "commands": ["npm run build"], "api": {"require": ["zod.email"]}}
    manifest = {"type": "module", "scripts": {"build": "vite build --ssr src/email.ts"}}
    project.write("suite/suite.yaml", json.dumps({"libraries": libraries}))
    project.write("suite/tasks/email/task.yaml", json.dumps(task))
    project.write("suite/tasks/email/starter/package.json", json.dumps(manifest))
    project.write("suite/tasks/email/starter/src/email.ts", STARTER)
    project.write("suite/tasks/email/checks/email.test.ts", CHECK)
    project.study(
        ASSISTANT,
        docs=None,
        contexts=["none", {"kind": "none", "name": "installed", "library_installed": True}],
    )
    project.run()

    for pair, saw in (("mine_none", b"False"), ("mine_installed", b"True")):
        assert project.results()[f"{pair}/email/1"]["scores"] == {"api": 1, "behaviour": 1, "commands": 1}
        assert project.written(f"{pair}/email/1", "saw.txt") == saw
    assert b"node_modules" not in project.git("ls-tree", "-r", "--name-only", "main")
    assert "\nnode_modules/zod {" in (project.path / "runs/r/inputs/packages/zod/email.txt").read_text()
