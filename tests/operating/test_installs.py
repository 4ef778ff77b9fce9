"""Installed from a wheel or from git, away from the checkout, Provod has all that it needs."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.graphs import document, node
from tests.support.remote import Account, answers_in
from tests.support.server import PASSWORD

ROOT = Path(__file__).parents[2]
UV = shutil.which("uv") or str(Path(sys.executable).with_name("uv"))


def uv(*arguments):
    subprocess.run([UV, "--quiet", *map(str, arguments)], check=True)


@pytest.mark.parametrize("source", ["wheel", "git"])
@pytest.mark.slow
async def test_an_installed_provod_does_the_main_job(source, installation, provider, tmp_path, monkeypatch):
    if source == "wheel":
        uv("build", ROOT, "--out-dir", tmp_path)  # through a source archive, which must hold everything too
    wanted = next(tmp_path.glob("*.whl")) if source == "wheel" else f"git+{ROOT.as_uri()}"
    uv("venv", "--python", sys.executable, tmp_path / "env")
    uv("pip", "install", "--python", tmp_path / "env", "--constraints", ROOT / "requirements.lock", wanted)
    monkeypatch.chdir(tmp_path)
    installation.provod = [str(tmp_path / "env/bin/provod")]
    installation.environment |= provider.environment | {"PYTHONDONTWRITEBYTECODE": ""}
    installation.environment.pop("PYTHONPATH", None)

    async with Account(installation.serve().url) as ada:
        page = await ada.post("/setup/", data={"username": "ada", "password1": PASSWORD, "password2": PASSWORD})
        for asset in re.findall(r'"(/static/[^"]+)"', page):
            assert await ada.get(asset)
        graph = re.search(r'data-graph="(.*?)"', page)[1]
        await (chat := await ada.chat(graph)).say("hello")
        assert answers_in((await chat.ended())[1]) == ["echo: hello"]
        ada.http.headers["Accept-Language"] = "ru"
        assert "Исполнение + данные" in await ada.get(f"/graphs/{graph}/")


@pytest.mark.slow
async def test_an_installed_package_adds_a_node_type(installation, tmp_path):
    uv(
        "pip",
        "install",
        "--python",
        sys.executable,
        "--target",
        tmp_path / "extra",
        Path(__file__).with_name("tiny_nodes"),
    )
    installation.environment["PYTHONPATH"] = str(tmp_path / "extra")
    server = installation.serve()
    installation.add_users("ada")
    wires = "start.output>back.input back.output>loud.input loud.output>out.input"
    graph = installation.publish(document(wires, back=node("reverse"), loud=node("template", template="{{ input }}!")))

    async with Account(server.url) as ada:
        assert re.search(r'Installed</h2>\s*<button[^>]*data-type="reverse"', await ada.get(f"/graphs/{graph}/"))
        await (chat := await ada.chat(graph)).say("drawer")
        assert answers_in((await chat.ended())[1]) == ["reward!"]
    assert "the key 'template' is taken" in server.log.read_text()
    assert "tiny_nodes:NOT_THERE could not be loaded" in server.log.read_text()
