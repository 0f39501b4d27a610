import shlex
from datetime import datetime

import msgspec
import pytest
import typer

from klondike_client.times import duration, parse_date, parse_seconds
from klondike_client.tournaments.flags import FIELDS
from klondike_engine.tournament.settings import Final, TournamentSettings


def settings(tournament):
    return tournament("show", "--json").json["settings"]


def test_every_setting_has_a_flag():
    finals = {f"final_{field}" for field in Final.__struct_fields__}
    assert set(FIELDS) == set(TournamentSettings.__struct_fields__) - {"final"} | finals


def test_flags_reach_the_server_and_amending_changes_only_what_is_named(tournament, create):
    create(
        "--format Swiss --rounds 3 --top-cut 4 --no-reset --time-limit 4m --rule draw=3"
        " --final-best-of 3 --final-hold --starts-at 2100-01-01T19:30+02:00 --in-person"
    )
    expected = msgspec.to_builtins(
        TournamentSettings(
            format="swiss",
            rounds=3,
            top_cut=4,
            reset=False,
            time_limit=240,
            rules={"draw": 3},
            final=Final(best_of=3, hold=True),
            starts_at=4102507800,
            in_person=True,
            deal="random",
            rest=0,
        )
    )
    assert settings(tournament) == expected

    flags = "--clear top-cut --no-final-hold --rule take-back=off --countdown 0"
    tournament("amend", *flags.split())
    assert settings(tournament) == expected | {
        "top_cut": None,
        "final": expected["final"] | {"hold": False},
        "rules": {"draw": 3, "take_back": False},
        "countdown": 0,
    }


def test_a_plan_gives_flags_that_create_it(tournament, create, server):
    asked = ("plan", "--server", server.url, "--players", 24, "--time", "2h")
    recommended = tournament(*asked, "--json").json["suggestions"][0]["settings"]
    printed = tournament(*asked).out
    assert "Recommended: duplicate" in printed
    create(shlex.join(printed.splitlines()[1].split("  ")[0].split()))
    assert settings(tournament) == recommended | {"deal": "random", "rest": 0}


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--format ladder", "'ladder' is not one of"),
        ("--format single --top-cut 4", "A top cut follows a points format"),
        ("--time-limit nan", "'nan' is not a time"),
        ("--rounds 0", "rounds"),
        ("--rule draw", "RULE=VALUE"),
        ("--rule drwa=3", "drwa"),
    ],
)
def test_a_mistaken_setting_is_named(tournament, server, flags, message):
    assert message in tournament("create", "--server", server.url, *flags.split(), fails=True).err


def test_times_read_as_people_type_them():
    typed = ["90", "1.5m", "90s", "1m 30s", "0.025H"]
    assert {parse_seconds(text) for text in typed} == {90}
    assert duration(parse_seconds("1h30m")) == "1h30m"
    assert datetime.fromtimestamp(parse_date("9:05")).strftime("%H:%M") == "09:05"
    assert datetime.fromtimestamp(parse_date("2030-05-17 19:30")) == datetime(2030, 5, 17, 19, 30)


@pytest.mark.parametrize(
    ("parse", "text"),
    [(parse_seconds, "1h30"), (parse_seconds, "-1"), (parse_date, "01/02/2030 19:30")],
)
def test_a_time_that_could_mean_two_things_is_refused(parse, text):
    with pytest.raises(typer.BadParameter):
        parse(text)
