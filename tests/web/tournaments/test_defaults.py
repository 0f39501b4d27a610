"""What the pages repeat of the engine, which must stay true to it."""

from msgspec import inspect, to_builtins

from klondike_engine.race.settings import DEFAULT_DELAY
from klondike_engine.tournament.settings import NO_SHOW, NO_SHOW_IN_PERSON, TournamentSettings

_READ = """async () => {
  const { settingsByGroup } = await import("/static/tournaments/settings.js");
  const options = await (await fetch("/api/options")).json();
  return [
    Object.values(settingsByGroup(options)).flat().map(({ applies, ...setting }) => setting),
    { ...(await import("/static/tournaments/usual.js")) },
  ];
}"""


async def test_the_pages_have_the_engines_defaults_and_bounds(open_page, server):
    page = await open_page(f"{server.url}/t")
    settings, usual = await page.evaluate(_READ)

    defaults = to_builtins(TournamentSettings())
    defaults |= {f"final.{name}": value for name, value in defaults.pop("final").items()}
    del defaults["rules"]  # They have a form of their own.
    assert {setting["name"]: setting["usual"] for setting in settings} == defaults
    assert usual == {
        "USUAL_DELAY": DEFAULT_DELAY,
        "NO_SHOW": NO_SHOW,
        "NO_SHOW_IN_PERSON": NO_SHOW_IN_PERSON,
    }

    controls = {setting["name"]: setting["control"] for setting in settings}
    types = {field.name: field.type for field in inspect.type_info(TournamentSettings).fields}
    for name in "rounds", "drop_worst", "capacity":
        number = getattr(types[name], "types", [types[name]])[0]
        assert (controls[name]["min"], controls[name]["max"]) == (number.ge, number.le)
