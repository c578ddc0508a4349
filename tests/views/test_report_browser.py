"""The report, as a real browser draws it and a keyboard works it."""

import pytest

from tileconf._cli.main import main

from support import browser as chromium
from support.helpers import GEMM_ROW, write_table
from support.verify_results import verify_json

MARKUP = "<!--<script><img src=x onerror=\"document.title='run'\">&amp;$data"
LINES = ".list tbody tr"

# The lowest WCAG contrast of any text with the ground that it stands on.
LOWEST_CONTRAST = """(() => {
  const parts = (colour) => colour.match(/[\\d.]+/g).map(Number);
  const linear = (v) => (v <= 10 ? v / 3294.6 : ((v / 255 + 0.055) / 1.055) ** 2.4);
  const light = ([r, g, b]) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b) + 0.05;
  const own = (e) => parts(getComputedStyle(e).backgroundColor);
  const ground = (e) => (own(e)[3] === 0 ? ground(e.parentElement) : own(e));
  const ratio = (e) => light(parts(getComputedStyle(e).color)) / light(ground(e));
  const texts = [...document.querySelectorAll("body *")].filter(e => e.offsetParent && e.firstChild?.data);
  return [light(ground(document.body)), Math.min(...texts.map(ratio).map(r => Math.max(r, 1 / r)))];
})()"""


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    if not chromium.find():
        pytest.skip(f"no browser: none of {', '.join(chromium.NAMES)} is on PATH")
    running = chromium.Browser(tmp_path_factory.mktemp("profile"))
    yield running
    running.close()


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    rows = [
        {**GEMM_ROW, "dtype": ["fp16", "bf16"]},
        {**GEMM_ROW, "layout": "rrr", "when": {"m": {"max": 64}}},
        {**GEMM_ROW, "layout": "rrr", "dtype": "bf16", "tile": "256x256x128"},
        {**GEMM_ROW, "targets": "gfx950"},
    ]
    dense = write_table(folder / "tables" / f"a{MARKUP}.yaml", "gemm", rows, name="dense")
    sweep = {**GEMM_ROW, "tile": {"m": [48, 64, 256], "n": [64, 256], "k": 128}, "dtype": ["fp16", "fp8"]}
    write_table(folder / "tables" / "b.yaml", "gemm", [], sweeps=[sweep], name="pool", usage="candidates")
    statuses = ["agree", "disagree", "skipped", "agree"]
    (folder / "v.json").write_text(verify_json(dense, statuses, f"</script>{MARKUP}", probe="agree"))
    page = folder / "report.html"
    assert main(["report", str(folder / "tables"), "-o", str(page), "--verify", str(folder / "v.json")]) == 1
    return page.as_uri()


@pytest.fixture
def page(browser, address):
    """Each test also holds the page to having fetched nothing but itself, and raised nothing."""
    if not browser.evaluate("location.href").startswith(address):
        browser.open(address)
    browser.evaluate("document.querySelector('form button').click()")
    yield browser
    assert browser.told("Runtime.exceptionThrown", "Log.entryAdded") == []
    fetched = [each["request"]["url"] for each in browser.told("Network.requestWillBeSent")]
    assert len([url for url in fetched if not url.startswith("data:")]) == 1


def test_coverage_marks_holes_in_words(page):
    assert page.texts("#coverage article:nth-of-type(1) td") == [
        *("✓ 1", "✕ 1 of 1", "✓ 1", "▲ hole"),
        *("none", "none", "✓ 1", "none"),
    ]
    page.focus("#coverage td[tabindex]")
    page.press("ArrowRight", "ArrowRight", "ArrowRight")
    assert "gfx942, fp16 rrr: 1 legal row; no row takes m=65" in page.texts("#coverage .readout")[0]
    page.press("Enter")
    (line,) = page.texts(LINES)
    assert "gemm_fp16_rrr_" in line and "when m ≤ 64" in line


def test_lds_registers_and_spills(page):
    first, second, skipped, refused, unverified = (
        page.texts(f"{LINES}:nth-child({n}) td") for n in range(1, 6)
    )
    assert first[3:10] == ["32,768 of 65,536\n50%", "256", "100", "16", "32", "0", "2"]
    assert (second[8], second[10].split("\n")[0]) == ("▲ 1", "✕ disagree")
    assert (refused[0], refused[3]) == ("✕ refused", "131,072 of 65,536\n200%")
    assert "of 163,840" in unverified[3]
    # Only a kernel that was built has a tick of its own, whatever else was shown of its row.
    own = [line[10].split("\n")[0][2:] for line in (skipped, refused, unverified)]
    assert own == ["skipped", "refusal confirmed", "not verified"]
    assert page.texts(f"{LINES} td:last-child > .good") == ["✓ agree"]
    assert "instruction probe: agree" in skipped[10] and not any(map(str.isdigit, skipped[5:10]))


def test_the_sweeps_map(page):
    assert page.texts(".map td") == ["A", "A", "2", "1", "1", "1"]
    assert page.texts(".rules code") == ["tile-divisibility", "lds-capacity"]
    assert page.texts(".rules .number") == ["5", "4", "3"]
    page.evaluate("choose({dtype: 'fp16'})")
    assert page.texts(".map td") == ["A", "A", "1", "B", "B", "B"]
    colours = page.evaluate("[...document.querySelectorAll('.map td')].map(e => e.style.backgroundColor)")
    assert len(set(colours)) == 3
    page.focus(".map td[tabindex]")
    page.press("ArrowDown", "Enter")
    (line,) = page.texts(LINES)
    assert "gemm_fp16_" in line and "_64x64x128_" in line


def test_filters_by_keyboard(page):
    page.focus("[name=table]")
    page.press("ArrowDown", "Tab", "ArrowDown")
    assert page.evaluate("location.hash") == "#table=dense&target=gfx942"
    assert (page.texts("#count"), page.texts("#coverage tbody th")) == (["4 of 10 kernels"], ["gfx942"])
    page.press("/", *"LDS-cap")
    assert page.texts(f"{LINES} td:first-child") == ["✕ refused"]
    page.press("Tab", "Enter")
    assert page.texts("#count") == ["10 kernels"]


def test_users_text_stays_text(page):
    page.focus(".name")
    page.press("Enter")
    assert f"</script>{MARKUP}" in page.texts("dd")
    assert MARKUP in page.texts(".fault code")[0]
    assert page.evaluate("[document.images.length, document.scripts.length]") == [0, 2]


def test_legible_in_light_and_dark(page):
    grounds = []
    for scheme in ("light", "dark"):
        page.call("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])
        ground, contrast = page.evaluate(LOWEST_CONTRAST)
        assert contrast >= 4.5
        grounds.append(ground)
    assert grounds[0] > 0.8 and grounds[1] < 0.1


def test_ten_thousand_kernels(browser, tmp_path):
    row = {**GEMM_ROW, "targets": "gfx9", "dtype": ["fp16", "bf16"], "layout": ["rcr", "rrr", "crr", "ccr"]}
    rows = [
        {**row, "tile": "128x128x64" if m == 377 else "64x64x32", "when": {"m": m}} for m in range(1, 626)
    ]
    table, out = write_table(tmp_path / "t.yaml", "gemm", rows, usage="candidates"), tmp_path / "r.html"
    assert main(["report", str(table), "-o", str(out)]) == 0
    browser.open(f"{out.as_uri()}#dtype=bf16")
    assert browser.texts("#count") == ["5,000 of 10,000 kernels, showing 1 to 50"]
    assert browser.evaluate("document.querySelectorAll('*').length") < 3000
    browser.focus(".list th:nth-child(4) button")
    browser.press("Enter")
    assert ["m = 377" in line for line in browser.texts(LINES)[:9]] == [True] * 8 + [False]
    browser.focus(".pager button:last-child")
    browser.press("Enter")
    assert browser.texts("#count") == ["5,000 of 10,000 kernels, showing 51 to 100"]
