"""``klondike tournament``: the organiser's desk, entrant lists and rehearsals."""

from collections.abc import Callable

import typer

from klondike_client.tournaments import entrants, rehearsing, results, running, setting_up

_PANELS: dict[str, list[Callable[..., None]]] = {
    "Setting up": [setting_up.plan, setting_up.create, setting_up.amend, rehearsing.rehearse],
    "Entrants": [
        entrants.entrants,
        entrants.import_,
        entrants.add,
        entrants.links,
        entrants.cards,
        entrants.rename,
        entrants.check_in,
        entrants.withdraw,
        entrants.disqualify,
    ],
    "Running it": [
        running.start,
        running.pause,
        running.resume,
        running.start_round,
        running.release_final,
        running.extend,
        running.waive,
        running.announce,
        running.finish,
        running.cancel,
    ],
    "Results": [results.show, results.export, results.correct, results.replay],
    "Co-organisers and casters": [
        running.invite_organiser,
        running.revoke_organiser,
        running.enable_caster,
        running.revoke_caster,
    ],
}

command = typer.Typer(no_args_is_help=True, help="Create, run and rehearse tournaments.")
for _panel, _functions in _PANELS.items():
    for _function in _functions:
        _name = _function.__name__.strip("_").replace("_", "-")
        command.command(_name, rich_help_panel=_panel)(_function)
