"""Known-answer records, made once: several tests want the same, and making them takes the time."""

from functools import cache

import pqctool
from pqctool.vectors.nist import requests, respond


@cache
def _made(name, request):
    return respond(pqctool.scheme(name), request)


def record_0(name):
    return _made(name, next(requests(pqctool.scheme(name), 1, None)))


def remember_records(monkeypatch, name):
    """Have the commands share this scheme's records."""

    def respond_once(scheme, request):
        assert scheme.name == name  # which `check` must find from the header
        return dict(_made(name, request))

    monkeypatch.setattr("pqctool.vectors.rsp_cases.respond", respond_once)
    monkeypatch.setattr("pqctool.vectors.nist.respond", respond_once)
