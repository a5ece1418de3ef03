import json
import pickle
import re

import pytest
from conftest import ROOT

import ambimt
from ambimt import _native

CASES = [line.split("\t") for line in (ROOT / "tests/cases.tsv").read_text("utf-8").splitlines() if line[0] != "#"]
LONG = ["長い文章を少しずつ訳しています。"] * 3000


def run(engine, call, text, options):
    if call != "stream":
        return getattr(engine, call)(text, **options).text
    with engine.stream(**options) as stream:
        return "".join(result.text for result in stream.feed(text))


@pytest.mark.parametrize(("call", "text", "options", "status", "pattern"), CASES)
def test_case(engine, call, text, options, status, pattern):
    try:
        got = 0, run(engine, call, text, json.loads(options))
    except ambimt.AmbimtError as error:
        got = error.status, str(error)
    assert got[0] == int(status) and re.search(pattern, got[1]), got


def test_every_c_function_is_declared():
    header = re.sub(r"/\*.*?\*/", "", (ROOT / "include/ambimt.h").read_text("utf-8"), flags=re.S)
    assert set(re.findall(r"ambimt_(\w+)\(", header)) == set(_native._PARAMETERS)


def test_the_packages_have_the_librarys_version():
    assert f'version = "{ambimt.version()}"' in (ROOT / "pyproject.toml").read_text()
    assert json.loads((ROOT / "package.json").read_text())["version"] == ambimt.version()


def test_offsets_index_the_string(engine):
    source = "😀彼は70億ドルと利益を得た。"
    result = engine.translate(source, pins=[{"start": 9, "end": 11, "target": "benefit"}])
    assert [source[a.start : a.end] for a in result.annotations if a.firm] == ["😀", "70億ドル", "利益"]


def test_a_bad_item_fails_alone(engine):
    bad, good = engine.translate(text for text in ["犬\ud800", "犬です。"])
    assert isinstance(bad.error, ambimt.InvalidTextError) and "dog" in good.text
    with pytest.raises(ValueError, match="byte 3"):
        engine.translate("犬\ud800")
    with pytest.raises(TypeError):
        engine.translate([None])


def test_time_limit_cancelling_and_progress(engine, capsys):
    before = ambimt.open_handles()
    with pytest.raises(TimeoutError):
        engine.translate(LONG, timeout=0.001)
    with ambimt.Cancel() as token, pytest.raises(ambimt.CancelledError):
        engine.translate(LONG, cancel=token, progress=lambda *_: token.cancel())
    engine.translate("犬", progress=True)
    assert "100%" in capsys.readouterr().err and ambimt.open_handles() == before


def test_an_engine_pickles_as_its_settings(tmp_path):
    (tmp_path / "terms.csv").write_text("魔石,mana crystal\n", "utf-8-sig")
    with ambimt.Engine(glossary=tmp_path / "terms.csv", threads=1) as engine:
        data = pickle.dumps(engine)
    with pytest.raises(ambimt.BadHandleError):
        engine.translate("犬")
    assert len(data) < 400 and "mana crystal" in pickle.loads(data).translate("魔石がある。").text


def test_notebook_html_keeps_text_as_text(engine):
    html = engine.translate("<script>と3匹の犬")._repr_html_()
    assert "<script>" not in html and "&lt;script&gt;</mark>" in html and "<rt>3</rt>" in html
