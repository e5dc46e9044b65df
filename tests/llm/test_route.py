"""Texts and keys go only where the user said. Every request here goes to a stand-in on loopback, or is not sent."""

import os

import pytest

from spacy_oonp import OonpError
from spacy_oonp.llm.client import make_client
from spacy_oonp.llm.route import Route
from tests.components.samples import oonp
from tests.llm.stand_in import serve
from tests.llm.test_label import NOTHING, arguments

SECRETS = {
    "OPENAI_API_KEY": "secret-key",
    "OPENAI_ADMIN_KEY": "secret-admin",
    "OPENAI_ORG_ID": "secret-org",
    "OPENAI_PROJECT_ID": "secret-project",
    "OPENAI_CUSTOM_HEADERS": "X-Token: secret-token\nAuthorization: secret-other\nUser-Agent: secret-agent",
}


@pytest.fixture(autouse=True)
def environment(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    for name, value in (SECRETS | {"OWN_KEY": "own"}).items():
        monkeypatch.setenv(name, value)


@pytest.mark.parametrize(("options", "key"), [((), None), (("--key-variable", "OWN_KEY"), "Bearer own")])
def test_what_is_meant_for_openai_reaches_no_other_server(tmp_path, options, key):
    with serve(lambda _: NOTHING) as (url, requests):
        assert oonp(*arguments(tmp_path, ["one"], url, *options)).exit_code == 0
    assert requests[0]["key"] == key and "secret" not in requests[0]["headers"]


@pytest.mark.parametrize(
    ("url", "key"),
    [
        ("https://api.openai.com/v1", "secret-key"),
        ("https://EU.api.openai.com/v1", "secret-key"),
        ("http://api.openai.com/v1", ""),
        ("https://api.openai.com.invalid/v1", ""),
        ("https://host.invalid/api.openai.com", ""),
    ],
)
def test_only_openai_gets_its_key_by_default(url, key):
    assert Route.to(url, None).key == key


def test_openai_gets_its_own_headers():
    pytest.importorskip("openai")
    route = Route(url="http://127.0.0.1/v1", is_openai=True, key_variable="OWN_KEY", key="own", proxy=None)
    with serve(lambda _: NOTHING) as (url, requests):
        body = {"messages": [{"content": '{"document": ""}'}]}
        make_client(route, retries=0, timeout=60).post(f"{url}/chat/completions", body=body, cast_to=object)
    assert requests[0]["key"] == "Bearer own" and "secret-org" in requests[0]["headers"]


def test_a_server_that_wants_a_key_is_answered_with_the_remedy(tmp_path):
    with serve(lambda _: (401, {})) as (url, _):
        assert "No key was sent" in oonp(*arguments(tmp_path, ["one"], url)).output
    with pytest.raises(OonpError, match="is not set") as error:
        Route.to(url, "sk-given-in-place-of-a-name")
    assert "sk-" not in str(error.value)


@pytest.mark.parametrize("variable", ["HTTP_PROXY", "all_proxy"])
def test_a_local_server_is_never_reached_through_a_proxy(tmp_path, monkeypatch, variable):
    with serve(lambda _: NOTHING) as (url, requests), serve(lambda _: NOTHING) as (proxy, proxied):
        monkeypatch.setenv(variable, proxy.removesuffix("/v1"))
        assert oonp(*arguments(tmp_path, ["one"], url)).exit_code == 0
    assert (len(requests), proxied) == (1, [])
    for host in ("localhost", "LOCALHOST.", "a.localhost", "127.1", "127.8.0.1", "[::1]", "[::ffff:7f00:1]", "0.0.0.0"):
        assert Route.to(f"http://{host}:8080/v1", None).proxy is None


def test_any_other_proxy_is_named_without_its_password(tmp_path, monkeypatch):
    monkeypatch.setattr("spacy_oonp.llm.route._is_this_machine", lambda host: False)
    with serve(lambda _: NOTHING) as (url, requests), serve(lambda _: NOTHING) as (proxy, proxied):
        proxy = proxy.removesuffix("/v1")
        monkeypatch.setenv("HTTP_PROXY", proxy.replace("//", "//ann:hidden@"))
        output = oonp(*arguments(tmp_path, ["one"], url)).output
        assert f"through the proxy {proxy}" in output and "hidden" not in output
        assert (requests, len(proxied)) == ([], 1)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        assert "proxy" not in oonp(*arguments(tmp_path, ["one"], url, "--overwrite")).output.replace(str(tmp_path), "")
        assert (len(requests), len(proxied)) == (1, 1)
