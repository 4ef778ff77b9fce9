"""Several machines, and a proxy, as a browser sees them."""

import json
import signal
import subprocess
import urllib.request
from pathlib import Path
from ssl import create_default_context

import pytest
from playwright.sync_api import expect

from tests.support.graphs import CHAT, document, node
from tests.support.provider import Pause
from tests.support.server import Installation, until
from tests.support.services import free_port, listening, program

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, services, provider_server):
    """Two web processes and two workers, each with a data folder of its own."""
    environment = services.cluster() | provider_server.environment | {"PROVOD_TAKEOVER_SECONDS": "4"}
    machines = [Installation(tmp_path_factory.mktemp("machine"), **environment) for _ in range(4)]
    first = machines[0]
    first.urls = [machine.serve("--no-worker").url for machine in machines[:2]]
    first.workers = [machine.worker() for machine in machines[2:]]
    first.add_users("ada", "bob")
    yield first
    for machine in machines:
        machine.close()


@pytest.fixture
def tabs(cluster, visit, provider):
    """One user, in one conversation, on each of the web processes."""
    one, two = (visit(url) for url in cluster.urls)
    one.sign_in("ada")
    two.sign_in("ada")
    one.open_graph(CHAT).goto(one.page.url)
    one.say("first")
    expect(one.page.locator(".turn[data-status=ok]")).to_be_visible()
    two.page.goto(one.page.url.replace(*cluster.urls))
    return one, two


def test_edits_tokens_and_stop_cross_between_machines_and_outlast_restarts(tabs, provider, services):
    one, two = tabs
    one.page.click("[data-type=delay]")
    expect(two.node("delay")).to_be_attached()
    provider.script("so far", Pause())
    one.say("go")
    expect(two.answer).to_have_text("so far")
    two.page.click("#stop")
    expect(one.page.locator(".turn[data-status=stopped]")).to_contain_text("so far")
    until(provider.seen[-1].closed_early.is_set)

    pauses = [Pause(), Pause()]
    provider.respond = lambda body: ["a", pauses[0], " b", pauses[1], " c"]
    one.say("again")
    expect(two.answer).to_have_text("a")
    services.stop_redis()
    pauses[0].set()
    expect(two.answer).to_have_text("a b")
    one.page.click("[data-type=merge]")
    expect(one.node("merge")).to_be_attached()
    services.start_redis()
    expect(two.node("merge")).to_be_attached()
    services.stop_postgres()
    pauses[1].set()
    services.start_postgres()
    for tab in tabs:
        expect(tab.page.locator(".turn").last).to_have_attribute("data-status", "ok", timeout=40_000)
        expect(tab.answer).to_have_text("a b c")


def test_an_answer_survives_a_killed_worker_without_duplicates(tabs, cluster, provider):
    one, two = tabs
    spare, doomed = cluster.workers
    provider.script("one two", Pause())
    provider.script("one two", " three four")
    spare.send_signal(signal.SIGSTOP)  # so that the other takes the run
    one.say("count")
    expect(one.answer).to_have_text("one two")
    spare.send_signal(signal.SIGCONT)
    doomed.kill()
    for tab in (one, two):
        expect(tab.page.locator(".turn").last).to_have_attribute("data-status", "ok", timeout=40_000)
        expect(tab.answer).to_have_text(["one two three four"])
    assert [request["messages"][-1]["content"] for request in provider.requests].count("count") == 2


def test_an_approval_is_given_after_a_reload(user):
    page = user.open_graph("start.output>ask.input ask.approved>out.input", ask=node("approval", question="**Sure?**"))
    user.say("send it")
    expect(page.locator(".approval pre")).to_have_text("**Sure?**")
    page.reload()
    page.get_by_role("button", name="Approve", exact=True).click()
    expect(user.answer).to_have_text("send it")


def test_pages_sockets_and_streams_work_behind_the_nginx_example(migrated, provider, visit, tmp_path):
    port, upstream = free_port(), free_port()
    url = f"https://localhost:{port}/provod"
    migrated.environment |= provider.environment | {"PROVOD_URL": url}
    migrated.serve(port=upstream)
    migrated.add_users("ada")
    graph = migrated.publish(document())
    certificate = [
        "-keyout",
        tmp_path / "key.pem",
        "-out",
        tmp_path / "certificate.pem",
        "-addext",
        "subjectAltName=DNS:localhost",
    ]
    subprocess.run(
        ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=localhost", *certificate],
        check=True,
        capture_output=True,
    )
    example = (Path(__file__).parents[2] / "deploy/nginx.conf").read_text().replace("/etc/ssl/provod", str(tmp_path))
    example = example.replace("listen 443", f"listen 127.0.0.1:{port}").replace(":8000", f":{upstream}")
    folders = "".join(f"{kind}_temp_path {tmp_path};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    main = f"daemon off; master_process off; pid {tmp_path}/pid; events {{}}"
    main += f"http {{ access_log off; {folders}\n{example} }}"
    (tmp_path / "nginx.conf").write_text(main)
    migrated.processes.append(
        subprocess.Popen([program("nginx", "nginx"), "-e", "stderr", "-c", tmp_path / "nginx.conf"])
    )
    until(lambda: listening(port))

    user = visit(url, ignore_https_errors=True)
    failed = []
    user.page.on("response", lambda response: response.status >= 400 and failed.append(response.url))
    user.page.goto(f"{url}/graphs/{graph}/")
    user.submit_account("ada")
    provider.script("one", rest := Pause(), " two")
    user.say("go")
    expect(user.answer).to_have_text("one")
    rest.set()
    user.page.get_by_role("button", name="Trace").click()
    expect(user.page.locator("[data-step=reply]")).to_be_visible()
    user.page.click("[data-type=delay]")
    expect(user.node("delay")).to_be_attached()
    user.page.goto(f"{url}/graphs/{graph}/chat/")
    user.say("published")
    expect(user.answer).to_have_text("echo: published")
    assert not failed

    provider.script("unbuffered", end := Pause())
    body = json.dumps({"model": graph, "stream": True, "messages": [{"role": "user", "content": "go"}]}).encode()
    headers = {"Authorization": f"Bearer {migrated.command('token', 'ada').stdout.strip()}"}
    trust = create_default_context(cafile=tmp_path / "certificate.pem")
    with urllib.request.urlopen(
        f"https://localhost:{port}/.well-known/oauth-authorization-server/provod", context=trust
    ) as metadata:
        assert json.load(metadata)["issuer"] == url
    with urllib.request.urlopen(
        urllib.request.Request(f"{url}/v1/chat/completions", body, headers), timeout=30, context=trust
    ) as stream:
        assert b"unbuffered" in stream.readline()
        end.set()
