"""Ollama cuts a long prompt in silence unless it is told not to, which its client has no way to say."""

import json
from collections.abc import Generator
from contextlib import suppress

import httpx

from folkmoot.models.faults import Fault


class NeverCut(httpx.Auth):
    """An `Auth` is the place where httpx lets a request be rewritten, and another be sent before it."""

    requires_response_body = True
    _version_checked = False

    def auth_flow(self, request: httpx.Request) -> Generator[httpx.Request, httpx.Response]:
        headers = {name: value for name, value in request.headers.items() if name != "content-length"}
        if not self._version_checked:
            url = str(request.url).replace("/api/chat", "/api/version")
            _check_version((yield httpx.Request("GET", url, headers=headers, extensions=request.extensions)))
            self._version_checked = True
        body = json.loads(request.content) | {"truncate": False, "shift": False}
        yield httpx.Request("POST", request.url, headers=headers, json=body, extensions=request.extensions)


def _check_version(answer: httpx.Response) -> None:
    with suppress(ValueError, KeyError, TypeError):  # a gateway in front of it need not say
        version = str(answer.json()["version"])
        parts = tuple(map(int, version.partition("-")[0].split(".")))
        if (0, 0, 0) < parts < (0, 12, 6):  # a build from source calls itself 0.0.0
            raise Fault("outdated", f"Ollama {version} cuts long prompts silently")
