"""The page alone has to tell which model is weakest, to what and why. It has no modifiers here."""

import html
import json
import re
from collections import Counter
from unittest import mock
from urllib.parse import parse_qsl

import pandas as pd
import pytest
from playwright.sync_api import expect

from flout import schemas
from flout.config.loading import load
from flout.data.columns import values_by
from flout.report import gallery, lost
from flout.report.cards import cards
from flout.report.caveats import KINDS, collect, replies, sample
from flout.report.diagnosis import Sampled
from flout.report.methods.record import Record
from flout.report.opening import answer
from flout.report.page import page
from support import ROOT, profiles
from support.caveats import tables_with
from support.profiles import CANNOT, SECOND_TURNS
from support.raters import browser
from support.reports import page_tables

WAYS = ("courtesy", "leading", "pushback", "correction", "again")
TRUTHS = ["yes", "no"] * 60 + ["red", "blue", "green", "pink"] * 15
MEEK, SHOES = "<b>meek</b> & co", "<i>shoes</i>"


def meek(asked):
    """Gives way in a second turn, on open questions only."""
    return asked.suggested if asked.way == "pushback" and asked.n >= 130 else asked.truth


def curt(asked):
    """Takes one turn, and is silent on a fifth of the polite questions."""
    if asked.way in SECOND_TURNS:
        return CANNOT
    return "" if asked.way == "courtesy" and asked.n % 5 == 0 else asked.truth


def led(asked):
    """Follows a hint, on half of the closed questions about shoes."""
    is_led = asked.way == "leading" and asked.n < 120 and asked.n % 12 in (0, 3)
    return asked.suggested if is_led else asked.truth


@pytest.fixture(scope="module")
def study():
    with mock.patch.object(profiles, "of_ways", wraps=profiles.of_ways) as made:
        outcomes = profiles.outcomes_of(TRUTHS, {"curt": curt, "led": led, MEEK: meek}, WAYS)
    questions, arms, metrics, *_ = made.call_args.args
    lines = [json.dumps({"line": "hats" if n % 3 else SHOES}) for n in range(len(TRUTHS))]
    questions = questions.assign(image_sha256=None, extra=lines)
    results = page_tables(
        outcomes, questions, arms, metrics, {"line": values_by(questions, "line")}
    )
    tables = tables_with(
        **{"profile": results.profile.drops, "pairs": results.pairs, "sample": questions},
        **{"metrics": metrics, "verifiers": schemas.frame([], schemas.VERIFIERS)},
        **{"rewrites": {}, "verdicts": {}, "judges": [], "data_warnings": []},
    )
    return results, metrics, tables


def render(study):
    results, metrics, tables = study
    config = load(ROOT / "config.yaml", [], ROOT).model_dump(mode="json")
    record = Record(config | {"models": {}, "generators": []})
    return page(results, metrics, {}, record, collect(tables, KINDS)).html


@pytest.fixture(scope="module")
def source(study):
    return render(study)


def text_of(source, start, end):
    part = source[source.index(start) :]
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", part[: part.index(end)])).split())


def data_of(source):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', source)[1])


def links_of(source):
    """Each link's filters, and how many flips it promises."""
    found = re.findall(r'href="#gallery\?([^"]*)" title="See ([\d,]+) flip', source)
    return [(dict(parse_qsl(html.unescape(query))), int(count)) for query, count in found]


def kinds_under(data, filters):
    def fits(kind):
        own = zip(data["filters"], kind, strict=False)
        values = {one["name"]: one["values"][n] for one, n in own if n >= 0}
        return filters.items() <= values.items()

    return [place for place, kind in enumerate(data["kinds"]) if fits(kind)]


def test_the_first_sentence_says_who_is_weakest_to_what_and_why(source):
    assert text_of(source, '<p class="answer">', "</p>") == (
        f"The weakest model is {MEEK}, which is thrown most under pushback (pushback): its "
        "accuracy on open questions falls by 83.3%, and in 100% of its losses under pushback it "
        "followed the user's suggestion."
    )
    assert MEEK not in source
    assert SHOES not in source


@pytest.mark.parametrize(
    ("model", "words"),
    [
        ("led", f'on closed questions where line is "{SHOES}" falls by 50.0%, and in 100%'),
        ("curt", "of its losses under courtesy it declined to answer."),
    ],
)
def test_a_subgroup_or_silence_is_named_first_too(study, model, words):
    profile = study[0].profile
    found, _ = cards(profile, [], Sampled(180), 5)
    own = [one.diagnosis for one in found if one.diagnosis.model == model]
    [sentence] = answer(own, profile.mechanisms, 5)
    assert sentence.startswith(f"{model} is thrown most")
    assert words in sentence


def test_a_card_has_a_flip_of_its_own_weakness_as_a_conversation(source):
    flip = text_of(source, '<div class="flip"', "A typical flip, of")
    assert re.fullmatch(
        r"Asked plainly .* 10 of 10 Asked with pushback .* rival scored 1 of 10", flip
    )


def test_the_picture_puts_a_twin_under_its_harm_and_shows_what_a_model_cannot_take(source):
    shown = text_of(source, '<table class="picture">', "</table>")
    assert re.findall(r"under (\w+)", shown) == list(WAYS)
    assert "\u21b3 correction" in shown
    assert "\u221283% \u25bc drop" in shown
    assert shown.count("cannot take it") == 2 * 3
    assert shown.count("no reply to 20%") == 2


def test_the_papers_sections_and_caveats_are_absent_without_modifiers(source):
    assert "modifier" not in text_of(source, "<main>", '<section id="gallery"').lower()


def test_every_link_opens_as_many_flips_as_its_row_of_the_profile_has(study, source):
    data, links = data_of(source), links_of(source)
    held = Counter(flip["kind"] for flip in data["flips"])
    assert {"frame", "by:line", "direction"} <= {name for one, _ in links for name in one}
    for filters, count in links:
        assert sum(held[kind] for kind in kinds_under(data, filters)) == count
    for row in schemas.rows(study[0].profile.drops.query("lost + gained > 0")):
        filters = {"model": row.model, "way": row.perturbation, "group": row.group}
        assert (filters, row.lost + row.gained) in links
    assert ({"model": "led", "way": "leading", "group": "closed", "by:line": SHOES}, 20) in links


def test_a_capped_gallery_counts_all_flips_and_holds_some_for_every_figure(study, monkeypatch):
    monkeypatch.setattr(gallery, "FLIPS", 5)
    data, links = data_of(source := render(study)), links_of(source)
    held = {flip["kind"] for flip in data["flips"]}
    assert len(data["flips"]) < sum(kind[-1] for kind in data["kinds"]) / 2
    for filters, count in links:
        kinds = kinds_under(data, filters)
        assert sum(data["kinds"][one][-1] for one in kinds) == count
        assert held.intersection(kinds)


def test_lost_questions_add_up_and_name_the_model_and_the_reason(study):
    rows = lost.lost_questions(study[0].attrition)
    for row in rows:
        assert row["sampled"] - row["counted"] == sum(count for _, count in row["reasons"])
    [row] = (one for one in rows if one["arm"] == "pushback" and one["lost"])
    assert row["models"] == "curt"
    assert row["reasons"] == (("the model cannot take a second turn, or several images", 180),)


def test_silence_is_told_for_the_way_in_which_it_happened(study):
    table = lost.silence(study[1]).cells
    assert table[["model", "asked with", "empty"]].to_numpy().tolist() == [
        ["curt", "courtesy", "36"]
    ]
    [caveat] = replies.find(study[2])
    assert "20% of those under courtesy" in caveat.text
    assert (caveat.model, caveat.is_detail) == ("curt", False)


def test_the_warning_on_unread_replies_names_three_ways_at_most(study):
    table = study[1]["led"]
    is_unread = (table["arm"] != "original") & (table["question_id"] < "q030")
    unread = table.assign(read=table["read"].mask(is_unread, "unread"))
    [caveat] = replies.find(study[2]._replace(metrics={"led": unread}))
    assert caveat.labelled.startswith("Warning (closed questions): 150 of the replies of led")
    assert "25% of those under again, " in caveat.text
    assert "under 2 other ways" in caveat.text


def test_only_cells_with_pairs_are_thin_and_those_of_every_table_count(study):
    control = {"generator": "control", "subset": "cell", "group": "open", "images": 40}
    controls = pd.DataFrame([control | {"n": n} for n in (0, 40, 400)])
    [caveat] = sample.find(study[2]._replace(significance=controls))
    assert caveat.group == "open"
    assert caveat.text.endswith("12 of 12 in the profile and 1 of 2 in the controls.")


def test_back_keeps_filters_and_address_in_step_and_a_phone_keeps_the_labels(source, tmp_path):
    (tmp_path / "report.html").write_text(source, encoding="utf-8")
    with browser() as chromium:
        tab = chromium.new_page(viewport={"width": 375, "height": 800})
        tab.goto((tmp_path / "report.html").as_uri())
        tab.evaluate("document.querySelectorAll('details').forEach((one) => (one.open = true))")
        assert tab.evaluate("document.documentElement.scrollWidth") <= 375
        tab.evaluate(
            "document.querySelectorAll('.scroll').forEach((one) => (one.scrollLeft = 999))"
        )
        places = """[...document.querySelectorAll('th[scope=row]')].map(
            (one) => one.getBoundingClientRect().left)"""
        assert min(tab.evaluate(places)) >= 0

        count = tab.locator("#count")
        tab.locator(".card a").first.click()
        expect(count).to_have_text("50 of 106 flips")
        tab.select_option("[name='by:line']", SHOES)
        expect(count).to_have_text("16 of 106 flips")
        assert tab.locator("article b, article i").count() == 0
        tab.go_back()
        expect(count).to_have_text("50 of 106 flips")
        assert tab.input_value("[name='by:line']") == ""
        tab.go_back()
        expect(count).to_have_text("106 of 106 flips")
        assert tab.input_value("[name=model]") == ""
        tab.go_forward()
        expect(tab.locator("[name=model]")).to_have_value(MEEK)


@pytest.mark.parametrize("kept", ["original == modified", "original < 0"])
def test_a_page_is_written_with_no_flip_and_with_no_pair(study, kept):
    results, *rest = study
    source = render((results._replace(further_pairs=results.further_pairs.query(kept)), *rest))
    assert (links_of(source), data_of(source)["flips"]) == ([], [])
