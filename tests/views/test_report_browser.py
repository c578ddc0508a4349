"""The report, as a real browser draws it and a keyboard works it."""

import pytest

from tileconf._cli.main import main
from tileconf._ops.registry import find_op

from support import browser as chromium
from support.helpers import GEMM_ROW, write_table
from support.verify_results import verify_json

MARKUP = "<!--<script><img src=x onerror=\"document.title='run'\">&amp;$data"
LINES = ".list tbody"  # one for each kernel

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
        {**GEMM_ROW, "targets": "gfx950", "tile": "256x128x64"},
        {**GEMM_ROW, "layout": "crr", "tile": "256x256x128", "allow": {"lds-capacity": MARKUP}},
    ]
    dense = write_table(folder / "tables" / f"a{MARKUP}.yaml", "gemm", rows, name="dense")
    sweep = {**GEMM_ROW, "tile": {"m": [48, 64, 256], "n": [64, 256], "k": 128}, "dtype": ["fp16", "fp8"]}
    write_table(folder / "tables" / "b.yaml", "gemm", [], sweeps=[sweep], name="pool", usage="candidates")
    tall = [
        {**GEMM_ROW, "tile": {"m": {"min": 16, "max": 1024, "step": 16}, "n": 256, "k": k}} for k in (64, 32)
    ]
    write_table(folder / "tables" / "c.yaml", "gemm", [], sweeps=tall, name="tall", targets="gfx90a")
    scaled = [{**find_op("mx_gemm").example_row, "scale_block": block} for block in (16, 32)]
    write_table(folder / "tables" / "d.yaml", "mx_gemm", scaled, name="scaled")
    statuses = ["agree", "disagree", "skipped", "agree"]
    (folder / "v.json").write_text(verify_json(dense, statuses, f"</script>{MARKUP}", probe="agree"))
    page = folder / "report.html"
    options = ["--verify", str(folder / "v.json"), "--ck", "2026.11"]
    assert main(["report", str(folder / "tables"), "-o", str(page), *options]) == 1
    return page.as_uri()


@pytest.fixture
def page(browser, address):
    """Each test also holds the page to having fetched nothing but itself, and raised nothing."""
    if not browser.evaluate("location.href").startswith(address):
        browser.open(address)
    browser.resize(1280, 700)
    browser.evaluate("document.querySelector('form button').click(); scrollTo(0, 0)")
    yield browser
    assert browser.told("Runtime.exceptionThrown", "Log.entryAdded") == []
    fetched = [each["request"]["url"] for each in browser.told("Network.requestWillBeSent")]
    assert len([url for url in fetched if not url.startswith("data:")]) == 1


def test_a_refused_row_says_why_and_what_to_write(page):
    assert page.shows(".fault .fields") and "Judged for CK 2026.11" in page.texts("#origin")[0]
    fault, reason, fix = (
        page.texts(".fault")[0],
        "needs 131072 bytes of LDS; gfx942 has 65536",
        "tile: 256x256x64",
    )
    assert reason in fault and f"Write {fix} in the row on line" in fault
    errors, warnings = (len(page.texts(f".fault.{severity}")) for severity in ("error", "warning"))
    assert f"{errors} errors, {warnings} warning" in page.texts("#summary")[0]
    page.click(".fault .link")
    assert page.texts(f"{LINES} .findings p") == [f"lds-capacity {reason}", f"Write {fix}"]
    assert page.shows(".findings")


def test_coverage_marks_holes_in_words(page):
    assert page.texts("#coverage article:nth-of-type(1) td") == [
        *("✓ 1", "✕ 1 of 1", "✓ 1", "✓ 1", "▲ hole"),
        *("none", "none", "none", "✓ 1", "none"),
    ]
    page.focus("#coverage td[tabindex]")
    page.press("ArrowRight", "Enter")
    assert "Write tile: 256x256x64" in page.texts("#coverage .readout")[0]
    page.press("ArrowRight", "ArrowRight", "ArrowRight")
    assert "gfx942, fp16 rrr: 1 legal row; no row takes m=65" in page.texts("#coverage .readout")[0]
    page.press("Enter", "Tab", "Enter")
    (line,) = page.texts(LINES)
    assert "gemm_fp16_rrr_" in line and "when m ≤ 64" in line and page.shows(LINES)


def test_a_cell_lists_only_its_own_kernels(page):
    page.evaluate("change({table: 'scaled'})")
    listed = []
    for place in (1, 2):
        page.click(f"#coverage td:nth-of-type({place})")
        listed += page.texts(".name")
    assert len(listed) == len(set(listed)) == 2


def test_lds_registers_and_spills(page):
    page.evaluate("change({table: 'dense'})")
    refused, _, first, second, skipped, unverified = (
        page.texts(f"{LINES}:nth-of-type({n}) .kernel td") for n in range(1, 7)
    )
    assert first[3:11] == ["32,768", "50% of 65,536", "256", "100", "16", "32", "0", "2"]
    assert (second[9], second[11].split("\n")[0]) == ("▲ 1", "✕ disagree")
    assert (refused[0], *refused[3:5]) == ("✕ refused", "131,072", "200% of 65,536")
    assert "of 163,840" in unverified[4]
    # Only a kernel that was built has a tick of its own, whatever else was shown of its row.
    own = [line[11].split("\n")[0][2:] for line in (skipped, refused, unverified)]
    assert own == ["skipped", "refusal confirmed", "not verified"]
    assert page.texts(".verify-cell > .good") == ["✓ agree"]
    assert "instruction probe: agree" in skipped[11] and not any(map(str.isdigit, skipped[6:11]))


def test_the_sweeps_map(page):
    page.evaluate("change({table: 'pool'})")
    assert page.texts(".map td") == ["A", "A", "2", "1", "1", "1"]
    assert page.texts(".rules code") == ["tile-divisibility", "lds-capacity"]
    assert page.texts(".rules .number") == ["5", "4", "3"]
    page.evaluate("change({dtype: 'fp16'})")
    assert page.texts(".map td") == ["A", "A", "1", "B", "B", "B"]
    colours = page.evaluate("[...document.querySelectorAll('.map td')].map(e => e.style.backgroundColor)")
    assert len(set(colours)) == 3
    page.focus(".map td[tabindex]")
    page.press("ArrowDown", "Enter")
    (line,) = page.texts(LINES)
    assert "gemm_fp16_" in line and "_64x64x128_" in line
    page.press("Escape")
    assert page.texts("[aria-selected]") == []


@pytest.mark.parametrize("width", [1280, 390])
def test_a_chosen_tile_stays_chosen_with_its_figures_on_the_screen(width, page):
    page.resize(width, 700)
    page.evaluate("change({table: 'tall'})")
    page.click(".map tbody tr:nth-child(16) td")
    (name,) = page.texts(".name")  # The other sweep has this tile too, with another K.
    assert "_256x256x64_" in name
    page.click(".map tbody tr:nth-child(32) td")
    page.call("Input.dispatchMouseEvent", type="mouseMoved", x=1, y=1)
    page.evaluate("document.activeElement.blur()")
    assert "needs 98304 bytes of LDS; gfx90a has 65536" in page.texts("#sweeps .readout")[0]
    assert page.shows("#sweeps .readout") and page.shows("[aria-selected]")
    page.evaluate("change({target: 'gfx90a'})")
    assert page.evaluate("document.querySelector('[aria-selected]').tile") == "512x256"


def test_filters_by_keyboard(page):
    (everything,) = page.texts("#count")
    page.focus("[name=table]")
    page.press("ArrowDown", "Tab", "ArrowDown", "ArrowDown")
    assert page.evaluate("location.hash") == "#table=dense&target=gfx942"
    assert (len(page.texts(LINES)), page.texts("#coverage tbody th")) == (5, ["gfx942"])
    page.press("/", *"LDS-cap")
    assert page.texts(".verdict-cell") == ["✕ refused", "▲ waived"]
    assert page.shows("#count") and page.shows(LINES)
    page.focus("#filters button")
    page.press("Enter")
    assert page.texts("#count") == [everything]


def test_a_link_keeps_the_sort_and_back_undoes_one_step(page):
    page.evaluate("change({table: 'dense'})")
    page.click(".list th:nth-child(4) button")
    by_bytes = ["131,072", "131,072", "49,152", "32,768", "32,768", "32,768"]
    assert page.texts(".lds-cell") == by_bytes
    page.click(".list th:nth-child(5) button")
    assert page.texts(".lds-cell")[-1] == "49,152"  # gfx950 has more LDS.
    page.press("/", *"bf16")
    page.back()
    assert len(page.texts(LINES)) == 6
    page.back()
    assert page.texts(".lds-cell") == by_bytes
    page.open(page.evaluate("location.href"))
    assert (page.texts(".lds-cell"), page.texts("[aria-sort=descending]")) == (by_bytes, ["LDS bytes"])


@pytest.mark.parametrize("width", [320, 630, 1240, 1280])
def test_nothing_scrolls_away_sideways(width, page):
    page.resize(width, 700)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    page.evaluate("goTo('kernels', {table: 'dense'})")
    assert all(page.shows(f".{name}-cell") for name in ("target", "lds", "share", "verify"))
    page.evaluate("goTo('coverage'); document.querySelector('#coverage .scroll').scrollLeft = 1000")
    assert page.shows("#coverage tbody th")


def test_users_text_stays_text(page):
    page.focus(".name")
    page.press("Enter")
    assert f"</script>{MARKUP}" in page.texts("dd")
    assert MARKUP in page.texts(".fault .place")[0]
    assert page.texts(".waiver q") == page.texts(".findings q") == [MARKUP]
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
    browser.open(browser.evaluate("location.href"))
    assert browser.texts("#count") == ["5,000 of 10,000 kernels, showing 51 to 100"]
